// Tailscale SSH's check mode in real Electron. A real sshd plays its part: a banner, and then a login that is held.
import fs from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { seriousViolations } from '../support/accessibility.ts'
import { startDesktop } from '../support/desktop.ts'
import { soon } from '../support/engine.ts'
import { scratchFolder } from '../support/scratch.ts'
import { startSshLab } from '../support/ssh-host.ts'

const link = 'https://login.tailscale.com/a/1f2e'

test("an action's held login offers its link while the machine stays in sight, and then goes on", async () => {
  const [lab, desktop] = await Promise.all([startSshLab(), startDesktop()])
  onTestFinished(() => desktop.stop().finally(() => lab.stop()))
  const banner = `${scratchFolder()}/banner`
  const host = await lab.addHost('anvil', {
    sshd: [`Banner ${banner}`, `ForceCommand while [ -e ${banner} ]; do sleep 0.1; done; eval "$SSH_ORIGINAL_COMMAND"`],
    environment: { PATH: process.env.PATH ?? '' },
  })
  await host.run('mkdir .claude')
  const fleet = { machines: [{ name: 'anvil', ssh: 'anvil' }], ssh: { configFile: lab.configFile } }
  const config = { ...fleet, tailscale: { enabled: false }, actions: { machines: ['anvil'] } }
  const app = await desktop.launch({ config })
  const state = async () => (await app.snapshot()).machines.find(({ name }) => name === 'anvil')?.visibility.state
  await expect.poll(state, soon).toMatch(/^(?!not-)/)

  fs.writeFileSync(banner, `# Tailscale SSH requires an additional check.\n# To authenticate, visit: ${link}\n`)
  const window = await app.window({ type: 'fleet' })
  const status = app.request('gateStatus', { machine: 'anvil' })
  const signIn = window.getByRole('button', { name: 'Sign in' })
  await signIn.click()
  await expect.poll(() => desktop.openedUrls(), soon).toEqual([link])
  expect(await state()).not.toBe('not-visible')
  expect(await seriousViolations(app, window)).toEqual([])
  for (const theme of ['dark', 'light'] as const) {
    await app.setTheme(theme)
    await window.screenshot({ path: `test/results/sign-in-${theme}.png` })
  }

  fs.rmSync(banner)
  await signIn.waitFor({ state: 'detached' })
  expect(await status).toMatchObject({ agents: [{ kind: 'claude-code' }] })
})
