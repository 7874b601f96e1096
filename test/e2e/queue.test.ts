// The Review page in the real windows, on a scripted engine. morning.test.ts has it on real agents, git and Gitea.
import type { Page } from 'playwright-core'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { seriousViolations } from '../support/accessibility.ts'
import { type App, type Desktop, patiently, startDesktop } from '../support/desktop.ts'
import { blockedBy, queuedWork } from '../support/queue-views.ts'
import { agentView, claimed, hostile, machineView, minutesAgo, snapshotOf, waiting } from '../support/views.ts'

let desktop: Desktop
let app: App

beforeAll(async () => {
  desktop = await startDesktop()
  app = await desktop.launch({ scripted: true })
})
afterEach(() => {
  if (app.errors.length > 0) throw new Error(app.errors.splice(0).join('\n'))
})
afterAll(() => desktop.stop())

const position = { source: 'session.jsonl', line: 4, offset: 0 }
const work = [
  queuedWork(1, 'The cart subtracts', { overlaps: [{ work: 'work3', files: ['src/cart.ts'] }] }),
  queuedWork(2, 'Tax is missing', {
    caveats: [{ code: 'left-to-user', why: 'It leaves the migration to you.', position }],
  }),
  queuedWork(
    3,
    'Round the total',
    blockedBy(['ci-failed', 'The job lint failed.'], ['conflicts', 'src/cart.ts conflicts with main.']),
  ),
  queuedWork(4, 'Add coupons', { ...blockedBy(['unpushed', '2 commits are not pushed.']), host: null }),
  queuedWork(5, 'Show the stock', { state: 'waiting' }),
  queuedWork(6, 'Sort by price', { state: 'working' }),
  queuedWork(7, 'Export orders', { state: 'unknown', machine: 'anvil', unseen: 'anvil gives no answer.' }),
]
const machines = [machineView('studio', { actions: true })]
const selected = (window: Page) => window.getByRole('main').getByRole('row', { selected: true })

async function inspect(window: Page, name: string) {
  for (const theme of ['dark', 'light'] as const) {
    await app.setTheme(theme)
    await window.screenshot({ path: `test/results/${name}-${theme}.png` })
  }
  expect(await seriousViolations(app, window)).toEqual([])
}

test('the popover says that work waits, and no Verified hides that it is blocked', async () => {
  const agents = [agentView('w3', claimed('Done.', 'verified')), agentView('w6')]
  await app.script({ snapshot: snapshotOf({ work, agents, machines }) })
  const popover = await app.popover()
  await popover.getByRole('heading', { name: '2 ready to merge' }).waitFor()
  await popover.getByRole('row', { name: /Round the total.*CI failed, Conflicts/ }).waitFor()
  expect(await popover.getByText('Verified').count()).toBe(0)
  await inspect(popover, 'queue-popover')
  await popover.getByRole('button', { name: 'Review', exact: true }).click()
})

test('the queue is worked through from the keyboard', async () => {
  const window = await app.window({ type: 'review' })
  await selected(window).getByText('#3, in src/cart.ts').waitFor()
  await expect.poll(() => app.calls('lookAtWork'), patiently).toContainEqual([{}])
  await inspect(window, 'queue')

  await window.keyboard.press('ArrowDown')
  await window.keyboard.press('Control+d')
  await window.getByText('Dropped issue-2').waitFor()
  await app.script({ snapshot: { work: work.toSpliced(1, 1) } })
  await selected(window).getByText('Round the total').waitFor()
  await window.keyboard.press('Control+z')
  await expect
    .poll(() => app.calls('dropWork'), patiently)
    .toEqual([[{ id: 'work2', on: true }], [{ id: 'work2', on: false }]])

  const route = { type: 'reply' as const, queued: false }
  const roundDraft = { agentId: 'w3', label: 'Codex', machine: 'studio', text: 'Mend it.', pause: '1', route }
  await app.script({ replies: { roundDraft } })
  for (const [keys, name] of [
    ['Control+Enter', 'Merge pull request #503'],
    ['Control+r', 'Another round'],
  ]) {
    await window.keyboard.press(keys)
    await window.getByRole('dialog', { name }).waitFor()
    await window.keyboard.press('Escape')
    await window.getByRole('combobox', { name: 'Filter work' }).and(window.locator(':focus')).waitFor()
  }
  await window.keyboard.type('needs')
  await window.keyboard.press('ArrowDown')
  await window.keyboard.press('Enter')
  await window.getByRole('heading', { name: /Add coupons/, level: 1 }).waitFor()
  await window.keyboard.press('Control+[')
  await selected(window).getByText('Add coupons').waitFor()
  expect(await window.getByRole('combobox', { name: 'Filter work' }).inputValue()).toBe('needs')
  await window.keyboard.press('Escape')
})

