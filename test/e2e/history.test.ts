// History and Insights, on the real engine and its index.
import fs from 'node:fs'
import path from 'node:path'
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest'
import { day, minute } from '../../shared/duration.ts'
import { formatDay } from '../../shared/insights-report.ts'
import { seriousViolations } from '../support/accessibility.ts'
import { claudeSession } from '../support/claude-session.ts'
import { type App, type Desktop, patiently, startDesktop } from '../support/desktop.ts'

let desktop: Desktop
let app: App
let deleted: string

const today = new Date()
const lastMonth = new Date(today.getFullYear(), today.getMonth() - 1, 3, 12).getTime()
const speedUpAt = today.getTime() - 2 * day - minute
const session = (project: string, at: number) =>
  claudeSession(desktop.home, { cwd: path.join(desktop.home, project), clock: () => (at += 1000) })

beforeAll(async () => {
  desktop = await startDesktop()
  const recently = (days: number) => Date.now() - days * day - minute
  const passing = ['npm test', 'Tests: 3 passed, 3 total'] as const
  const claim = 'Fixed, and the tests pass.'
  session('portal', lastMonth)
    .prompt('Mend the <b>login</b> redirect')
    .edit()
    .shell(...passing)
    .say(claim)
  session('portal', speedUpAt)
    .prompt('Speed up the login page')
    .edit()
    .shell(...passing)
    .say(claim)
  session('ledger', recently(3))
    .prompt('Round the totals')
    .edit()
    .shell('npm test', 'Tests: 1 failed, 2 passed, 3 total', 1)
    .say(claim)
    .prompt('Now the currency')
    .edit()
    .shell(...passing)
    .say(claim)
  deleted = session('ledger', recently(4)).prompt('Export the invoices').edit().say(claim).file
  app = await desktop.launch({ config: { tailscale: { enabled: false } } })
  await vi.waitUntil(async () => (await app.request('searchHistory', {})).total === 4, patiently)
})
afterEach(() => {
  if (app.errors.length > 0) throw new Error(app.errors.splice(0).join('\n'))
})
afterAll(() => desktop.stop())

const eventually = <Value>(read: () => Value | Promise<Value>) => expect.poll(read, patiently)
const found = async () => (await app.window()).getByRole('main').getByRole('listitem').allTextContents()

test('last month’s session is found by its topic, and Back returns to the search', async () => {
  const window = await app.window({ type: 'history' })
  await eventually(found).toHaveLength(4)
  await window.keyboard.type('logi')
  await eventually(found).toHaveLength(2)
  await window.getByLabel('Period').selectOption('Last month')
  // In a month's first days, the recent session is in the last month too.
  const inLastMonth = speedUpAt < new Date(today.getFullYear(), today.getMonth()).getTime() ? 2 : 1
  await eventually(found).toHaveLength(inLastMonth)
  expect((await found()).at(-1)).toContain('Mend the <b>login</b> redirect')
  expect(await window.getByRole('main').locator('time').last().textContent()).toContain(
    `${new Date(lastMonth).getFullYear()}`,
  )
  expect(await seriousViolations(app, window)).toEqual([])

  await window.getByRole('button', { name: /^Mend the/ }).click()
  await window.getByRole('region', { name: 'Transcript' }).waitFor()
  await window.getByRole('button', { name: 'Back', exact: true }).first().click()
  await eventually(() => window.locator(':focus').textContent()).toMatch(/^Mend the/)
  expect(await found()).toHaveLength(inLastMonth)

  await window.getByRole('button', { name: 'Clear filters' }).click()
  await window.getByLabel(/^Search by topic/).fill('')
  await window.getByLabel('Verdict').selectOption('contradicted')
  await eventually(found).toEqual([expect.stringMatching(/^Round the totals.*1 of 2 contradicted/)])
})

