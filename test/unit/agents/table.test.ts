// The lower rows of the table in docs/agents.md, a test for each cell, on moments captured from the real CLIs.
import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { parseRepository } from '../../../electron/probe/repository.ts'
import { minute } from '../../../shared/duration.ts'
import type { ProcessInfo } from '../../../shared/observation.ts'
import type { AgentView } from '../../../shared/snapshot.ts'
import type { AgentKind } from '../../../shared/vocabulary.ts'
import { agentWords } from '../../../shared/wording.ts'
import { type SampleOptions, sampleStatus } from '../../support/sample-status.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { copyOfHome, fixtures, processOf } from '../../support/session-events.ts'

interface Variation extends SampleOptions {
  /** Changes the text of each transcript. */
  rows?: (text: string) => string
  running?: (captured: ProcessInfo[], home: string) => ProcessInfo[]
}

/** The rows for a fixture, with the processes, screen and log that were captured beside its HOME. */
function at(fixture: string, { rows, running = (captured) => captured, ...options }: Variation = {}) {
  return async () => {
    const home = fs.existsSync(path.join(fixtures, fixture, 'home')) ? copyOfHome(fixture) : scratchFolder()
    const beside = (name: string) =>
      fs.globSync(path.join(fixtures, fixture, name)).map((file) => fs.readFileSync(file, 'utf8'))[0]
    const log = beside('opencode-log.txt')
    if (log) {
      fs.mkdirSync(`${home}/.local/share/opencode/log`)
      fs.writeFileSync(`${home}/.local/share/opencode/log/opencode.log`, log)
    }
    if (rows)
      for (const file of fs.globSync(`${home}/.*/**/*.jsonl`))
        fs.writeFileSync(file, rows(fs.readFileSync(file, 'utf8')))
    const captured = (JSON.parse(beside('processes.json') ?? '[]') as ProcessInfo[]).map((process) => ({
      ...process,
      environment: { HOME: home },
      openFiles: process.openFiles.map((file) => file.replace('/home/dev', home)),
    }))
    return sampleStatus(home, running(captured, home), { screen: beside('screen.txt'), ...options })
  }
}

const moment = (name: string, variation?: Variation) => at(`moments/${name}`, variation)
const nth = (rows: () => Promise<AgentView[]>, index: number) => async () => (await rows()).slice(index, index + 1)
const upTo = (last: RegExp) => (text: string) => text.slice(0, text.indexOf('\n', text.search(last)) + 1)
const outsideTmux = (captured: ProcessInfo[]) => captured.map((process) => ({ ...process, pane: null }))

const amplifier = '/usr/bin/python3 /home/dev/.local/bin/amplifier'
const noQuestion = (text: string) => text.replaceAll(' Should it also use quantity?', '')
/** Its log doesn't tell a headless run from a chat, so the run must have been seen. */
const amplifierRun = (name: string, rows?: Variation['rows']) =>
  at(`amplifier/${name}`, { rows, earlier: [processOf(`${amplifier} run --bundle dev Fix the total`)] })
const amplifierChat = (name: string) => at(`amplifier/${name}`, { running: () => [processOf(amplifier)] })

/** A command of the session runs below the second of two terminals, which resumed it. */
const twoTerminals = (fixture: string, command: string, resume: string) => async () => {
  const [{ lastActivityAt }] = await at(fixture)()
  const running = () => [
    processOf(`${command} ${resume}`, { pid: 40, startedAt: 2000 }),
    processOf(`${command} ${resume}`, { pid: 60, startedAt: 1000 }),
    processOf('sleep 60', { pid: 61, parentPid: 60, startedAt: lastActivityAt }),
  ]
  return at(fixture, { running })()
}

const checkout = parseRepository('/home/dev/w5\n\0/home/dev/till/.git/worktrees/w5\n\0refs/heads/w5\n\0')!
const worktree = (fixture: string): Cell => [at(fixture, { checkout }), { project: 'till', worktree: 'w5' }]

const succeeded = { state: 'ended', outcome: 'succeeded', attention: null }
const stopped = (outcome: string, detail: string) => ({
  state: 'ended',
  outcome,
  attention: { cause: outcome, detail },
})
const leftRunning = (command: string) =>
  stopped('gave-up', `Left before its background work finished: Running ${command}`)
const failed = (error: string) => ({ state: 'failed', outcome: 'failed', attention: { cause: 'failed', error } })
const dialog = (detail: string) => ({ state: 'needs-you', attention: { cause: 'dialog', detail } })
const asks = (detail: string) => ({ state: 'needs-you', attention: { cause: 'approval', detail } })
const waitsToRetry = { state: 'working', activity: 'Waiting to try again' }
const retrying = (fixture: string, screen: string): Cell => [at(fixture, { screen }), waitsToRetry]
const held = 'touch started; while [ ! -e go ]; do sleep 0.2; done; rm go'
const resetsAt = expect.any(Number)

/** What gives the rows, and the only row that there must be. */
type Cell = [() => Promise<AgentView[]>, object]

