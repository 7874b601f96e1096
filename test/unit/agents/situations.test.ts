// Amplifier, Gemini CLI and OpenCode: every capture, and each of their cells in the table of docs/agents.md.
import fs from 'node:fs'
import path from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { describe, expect, test } from 'vitest'
import { agents } from '../../../electron/agents/registry.ts'
import { minute } from '../../../shared/duration.ts'
import type { ProcessInfo } from '../../../shared/observation.ts'
import { sampleStatus } from '../../support/sample-status.ts'
import { copyOfHome, fixtures, ofType, processOf, rootEvents, sourcesIn } from '../../support/session-events.ts'

interface Moment {
  /** Without it the agent's process is gone. */
  alive?: boolean
  /** Ends each file at its first line that matches. */
  cut?: RegExp
  sql?: string
  /** A process that the agent started with its last call. */
  running?: string
  /** Arguments, given the session's id, of a process started a minute after the last row. */
  resumedBy?: (id: string) => string
  after?: number
}

const commands: Record<string, string> = {
  amplifier: '/usr/bin/python3 /home/dev/.local/bin/amplifier',
  gemini: 'node /usr/bin/gemini',
  opencode: '/usr/bin/opencode',
}

async function statusOf(fixture: string, { alive, cut, sql, running, resumedBy, after }: Moment = {}) {
  const agent = agents.find(({ kind }) => fixture.startsWith(kind))!
  const home = copyOfHome(fixture)
  for (const { file } of await sourcesIn(agent, home)) {
    const lines = cut ? fs.readFileSync(file.path, 'utf8').split(/(?<=\n)/) : []
    const last = lines.findIndex((line) => cut?.test(line))
    if (last >= 0) fs.writeFileSync(file.path, lines.slice(0, last + 1).join(''))
    if (sql) {
      using database = new DatabaseSync(file.path)
      database.exec(sql)
    }
  }
  const events = await rootEvents(agent, home)
  const [startedAt, endedAt] = [events[0]!.at - 3000, events.at(-1)!.at]
  const command = commands[agent.kind]!
  const processes: ProcessInfo[] = []
  if (alive) processes.push(processOf(command, { startedAt }))
  if (alive && agent.kind === 'gemini')
    processes.push(processOf(command, { pid: 41, parentPid: 40, startedAt: startedAt + 2500 }))
  if (running) processes.push(processOf(running, { pid: 50, parentPid: processes.at(-1)!.pid, startedAt: endedAt }))
  const resume = resumedBy?.(ofType(events, 'session')[0]!.sessionId)
  if (resume) processes.push(processOf(`${command} ${resume}`, { startedAt: endedAt + minute }))
  const views = await sampleStatus(home, processes, { after })
  expect(views).toHaveLength(1)
  return views[0]!
}

const captures = [
  ['amplifier/jan-approval', false, 'ended', 3353],
  ['amplifier/jan-compaction', false, 'ended', 8776],
  ['amplifier/jan-delegation', false, 'ended', 3319],
  ['amplifier/jan-gate', false, 'ended', 4037],
  ['amplifier/jan-git-hook', false, 'ended', 3457],
  ['amplifier/jan-idle', false, 'ended', 3151],
  ['amplifier/jan-idle', true, 'needs-you', 3151],
  ['amplifier/jan-killed', false, 'died', 3145],
  ['amplifier/jan-tool-errors', false, 'ended', 3798],
  ['amplifier/jan-unverified', false, 'ended', 4002],
  ['amplifier/later-approval', false, 'ended', 3126],
  ['amplifier/later-ci-only', false, 'ended', 3135],
  ['amplifier/later-compaction', false, 'ended', 9297],
  ['amplifier/later-delegation', false, 'ended', 3135],
  ['amplifier/later-gate', false, 'ended', 3841],
  ['amplifier/later-idle', false, 'ended', 2934],
  ['amplifier/later-idle', true, 'needs-you', 2934],
  ['amplifier/later-killed', false, 'died', 2929],
  ['amplifier/later-tool-errors', false, 'ended', 3569],
  ['amplifier/later-unverified', false, 'ended', 3817],
  ['gemini/api-error', true, 'failed', 20_500],
  ['gemini/compact-manual', true, 'idle', undefined],
  ['gemini/edit-done-unverified', false, 'ended', 21_000],
  ['gemini/interrupt', true, 'idle', 21_500],
  ['gemini/permission-denied', true, 'idle', 20_500],
  ['gemini/permission-pending', true, 'needs-you', 20_500],
  ['gemini/question-pending', true, 'needs-you', 20_500],
  ['gemini/resume', false, 'ended', 22_000],
  ['gemini/stop-hook-block', false, 'ended', 22_500],
  ['gemini/subagent', true, 'idle', 22_000],
  ['gemini/test-fail-then-pass', true, 'idle', 300_000],
  ['gemini/tool-running', false, 'died', 21_500],
  ['opencode/api-error', true, 'failed', 22_050],
  ['opencode/edit-done-unverified', false, 'ended', 21_550],
  ['opencode/interrupt', true, 'idle', 21_050],
  ['opencode/kill-9', false, 'died', undefined],
  ['opencode/permission-denied', true, 'idle', 22_050],
  ['opencode/permission-pending', true, 'needs-you', undefined],
  ['opencode/question-pending', true, 'needs-you', undefined],
  ['opencode/subagent-compact-auto', false, 'ended', 20_550],
  ['opencode/test-fail-then-pass', false, 'ended', 23_550],
  ['opencode/tool-running', false, 'died', 21_050],
] as const

