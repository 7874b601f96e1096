// Where a repository's row in Insights leads, on the real engine and its index.
import path from 'node:path'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { day } from '../../shared/duration.ts'
import { seriousViolations } from '../support/accessibility.ts'
import { claudeSession } from '../support/claude-session.ts'
import { type App, type Desktop, patiently, startDesktop } from '../support/desktop.ts'

let desktop: Desktop
let app: App

beforeAll(async () => {
  desktop = await startDesktop()
  for (const [folder, days] of Object.entries({ shop: 1, 'shop-old': 2, 'worktrees/shop/login': 9 })) {
    let at = Date.now() - days * day
    claudeSession(desktop.home, { cwd: path.join(desktop.home, folder), clock: () => (at += 1000) })
      .prompt('Mend the login')
      .edit()
      .say('Fixed, and the tests pass.')
  }
  app = await desktop.launch({ config: { tailscale: { enabled: false } } })
  await vi.waitUntil(async () => (await app.request('searchHistory', {})).total === 3, patiently)
})

afterAll(() => desktop.stop())

test('a repository is compared with the week before, opens its causes and its gate, and can be merged', async () => {
  const window = await app.window({ type: 'insights' })
  await window.getByRole('heading', { name: '2 of 2 claims had no proof' }).waitFor()
  await window.getByText('was 1 of 1').waitFor()
  await window.getByText(/The period before is not fully indexed/).waitFor()
  await window.getByRole('button', { name: /^shop-old.*1 session/ }).click()
  const sheet = window.getByRole('dialog')
  await sheet.getByText('Never run').waitFor()
  expect(await seriousViolations(app, window)).toEqual([])
  await sheet.getByRole('button', { name: 'Set up its gate…' }).click()
  expect(await sheet.getByRole('textbox', { name: 'Repository' }).inputValue()).toBe(
    path.join(desktop.home, 'shop-old'),
  )
  await sheet.getByRole('button', { name: 'Cancel' }).click()

  await sheet.getByLabel('Merge into').selectOption('shop')
  await sheet.getByRole('button', { name: 'Merge', exact: true }).click()
  await window.getByRole('rowheader', { name: /^shop.*2 sessions/ }).waitFor()
  await window.getByRole('button', { name: 'Undo' }).click()
  await window.getByRole('rowheader', { name: /^shop-old/ }).waitFor()
})