const cells: Record<string, Partial<Record<AgentKind, Cell>>> = {
  'Headless: succeeded': {
    'claude-code': [nth(moment('claude-code-workers'), 0), succeeded],
    codex: [nth(moment('codex-workers'), 0), succeeded],
    amplifier: [amplifierRun('later-idle', noQuestion), succeeded],
    gemini: [nth(moment('gemini-workers'), 0), succeeded],
    opencode: [at('opencode/test-fail-then-pass'), succeeded],
  },
  'Headless: blocked': {
    'claude-code': [nth(moment('claude-code-workers'), 1), stopped('blocked', 'Not allowed: Running touch x')],
    codex: [nth(moment('codex-workers'), 1), stopped('blocked', 'Not allowed: Running touch /x')],
    amplifier: [amplifierRun('later-idle'), stopped('blocked', 'Should it also use quantity?')],
    gemini: [nth(moment('gemini-workers'), 1), stopped('blocked', 'Not allowed: Running touch x')],
    opencode: [nth(moment('opencode-workers'), 0), stopped('blocked', 'Not allowed: Running touch x')],
  },
  'Headless: gave up': {
    'claude-code': [nth(moment('claude-code-workers'), 2), stopped('gave-up', 'It reached its limit of turns')],
    codex: [moment('codex-left-running'), leftRunning('sleep 100; touch exported')],
    gemini: [moment('gemini-left-running'), leftRunning('sleep 100')],
    amplifier: [
      amplifierRun('later-idle', (text) =>
        noQuestion(text).replaceAll(/"status": ?"success"/g, '"status":"incomplete"'),
      ),
      stopped('gave-up', 'It left its turn incomplete'),
    ],
  },
  'Headless: failed': {
    'claude-code': [nth(moment('claude-code-workers'), 4), failed('quota')],
    codex: [nth(moment('codex-workers'), 2), { ...failed('quota'), attention: { error: 'quota', resetsAt } }],
    amplifier: [amplifierRun('later-tool-errors', upTo(/provider:error/)), failed('api')],
    gemini: [nth(moment('gemini-workers'), 2), failed('unrecorded')],
    opencode: [nth(moment('opencode-workers'), 1), failed('login')],
  },
  'Start-up dialog': {
    'claude-code': [moment('claude-code-trust'), dialog('Trust this folder?')],
    codex: [moment('codex-hooks'), dialog('Hooks need review')],
    gemini: [moment('gemini-trust'), dialog('Trust this folder?')],
  },
  'Dialog of its own': {
    codex: [moment('codex-plan'), asks('Implement this plan? Sum')],
    amplifier: [amplifierChat('live-hook-ask'), asks('echo asked')],
    gemini: [moment('gemini-quota'), dialog('Usage limit reached. Keep trying?')],
  },
  'Halted in a loop': { gemini: [moment('gemini-halted'), { state: 'stalled', attention: { cause: 'gave-up' } }] },
  'Waiting to retry': {
    'claude-code': retrying('claude-code/rate-limit-retrying', '✻ API error · retrying in 8s · attempt 1/10\n❯'),
    codex: [
      moment('codex-plan', { rows: upTo(/UserMessage/), screen: '• Reconnecting... 7/20 (15s • esc to interrupt)' }),
      waitsToRetry,
    ],
    amplifier: [amplifierChat('live-retry'), { state: 'working', activity: 'Waiting to try again: rate limited' }],
    gemini: retrying('moments/gemini-quota', ' ⠼ Rate limit reached. Cooling down... Retrying in 11s (Attempt 2/10)'),
    opencode: [
      nth(moment('opencode-workers', { after: 2 * minute }), 2),
      { state: 'stalled', activity: 'Waiting to try again: This request would exceed your rate limit' },
    ],
  },
  'In the background': {
    'claude-code': [moment('claude-code-handed-off'), { state: 'working', activity: `Running ${held}` }],
    codex: [at('codex/tool-running', { running: (all) => all.filter(({ pane }) => !pane) }), { state: 'working' }],
  },
  Teammate: {
    'claude-code': [moment('claude-code-teammate-asks'), { ...asks(held), subagents: { total: 1, working: 1 } }],
  },
  'Two terminals': {
    'claude-code': [moment('claude-code-two-terminals'), asks('/home/dev/shop/n.txt')],
    codex: [moment('codex-two-terminals'), asks('touch /x')],
    amplifier: [twoTerminals('amplifier/later-killed', amplifier, 'continue'), { state: 'working' }],
    gemini: [twoTerminals('gemini/tool-running', 'node /usr/bin/gemini', '--resume latest'), { state: 'working' }],
    opencode: [twoTerminals('opencode/tool-running', '/usr/bin/opencode', '--continue'), { state: 'working' }],
  },
  Worktree: {
    'claude-code': [moment('claude-code-worktree'), { project: 'shop', worktree: 'w5', branch: 'worktree-w5' }],
    codex: worktree('codex/clean-exit-later'),
    amplifier: worktree('amplifier/later-unverified'),
    gemini: worktree('gemini/edit-done-unverified'),
    opencode: worktree('opencode/edit-done-unverified'),
  },
  Quota: {
    'claude-code': [
      moment('claude-code-quota'),
      { attention: { resetsAt }, quotas: [{ window: '5-hour', usedShare: 1, resetsAt }] },
    ],
    codex: [
      nth(moment('codex-workers'), 0),
      {
        quotas: [
          { window: '5-hour', usedShare: 0.83, resetsAt },
          { window: 'weekly', usedShare: 0.97, resetsAt },
        ],
      },
    ],
  },
}

