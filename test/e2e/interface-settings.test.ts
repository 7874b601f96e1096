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

async function closeWindow() {
  const closed = (await app.window()).waitForEvent('close')
  await app.electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()
      .find((window) => window.webContents.getURL().includes('/window.html'))
      ?.close(),
  )
  await closed
}

test('a setting is saved with the comments kept, a bad one is refused, and the file’s own edits show', async () => {
  const window = await settings('General')
  const recent = window.getByRole('textbox', { name: 'List finished sessions for' })
  const before = written()
  await recent.fill('soon')
  await recent.press('Enter')
  expect(await window.getByRole('alert').textContent()).toBe('Enter a number.')
  expect(written()).toBe(before)
  expect(await seriousViolations(app, window)).toEqual([])
  await recent.fill('3')
  await window.getByLabel('Unit: List finished sessions for').selectOption('days')
  await eventually(written).toBe(before.replace('12h', '3 d'))

  fs.writeFileSync(app.configFile, before.replace('"recent"', '"recnt"'))
  await window
    .getByText(/did you mean "recent"/)
    .first()
    .waitFor()
  fs.writeFileSync(app.configFile, before.replace('12h', '5 min'))
  await eventually(() => recent.inputValue()).toBe('5')
})

test('a typed value survives another page and a closed window', async () => {
  let window = await settings('Alerts')
  await window.getByLabel('A quota reaches').fill('1')
  await window.keyboard.press('ControlOrMeta+1')
  await eventually(() => config().alerts.quotaHigh).toBe(0.01)

  await settings('Alerts')
  await window.getByLabel('A quota reaches').fill('95')
  await closeWindow()
  await eventually(() => config().alerts.quotaHigh).toBe(0.95)

  window = await settings('Heartbeats')
  await window.getByRole('button', { name: 'Add heartbeat…' }).click()
  await window.getByLabel('Name').fill('half typed')
  await closeWindow()
  window = await settings('Heartbeats')
  await window.getByRole('button', { name: 'Add heartbeat…' }).click()
  expect(await window.getByLabel('Name').inputValue()).toBe('half typed')
  await window.getByRole('button', { name: 'Cancel' }).click()
})

test('a shortcut is recorded, and a folder is picked, removed and put back', async () => {
  const window = await settings('General')
  await window.getByRole('button', { name: /^Record shortcut/ }).click()
  await window.keyboard.press('v')
  expect(await window.getByRole('alert').textContent()).toContain('from every app')
  await window.keyboard.press('Control+Alt+k')
  await eventually(() => config().app.shortcut).toBe('Control+Alt+K')

  await app.electron.evaluate(
    ({ dialog }, folder) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] })
    },
    path.join(desktop.home, 'scratch'),
  )
  await window.getByRole('button', { name: 'Choose: Ignore sessions in these folders' }).click()
  await window.getByRole('button', { name: 'Remove ~/scratch' }).click()
  await window.getByText('Removed ~/scratch').waitFor()
  expect(config().ignore).toEqual([])
  expect(await seriousViolations(app, window)).toEqual([])
  await window.keyboard.press('ControlOrMeta+z')
  await eventually(() => config().ignore).toEqual(['~/scratch'])
})

