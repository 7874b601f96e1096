import { expect, test } from 'vitest'
import { listPrices } from '../../../electron/prices/price-list.ts'
import { repositoryGuess } from '../../../electron/sessions/repository-name.ts'
import { mergedNames } from '../../../electron/store/index/merges.ts'
import { SessionIndex } from '../../../electron/store/index/session-index.ts'
import { openStore } from '../../../electron/store/store.ts'
import { configSchema } from '../../../shared/config.ts'
import { day } from '../../../shared/duration.ts'
import { formatEstimate } from '../../../shared/insights-report.ts'
import { tokensIn, type Usage, usageOf } from '../../../shared/usage.ts'
import { scratchFolder } from '../../support/scratch.ts'

const now = Date.now()

function indexed() {
  const folder = scratchFolder()
  const index = new SessionIndex(folder, openStore(folder))
  const add = (repository: string, daysAgo: number, usage: Usage[] = [], cost: number | null = null) => {
    const at = now - daysAgo * day
    const path = `/sessions/${repository}-${daysAgo}`
    const tokens = usage.reduce((sum, each) => sum + tokensIn(each), 0)
    const claim = { sentence: 'Done.', why: '', line: null, strength: null, command: null }
    const unknown = { remote: null, branch: null, issue: null, title: null, model: null, problem: null }
    index.save(
      { machine: 'lab', clockOffset: 0 },
      {
        ...unknown,
        kind: 'codex',
        sessionId: `${repository}-${daysAgo}`,
        continues: [],
        source: path,
        path,
        cwd: `/code/${repository}`,
        repository,
        guessed: false,
        state: 'ended',
        startedAt: at,
        lastActivityAt: at,
        changedAt: at,
        passages: [],
        turns: [{ turn: 1, startedAt: at, at, compactions: 0, tokens, usage, cost }],
        claims: [{ ...claim, turn: 1, at, verdict: 'unverified', caveats: [] }],
        cycles: [],
        commits: [],
      },
    )
  }
  const week = (written = {}) =>
    index.insights({ by: 'repository', since: now - 7 * day }, configSchema.parse(written), now, listPrices)
  return { index, add, week }
}

test('a period is compared with the one before, which says what the index lacks of it', () => {
  const { add, week } = indexed()
  for (const days of [1, 8, 9]) add('shop', days)
  expect(week().previous).toMatchObject({ since: now - 14 * day, gaps: [expect.stringContaining('no session from')] })
  add('shop', 20)
  expect(week().previous).toMatchObject({ total: { sessions: 2 }, gaps: [] })
  expect(week().groups).toMatchObject([
    { claims: 1, previous: { claims: 2 }, causes: [{ cause: 'never-run', claims: 1, cycles: 0 }] },
  ])
  expect(week({ history: '7d' }).previous?.gaps).toEqual([expect.stringContaining('2 older sessions')])
})

test('each kind of token has its price, and a model with no price is named and not free', () => {
  const { add, week } = indexed()
  const parts = { cacheRead: 1e4, cacheWrite: 1e4, cacheWriteHour: 1e4, output: 1e4 }
  add('shop', 1, [usageOf('claude-haiku-4-5', 5e4, parts), usageOf('home-made', 700, {})], 3)
  add('notes', 2, [usageOf('home-made', 300, {})])
  const { total, models, groups } = week()
  expect(total).toMatchObject({
    cost: 3,
    estimate: { cost: 0.0935, unpricedTokens: 1000, unpricedModels: ['home-made'] },
  })
  expect(models.map(({ costs }) => costs)).toEqual([
    { input: 0.01, cacheRead: 0.001, cacheWrite: 0.0125, cacheWriteHour: 0.02, output: 0.05 },
    null,
  ])
  expect(groups.map(({ estimate }) => formatEstimate(estimate))).toEqual(['No price', '~$0.09+'])
})

test('a long prompt has its higher price, and a router’s name for a model is known', () => {
  const rate = (tokens: number) => listPrices('gemini-2.5-pro', usageOf('', tokens, {})[1], now)?.input
  expect([rate(200_000), rate(200_001)]).toEqual([1.25, 2.5])
  for (const model of ['anthropic/claude-haiku-4.5', 'us.anthropic.claude-haiku-4-5-20251001-v1:0'])
    expect(listPrices(model, 0, now)?.input).toBeGreaterThan(0)
})

test('merged names count as one in Insights and History, until the merge is taken away', () => {
  const { index, add, week } = indexed()
  for (const name of ['shop', 'shop-old', 'store']) add(name, 1)
  const written = { repositories: { merge: { store: 'shop-old', 'shop-old': 'shop' } } }
  expect(week(written).groups).toMatchObject([
    { name: 'shop', sessions: 3, merged: ['store', 'shop-old'], checkout: { folder: '/code/shop' } },
  ])
  const { sessions } = index.search({ repository: 'store' }, configSchema.parse(written))
  expect(sessions.map(({ repository }) => repository)).toEqual(['shop', 'shop', 'shop'])
  expect(week().groups).toHaveLength(3)
  expect(mergedNames({ a: 'b', b: 'a', c: 'c' }).size).toBe(0)
})

test.each([
  ['/home/dev/code/shop/.worktrees/fix/login', null, 'shop'],
  ['/home/dev/code/shop/.claude/worktrees/login', null, 'shop'],
  ['/home/dev/code/shop/worktrees/fix/login', 'fix/login', 'shop'],
  ['/home/dev/code/shop-worktrees/login', null, 'shop'],
  ['/home/dev/code/wt/shop/login', null, 'shop'],
  ['/home/dev/worktrees/shop/fix/login', 'fix/login', 'shop'],
  ['/Users/other/.warp/worktrees/shop/login', null, 'shop'],
  ['/home/dev/.codex/worktrees/a1b2/shop', null, 'shop'],
  ['/home/dev/worktrees/login', null, 'login'],
  ['/home/dev/code/trees', null, 'trees'],
])('%s, when it is gone, counts for its repository', (cwd, branch, name) => {
  expect(repositoryGuess({ remote: null, cwd, branch }, '/home/dev').repository).toBe(name)
})

test.each([
  ['https://git.example.com/dev/store.git', 'store'],
  ['git@git.example.com:store.git', 'store'],
  ['/srv/store/.git', 'store'],
  ['https://git.example.com/..git', 'shop'],
])('the remote %s gives the name %s', (remote, name) => {
  expect(repositoryGuess({ remote, cwd: '/home/dev/shop', branch: null }, '/home/dev').repository).toBe(name)
})
