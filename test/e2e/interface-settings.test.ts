// Settings, machines and the doctor, on the real engine and a real sshd.
import fs from 'node:fs'
import path from 'node:path'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { loadConfig } from '../../electron/store/config-file.ts'
import { seriousViolations } from '../support/accessibility.ts'
import { type App, type Desktop, patiently, startDesktop } from '../support/desktop.ts'
import { startSshLab } from '../support/ssh-host.ts'

let desktop: Desktop
let lab: Awaited<ReturnType<typeof startSshLab>>
let app: App

beforeAll(async () => {
  desktop = await startDesktop()
  lab = await startSshLab()
  const config = `{
  // Mine.
  "tailscale": { "enabled": false },
  "ssh": { "configFile": ${JSON.stringify(lab.configFile)} },
  "recent": "12h", // half a day
}`
  app = await desktop.launch({ config })
})
afterEach(() => {
  if (app.errors.length > 0) throw new Error(app.errors.splice(0).join('\n'))
})
afterAll(async () => {
  await desktop.stop()
  await lab.stop()
})

const eventually = <Value>(read: () => Value | Promise<Value>) => expect.poll(read, patiently)
const written = () => fs.readFileSync(app.configFile, 'utf8')
const config = () => loadConfig(app.configFile)

async function settings(name: string) {
  const window = await app.window({ type: 'settings' })
  await window.getByRole('tab', { name }).click()
  return window
}

test('a setting is saved with the comments kept, a bad one is refused, and the file’s own edits show', async () => {
  const window = await settings('General')
  const recent = window.getByLabel('List finished sessions for')
  const before = written()
  await recent.fill('soon')
  await recent.press('Enter')
  expect(await window.getByRole('alert').textContent()).toContain('"soon" is not a duration')
  expect(written()).toBe(before)
  expect(await seriousViolations(app, window)).toEqual([])
  await recent.fill('3d')
  await recent.press('Enter')
  await eventually(written).toBe(before.replace('12h', '3d'))

  fs.writeFileSync(app.configFile, before.replace('"recent"', '"recnt"'))
  await window
    .getByText(/did you mean "recent"/)
    .first()
    .waitFor()
  fs.writeFileSync(app.configFile, before.replace('12h', '5 min'))
  await eventually(() => recent.inputValue()).toBe('5 min')
})

test('alerts and the terminal are set with switches, boxes and lists', async () => {
  const window = await settings('Alerts')
  await window.getByText('An agent stalls').click()
  await window.getByText('Quiet hours').click()
  await window.getByLabel('Context reaches').fill('90')
  await window.keyboard.press('Tab')
  await eventually(() => config().alerts).toMatchObject({
    off: ['stalled'],
    quietHours: { from: '22:00' },
    contextHigh: 0.9,
  })
  await window.getByRole('button', { name: 'Send: A test notification' }).click()
  await desktop.banner(/./)
  await window.getByText('Quiet hours').click()
  await eventually(() => config().alerts.quietHours).toBeUndefined()

  await settings('General')
  await window.getByLabel('Terminal', { exact: true }).selectOption('custom')
  await window.getByLabel('Terminal command').fill('kitty\n{script}')
  await window.keyboard.press('Tab')
  await eventually(() => config().app.terminal).toEqual(['kitty', '{script}'])
  for (const name of ['Machines', 'Heartbeats', 'Gitea', 'Alerts', 'Agents']) {
    await settings(name)
    expect(await seriousViolations(app, window)).toEqual([])
  }
})

test('a heartbeat is added, goes stale, is marked as finished and is removed', async () => {
  const beat = path.join(desktop.home, 'beat')
  fs.writeFileSync(beat, '')
  const window = await settings('Heartbeats')
  await window.getByRole('button', { name: 'Add heartbeat…' }).click()
  await window.getByLabel('Name').fill('foreman')
  await window.keyboard.press('Enter')
  expect(await window.getByRole('alert').textContent()).toContain('exactly one of file')
  await window.getByLabel('File', { exact: true }).fill('~/beat')
  await window.getByLabel('Expected every').fill('2s')
  await window.getByLabel('Grace time').fill('1s')
  expect(await seriousViolations(app, window)).toEqual([])
  await window.keyboard.press('Enter')

  await window.getByRole('row', { name: /foreman.*Stale/ }).click()
  await window.getByRole('main').getByRole('button', { name: 'Mark as finished' }).click()
  await window.getByRole('row', { name: /foreman.*Finished/ }).waitFor()
  expect(await seriousViolations(app, window)).toEqual([])
  await settings('Heartbeats')
  await window.getByRole('button', { name: 'Remove foreman' }).click()
  await eventually(() => config().heartbeats).toEqual([])
})

test('an ssh machine is added, its key reviewed, and a changed key is not ticked for the user', async () => {
  const host = await lab.addHost('anvil', { known: false })
  const window = await app.window({ type: 'fleet' })
  await window.getByRole('button', { name: 'Add ssh machine…' }).click()
  await window.getByLabel('Name').fill('<b>anvil</b> $(id)')
  await window.getByLabel('ssh destination').fill('anvil')
  await window.getByRole('button', { name: 'Test: Connection' }).click()
  await window
    .getByRole('dialog')
    .getByText(/host key/i)
    .first()
    .waitFor()
  await window.getByRole('button', { name: 'Add', exact: true }).click()

  await window.getByRole('button', { name: 'Review key…' }).click()
  await window
    .getByRole('dialog')
    .getByText(/^SHA256:/)
    .waitFor()
  expect(await seriousViolations(app, window)).toEqual([])
  await window.getByRole('button', { name: 'Trust 1 key' }).click()
  await window.getByRole('heading', { name: '1 of 1 machine visible' }).waitFor()
  await window.getByRole('button', { name: 'Done' }).click()
  await window.getByText('<b>anvil</b> $(id)', { exact: true }).waitFor()

  await host.changeHostKey()
  await host.reboot()
  await window.getByRole('button', { name: 'Review key…' }).click()
  await window.getByText('This key has changed').waitFor()
  expect(await window.getByRole('button', { name: 'Trust 0 keys' }).isDisabled()).toBe(true)
  await window.keyboard.press('Escape')
  await window.getByRole('button', { name: /^Details of <b>anvil/ }).click()
  expect(await seriousViolations(app, window)).toEqual([])
  await window.getByRole('button', { name: 'Stop watching' }).click()
  await eventually(() => config().machines).toEqual([])
})

test('the doctor lists its checks, and exports them', async () => {
  const window = await app.window({ type: 'doctor' })
  await window
    .getByRole('listitem')
    .filter({ hasText: /^Keychain.*OK$/ })
    .waitFor()
  expect(await seriousViolations(app, window)).toEqual([])
  const file = path.join(desktop.home, 'diagnostics.txt')
  await app.answerSaveDialog(file)
  await window.getByRole('button', { name: 'Export diagnostics…' }).click()
  await window.getByText(`Saved to ${file}`).waitFor()
  expect(fs.readFileSync(file, 'utf8')).toContain('Keychain')
})
