// The real windows on a scripted engine, for sizes and states that a lab can't bring about quickly.
import type { Page } from 'playwright-core'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { seriousViolations } from '../support/accessibility.ts'
import { type App, type Desktop, patiently, startDesktop } from '../support/desktop.ts'
import { queuedWork } from '../support/queue-views.ts'
import { clipped, makeSmallest } from '../support/smallest-window.ts'
import {
  agentView,
  claimed,
  crowd,
  evidenceOf,
  issueLink,
  lostMachine,
  machineView,
  minutesAgo,
  snapshotOf,
  waiting,
} from '../support/views.ts'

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

test('of 100 agents only those in view are drawn, and the keyboard reaches the last', async () => {
  await app.script({ snapshot: crowd(100) })
  const popover = await app.popover()
  await popover.getByText('Can’t see anvil (no answer)').waitFor()
  await popover.getByRole('button', { name: 'Open issue 43 (a guess)' }).waitFor()
  expect(await popover.getByRole('row').count()).toBeLessThan(25)
  expect(await seriousViolations(app, popover)).toEqual([])
  for (let page = 0; page < 13; page++) await popover.keyboard.press('PageDown')
  await popover.getByRole('row', { selected: true, name: /^backup/ }).waitFor()
})

test('a session that an app runs is offered no terminal', async () => {
  const agent = agentView('shop', { attachable: false, inApp: true })
  await app.script({ snapshot: snapshotOf({ agents: [agent] }), replies: { evidence: evidenceOf(agent) } })
  const window = await app.window({ type: 'agent', id: agent.id })
  await window.getByRole('button', { name: 'More actions' }).click()
  await window.getByRole('menuitem', { name: 'Show machine' }).waitFor()
  expect(await window.getByText(/(in|to) terminal/).count()).toBe(0)
  await window.keyboard.press('Escape')
})

test('very long names push nothing out of the popover, or of the smallest window', async () => {
  const long = 'long-name-'.repeat(40)
  const named = {
    machine: long,
    title: long,
    worktree: long,
    branch: long,
    activity: long,
    issue: issueLink(123_456),
    ...claimed(long, 'contradicted', 12),
  }
  const agents = [
    agentView(long, { ...named, ...waiting(long, 500) }),
    agentView(`${long}3`, named),
    agentView(`${long}2`, { ...named, review: [], subagents: { total: 12, working: 12 } }),
  ]
  await app.script({
    snapshot: snapshotOf({ agents, machines: [machineView(long), lostMachine(`${long}2`, 'offline')] }),
  })
  const popover = await app.popover()
  await popover.getByText('Attempt 13').first().waitFor()
  const spilling = (page: Page) =>
    page
      .locator('.row-line, .fleet-heading, .scope, .page-head, .page-subtitle, .page-body, .toolbar, .tabs')
      .evaluateAll((lines) => lines.filter((line) => line.scrollWidth > line.clientWidth).map((line) => line.className))
  expect(await spilling(popover)).toEqual([])

  await app.script({ replies: { evidence: evidenceOf(agents[1]) } })
  const window = await app.window({ type: 'agent', id: agents[1].id })
  await makeSmallest(app, window)
  await window.getByRole('heading', { name: 'Verdict' }).waitFor()
  await window.getByText('Why this state').click()
  expect(await spilling(window)).toEqual([])
})

test('the smallest window shows the whole title and branch of a piece of work', async () => {
  const title = 'Round the total to whole cents before tax is added'
  const item = queuedWork(1, title, { repository: 'storefront-checkout', branch: 'feature/1-round-total-to-cents' })
  await app.script({ snapshot: snapshotOf({ work: [item] }), replies: { workItem: item, lookAtWork: null } })
  const window = await app.window({ type: 'review' })
  await makeSmallest(app, window)
  await window.locator('.queue-row').getByText(title).waitFor()
  expect(await clipped(window)).toEqual([])
  await app.window({ type: 'work', id: item.id })
  await window.getByRole('heading', { name: title }).waitFor()
  expect(await clipped(window)).toEqual([])
})

test('a batch opens to its runs, ended sessions are folded, and a quota has its reset and its age', async () => {
  const batch = { id: 'b' }
  const runs = Array.from({ length: 8 }, (_, index) =>
    agentView('shop', {
      batch,
      sessionId: `run${index}`,
      title: `Task ${index}`,
      ...(index < 3
        ? { ...waiting('Exit 1', 5, 'died'), outcome: 'failed' }
        : { state: 'ended', outcome: 'succeeded' }),
    }),
  )
  const over = agentView('docs', { state: 'ended', title: 'Old work' })
  const times = { resetsAt: minutesAgo(-90), seenAt: minutesAgo(7) }
  const quota = { id: 'q', kind: 'codex', machine: 'studio', window: '5-hour', usedShare: 0.93, ...times } as const
  await app.script({ snapshot: snapshotOf({ agents: [...runs, over], quotas: [quota] }) })
  const popover = await app.popover()
  await popover.getByRole('heading', { name: '3 need you' }).waitFor()
  await popover
    .getByRole('row')
    .filter({ hasText: /Codex 5-hour93%resets .* 7 min ago/ })
    .waitFor()
  expect(await popover.getByText(/Task|Old work/).count()).toBe(0)
  await popover.getByRole('gridcell', { name: /^Ended/ }).click()
  await popover.getByText('Old work').waitFor()
  await popover.getByText('shop: 8 runs, 3 failed').click()
  await popover.getByRole('row', { name: /Task 7.*Succeeded/ }).waitFor()
  expect(await seriousViolations(app, popover)).toEqual([])
})

