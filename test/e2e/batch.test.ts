// A foreman's runs of the real Claude Code on real Gitea issues, as the real app shows them. Only the model is scripted.
import { expect, onTestFinished, test } from 'vitest'
import { claudeCli } from '../lab/agent-lab/claude-code.ts'
import { startLab } from '../lab/agent-lab/lab.ts'
import { startDesktop } from '../support/desktop.ts'
import { startGitea } from '../support/gitea-server.ts'

const soon = <Value>(read: () => Value) => expect.poll(read, { timeout: 90_000, interval: 250 })

test('a batch’s banner names each failed issue, opens the batch, and loses what a retry has mended', async () => {
  const [desktop, gitea] = [await startDesktop(), await startGitea()]
  onTestFinished(() => desktop.stop())
  onTestFinished(() => gitea.stop())
  const lab = await startLab(claudeCli, { home: desktop.home }, 'shop')
  onTestFinished(() => lab.close())
  const remote = await gitea.addRepository('shop', ['The cart subtracts', 'Tax is missing'])
  await lab.run('git', 'config', 'remote.origin.url', remote)
  const app = await desktop.launch({ config: { tailscale: { enabled: false }, gitea: [{ url: gitea.url }] } })
  await soon(async () => (await app.snapshot()).observer.state).toBe('seeing')

  const error = {
    status: 401,
    body: { type: 'error', error: { type: 'authentication_error', message: 'invalid x-api-key' } },
  }
  async function run(prompt: string, reply: object) {
    lab.model.script(prompt, [reply])
    await lab.run('sh', '-c', 'exec "$0" -p "$1"', lab.program, prompt).catch(() => null)
  }
  const shown = () => desktop.banners().flatMap(({ open, body }) => (open ? body.split('\n')[0] : []))
  await run('Fix issue #1', { error })
  await soon(shown).toEqual([expect.stringContaining('#1')])
  await run('Fix issue #2', { error })
  await soon(shown).toEqual(['#1 needs a login, #2 needs a login'])
  await run('Take up issue #1 again', { text: 'It is a duplicate.' })
  await soon(shown).toEqual(['#2 needs a login'])

  await desktop.clickBanner(/3 runs, 1 failed, 1 retried/)
  const window = await app.window()
  await soon(() => window.getByRole('main').innerText()).toMatch(/Fix issue #2[^]*Needs a login[^]*A retry succeeded/)
  for (const theme of ['dark', 'light'] as const) {
    await app.setTheme(theme)
    await window.screenshot({ path: `test/results/batch-${theme}.png` })
  }
  expect(app.errors).toEqual([])
})
