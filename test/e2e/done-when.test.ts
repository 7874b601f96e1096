// Setting a Done when in real Electron, with Claude Code on an ssh host. The model is scripted.
import type { Page } from 'playwright-core'
import { expect, onTestFinished, test } from 'vitest'
import { patience, startActingLab } from '../lab/actions/acting-lab.ts'
import { claude, claudeCli } from '../lab/agent-lab/claude-code.ts'
import { seriousViolations } from '../support/accessibility.ts'
import { startDesktop } from '../support/desktop.ts'

const smoke = `require("assert").equal(require("./cart").total("2", "3"), 5)`

test('a pasted failure becomes a Done when in one click, and the agent is held to it', async () => {
  const [shop, desktop] = await Promise.all([startActingLab(claudeCli, `echo '${smoke}' > smoke.js`), startDesktop()])
  onTestFinished(async () => {
    await desktop.stop()
    await shop.close()
  })
  const app = await desktop.launch({ config: shop.config })
  const soon = <Value>(read: () => Value) => expect.poll(read, patience)
  const agent = async () => (await app.snapshot()).agents.find(({ kind }) => kind === 'claude-code')
  async function picture(page: Page, name: string) {
    expect(await seriousViolations(app, page)).toEqual([])
    for (const theme of ['dark', 'light'] as const) {
      await app.setTheme(theme)
      await page.screenshot({ path: `test/results/done-when-${name}-${theme}.png` })
    }
  }

  const terminal = await shop.open(...claude.allowing)
  await terminal.ask('Fix the total', ...claude.fixCart(shop.project), claude.shell('npm test'), { text: 'Done.' })
  await soon(agent).toMatchObject({ state: 'idle', audit: { claim: { verdict: 'verified' } } })
  const window = await app.window({ type: 'agent', id: (await agent())!.id })
  const field = window.getByRole('textbox', { name: 'Done when' })
  expect(await field.inputValue()).toBe('')

  const failure = await shop.run('sh', '-c', 'node smoke.js 2>&1 | grep Error:\\\\\\|ERR_ | head -2')
  await window.getByLabel('Message to Claude Code').fill(`Prices come as text.\n\n$ node smoke.js\n${failure}`)
  await window.getByText('From the error that you pasted here').scrollIntoViewIfNeeded()
  await picture(window, 'pasted')
  shop.model.script('Prices come as text', [
    claude.shell("sed -i 's/a + b/b + a/' cart.js && npm test"),
    { text: 'Fixed. All tests pass.' },
  ])
  await window.getByRole('button', { name: 'Send', exact: true }).click()
  await shop.heard('Done when: `node smoke.js`')
  await soon(agent).toMatchObject({ state: 'idle', audit: { claim: { turn: 2, verdict: 'unverified' } } })
  await window.locator('.judgement').getByText('Done when: not met').waitFor()
  await picture(window, 'not-met')

  shop.model.script('Make numbers of them', [
    claude.shell("sed -i 's/b + a/Number(a) + Number(b)/' cart.js && node smoke.js"),
    { text: 'Fixed.' },
  ])
  await window.getByLabel('What to send back').fill('Make numbers of them.')
  await window.getByRole('button', { name: 'Send back', exact: true }).last().click()
  await window.locator('.judgement').getByText('Done when: met').waitFor()

  await app.request('editConfig', [{ path: ['app', 'privacy'], value: true }])
  await soon(() => window.locator('body').innerText()).not.toContain('smoke.js')
  expect(app.errors).toEqual([])
})
