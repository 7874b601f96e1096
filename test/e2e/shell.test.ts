// What the shell does with the desktop, on the scripted engine.
import fs from 'node:fs'
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest'
import type { Notice } from '../../shared/notice.ts'
import type { Snapshot } from '../../shared/snapshot.ts'
import { type App, type Desktop, patiently, startDesktop } from '../support/desktop.ts'
import type { Scripted } from '../support/scripted-app.ts'

declare const scripted: Scripted
let desktop: Desktop
let app: App

beforeAll(async () => {
  desktop = await startDesktop()
  app = await desktop.launch({ scripted: true })
})
afterEach(async () => {
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().forEach((each) => each.destroy()))
  await vi.waitUntil(() => app.electron.windows().length === 0, patiently)
})
afterAll(() => desktop.stop())

const expectSoon = <Value>(read: () => Value) => expect.poll(read, patiently)
const windowCount = () => app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().length)
const latest = async (call: string) => (await app.calls(call)).at(-1)
const problem = async (kind: string) => (await app.calls('setProblem')).findLast(([of]) => of === kind)?.[1]

function notice(id: string, changes: Partial<Notice> = {}): Notice {
  const words = { title: id, body: 'Asks to run <b>make</b> && deploy', plainBody: 'Needs approval' }
  return {
    id,
    ...words,
    state: 'firing',
    kind: 'needs-you',
    subject: { type: 'fleet' },
    announce: changes.state !== 'resolved',
    issueUrl: null,
    at: 0,
    ...changes,
  }
}

test('there is no window until the tray is clicked, and a second click hides the popover', async () => {
  expect(await windowCount()).toBe(0)
  await app.popover()
  expect(await app.bounds('popover')).toMatchObject({ x: 1034, y: 32, width: 400 })
  expect(await latest('setAttended')).toEqual([true])
  await desktop.clickTray()
  await expectSoon(() => app.bounds('popover')).toBeNull()
  expect(await latest('setAttended')).toEqual([false])
})

test('a hidden popover hears of no change until it is shown again', async () => {
  const popover = await app.popover()
  await popover.evaluate(`vantage.on('view', (view) => (globalThis.here = JSON.parse(view).snapshot.here)), null`)
  await app.request('hidePopover')
  await app.script({ snapshot: { here: 'elsewhere' } })
  expect((await app.snapshot()).here).toBe('elsewhere')
  expect(await popover.evaluate('here')).toBe('this machine')
  await app.popover()
  await expectSoon(() => popover.evaluate('here')).toBe('elsewhere')
})

test('the icon has a different shape for each state', async () => {
  const agent = (changes: object) => ({ agents: [{ state: 'idle', attention: null, ...changes }] })
  const states = {
    quiet: agent({}),
    working: agent({ state: 'working' }),
    'needs-you': agent({ state: 'needs-you', attention: { cause: 'approval' } }),
    'partly-blind': { agents: [], machines: [{ visibility: { state: 'not-visible' } }] },
  }
  const seen = new Set<string>()
  for (const [state, snapshot] of Object.entries(states)) {
    await app.script({ snapshot: snapshot as Partial<Snapshot> })
    const file = `test/results/tray-${state}.png`
    await expectSoon(async () => {
      await desktop.screenshot(file, '26x26+1414+0')
      return seen.add(await desktop.run('identify', '-format', '%#', file)).size
    }).toBe(Object.keys(states).indexOf(state) + 1)
  }
  await app.script({ snapshot: { machines: [] } })
})

test('the shortcut opens the popover, can be changed, and is reported when it makes no sense', async () => {
  await desktop.press('ctrl+alt+v')
  await expectSoon(() => app.bounds('popover')).not.toBeNull()
  await app.script({ config: { app: { shortcut: 'Control+Alt+K' } } })
  await desktop.press('ctrl+alt+k')
  await expectSoon(() => app.bounds('popover')).toBeNull()
  await app.script({ config: { app: { shortcut: 'Control+Banana' } } })
  expect(await problem('shortcut')).toContain('Control+Banana')
  await app.script({ config: {} })
  expect(await problem('shortcut')).toBeNull()
})

test('a page has no Node, runs no injected script, fetches nothing and opens only web links', async () => {
  const window = await app.window({ type: 'fleet' })
  expect(await window.evaluate('typeof require + typeof process')).toBe('undefinedundefined')
  const injected = `document.head.append(Object.assign(document.createElement('script'), { text: 'ran = 1' })), typeof ran`
  expect(await window.evaluate(injected)).toBe('undefined')
  await expect(window.evaluate(`fetch('window.html')`)).rejects.toThrow('Failed to fetch')
  expect(await window.evaluate(`open('popover.html')`)).toBeNull()
  await expect(app.request('openLink', { url: `file://${desktop.home}` })).rejects.toThrow('Bad openLink request')
  await app.request('openLink', { url: 'http://127.0.0.1/a b?$(x)' })
  await expectSoon(desktop.openedUrls).toEqual(['http://127.0.0.1/a%20b?$(x)'])
})

