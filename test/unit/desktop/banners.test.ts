// Electron's notifications on macOS, scripted from its source: no test can run them.
import { EventEmitter } from 'node:events'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import type { Notice } from '../../../shared/notice.ts'

let posted: { id: string; hasButton: boolean; silent: boolean }[]
let app: EventEmitter

async function onMac() {
  const registered = new Set<string>()
  class Notification extends EventEmitter {
    static isSupported = () => true
    static getHistory = async () => []
    static remove() {}
    id = ''
    silent = false
    actions: { text: string }[] = []
    constructor(options: object) {
      super()
      Object.assign(this, options)
    }
    show() {
      posted.push({
        id: this.id,
        hasButton: this.actions.some(({ text }) => registered.has(text)),
        silent: this.silent,
      })
      setTimeout(() => this.emit('show'), 1)
      setTimeout(() => this.actions.forEach(({ text }) => registered.add(text)), 50)
    }
    close() {}
  }
  vi.doMock('electron', () => ({ app, Notification }))
  vi.stubGlobal('process', { ...process, platform: 'darwin', reallyExit: (status: number) => app.emit('left', status) })
  const { Banners, keepBannersOnQuit } = await import('../../../electron/desktop/banners.ts')
  vi.useFakeTimers()
  return { banners: new Banners({ open() {}, openIssue() {}, onFault() {} }), keepBannersOnQuit }
}

beforeEach(() => {
  posted = []
  app = new EventEmitter()
  vi.resetModules()
})
afterEach(() => void vi.useRealTimers().unstubAllGlobals())

const notice = (id: string, state = 'firing') =>
  ({ id, state, announce: state === 'firing', title: 'shop', body: 'npm test' }) as Notice
const offer = Promise.resolve(async () => {})

test('the first banner with Allow is posted again, silently, once its button is registered', async () => {
  const { banners } = await onMac()
  for (const id of ['first', 'second']) {
    banners.deliver(notice(id), false, offer)
    await vi.advanceTimersByTimeAsync(5000)
  }
  expect(posted).toEqual([
    { id: 'first', hasButton: false, silent: false },
    { id: 'first', hasButton: true, silent: true },
    { id: 'second', hasButton: true, silent: false },
  ])
})

test('a banner that was withdrawn meanwhile does not come back', async () => {
  const { banners } = await onMac()
  banners.deliver(notice('first'), false, offer)
  await vi.advanceTimersByTimeAsync(100)
  banners.deliver(notice('first', 'resolved'), false)
  await vi.advanceTimersByTimeAsync(5000)
  expect(posted).toHaveLength(1)
})

test('a quit leaves before the teardown that would remove the banners', async () => {
  const left = vi.fn()
  ;(await onMac()).keepBannersOnQuit()
  app.on('left', left).emit('quit', {}, 0)
  expect(left).toHaveBeenCalledExactlyOnceWith(0)
})
