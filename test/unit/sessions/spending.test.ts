import { describe, expect, test } from 'vitest'
import { localFiles } from '../../../electron/probe/local-files.ts'
import { loadSessions } from '../../../electron/sessions/open.ts'
import { spendingOf } from '../../../electron/sessions/spending.ts'
import { quotasOf } from '../../../electron/status/quotas.ts'
import { claudeRow, codexId, codexRow, rowsHome, uuidOf } from '../../support/rows-home.ts'
import { sampleStatus } from '../../support/sample-status.ts'
import { fixtures } from '../../support/session-events.ts'

/** Of each session, with a fork after its parent. */
async function tokensIn(home: string) {
  const sessions = await loadSessions([home], { files: localFiles(home), checks: [], proofs: new Map() })
  return sessions.map((session) => spendingOf(session, sessions).reduce((sum, { tokens }) => sum + (tokens ?? 0), 0))
}

test.each([
  ['claude-code/resume-fork', 130_800],
  ['codex/compact-auto', 529_700],
  ['codex/subagent', 65_150 + 66_150],
])('%s comes to the total that the agent recorded', async (name, total) => {
  expect((await tokensIn(`${fixtures}/${name}/home`)).reduce((a, b) => a + b)).toBe(total)
})

describe('Claude Code', () => {
  const { user, reply } = claudeRow
  const relayed = (message: object) => ({ type: 'progress', data: { type: 'agent_progress', message } })
  const total = (inputTokens: number) => ({ type: 'cost-state', modelUsage: { opus: { inputTokens } } })
  const advised = [
    { type: 'message', input_tokens: 100 },
    { type: 'advisor_message', input_tokens: 40 },
  ]

  test.each([
    ['a reply that grows', [reply('a', 100), reply('a', 100, { output_tokens: 7 })], 107],
    ['rows that are written again', [reply('a', 100), reply('b', 20), user('one'), reply('a', 100)], 120],
    ['an advisor', [reply('a', 100, { iterations: advised })], 140],
    ['a sub-agent in the parent’s file', [reply('a', 100), { ...reply('b', 20), isSidechain: true }], 120],
    ['a sub-agent that is only relayed', [reply('a', 100), relayed(reply('b', 20)), relayed(reply('b', 20))], 120],
    ['calls that only the total has', [reply('a', 100), total(130), user('two'), reply('b', 20), total(155)], 155],
    ['a total that starts afresh', [reply('a', 100), total(130), user('two'), reply('b', 20), total(25)], 155],
    ['replies since the total', [reply('a', 100), total(130), user('two'), reply('b', 20)], 150],
  ])('counts %s', async (_, rows, tokens) => {
    const { home, claude } = rowsHome()
    claude(1, user('one'), ...rows)
    expect(await tokensIn(home)).toEqual([tokens])
  })

  test('counts a reply once that both a sub-agent and its parent hold', async () => {
    const { home, claude, subagent } = rowsHome()
    claude(1, user('one'), reply('a', 100), relayed(reply('b', 20)))
    subagent(1, 'a1', user('task'), reply('a', 100), reply('b', 20, { output_tokens: 3 }))
    expect(await tokensIn(home)).toEqual([123])
  })

  test.each([150, 20])('a fork whose total is %i has only its own tokens', async (recorded) => {
    const { home, claude } = rowsHome()
    claude(1, user('one'), reply('a', 100), total(130))
    claude(2, user('one'), reply('a', 100), user('two'), reply('b', 20), total(recorded))
    expect(await tokensIn(home)).toEqual([130, 20])
  })
})

test('an Amplifier fork, whose log opens with its parent’s, has only its own tokens', async () => {
  const { home, amplifier } = rowsHome()
  const turn = (serial: number, input: number) =>
    [
      { event: 'prompt:submit', data: { prompt: 'Look' } },
      { event: 'llm:response', data: { usage: { input } } },
    ].map((row) => ({
      ...row,
      schema: { name: 'amplifier.log' },
      session_id: uuidOf(serial),
      ts: `2030-01-07T12:0${serial}:00.000+00:00`,
    }))
  amplifier(1, ...turn(1, 100), ...turn(1, 7).map((row) => ({ ...row, ts: '2030-01-07T12:01:30.000+00:00' })))
  amplifier(2, ...turn(1, 100), ...turn(2, 20))
  expect(await tokensIn(home)).toEqual([107, 20])
})

describe('Codex', () => {
  const { header, ask, say, count, end } = codexRow
  const used = (used_percent: number) => ({ used_percent, window_minutes: 300 })
  const first = (turn = codexId(2), id?: string) => [...ask(turn, id), say, count(500, 500, used(20)), end]
  const second = (turn = codexId(6)) => [...ask(turn), count(500, 500), say, count(30, 530), end]
  const quotasIn = async (home: string) => quotasOf(await sampleStatus(home), 0)
  const forked = { forked_from_id: codexId(1) }

  test.each([
    ['a fork', [header(1), ...first(), ...second()], undefined],
    ['a fork that gives its copies new ids', [header(1), ...first(codexId(2), 'msg_new'), ...second()], undefined],
    ['a fork that copies slowly, with no second header', [5000, ...first(), ...second()], undefined],
    ['a fork whose turn ids hold no time', [header(1), ...first('b'), 500, ...second('a')], 'b'],
  ])('%s repeats neither tokens nor quota', async (_, rows, turn) => {
    const { home, codex } = rowsHome()
    codex(1, header(1), ...first(turn))
    codex(3, header(3), ...ask(codexId(4)), say, count(70, 70, used(93)), end)
    codex(5, header(5, forked), ...rows)
    expect(await tokensIn(home)).toEqual([500, 30, 70])
    expect(await quotasIn(home)).toMatchObject([{ usedShare: 0.93 }])
  })

  test('a sub-agent’s first count can repeat its parent’s last', async () => {
    const { home, codex } = rowsHome()
    codex(1, header(1), ...first())
    codex(5, header(5, { ...forked, parent_thread_id: codexId(1) }), header(1), ...first(), ...second())
    expect(await tokensIn(home)).toEqual([530])
  })

  test('so can that of a fork that copies nothing', async () => {
    const { home, codex } = rowsHome()
    codex(5, header(5, { ...forked, history_base: { thread_id: codexId(1), end_byte_offset: 9 } }), ...second())
    expect(await tokensIn(home)).toEqual([30])
  })

  test.each([
    ['an overflow is no call', [count({ input_tokens: 0, output_tokens: 0, total_tokens: 8500 }, 9000)], 500],
    ['a sum can start afresh', [say, count(30, 30)], 530],
    ['a record needs no count', [{ type: 'token_usage_record', payload: { usage: { total_tokens: 30 } } }], 530],
  ])('%s', async (_, rows, tokens) => {
    const { home, codex } = rowsHome()
    codex(1, header(1), ...first(), ...rows)
    expect(await tokensIn(home)).toEqual([tokens])
  })

  const resetsAt = Date.parse('2030-01-07T13:00:00Z')
  test.each([{ resets_at: resetsAt / 1000 }, { resets_at: '2030-01-07T13:00:00Z' }, { resets_in_seconds: 3600 }])(
    'a quota resets at %j',
    async (reset) => {
      const { home, codex } = rowsHome()
      codex(1, header(1), ...ask(codexId(2)), count(5, 5, { ...used(20), ...reset }), end)
      expect((await quotasIn(home))[0]?.resetsAt).toBeCloseTo(resetsAt, -2)
    },
  )
})
