// The Gates page with the real engine. The hooks that it installs run on the app's own Node.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { day } from '../../shared/duration.ts'
import { seriousViolations } from '../support/accessibility.ts'
import { claudeSession } from '../support/claude-session.ts'
import { startDesktop } from '../support/desktop.ts'

test('installs the gates, shows what they stopped and how that ended, and removes them', async () => {
  const desktop = await startDesktop()
  onTestFinished(() => desktop.stop())
  const { file, cwd } = claudeSession(desktop.home).prompt('Fix the cart').edit().say('Done. The cart is fixed.')
  const past = claudeSession(desktop.home, { clock: () => Date.now() - 9 * day }).prompt('Have the total corrected')
  const helper = past.say('It is under way.').subagent()
  const settingsFile = path.join(desktop.home, '.claude', 'settings.json')
  const settings = '{\n  "model": "opus"\n}\n'
  fs.writeFileSync(settingsFile, settings)
  for (const folder of [cwd, ...['.codex', '.amplifier', '.gemini'].map((name) => path.join(desktop.home, name))])
    fs.mkdirSync(folder)
  const app = await desktop.launch({ config: { tailscale: { enabled: false } } })
  const env = { HOME: desktop.home, PATH: '/usr/bin:/bin' }
  const sh = (script: string, input = '') => spawnSync('sh', ['-c', script], { cwd, env, input, encoding: 'utf8' })
  sh('git init -q && git config user.name Dev && git config user.email dev@example.com && touch cart.js && git add .')

  const window = await app.window({ type: 'gates' })
  const shows = (pattern: RegExp) =>
    expect.poll(() => window.locator('body').innerText(), { timeout: 90_000 }).toMatch(pattern)
  const sheet = window.getByRole('dialog')
  const lookAt = async (name: string) => {
    for (const theme of ['dark', 'light'] as const) {
      await app.setTheme(theme)
      await window.screenshot({ path: `test/results/${name}-${theme}.png` })
    }
  }
  await shows(/Claude Code.*Not gated/s)
  await window.getByRole('button', { name: /^Install on/ }).click()
  await window.getByRole('textbox', { name: 'Repository' }).fill('~/shop')
  await shows(/gate stop --agent claude-code.*pre-commit/s)
  const [verdicts, recall] = [/^A parent hears/, /^Instructions survive/].map((name) =>
    sheet.getByRole('switch', { name }),
  )
  expect([await verdicts.isChecked(), await recall.isChecked()]).toEqual([true, true])
  await shows(/gate recall/)
  await sheet.getByText('Instructions survive a compaction').click()
  await shows(/^(?!.*gate recall --agent claude-code).*pre-commit/s)
  await lookAt('gates-plan')
  expect(fs.readFileSync(settingsFile, 'utf8')).toBe(settings)
  await sheet.getByRole('button', { name: 'Install', exact: true }).click()
  await shows(/commit gate of .*shop passed its self-test/)
  await sheet.getByRole('button', { name: 'Done' }).click()
  await shows(/Gated\s+Not run yet\s+Gated\s+Gated/)
  await shows(/can’t cover\s+Gemini CLI\s+Its sub-agents/)
  await shows(/sub-agent’s verdict\s+Claude Code.*survive a compaction\s+Off/s)
  expect(fs.readFileSync(settingsFile, 'utf8')).not.toContain('gate recall')
  await window.getByRole('button', { name: /^Change on/ }).click()
  await shows(/0 files will change/)
  expect([await verdicts.isChecked(), await recall.isChecked()]).toEqual([true, false])
  await sheet.getByRole('button', { name: 'Cancel' }).click()

  const hook = JSON.parse(fs.readFileSync(settingsFile, 'utf8')).hooks.Stop[0].hooks[0].command
  expect(sh(hook, JSON.stringify({ transcript_path: file, cwd })).stdout).toContain('"block"')
  expect(sh('git commit -m Cart')).toMatchObject({ status: 1, stderr: expect.stringContaining('Commit refused') })
  await app.window({ type: 'doctor' })
  await shows(/Stop gate for Claude Code.*last ran/s)
  await app.window({ type: 'gates' })
  await shows(/What the gates stopped.*A commit.*cart\.js.*Claude Code.*Nothing was run/s)

  const stop = (transcript: string, said: string) =>
    sh(hook, JSON.stringify({ transcript_path: transcript, cwd, last_assistant_message: said })).stdout
  const stopped = (said: string, session = claudeSession(desktop.home)) => {
    session.prompt(`Make it so: ${said}`).edit()
    expect(stop(session.file, said)).toContain('"block"')
    return session
  }
  const tested = stopped('Fixed the tax.').shell('npm test', 'Tests: 3 passed, 3 total').say('Fixed. All tests pass.')
  expect(stop(tested.file, 'Fixed. All tests pass.')).toBe('')
  const stubborn = stopped('Fixed the coupon.').say('Fixed it.')
  expect([stop(stubborn.file, 'Fixed it.'), stop(stubborn.file, 'Fixed it.')]).toEqual([
    expect.stringContaining('"block"'),
    '',
  ])
  stopped('Fixed the refund.').shell('npm test').run()
  expect(stop(helper, 'Fixed the total.')).toContain('"block"')
  expect(stop(helper, 'I changed the total, but I have not tested it.')).toBe('')
  await window.getByRole('button', { name: 'Look again' }).click()
  await shows(
    /total\..*Admitted.*refund.*Still working.*coupon.*Let through unproven.*tax.*Verified.*cart is fixed.*End not seen/s,
  )
  await lookAt('gates')
  expect(await seriousViolations(app, window)).toEqual([])
  expect((await app.snapshot()).agents.map(({ sessionId }) => sessionId)).not.toContain(past.id)
  await window.getByRole('button', { name: /Fixed the total.*Admitted/ }).click()
  await shows(/Have the total corrected/)
  await app.window({ type: 'gates' })

  await window.getByRole('button', { name: /^More for/ }).click()
  await window.getByRole('menuitem', { name: 'Remove all gates…' }).click()
  await sheet.getByRole('button', { name: 'Remove', exact: true }).click()
  await sheet.getByRole('button', { name: 'Done' }).click()
  await shows(/(Not gated.*){5}/s)
  expect(fs.readFileSync(settingsFile, 'utf8')).toBe(settings)
  expect(sh('git commit -m Cart').status).toBe(0)
  expect(app.errors).toEqual([])
})
