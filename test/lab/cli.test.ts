// The built command, as a script would use it.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import readline from 'node:readline'
import { describe, expect, onTestFinished, test } from 'vitest'
import { claudeSession } from '../support/claude-session.ts'
import { scratchFolder } from '../support/scratch.ts'
import { copyOfHome, fixtures } from '../support/session-events.ts'
import { builtCommand } from './agent-lab/status.ts'

function user(config: object | string = {}) {
  const home = scratchFolder()
  const [node, file] = builtCommand() as [string, string]
  const env = { HOME: home, VANTAGE_HOME: home, PATH: process.env.PATH }
  fs.writeFileSync(
    path.join(home, 'config.jsonc'),
    typeof config === 'string' ? config : JSON.stringify({ tailscale: { enabled: false }, ...config }),
  )
  const run = (...args: string[]) => spawnSync(node, [file, ...args], { env, cwd: home, encoding: 'utf8' })
  return {
    home,
    run,
    json: (...args: string[]) => JSON.parse(run(...args, '--json').stdout),
    start: (...args: string[]) => spawn(node, [file, ...args], { env }),
  }
}

describe('status', () => {
  test('gives the public fields', () => {
    const { home, json } = user({ heartbeats: [{ name: 'foreman', file: '~/beat' }] })
    const session = claudeSession(home).prompt('Fix it').using(100_000).edit()
    session.run()
    expect(json('status')).toMatchObject({
      machines: [
        { name: expect.any(String), local: true, visibility: { state: expect.stringMatching(/^(visible|partial)$/) } },
      ],
      agents: [
        {
          kind: 'claude-code',
          sessionId: session.id,
          machine: expect.any(String),
          cwd: session.cwd,
          state: 'working',
          context: { usedTokens: 100_000, limitTokens: 167_000, limitSource: 'model' },
          issue: null,
        },
      ],
      heartbeats: [{ name: 'foreman', machine: expect.any(String), state: 'never' }],
    })
  })

  test('prints a table with the scope first, and no terminal escapes from a transcript', () => {
    const { home, run } = user()
    claudeSession(home, { cwd: '/srv/\u001b[2Jshop' })
      .prompt('Fix it')
      .edit()
      .say('Done \u001b]0;owned\u0007now, it works.')
    const { stdout, stderr } = run('status')
    expect(stdout).toMatch(/^Visible from this \w+: 1 of 1 machine/)
    expect(stdout).toMatch(/Ended .* shop \(main\) .* Unverified\s+Claude Code.* Done now, it works\./)
    expect(stdout + stderr).not.toContain('\u001b')
  })
})

test('watch prints the status, then each change and alert, and stops on SIGTERM', async () => {
  const { home, start } = user({ heartbeats: [{ name: 'foreman', file: '~/beat', every: '2s', grace: '1s' }] })
  fs.writeFileSync(path.join(home, 'beat'), '')
  const watch = start('watch', '--json')
  onTestFinished(() => void watch.kill())
  const events: { type: string }[] = []
  readline.createInterface(watch.stdout).on('line', (line) => events.push(JSON.parse(line)))
  const alerts = () => events.filter(({ type }) => type === 'alert')
  await expect.poll(alerts, { timeout: 30_000 }).toMatchObject([
    {
      state: 'firing',
      kind: 'heartbeat-stale',
      subject: 'foreman',
      id: expect.any(String),
      title: expect.stringContaining('foreman'),
    },
  ])
  expect(events[0]).toMatchObject({ type: 'status', status: { machines: [{ local: true }] } })
  watch.kill('SIGTERM')
  expect(await once(watch, 'exit')).toEqual([0, null])
})