test('a range of dates and the keyboard lead to the place of a hit', async () => {
  const window = await app.window({ type: 'history' })
  await window.getByRole('button', { name: 'Clear filters' }).click()
  await window.getByLabel('Period').selectOption('Choose dates…')
  await window.getByLabel('First day').fill(formatDay(Date.now()))
  await window.getByLabel('Last day').fill(formatDay(lastMonth))
  await window.getByRole('button', { name: 'Show', exact: true }).click()
  await window.getByText('The last day is before the first day.').waitFor()
  expect(await seriousViolations(app, window)).toEqual([])
  await window.getByLabel('First day').fill(formatDay(lastMonth))
  await window.getByRole('button', { name: 'Show', exact: true }).click()
  await eventually(found).toEqual([expect.stringMatching(/^Mend the/)])
  await window.getByRole('button', { name: 'Clear filters' }).click()

  const box = window.getByLabel(/^Search by topic/)
  await box.fill('cart.js')
  await eventually(found).toEqual(Array(4).fill(expect.stringMatching(/Edited .*cart\.js/)))
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowUp']) await window.keyboard.press(key)
  expect(await window.locator(':focus').textContent()).toMatch(/^Round the totals/)
  for (const key of ['ArrowUp', 'ArrowUp']) await window.keyboard.press(key)
  await box.fill('currency')
  await window.keyboard.press('Enter')
  await window.getByRole('region', { name: 'Transcript' }).getByText('Now the currency').first().waitFor()
  await window.getByRole('button', { name: 'Back', exact: true }).first().click()
  await box.fill('')
})

test('Insights names the repository with the most claims without proof, and its figures open their sessions', async () => {
  const loaded: string[] = []
  const window = (await app.window()).on('request', (request) => loaded.push(request.url()))
  await app.window({ type: 'insights' })
  await window.getByRole('heading', { name: '2 of 4 claims had no proof' }).waitFor()
  await window.locator('[fill="var(--contradicted)"]').first().waitFor()
  expect(loaded).toEqual([expect.stringContaining('ClaimsChart')])
  expect(await seriousViolations(app, window)).toEqual([])

  await window.getByRole('button', { name: 'ledger is the repository with the most: 2 of its 3 claims' }).click()
  await eventually(found).toEqual([expect.stringMatching(/^Round the totals/), expect.stringMatching(/^Export the/)])
  await window.keyboard.press('ControlOrMeta+[')
  await window.locator('[fill="var(--unverified)"]').first().click()
  await eventually(found).toEqual([expect.stringMatching(/^Export the invoices.*Unverified/)])
  await window.keyboard.press('ControlOrMeta+[')

  await window.getByLabel('Group by').last().selectOption('agent')
  await window.getByRole('rowheader', { name: /Claude Code.*3 sessions/ }).waitFor()
  const file = path.join(desktop.home, 'week.md')
  await app.answerSaveDialog(file)
  await window.getByRole('button', { name: 'Export Markdown…' }).click()
  await window.getByText(`Saved to ${file}`).waitFor()
  expect(fs.readFileSync(file, 'utf8')).toMatch(/3 sessions made 4 claims[^]*## By agent/)
})

test('older sessions are counted, come back with one click, and are deleted only after a count', async () => {
  const window = await app.window({ type: 'history' })
  await window.getByRole('button', { name: 'Clear filters' }).click()
  const shorten = () => app.request('editConfig', [{ path: ['history'], value: '10d' }])
  await shorten()
  await window.getByText('1 older session').waitFor()
  await eventually(found).toHaveLength(3)
  expect(await seriousViolations(app, window)).toEqual([])
  await window.getByRole('button', { name: 'Include it' }).click()
  await eventually(found).toHaveLength(4)

  await shorten()
  await window.getByRole('button', { name: 'Delete hidden…' }).click()
  await window.getByRole('dialog', { name: 'Delete 1 hidden session?' }).getByRole('button', { name: 'Delete' }).click()
  await window.getByText('Deleted 1 hidden session.').waitFor()
  expect((await app.request('leftOut', {})).hidden.total).toBe(0)
})

test('a session whose transcript is deleted still shows its claims, but not in privacy mode', async () => {
  await app.quit()
  fs.rmSync(deleted)
  app = await desktop.launch()
  const window = await app.window({ type: 'history' })
  await window.getByRole('button', { name: /Export the invoices.*Transcript deleted/ }).click()
  await window.getByRole('dialog').getByText('Fixed, and the tests pass.').waitFor()
  expect(await seriousViolations(app, window)).toEqual([])
  await app.request('editConfig', [{ path: ['app', 'privacy'], value: true }])
  await eventually(() => window.content()).not.toMatch(/invoices|tests pass/)
})
