import { expect, test } from 'vitest'
import { listEntries } from '../../../renderer/fleet/entries.ts'
import { configSchema, type ConfigText } from '../../../shared/config.ts'
import type { Snapshot } from '../../../shared/snapshot.ts'
import { needsYouCount } from '../../../shared/wording.ts'
import { agentView, claimed, crowd, heartbeatView, issueLink, snapshotOf, waiting } from '../../support/views.ts'

const entries = (snapshot: Snapshot, app: ConfigText['app'] = {}, filter = '', ...opened: string[]) =>
  listEntries({ snapshot, settings: configSchema.parse({ app }).app }, { filter, opened: new Set(opened) })
const names = (...given: Parameters<typeof entries>) =>
  entries(...given).map(
    (entry) =>
      ({ heading: `# ${entry.title}`, fold: `> ${entry.title}`, batch: `${entry.runs?.length} runs` })[entry.type] ??
      entry.agent?.project ??
      entry.heartbeat.name,
  )

test('the longest wait comes first, then findings, finished turns, and the rest with this machine on top', () => {
  const snapshot = snapshotOf({
    agents: [
      agentView('far', { machine: 'anvil' }),
      agentView('over', { state: 'ended' }),
      agentView('busy'),
      agentView('finished', { state: 'idle', review: [{ key: 'finished:1', kind: 'finished', at: Date.now() }] }),
      agentView('claimed', claimed('Done.')),
      agentView('brief', waiting('ls', 1)),
      agentView('long', waiting('ls', 30)),
      agentView('dismissed', { ...waiting('ls', 60), dismissed: true }),
    ],
    heartbeats: [
      heartbeatView('fresh', 'fresh'),
      heartbeatView('stale', 'stale'),
      { ...heartbeatView('retired', 'stale'), finished: true },
    ],
  })
  expect(names(snapshot).join(' ')).toBe(
    '# Needs you long stale brief # To review claimed finished # studio dismissed busy # anvil far # Heartbeats fresh retired > Ended',
  )
})

test('contradicted claims lead, and neither a long review nor ended sessions push working agents away', () => {
  const snapshot = snapshotOf({
    agents: [
      agentView('false', claimed('Done.', 'contradicted')),
      ...Array.from({ length: 14 }, () => agentView('claim', { sessionId: crypto.randomUUID(), ...claimed('Done.') })),
      agentView('over', { state: 'ended' }),
      agentView('busy'),
    ],
  })
  expect(names(snapshot).join(' ')).toBe('# To review false claim claim claim > Show 11 more # studio busy > Ended')
  expect(names(snapshot, {}, '', 'more-review', 'ended').filter((name) => /^\w/.test(name))).toHaveLength(17)
  expect(names(snapshot, {}, 'over')).toEqual(['# Ended', 'over'])
})

test('a batch is one row, where its most pressing run belongs, and opens to its runs', () => {
  const batch = { id: 'b' }
  const agents = [
    agentView('fine', { batch, state: 'ended', outcome: 'succeeded' }),
    agentView('one', { batch, ...waiting('', 9, 'died'), outcome: 'failed' }),
    agentView('two', { batch, ...waiting('', 5, 'died'), outcome: 'failed' }),
  ]
  expect(entries(snapshotOf({ agents }))).toMatchObject([{ title: 'Needs you', count: 2 }, { type: 'batch' }])
  expect(names(snapshotOf({ agents }), {}, '', 'batch:b')).toEqual(['# Needs you', '3 runs', 'one', 'two', 'fine'])
})

test.each(['machine', 'repository', 'issue'] as const)(
  'grouped by %s, everything appears once and the count is the tray’s',
  (groupBy) => {
    const snapshot = crowd(100)
    const all = entries(snapshot, { groupBy })
    expect(new Set(all.map(({ key }) => key)).size).toBe(all.length)
    expect(all.filter(({ type }) => type !== 'heading')).toHaveLength(102)
    expect(all[0]).toMatchObject({ title: 'Needs you', count: needsYouCount(snapshot) })
  },
)

test('a guessed issue is a group of its own, and says that it is a guess', () => {
  const agents = [
    agentView('none'),
    agentView('sure', { issue: issueLink(4) }),
    agentView('guess', { issue: issueLink(4, false) }),
  ]
  expect(names(snapshotOf({ agents }), { groupBy: 'issue' })).toEqual([
    '# #4 Totals ignore the discount',
    'sure',
    '# Probably #4 Totals ignore the discount',
    'guess',
    '# No issue',
    'none',
  ])
})

test('the filter needs every word, takes none as a pattern, and leaves hidden text alone', () => {
  const snapshot = snapshotOf({
    agents: [agentView('shop', { activity: 'cat plans.txt', issue: issueLink(7) }), agentView('docs')],
  })
  expect(names(snapshot, {}, ' STUDIO  #7 ')).toEqual(['# studio', 'shop'])
  expect(names(snapshot, {}, '.*')).toEqual([])
  expect(names(snapshot, {}, 'plans')).toEqual(['# studio', 'shop'])
  expect(names(snapshot, { privacy: true }, 'plans')).toEqual([])
})