describe('audit', () => {
  test('tells the agent from a file of any name, and gives the public fields', () => {
    const { home, json } = user()
    const session = claudeSession(home)
      .prompt('Fix it')
      .edit()
      .shell('git commit -am fix && git push', 'main -> main')
      .say('Done, it works.')
    session.prompt('That did not work, it still fails.')
    fs.renameSync(session.file, path.join(home, 'saved.txt'))
    expect(json('audit', 'saved.txt').sessions).toMatchObject([
      {
        kind: 'claude-code',
        sessionId: session.id,
        figures: { turns: 2, llmCalls: 3, agentSpawns: 0, compactions: 0, shellCommands: 1 },
        claims: [{ turn: 1, source: path.join(home, 'saved.txt'), line: 6, verdict: 'unverified', refutedInTurn: 2 }],
        cycles: [{ claimTurn: 1, complaintTurn: 2 }],
        delegations: [],
        commits: [{ turn: 1, pushed: true, verdict: 'unverified' }],
      },
    ])
  })

  test('--check exits 1 when nothing could be read', () =>
    expect(user().run('audit', scratchFolder(), '--check').status).toBe(1))

  test('--check exits 1 only on findings', () => {
    const { run } = user()
    const exits = ['test-fail-then-pass', 'piped-test'].map(
      (name) => run('audit', path.join(fixtures, 'codex', name), '--check').status,
    )
    expect(exits).toEqual([0, 1])
  })

  test.each(['claude-code', 'codex'])('counts the turns of a resumed and forked %s session once', (kind) => {
    const { sessions } = user().json('audit', path.join(fixtures, kind, 'resume-fork'))
    expect(sessions.map(({ figures }: { figures: { turns: number } }) => figures.turns)).toEqual([2, 1])
  })

  test('reads an Amplifier session from its log when its transcript is named', () => {
    const [log] = fs.globSync(
      path.join(copyOfHome('amplifier/jan-unverified'), '.amplifier/projects/*/sessions/*/events.jsonl'),
    )
    const transcript = path.join(path.dirname(log!), 'transcript.jsonl')
    fs.writeFileSync(transcript, '{"role":"user","content":"Hello"}\n')
    expect(user().json('audit', transcript).sessions).toMatchObject([
      { kind: 'amplifier', source: expect.stringMatching(/events\.jsonl$/) },
    ])
  })

  test('finds archived and compressed rollouts below a folder', () => {
    expect(user().json('audit', path.join(fixtures, 'codex/archived-compressed')).sessions).toHaveLength(3)
  })

  test('--machine finds a session by the start of its id, however old', () => {
    const { home, json, run } = user()
    const { id } = claudeSession(home, { clock: () => Date.UTC(2025, 0, 1) })
      .prompt('Fix it')
      .edit()
      .say('Done, it works.')
    const { name } = json('status').machines[0]
    expect(json('audit', '--machine', name, id.slice(0, 8)).sessions).toMatchObject([
      { sessionId: id, claims: [{ verdict: 'unverified' }] },
    ])
    expect(run('audit', '--machine', name, 'nothing')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no session whose id starts'),
    })
  })

  test('every printed form of an id names its session, also once the transcript is gone', () => {
    const { home, json, run } = user()
    const session = claudeSession(home, { clock: () => Date.now() - 5 * 86_400_000 })
    session.prompt('Fix it').edit().say('Done, it works.')
    const [{ id }] = json('history').sessions
    const short = /^\d{4}-\S+ +(\S+)/m.exec(run('history').stdout)?.[1] ?? session.id
    const found = [{ sessionId: session.id, claims: [{ verdict: 'unverified' }] }]
    expect(json('audit', short).sessions).toMatchObject(found)
    expect(run('hand-off', id)).toMatchObject({ status: 0, stdout: expect.stringContaining('Fix it') })
    fs.rmSync(session.file)
    expect(json('audit', id).sessions).toMatchObject(found)
    expect(run('audit', 'nothing')).toMatchObject({ status: 2, stderr: expect.stringContaining('vantage history') })
  })

  test('a folder gets a summary, and --all every session', () => {
    const { home, run } = user()
    for (const task of ['Fix it', 'Mend it']) claudeSession(home).prompt(task).edit().say('Done, it works.')
    const [brief, whole] = [run('audit', home).stdout, run('audit', home, '--all').stdout]
    expect(brief).toMatch(/^2 sessions, 2 with findings\.[^]*2 unverified claims[^]*--all/)
    expect([brief, whole].map((text) => text.match(/turn 1 +Unverified/g)?.length)).toEqual([undefined, 2])
  })

  test.each([
    ['missing', null, 'does not exist'],
    ['empty', '', 'is empty'],
    ['something else', '{"name":"shop"}\n', 'is not a session'],
    ['a JSON array', '[\n  {"type":"user"}\n]', 'one JSON object on each line'],
    ['split by carriage returns', '{"type":"user"}\r{"type":"user"}\r', 'carriage return'],
    ['UTF-16', Buffer.from('\ufeff{"type":"user"}\n', 'utf16le'), 'UTF-16'],
  ])('exits 2 and names the cause when the file is %s', (_, content, cause) => {
    const { home, run } = user()
    if (content !== null) fs.writeFileSync(path.join(home, 'file.jsonl'), content)
    expect(run('audit', 'file.jsonl', '--json')).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(cause),
    })
  })
})

test('doctor gives the fix for a machine that refuses, and --check exits 1', () => {
  const { run, json } = user({
    machines: [{ name: 'lab', ssh: 'ssh://127.0.0.1:1' }],
    ssh: { configFile: '/dev/null' },
  })
  expect(json('doctor').checks).toContainEqual({
    subject: 'Machine lab',
    result: 'failed',
    detail: expect.stringContaining('refused'),
    fix: expect.any(String),
  })
  expect([run('doctor').status, run('doctor', '--check').status]).toEqual([0, 1])
})

test('bad usage and a bad config exit 2, with nothing on stdout', () => {
  expect(user().run('status', '--jsno')).toMatchObject({ status: 2, stdout: '' })
  for (const command of ['status', 'watch']) {
    expect(user('{\n"recent": "soon"}').run(command)).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(/2.*recent/),
    })
  }
  expect(user().run('--help')).toMatchObject({ status: 0, stdout: expect.stringContaining('Examples:') })
})