test('Verify all shows each command before it runs any, and Retry all failed tells what came of each run', async () => {
  const batch = { id: 'night' }
  const run = agentView('w9', { title: 'Rename the basket', state: 'failed', outcome: 'failed', batch })
  const steps = [{ stage: 'checks' as const, folder: '.', command: 'npm test' }]
  const plan = {
    id: 'plan',
    root: '/home/dev/shop',
    tree: 'c'.repeat(40),
    commit: null,
    steps,
    changed: [],
    untracked: [],
    notes: [],
  }
  const retryFailed = { note: '', runs: [{ agentId: run.id, resumed: true, note: 'Resumed on studio.' }] }
  await app.script({
    snapshot: snapshotOf({ work: work.slice(0, 2), agents: [run], machines }),
    replies: { planVerify: plan, verifyProgress: null, retryFailed },
  })
  const window = await app.window({ type: 'review' })
  await window.getByRole('button', { name: 'Verify all…' }).click()
  await window.getByRole('checkbox', { name: 'Tax is missing' }).uncheck()
  await window.getByRole('dialog').getByText('npm test').waitFor()
  await inspect(window, 'verify-all')
  expect(await app.calls('startVerify')).toEqual([])
  await app.script({ replies: { verifyProgress: { state: 'queued', output: '' } } })
  await window.getByRole('button', { name: 'Verify 1 piece of work' }).click()
  await window.getByText('Waiting for its turn').waitFor()
  expect(await app.calls('startVerify')).toEqual([
    [{ agentId: 'studio/claude-code/w1', id: 'plan', withoutChange: false }],
  ])
  await window.getByRole('button', { name: 'Done' }).click()

  await window.getByRole('button', { name: 'Retry all failed…' }).click()
  await window.getByRole('button', { name: 'Retry 1 run' }).click()
  await window.getByText('Resumed on studio.').waitFor()
  expect(await app.calls('retryFailed')).toEqual([[{ agentIds: [run.id] }]])
  await inspect(window, 'retry-failed')
  await window.getByRole('button', { name: 'Done' }).click()
})

test('the time away is a filter that follows the work, and says what went unobserved', async () => {
  const agents = [
    agentView('w1', { state: 'ended' }),
    agentView('notes', { ...waiting('ls', 90, 'died'), title: 'Tidy the notes' }),
  ]
  const sessions = agents.map(({ id, project, machine, state }) => ({
    agentId: id,
    project,
    machine,
    outcome: state,
    verdict: null,
    commits: 0,
    issue: null,
  }))
  const digest = { from: minutesAgo(10), to: Date.now(), sessions, unobserved: ['anvil has not answered yet'] }
  await app.script({ snapshot: snapshotOf({ work, agents, machines, digest }) })
  await (await app.popover()).getByRole('button', { name: 'Show', exact: true }).click()
  const window = await app.window()
  const text = () => expect.poll(() => window.getByRole('main').innerText(), patiently)
  await text().toMatch(/Unobserved: anvil[^]*Ready 1\s+The cart subtracts[^]*Other sessions 1\s+Tidy the notes/)
  await inspect(window, 'queue-away')
  await app.script({ snapshot: { work: work.with(0, { ...work[0], ...blockedBy(['conflicts', 'It conflicts.']) }) } })
  await text().toMatch(/Needs a round 1\s+The cart subtracts/)
  await window.getByRole('button', { name: 'Dismiss', exact: true }).click()
  await expect.poll(() => app.calls('dismissDigest'), patiently).toHaveLength(1)
  await window.getByRole('button', { name: 'While you were away' }).click()
  await text().toContain('Tax is missing')
})

test('of 200 items only those in view are drawn, and long names spill out of no row in the smallest window', async () => {
  const long = `${hostile} ${'long-name-'.repeat(30)}`
  const many = Array.from({ length: 200 }, (_, index) =>
    queuedWork(index + 1, `${index + 1} ${long}`, { branch: long, ...blockedBy(['untracked', long]) }),
  )
  await app.script({ snapshot: snapshotOf({ work: many, machines }) })
  const window = await app.window({ type: 'review' })
  await app.electron.evaluate(({ BrowserWindow }) => {
    const main = BrowserWindow.getAllWindows().find((each) => each.webContents.getURL().includes('window.html'))!
    main.setSize(...(main.getMinimumSize() as [number, number]))
  })
  await window.waitForFunction(() => innerWidth < 900)
  await window.getByText('200 need a round').waitFor()
  expect(await window.getByRole('main').getByRole('row').count()).toBeLessThan(15)
  for (let page = 0; page < 40; page++) await window.keyboard.press('PageDown')
  await selected(window)
    .getByText(/^200 </)
    .waitFor()
  const spilling = await window
    .locator('.page-head, .toolbar, .queue-row, .queue-title, .queue-facts, .queue-keys, .row-line')
    .evaluateAll((parts) => parts.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.className))
  expect(spilling).toEqual([])
  await inspect(window, 'queue-smallest')
})
