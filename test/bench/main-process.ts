// Watches the real app's main process from inside.
import { vi } from 'vitest'
import { type App, patiently } from '../support/desktop.ts'

export interface Seen {
  tooltip: { text: string; at: number }
  clickedAt: number
  /** The longest that a timer was kept waiting. */
  longestBlock: number
}

/** Gives a function that returns what has been seen so far. */
export async function watchMainProcess(app: App) {
  const handle = await app.electron.evaluateHandle(({ Tray }) => {
    const seen: Seen = { tooltip: { text: '', at: 0 }, clickedAt: 0, longestBlock: 0 }
    // oxlint-disable-next-line typescript/unbound-method -- each is called with its own `this` below
    const { setToolTip, emit } = Tray.prototype
    Tray.prototype.setToolTip = function (text) {
      setToolTip.call(this, text)
      seen.tooltip = { text, at: Date.now() }
    }
    Tray.prototype.emit = function (name, ...rest) {
      if (name === 'click') seen.clickedAt = Date.now()
      return emit.call(this, name, ...rest)
    }
    let last = performance.now()
    setInterval(() => {
      seen.longestBlock = Math.max(seen.longestBlock, performance.now() - last)
      last = performance.now()
    }, 2)
    return seen
  })
  // Under load, the inspector now and then loses a reply to the garbage collector.
  return () => vi.waitFor(() => handle.jsonValue(), patiently)
}
