// The app as a program on the user's computer, on the real engine.
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { promisify } from 'node:util'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { type App, type Desktop, patiently, startDesktop } from '../support/desktop.ts'

const config = { tailscale: { enabled: false }, app: { groupBy: 'issue' } } as const
let desktop: Desktop
let app: App

beforeAll(async () => {
  desktop = await startDesktop()
  app = await desktop.launch({ config, firstRun: true })
})
afterAll(() => desktop.stop())

const expectSoon = <Value>(read: () => Value) => expect.poll(read, patiently)
const run = async ([program = '', ...words]: string[], env: NodeJS.ProcessEnv) =>
  (await promisify(execFile)(program, words, { env })).stdout

test('the first run opens the popover by itself', async () => {
  await expectSoon(() => app.bounds('popover')).not.toBeNull()
})

test('a second launch exits, and the first one shows its window', async () => {
  expect(await app.bounds('window')).toBeNull()
  await run(app.command, app.environment)
  await expectSoon(() => app.bounds('window')).not.toBeNull()
})

test('the installed command works with no Node on the PATH', async () => {
  expect((await app.request('installCommand')).detail).toContain(`${desktop.home}/.local/bin/vantage`)
  const env = { HOME: desktop.home, VANTAGE_HOME: app.vantageHome, PATH: desktop.environment.PATH }
  desktop.addProgram('node', 'exit 127')
  const { machines } = JSON.parse(await run([`${desktop.home}/.local/bin/vantage`, 'status', '--json'], env))
  expect(machines).toMatchObject([{ local: true, visibility: { state: 'visible' } }])
})

test('a bad config is named with its line, and the last good one stays', async () => {
  fs.writeFileSync(app.configFile, '{\n  "recent": "soon"\n}')
  const popover = await app.popover()
  await expectSoon(() => popover.locator('body').innerText()).toMatch(/(line |:)2\b[^]*recent/)
  expect((await app.request('view')).settings.groupBy).toBe('issue')
  fs.writeFileSync(app.configFile, JSON.stringify(config))
  await expectSoon(async () => (await app.snapshot()).problems).toEqual([])
})

test('start at login is set for the packaged app, and explained for a checkout', async () => {
  const entry = `${desktop.home}/.config/autostart/vantage.desktop`
  const outcome = async () =>
    fs.existsSync(entry) ? fs.readFileSync(entry, 'utf8') : (await app.snapshot()).problems[0]?.text
  await app.request('editConfig', [{ path: ['app', 'startAtLogin'], value: true }])
  await expectSoon(outcome).toContain(
    process.env.VANTAGE_TEST_APP ? `Exec="${app.command[0]}"` : 'needs the installed app',
  )
  await app.request('editConfig', [{ path: ['app', 'startAtLogin'], value: false }])
  await expectSoon(outcome).toBeUndefined()
})

test('the diagnostics hold the desktop’s checks and no token', async () => {
  const file = `${desktop.home}/diagnostics.txt`
  await app.request('setSecret', { name: 'tailscale', value: 'not-for-export' })
  await app.answerSaveDialog(file)
  await app.request('exportDiagnostics')
  expect(fs.readFileSync(file, 'utf8')).toContain('Keychain')
  expect(fs.readFileSync(file, 'utf8')).not.toContain('not-for-export')
})

test('when the system asks it to end, it exits cleanly and leaves no process behind', async () => {
  const main = app.electron.process()
  const startedByApp = () =>
    fs.readdirSync('/proc').filter((pid) => {
      try {
        return fs.readFileSync(`/proc/${pid}/environ`, 'utf8').includes(`VANTAGE_HOME=${app.vantageHome}`)
      } catch {
        return false
      }
    })
  expect(startedByApp().length).toBeGreaterThan(1)
  main.kill('SIGTERM')
  expect(await once(main, 'exit')).toEqual([0, null])
  await expectSoon(startedByApp).toEqual([])
})