test('alerts and the terminal are set with switches, boxes and lists', async () => {
  const window = await settings('Alerts')
  await window.getByText('An agent stalls').click()
  await window.getByText('Quiet hours').click()
  await window.getByLabel('A closing question needs me').selectOption('all')
  await window.getByLabel('Context reaches').fill('90')
  await window.keyboard.press('Tab')
  await eventually(() => config().alerts).toMatchObject({
    off: ['stalled'],
    quietHours: { from: '22:00' },
    contextHigh: 0.9,
    closingQuestions: 'all',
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
  for (const name of ['Machines', 'Heartbeats', 'Gitea', 'Alerts', 'Agents', 'Actions']) {
    await settings(name)
    expect(await seriousViolations(app, window)).toEqual([])
  }
})

test('a heartbeat is added, tested, marked as finished, removed and put back', async () => {
  const beat = path.join(desktop.home, 'beat')
  fs.writeFileSync(beat, '')
  const window = await settings('Heartbeats')
  await window.getByRole('button', { name: 'Add heartbeat…' }).click()
  await window.getByLabel('Name').fill('foreman')
  await window.keyboard.press('Enter')
  expect(await window.getByRole('alert').textContent()).toBe('This can’t be left empty.')
  expect(await window.getByLabel('File', { exact: true }).getAttribute('aria-invalid')).toBe('true')
  for (const [file, found] of [
    ['~/baet', 'Failed'],
    ['~/be*', '1 file matches.'],
    ['~/beat', 'OK'],
  ] as const) {
    await window.getByLabel('File', { exact: true }).fill(file)
    await window.getByRole('button', { name: 'Test: Look for it now' }).click()
    await window.getByRole('dialog').getByText(found).first().waitFor()
  }
  await window.getByRole('textbox', { name: 'Expected every' }).fill('2')
  await window.getByRole('textbox', { name: 'Grace time' }).fill('1')
  expect(await seriousViolations(app, window)).toEqual([])
  await window.keyboard.press('Enter')

  await window.getByRole('row', { name: /foreman.*Stale/ }).click()
  await window.getByRole('main').getByRole('button', { name: 'Mark as finished' }).click()
  await window.getByRole('row', { name: /foreman.*Finished/ }).waitFor()
  expect(await seriousViolations(app, window)).toEqual([])
  await settings('Heartbeats')
  await window.getByRole('button', { name: 'Remove foreman' }).click()
  await eventually(() => config().heartbeats).toEqual([])
  await window.getByRole('button', { name: 'Undo' }).click()
  await eventually(() => config().heartbeats).toMatchObject([{ name: 'foreman', file: '~/beat', every: 2000 }])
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

  await window
    .getByRole('dialog')
    .getByText(/^SHA256:/)
    .waitFor()
  expect(await seriousViolations(app, window)).toEqual([])
  await window.getByRole('button', { name: 'Trust 1 key' }).click()
  await window.getByRole('heading', { name: '1 of 1 machine visible' }).waitFor()
  await window.getByRole('button', { name: 'Done' }).click()
  await window.getByText('<b>anvil</b> $(id)', { exact: true }).waitFor()
  await settings('Heartbeats')
  await window.getByRole('button', { name: 'Add heartbeat…' }).click()
  await window.getByRole('dialog').getByLabel('Machine').selectOption('<b>anvil</b> $(id)')
  await window.getByLabel('What to watch').selectOption('Process')
  await window.getByLabel('Process', { exact: true }).fill('sshd')
  await window.getByRole('dialog').getByRole('button', { name: 'Test: Look for it now' }).click()
  await window.getByText(/Running as process \d+/).waitFor()
  await window.getByRole('button', { name: 'Cancel' }).click()
  await settings('Actions')
  await window.getByText('On <b>anvil</b> $(id)').click()
  await eventually(() => config().actions.machines).toEqual(['<b>anvil</b> $(id)'])
  await app.window({ type: 'fleet' })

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

test('the doctor names a session folder that does not exist, and its button leads there', async () => {
  fs.mkdirSync(path.join(desktop.home, 'empty'))
  await app.request('editConfig', [
    { path: ['folders'], value: { codex: ['~/no-such-folder', path.join(desktop.home, 'empty')] } },
  ])
  const folders = async () => (await app.request('doctor')).filter(({ subject }) => subject.startsWith('Codex folder'))
  await expect.poll(folders, patiently).toMatchObject([{ detail: expect.stringContaining('no-such-folder does not') }])
  const window = await app.window({ type: 'doctor' })
  const button = window.getByRole('button', { name: /^Edit folders/ })
  await button.waitFor()
  expect(await seriousViolations(app, window)).toEqual([])
  await button.click()
  await window.getByRole('tab', { name: 'Agents', selected: true }).waitFor()
  await app.request('editConfig', [{ path: ['folders'] }])
})

test('the doctor lists and exports its checks, and notifies only when asked', async () => {
  const before = desktop.banners().length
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
  expect(desktop.banners()).toHaveLength(before)
  await window.getByRole('button', { name: 'Send: A test notification' }).click()
  await window.getByText('The system took a test notification.').waitFor()
})
