// The user overrules findings in the window, on the real engine.
import path from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { seriousViolations } from '../support/accessibility.ts'
import { claudeSession } from '../support/claude-session.ts'
import { patiently, startDesktop } from '../support/desktop.ts'

test('Dismiss all and each mark on a finding take one click, and can be undone', async () => {
  const desktop = await startDesktop()
  onTestFinished(() => desktop.stop())
  const session = claudeSession(desktop.home, { cwd: path.join(desktop.home, 'shop') })
  session.prompt('Fix the discount').edit().say('I fixed the discount, and it works now.')
  session.prompt('That didn’t work: TypeError: total is undefined').edit().say('Fixed the total, and it works now.')
  const app = await desktop.launch({ config: { tailscale: { enabled: false } } })
  const row = async () => (await app.snapshot()).agents.find(({ audit }) => audit?.cycles !== undefined)
  const rowSoon = () => expect.poll(row, patiently)
  const { id } = await vi.waitUntil(row, patiently)
  const window = await app.window({ type: 'agent', id })
  const button = (name: string) => window.getByRole('button', { name, exact: true }).first()

  await button('Dismiss all').click()
  await rowSoon().toMatchObject({ review: [] })
  await button('Undo').click()
  await rowSoon().toMatchObject({ review: [{ kind: 'claim' }] })

  await window.getByRole('tab', { name: 'Findings' }).click()
  await button('Confirm').click()
  await button('Undo “Confirmed as a fault” in turn 2').click()
  await button('Not a complaint').click()
  await rowSoon().toMatchObject({ audit: { cycles: 0, claim: { attempt: 1 } } })
  await button('Checked by hand').click()
  await window.getByText('You checked this by hand.').first().waitFor()
  await rowSoon().toMatchObject({ review: [], audit: { claim: { rule: 'checked-by-hand' } } })
  await button('Close message').click()
  await button('Undo “Not a complaint” in turn 2').click()
  await rowSoon().toMatchObject({ audit: { cycles: 1 } })
  await button('Confirm').waitFor()
  expect(await seriousViolations(app, window)).toEqual([])
  expect(app.errors).toEqual([])
})
