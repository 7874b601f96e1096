import { expect, test } from 'vitest'
import { listEntries } from '../../../renderer/fleet/entries.ts'
import { queueOf } from '../../../renderer/review/queue.ts'
import { configSchema } from '../../../shared/config.ts'
import { contradictedCount } from '../../../shared/wording.ts'
import { blockedBy, queuedWork } from '../../support/queue-views.ts'
import { agentView, claimed, minutesAgo, snapshotOf } from '../../support/views.ts'

const work = [
  queuedWork(1, 'unseen', { state: 'unknown' }),
  queuedWork(2, 'busy', { state: 'working' }),
  queuedWork(3, 'red', blockedBy(['ci-failed', 'The job lint failed.'])),
  queuedWork(4, 'pending', { state: 'waiting' }),
  queuedWork(5, 'ready'),
  queuedWork(6, 'false', blockedBy(['contradicted', 'Its last check failed.'])),
]
const agents = [
  agentView('w2'),
  agentView('w6', { ...claimed('Done.', 'contradicted'), state: 'ended' }),
  agentView('loose', claimed('Done.')),
]
const viewOf = (privacy = false) => ({
  snapshot: snapshotOf({ work, agents }),
  settings: configSchema.parse({ app: { privacy } }).app,
})
const names = (lines) => lines.map((line) => line.item?.title ?? line.agent?.project ?? `#${line.title}`).join(' ')

test('the queue has what can be merged first, and what can’t be seen apart from the rest', () => {
  expect(names(queueOf(viewOf(), '', null))).toBe(
    '#Ready ready #Needs a round false red #Working pending busy #Can’t be seen unseen',
  )
})

test('the filter finds work by its blocker or number, and by no text that privacy mode hides', () => {
  for (const filter of ['ci FAILED', '#503', 'lint'])
    expect(names(queueOf(viewOf(), filter, null))).toBe('#Needs a round red')
  expect(queueOf(viewOf(true), 'lint', null)).toEqual([])
})

test('the time away keeps the work of its sessions or its span as it is now, and the sessions that left none', () => {
  const sessions = ['w5', 'loose'].map((name) => ({
    agentId: `studio/claude-code/${name}`,
    project: name,
    machine: 'studio',
    outcome: 'working' as const,
    verdict: null,
    commits: 0,
    issue: null,
  }))
  const away = { from: minutesAgo(10), to: Date.now(), sessions, unobserved: [] }
  expect(names(queueOf(viewOf(), '', away))).toBe('#Ready ready #Can’t be seen unseen #Other sessions loose')
})

test('To review has one row for each finished piece of work, and none for its sessions', () => {
  expect(names(listEntries(viewOf(), { opened: new Set(['more-review', 'ended']) }))).toMatch(
    /^#To review false ready (red loose|loose red) unseen pending #Show fewer #studio w2 #Ended w6$/,
  )
})

test('contradicted work marks the tray once, listed session or not, until a later session mends it', () => {
  const count = (parts) => contradictedCount(snapshotOf({ work, agents, ...parts }))
  const mended = queuedWork(7, 'mended', { sessions: [...work[5].sessions, ...work[4].sessions] })
  expect([count({}), count({ agents: [] }), count({ work: [] }), count({ work: [mended] })]).toEqual([1, 1, 1, 0])
})
