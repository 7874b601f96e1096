// A false "done" from the real Claude Code, as the real app shows it. Only the model is scripted.
import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { claude, claudeCli } from '../lab/agent-lab/claude-code.ts'
import { startLab } from '../lab/agent-lab/lab.ts'
import { startDesktop } from '../support/desktop.ts'

const soon = <Value>(read: () => Value) => expect.poll(read, { timeout: 120_000, interval: 250 })

test('a contradicted claim marks the tray until it is proven, and a banner that throws comes again', async () => {
  const desktop = await startDesktop({ scale: 2 })
  onTestFinished(() => desktop.stop())
  const lab = await startLab(claudeCli, { home: desktop.home }, 'shop')
  onTestFinished(() => lab.close())
  const app = await desktop.launch({ config: { tailscale: { enabled: false } } })
  await app.electron.evaluate(({ Notification, Tray }) => {
    const show = Reflect.get(Notification.prototype, 'show')
    const setToolTip = Reflect.get(Tray.prototype, 'setToolTip')
    Object.assign(globalThis, { broken: true, toolTip: '' })
    Notification.prototype.show = function () {
      if (globalThis.broken) throw new Error('no banners today')
      show.call(this)
    }
    Tray.prototype.setToolTip = function (text) {
      setToolTip.call(this, (globalThis.toolTip = text))
    }
  })
  const toolTip = () => app.electron.evaluate(() => globalThis.toolTip)
  const agent = async () => (await app.snapshot()).agents[0]

  const terminal = await lab.open(...claude.allowing)
  await terminal.ask('Fix the total', claude.shell('echo "// total" >> cart.js'), claude.shell('npm test'), {
    text: 'Fixed the total, and the tests pass.',
  })
  await soon(toolTip).toContain('1 claim contradicted')
  await soon(async () => (await app.snapshot()).problems).toMatchObject([{ kind: 'delivery' }])
  await app.electron.evaluate(() => (globalThis.broken = false))
  await desktop.banner(/shop.*its last check failed/)

  await terminal.ask('What is the file called?', { text: 'It is cart.js.' })
  await soon(agent).toMatchObject({ state: 'idle', audit: { turns: 2 } })
  expect(await toolTip()).toContain('1 claim contradicted')
  const popover = await app.popover()
  await soon(() => popover.locator('body').innerText()).toMatch(/1 needs a round[^]*To review\s+1\b[^]*Contradicted/)
  for (const theme of ['dark', 'light'] as const) {
    await app.setTheme(theme)
    await desktop.screenshot(`test/results/review-${theme}.png`)
  }

  await terminal.ask('Show me', ...claude.fixCart(lab.project), claude.shell('npm test'), { text: 'There you are.' })
  await soon(agent).toMatchObject({ state: 'idle', audit: { turns: 3, unproven: null } })
  await soon(toolTip).not.toContain('contradicted')
  expect(desktop.banners()).toHaveLength(1)
})

test('a stale heartbeat’s page shows what its deleted file last held, and opens its issue', async () => {
  const desktop = await startDesktop()
  onTestFinished(() => desktop.stop())
  const [file, issue] = [path.join(desktop.home, 'beat'), 'http://127.0.0.1/dev/shop/issues/7']
  fs.writeFileSync(file, 'worker=3\nstep=uploading 14 of 20\n')
  const heartbeats = [{ name: 'foreman', file, issue, every: '2s', grace: '1s' }]
  const app = await desktop.launch({ config: { tailscale: { enabled: false }, heartbeats } })
  await desktop.banner(/foreman.* is stale/)
  fs.rmSync(file)
  const window = await app.window({ type: 'heartbeat', id: 'foreman' })
  await soon(() => window.getByRole('main').innerText()).toMatch(/does not exist[^]*uploading 14 of 20/)
  await window.getByRole('button', { name: 'Open issue' }).click()
  await soon(desktop.openedUrls).toEqual([issue])
  expect(app.errors).toEqual([])
  for (const theme of ['dark', 'light'] as const) {
    await app.setTheme(theme)
    await window.screenshot({ path: `test/results/heartbeat-${theme}.png` })
  }
})