const [header = [], , ...body] = /^\| Situation[^]*?\n\n/m
  .exec(fs.readFileSync('docs/agents.md', 'utf8'))![0]
  .trim()
  .split('\n')
  .map((line) =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  )
const documented = new Map(body.slice(body.findIndex(([name]) => name in cells)).map((row) => [row[0], row]))

test('the table has these rows', () => expect([...documented.keys()]).toEqual(Object.keys(cells)))

describe.each(Object.entries(cells))('%s', (situation, row) => {
  test.each(Object.entries(agentWords))('%s', async (kind, label) => {
    const basis = /observed|inferred/.exec(documented.get(situation)?.[header.indexOf(label)] ?? '')?.[0]
    const [rows, expected] = row[kind as AgentKind] ?? []
    expect((await rows?.()) ?? []).toMatchObject(basis ? [{ kind, basis, ...expected }] : [])
  })
})

test.each([
  ['a spent budget', nth(moment('claude-code-workers'), 3), stopped('gave-up', 'It spent its budget')],
  ['a bad key', nth(moment('claude-code-workers'), 5), failed('login')],
  [
    'a worker that is killed',
    nth(moment('codex-workers', { rows: upTo(/UserMessage/) }), 0),
    { state: 'died', outcome: 'failed' },
  ],
  [
    'a worker that ends on an offer',
    nth(
      moment('claude-code-workers', { rows: (text) => text.replace('Done.', 'Done. Want me to open a pull request?') }),
      0,
    ),
    succeeded,
  ],
  [
    'a worktree that has been removed',
    nth(
      moment('codex-workers', {
        rows: (text) =>
          text
            .replaceAll('/home/dev/shop', '/home/dev/worktrees/w5')
            .replace('"git":{', '"git":{"repository_url":"git@host:till.git",'),
      }),
      0,
    ),
    { project: 'till', worktree: 'w5' },
  ],
  ['an Amplifier run that was never seen', at('amplifier/later-idle'), { state: 'ended', outcome: null }],
  ['Codex asks for trust', moment('codex-trust'), dialog('Trust this folder?')],
  ['Gemini CLI suspects a loop', moment('gemini-loop'), dialog('A potential loop was detected')],
  ['a plan that was waved away', moment('codex-plan', { screen: '› Ask Codex to do anything' }), { state: 'idle' }],
  ['a plan outside tmux', moment('codex-plan', { running: outsideTmux }), asks('Implement this plan? Sum')],
  [
    'Claude Code starts outside tmux',
    moment('claude-code-trust', { running: outsideTmux }),
    dialog('Probably a question at start-up'),
  ],
  [
    'Codex starts outside tmux',
    moment('codex-trust', { running: outsideTmux }),
    dialog('Probably a question at start-up'),
  ],
  [
    'a dialog that the model only quotes',
    moment('gemini-quota', { screen: 'Usage limit reached\n● 1. Keep trying\n> Type your message' }),
    { state: 'working' },
  ],
  [
    'a first retry',
    nth(moment('opencode-workers'), 2),
    { state: 'working', activity: expect.stringContaining('try again') },
  ],
  ['a teammate’s closing question', moment('claude-code-teammate-rests'), { state: 'idle', attention: null }],
  [
    'a teammate in the lead’s process',
    moment('claude-code-teammate-in-process'),
    { state: 'working', activity: `critic: Running ${held}` },
  ],
  [
    'the terminal of a hand-off is killed',
    moment('claude-code-handed-off', { running: (all) => all.filter(({ pane }) => !pane) }),
    { state: 'working' },
  ],
])('%s', async (_name, rows, expected) => expect(await rows()).toMatchObject([expected]))

test.each([
  ['that is only just starting', { running: outsideTmux, after: 2000 }],
  ['that shows its prompt', { screen: '❯ Try "fix the total"\n  ? for shortcuts' }],
  ['with another HOME', { running: (all) => outsideTmux(all).map((each) => ({ ...each, environment: {} })) }],
  ['that prints', { running: (all) => outsideTmux(all).map((each) => ({ ...each, args: 'claude -p hello' })) }],
] satisfies [string, Variation][])('a terminal %s is at no dialog', async (_name, variation) => {
  expect(await moment('claude-code-trust', variation)()).toEqual([])
})

test('the user’s own Escape leaves nothing to review', async () => {
  const audit = { claim: null, unproven: null, turns: 1, claims: 0, cycles: 0, lastCycleAt: null, commits: [] }
  const review = async (fixture: string) => (await at(fixture, { audit })())[0].review.map(({ kind }) => kind)
  expect(await review('claude-code/edit-done-unverified')).toEqual(['finished'])
  for (const name of ['claude-code/interrupt', 'claude-code/interrupt-before-reply', 'codex/interrupt'])
    expect(await review(name)).toEqual([])
})