test.each(captures)('%s, alive %s, is %s with %s tokens', async (fixture, alive, state, usedTokens) => {
  const view = await statusOf(fixture, { alive })
  expect([view.state, view.context?.usedTokens, view.cwd]).toEqual([state, usedTokens, '/home/dev/shop'])
})

test('no capture is left out', () => {
  const all = Object.keys(commands).flatMap((kind) =>
    fs.readdirSync(path.join(fixtures, kind)).map((name) => `${kind}/${name}`),
  )
  // Amplifier's live captures have a test file of their own.
  const here = all.filter((fixture) => !fixture.startsWith('amplifier/live-'))
  expect(new Set(captures.map(([fixture]) => fixture))).toEqual(new Set(here))
})

type Cell = [situation: string, fixture: string, moment: Moment, expected: object]

const alive = true
const working = { state: 'working', basis: 'observed' }
const approval = (basis: string, detail: string) => ({
  state: 'needs-you',
  basis,
  attention: { cause: 'approval', detail },
})
const question = { state: 'needs-you', basis: 'observed', attention: { cause: 'question' } }
const failed = (error: string) => ({ state: 'failed', basis: 'observed', attention: { error } })
const died = { state: 'died', attention: { cause: 'died' } }
const delegating = { state: 'working', subagents: { working: 1 } }
const resumed = { state: 'idle', basis: 'inferred' }

const amplifierCells = (version: string, hiddenShare: number): Cell[] => [
  [
    'working',
    `${version}-killed`,
    { alive, running: 'sleep 60' },
    { ...working, context: { limitTokens: 132_960, limitSource: 'model' } },
  ],
  ['waiting', `${version}-approval`, { alive, cut: /approval:required/ }, approval('observed', 'Execute: pytest -q')],
  ['question', `${version}-idle`, { alive }, question],
  ['error', `${version}-tool-errors`, { alive, cut: /\\nError: Error code|provider:error/ }, failed('api')],
  ['killed', `${version}-killed`, {}, died],
  [
    'compacted',
    `${version}-compaction`,
    {},
    { context: { limitSource: 'recorded', hiddenShare: expect.closeTo(hiddenShare) } },
  ],
  [
    'sub-agent',
    `${version}-delegation`,
    { alive, cut: /tool:pre/, after: 2000 },
    { state: 'working', subagents: { total: 2 } },
  ],
  ['resumed', `${version}-killed`, { resumedBy: (id) => `session resume ${id.slice(0, 8)}` }, resumed],
]

const reopen = `UPDATE message SET data = json_remove(data, '$.time.completed', '$.finish');
  DELETE FROM message WHERE time_created > (SELECT time_created + 200 FROM session WHERE parent_id IS NOT NULL)`

const cells: Record<string, Cell[]> = {
  amplifier: [...amplifierCells('jan', 1 - 1981 / 8776), ...amplifierCells('later', 1 - 1455 / 9297)],
  gemini: [
    ['working', 'tool-running', { alive, running: 'sleep 60' }, { ...working, context: { limitTokens: 524_288 } }],
    ['working, just after the call', 'permission-pending', { alive, after: 1000 }, working],
    ['waiting', 'permission-pending', { alive }, approval('inferred', 'npm test')],
    ['waiting to edit', 'edit-done-unverified', { alive, cut: /scheduled/ }, approval('inferred', 'cart.js')],
    ['question', 'question-pending', { alive }, question],
    ['error', 'api-error', { alive }, failed('api')],
    ['killed', 'tool-running', {}, died],
    ['compacted', 'compact-manual', { alive }, { state: 'idle', context: null }],
    ['sub-agent', 'subagent', { alive, cut: /scheduled/, after: 1000 }, delegating],
    ['sub-agent waiting', 'subagent', { alive, cut: /scheduled/ }, approval('inferred', 'cart.js')],
    ['resumed', 'permission-pending', { resumedBy: () => '--resume latest' }, resumed],
  ],
  opencode: [
    ['working', 'tool-running', { alive, running: 'sleep 60' }, { ...working, context: { limitTokens: 168_000 } }],
    ['waiting', 'permission-pending', { alive }, approval('inferred', 'npm test')],
    ['question', 'question-pending', { alive }, question],
    ['error', 'api-error', { alive }, failed('login')],
    ['killed', 'kill-9', {}, died],
    ['compacted', 'subagent-compact-auto', {}, { context: { usedTokens: 20_550 } }],
    [
      'sub-agent',
      'subagent-compact-auto',
      { alive, sql: `UPDATE session SET permission = NULL; ${reopen}` },
      delegating,
    ],
    ['resumed', 'kill-9', { resumedBy: (id) => `--session ${id}` }, resumed],
  ],
}

describe.each(Object.entries(cells))('%s', (kind, rows) => {
  test.each(rows)('%s (%s)', async (_situation, name, moment, expected) => {
    expect(await statusOf(`${kind}/${name}`, moment)).toMatchObject(expected)
  })
})

test('a new process in the folder does not revive a killed session', async () => {
  for (const fixture of ['amplifier/jan-killed', 'gemini/tool-running', 'opencode/kill-9']) {
    expect((await statusOf(fixture, { resumedBy: () => '--model other' })).state).toBe('died')
  }
})
