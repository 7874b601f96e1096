import type { Page } from 'playwright-core'
import type { App } from './desktop.ts'

export async function makeSmallest(app: App, window: Page) {
  await app.electron.evaluate(({ BrowserWindow }) => {
    const main = BrowserWindow.getAllWindows().find((each) => each.webContents.getURL().includes('window.html'))!
    main.setSize(...(main.getMinimumSize() as [number, number]))
  })
  await window.waitForFunction(() => innerWidth < 900)
}

/** The parts of the page whose content is cut off, or needs scrolling sideways. */
export function clipped(window: Page) {
  return window.locator('main, main *').evaluateAll((parts) =>
    parts
      .filter((part) => part.clientWidth > 1 && part.scrollWidth > part.clientWidth + 1)
      .filter((part) => getComputedStyle(part).overflowX !== 'visible')
      .map((part) => `${part.tagName}.${part.className}: ${part.textContent?.slice(0, 60)}`),
  )
}