test('a page can reload, and the popover grows with the zoom', async () => {
  const popover = await app.popover()
  await Promise.all([popover.waitForEvent('load'), popover.evaluate('setTimeout(() => location.reload())')])
  const zoom = (factor: number) =>
    app.electron.evaluate(
      ({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0]?.webContents.setZoomFactor(to),
      factor,
    )
  await zoom(1.5)
  await app.request('fitPopover', { height: 300 })
  expect(await app.bounds('popover')).toMatchObject({ width: 600 })
  await zoom(1)
})

test('closing the main window releases it, and the app stays', async () => {
  await app.window({ type: 'fleet' })
  await expectSoon(() => desktop.run('xdotool', 'getactivewindow', 'getwindowgeometry')).toContain('1080x')
  await desktop.press('ctrl+w')
  await expectSoon(() => app.electron.windows().map((window) => window.url())).toEqual(['vantage://app/popover.html'])
})

test('a notification shows its text as text, and a click opens its subject', async () => {
  await app.script({ notice: notice('clicked', { subject: { type: 'machine', id: 'anvil' } }) })
  expect((await desktop.banner(/clicked/)).body).toBe('Asks to run &lt;b&gt;make&lt;/b&gt; &amp;&amp; deploy')
  await desktop.screenshot('test/results/notification.png')
  await desktop.clickBanner(/clicked/)
  const page = await (await app.window()).evaluate(`new Promise((resolve) => vantage.on('page', resolve))`)
  expect(page).toEqual({ type: 'machine', id: 'anvil' })
  await expectSoon(() => desktop.banners().at(-1)?.open).toBe(false)
})

test('a notification of failure cycles opens on them', async () => {
  const subject = { type: 'agent', id: 'spiral' } as const
  const window = await app.window({ type: 'fleet' })
  await window.evaluate(`void vantage.on('page', (page) => (globalThis.opened = page))`)
  await app.script({ notice: notice('failure-cycles-1', { kind: 'failure-cycles', subject }) })
  await desktop.banner(/failure-cycles/)
  await desktop.clickBanner(/failure-cycles/)
  await expectSoon(() => window.evaluate('globalThis.opened')).toEqual({ ...subject, on: { finding: 'cycle' } })
  await app.window({ type: 'fleet' })
})

test('a reminder replaces its banner, and a resolution withdraws it or announces the recovery', async () => {
  const open = () => desktop.banners().flatMap((each) => (each.open && each.title.startsWith('wait') ? each.title : []))
  await app.script({ notice: notice('wait') })
  await expectSoon(open).toEqual(['wait'])
  await app.script({ notice: notice('wait', { title: 'waiting still' }) })
  await expectSoon(open).toEqual(['waiting still'])
  await app.script({ notice: notice('wait', { state: 'resolved' }) })
  await expectSoon(open).toEqual([])
  await app.script({ notice: notice('wait', { state: 'resolved', announce: true, title: 'wait is over' }) })
  await expectSoon(open).toEqual(['wait is over'])
})

test('in privacy mode a notification quotes no transcript, and earlier ones go', async () => {
  await app.script({ notice: notice('earlier') })
  await desktop.banner(/earlier/)
  await app.script({ config: { app: { privacy: true } }, notice: notice('private') })
  expect((await desktop.banner(/private/)).body).toBe('Needs approval')
  await expectSoon(() => desktop.banners().filter(({ open }) => open)).toMatchObject([{ title: 'private' }])
})

test('power events reach the engine', async () => {
  await app.electron.evaluate(({ powerMonitor }) => ['suspend', 'resume'].map((event) => powerMonitor.emit(event)))
  expect(await app.calls('power')).toEqual([['suspend'], ['resume']])
})

test('a token goes into the keyring without the space around it, and comes out again', async () => {
  const name = 'gitea:http://127.0.0.1'
  await app.request('setSecret', { name, value: ' token\n' })
  expect(await desktop.run('secret-tool', 'lookup', 'service', 'Vantage', 'account', name)).toBe('token')
  expect(await app.electron.evaluate((_, key) => scripted.secrets.get(key), name)).toBe('token')
  await app.request('setSecret', { name, value: null })
  expect(await app.request('hasSecret', { name })).toBe(false)
})

test('a report is saved as Markdown where the user says, or not at all', async () => {
  const file = `${desktop.home}/report.md`
  await app.script({ replies: { report: { title: 'A session', sections: [] } } })
  await app.answerSaveDialog(null)
  expect(await app.request('exportReport', { agentId: 'a/b/c' })).toBeNull()
  await app.answerSaveDialog(file)
  expect(await app.request('exportReport', { agentId: 'a/b/c' })).toBe(file)
  expect(fs.readFileSync(file, 'utf8')).toContain('# A session')
})

test('without a keyring or a notification daemon, the doctor says so and gives the fix', async () => {
  const results = async () =>
    [...(await app.request('doctor')), await app.request('testNotification')].map(({ subject, result, fix }) => [
      subject,
      result === 'ok',
      fix,
    ])
  expect(await results()).toEqual([
    ['Keychain', true, null],
    ['Notifications', true, null],
  ])
  await Promise.all([desktop.stopKeyring(), desktop.stopNotifications()])
  expect(await results()).toEqual([
    ['Keychain', false, expect.stringContaining('keyring')],
    ['Notifications', false, expect.stringContaining('daemon')],
  ])
  expect(await problem('keychain')).toContain('keyring')
  expect(await problem('notifications')).toContain('daemon')
})
