import { expect, test } from 'vitest'
import { batchesOf, withRetries } from '../../../electron/status/batches.ts'
import { quotasOf } from '../../../electron/status/quotas.ts'
import { batchesIn } from '../../../shared/batches.ts'
import { minute } from '../../../shared/duration.ts'
import type { QuotaView } from '../../../shared/snapshot.ts'
import { agentView, waiting } from '../../support/views.ts'

type Run = [startMinute: number, starter: number | null, project?: string]

/** For each run, which lasts a minute, the first run of its batch. */
function firstsOf(runs: Run[]) {
  const views = runs.map(([, , project = 'shop'], index) =>
    agentView(project, { id: String(index), outcome: 'succeeded' }),
  )
  const batches = batchesOf(
    runs.map(([start, starter], index) => ({
      view: views[index],
      starter,
      startedAt: start * minute,
      endedAt: (start + 1) * minute,
    })),
  )
  return views.map(({ id }) => batches.get(id)?.id).join('')
}

// prettier-ignore
test.each<[string, Run[], string]>([
  ['one foreman, with a long pause', [[0, 7], [0, 7], [40, 7]], '000'],
  ['two foremen at once', [[0, 7], [0, 8], [1, 7], [1, 8]], '0101'],
  ['one foreman in two repositories', [[0, 7], [0, 7, 'till']], '01'],
  ['the same foreman hours later', [[0, 7], [180, 7]], '01'],
  ['runs too short to be seen join those near them', [[0, null], [2, 7], [4, null], [30, null]], '0003'],
])('%s', (_name, runs, firsts) => expect(firstsOf(runs)).toBe(firsts))

const issue = (number: number, certain = true) => ({ number, certain, url: `https://git.test/${number}` })

// prettier-ignore
test.each([
  ['the same issue, with another prompt and worktree', { issue: issue(18) }, { issue: issue(18), cwd: '/b', prompt: 2 }, true],
  ['the same prompt in the same place', {}, {}, true],
  ['the same prompt for another issue', { issue: issue(18) }, { issue: issue(19, false) }, false],
  ['the same prompt in another worktree', {}, { cwd: '/b' }, false],
  ['the same prompt on another branch', {}, { branch: 'other' }, false],
  ['another prompt, and a guess at the same issue', { issue: issue(18) }, { issue: issue(18, false), prompt: 2 }, false],
  ['a run that began before the failure', {}, { startedAt: 0 }, false],
  ['a run that has not ended', {}, { outcome: null }, false],
])('whether a failure is cleared by %s', (_name, failure, retry, cleared) => {
  const run = ({ prompt = 1, startedAt, ...row }) => ({ view: agentView('shop', row), prompt, startedAt, endedAt: startedAt + minute, starter: 7 })
  const runs = withRetries([
    run({ id: 'first', startedAt: 0, ...waiting('Exit 1', 5, 'died'), outcome: 'failed', ...failure }),
    run({ id: 'second', startedAt: 2 * minute, outcome: 'succeeded', ...retry }),
  ])
  expect(runs[0].view.attention === null).toBe(cleared)
  const batches = batchesOf(runs)
  const rows = runs.map(({ view }) => ({ ...view, batch: batches.get(view.id) }))
  expect(batchesIn(rows).get('first')).toMatchObject({ retried: Number(cleared), outcomes: { failed: Number(!cleared) } })
})

test('an account’s window has its newest figure, until it resets', () => {
  const seen = (id: string, usedShare: number, seenAt: number, resetsAt = 100) =>
    agentView('shop', { quotas: [{ id, usedShare, seenAt, resetsAt } as QuotaView] })
  const agents = [seen('a', 0.9, 2), seen('a', 0.95, 1, 300), seen('b', 0.1, 1, 200)]
  const shares = (now: number) => quotasOf(agents, now).map(({ usedShare }) => usedShare)
  expect([shares(50), shares(150)]).toEqual([[0.9, 0.1], [0.1]])
})
