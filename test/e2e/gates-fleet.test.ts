// Gates and Verify now from the real app, with the real Claude Code and Codex on an ssh host. Only the model is scripted.
import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { claude, claudeCli } from '../lab/agent-lab/claude-code.ts'
import { codex, codexCli } from '../lab/agent-lab/codex.ts'
import { startLab } from '../lab/agent-lab/lab.ts'
import { startDesktop } from '../support/desktop.ts'
import { startSshLab } from '../support/ssh-host.ts'

const patience = { timeout: 120_000, interval: 500 }

test('a gate installed over ssh blocks and shows, and Verify now fails work that needs an untracked file', async () => {
  const [desktop, ssh] = await Promise.all([startDesktop(), startSshLab()])
  const host = await ssh.addHost('anvil')
  const place = { home: host.home, enter: host.inside }
  const [shop, billing] = [await startLab(claudeCli, place), await startLab(codexCli, place, 'billing')]
  onTestFinished(async () => {
    await Promise.all([desktop.stop(), shop.close(), billing.close()])
    await ssh.stop()
  })
  await host.run('mkdir -p .claude')
  const machines = [{ name: 'anvil', ssh: 'anvil' }]
  const app = await desktop.launch({
    config: { tailscale: { enabled: false }, ssh: { configFile: ssh.configFile }, machines },
  })
  const window = await app.window({ type: 'gates' })
  const sheet = window.getByRole('dialog')
  const shows = (pattern: RegExp) => expect.poll(() => window.locator('body').innerText(), patience).toMatch(pattern)
  const press = (name: string) => window.getByRole('button', { name, exact: true }).click(patience)

  const doctor = async () =>
    (await app.request('doctor'))
      .filter(({ subject }) => subject.endsWith(' on anvil'))
      .map(({ subject, result }) => `${result}: ${subject}`)
  expect(await doctor()).toEqual(['skipped: Gates on anvil'])
  await press('Switch on actions for anvil')
  await press('Switch on and continue')
  await press('Install on anvil')
  await shows(/settings\.json.*gate stop --agent claude-code/s)
  expect(fs.existsSync(path.join(host.home, '.claude/settings.json'))).toBe(false)
  await press('Install')
  await shows(/Claude Code passed its self-test.*Codex passed its self-test/s)
  await press('Done')

  const done = { text: 'Done. The cart is fixed.' }
  const tested = { text: 'Done. The cart is fixed, and the tests pass.' }
  const split = `echo 'module.exports = (a, b) => a + b' > sum.js; echo "exports.total = require('./sum')" > cart.js`
  shop.model.script('Mend the shop', [
    ...claude.fixCart(shop.project),
    claude.shell(split),
    done,
    claude.shell('npm test'),
    tested,
  ])
  billing.model.script('Mend billing', [
    ...codex.fixCart(billing.project),
    done,
    codex.shell('npm test && test -s cart.js'),
    tested,
  ])
  await Promise.all([
    shop.headless('-p', 'Mend the shop', ...claude.allowing),
    billing.headless(
      'exec',
      '--dangerously-bypass-hook-trust',
      '-s',
      'danger-full-access',
      'Mend billing\nDone when: `test -s cart.js`',
    ),
  ])
  await shows(/anvil.*Gated.*1 stopped.*Gated.*1 stopped.*What the gates stopped.*anvil.*Nothing was run/s)

  const row = async (project: string) => (await app.snapshot()).agents.find((agent) => agent.project === project)
  const verdict = async (project: string) => (await row(project))?.audit?.claim?.verdict
  await expect.poll(() => verdict('shop'), patience).toBe('verified')
  expect(await doctor()).toEqual(['ok: Stop gate for Claude Code on anvil', 'ok: Stop gate for Codex on anvil'])
  await window.getByRole('button', { name: /^Codex.*billing.*Verified/ }).waitFor(patience)
  await window.getByRole('button', { name: /^Claude Code.*shop.*Verified/ }).click(patience)
  await press('Verify now…')
  await shows(/check\s+npm test.*does not track sum\.js/s)
  await press('Run')
  await shows(/Failed in a clean checkout.*Cannot find module '.\/sum'/s)
  await press('Done')
  await shows(/Contradicted.*Verify now failed in a clean checkout/s)
  expect(await verdict('shop')).toBe('contradicted')

  await app.window({ type: 'agent', id: (await row('billing'))!.id, verify: true })
  await shows(/check\s+npm test\s+done when\s+test -s cart\.js\s+From your prompt/)
  await sheet.getByRole('checkbox', { name: /without the change/ }).check()
  await press('Run')
  await shows(/Done when `?test -s cart\.js`? passed.*Its tests fail without the change/s)
  await press('Done')

  await billing.run('sh', '-c', `echo '{"checks": "echo begun; sleep 600"}' > .vantage.jsonc && git add .`)
  await app.window({ type: 'agent', id: (await row('billing'))!.id, verify: true })
  await press('Run')
  await expect.poll(() => sheet.getByRole('log').innerText(), patience).toMatch(/^begun$/m)
  const again = app.request('startVerify', { agentId: (await row('billing'))!.id, id: 'twice' })
  await expect(again).rejects.toThrow('being verified already')
  await press('Cancel')
  await shows(/Cancelled, so there is no result/)
  await expect.poll(async () => (await host.processes()).join(), patience).not.toContain('sleep 600')
  expect(await verdict('billing')).toBe('verified')
  expect(app.errors).toEqual([])
}, 600_000)