test('a request is denied with a reason, and a claim sent back, under their rows', async () => {
  const asking = agentView('deploy', waiting('rm -rf build', 2))
  const claiming = agentView('shop', { ...claimed('Done.'), can: { reply: true, compact: false } })
  const whole = { heading: 'Run a command', body: 'rm -rf build', format: 'command', reason: null, questions: [] }
  await app.script({
    snapshot: snapshotOf({ agents: [asking, claiming], machines: [machineView('studio', { actions: true })] }),
    replies: {
      request: { ...whole, id: 'r1', answers: ['allow', 'deny'], hindrance: null, masked: false },
      answer: { note: 'Denied.' },
      replyDraft: { text: 'Run the tests.', pause: 'p1' },
      reply: { note: 'Sent.' },
    },
  })
  const popover = await app.popover()
  await popover.getByLabel('Reason, if you deny').click()
  await popover.keyboard.type('Not now')
  expect(await seriousViolations(app, popover)).toEqual([])
  await popover.getByRole('button', { name: 'Deny' }).click()
  await expect
    .poll(() => app.calls('answer'), patiently)
    .toEqual([[{ agentId: asking.id, requestId: 'r1', answer: { type: 'deny', reason: 'Not now' } }]])

  await popover.getByRole('gridcell', { name: /Said done/ }).hover()
  await popover.getByRole('button', { name: 'Send back' }).click()
  await popover.locator('.fleet-drawer').getByRole('button', { name: 'Send back' }).click()
  await expect
    .poll(() => app.calls('reply'), patiently)
    .toEqual([[{ agentId: claiming.id, text: 'Run the tests.', pause: 'p1', proof: true }]])
})

test('a hidden popover changes nothing in its page', async () => {
  await app.script({ snapshot: snapshotOf({}) })
  const popover = await app.popover()
  await popover.getByText('No agents in sight').waitFor()
  await app.request('hidePopover')
  const changes = await popover.evaluate(async () => {
    const pause = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds))
    await pause(500)
    let count = 0
    new MutationObserver(() => count++).observe(document, {
      subtree: true,
      childList: true,
      characterData: true,
      attributes: true,
    })
    await pause(2500)
    return count
  })
  expect(changes).toBe(0)
})

test('a failed read can be tried again, and the findings of 100,000 events draw only a screenful', async () => {
  const agent = agentView('marathon')
  await app.script({ snapshot: snapshotOf({ agents: [agent] }), replies: { evidence: { error: 'The disk is gone.' } } })
  const window = await app.window({ type: 'agent', id: agent.id })
  await window.getByText('The disk is gone.').waitFor()
  await app.script({ replies: { evidence: { ...evidenceOf(agent), audit: null, progress: 0.4 } } })
  await window.getByRole('button', { name: 'Try again' }).click()
  await window.getByRole('tab', { name: 'Findings' }).click()
  await window.getByText('Reading the session: 40%').waitFor()

  // Sent as text, since Playwright is slow to copy so many objects.
  await app.electron.evaluate(
    (_, text) => (globalThis as never as { scripted: { play(script: unknown): void } }).scripted.play(JSON.parse(text)),
    JSON.stringify({ replies: { evidence: evidenceOf(agent, 100_000) } }),
  )
  await window.getByText('in 20,000 turns').waitFor()
  expect(await window.locator('.strip path').count()).toBeLessThan(60)
  expect(await window.getByRole('listitem').count()).toBeLessThan(60)
})

test('a machine that needs a sign-in has a button for it', async () => {
  const signInUrl = 'http://127.0.0.1/a/1234'
  await app.script({ snapshot: snapshotOf({ machines: [lostMachine('vault', 'sign-in-needed', { signInUrl })] }) })
  const window = await app.window({ type: 'machine', id: 'vault' })
  await window.getByRole('button', { name: 'Sign in' }).click()
  await expect.poll(desktop.openedUrls, patiently).toEqual([signInUrl])
  await window.getByRole('button', { name: 'Retry vault' }).click()
  await expect.poll(() => app.calls('retry'), patiently).toEqual([[{ machine: 'vault' }]])
})

test('a request that the engine missed at its first look is read again', async () => {
  const agents = [agentView('release', waiting('make release', 1))]
  await app.script({ snapshot: snapshotOf({ agents }), replies: { request: null } })
  const popover = await app.popover()
  await expect.poll(() => app.calls('request'), patiently).toContainEqual([{ agentId: agents[0].id }])
  const whole = {
    heading: 'Run a command',
    body: 'make release',
    format: 'command' as const,
    reason: null,
    questions: [],
  }
  await app.script({
    replies: { request: { ...whole, id: 'first', answers: ['allow', 'deny'], hindrance: null, masked: false } },
  })
  await popover.getByRole('button', { name: 'Allow once' }).waitFor()
  expect(await popover.locator('.request-body').textContent()).toBe('make release')
})
