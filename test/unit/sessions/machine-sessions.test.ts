import fs from 'node:fs'
import { expect, test } from 'vitest'
import type { Session } from '../../../electron/sessions/agent-sessions.ts'
import * as open from '../../../electron/sessions/open.ts'
import type { SavedFold } from '../../../electron/sessions/fold.ts'
import { MachineSessions, unseenAgents } from '../../../electron/sessions/machine-sessions.ts'
import { localFiles } from '../../../electron/probe/local-files.ts'
import { stateOf } from '../../../electron/status/agent-state.ts'
import { configSchema } from '../../../shared/config.ts'
import { day, minute } from '../../../shared/duration.ts'
import type { Observation, ProcessInfo } from '../../../shared/observation.ts'
import { claudeSession } from '../../support/claude-session.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { copyOfHome, processOf } from '../../support/session-events.ts'

const auditOf = (session: Session) => session.loaded() && open.auditOf(session.loaded()!)

function watching(home: string, saved = new Map<string, string>(), checks: string[] = []) {
  const shelf = {
    get: (key: string) => JSON.parse(saved.get(key) ?? 'null'),
    set: (key: string, fold: SavedFold) => void saved.set(key, JSON.stringify(fold)),
  }
  const machine = new MachineSessions({}, day, { checks, proofs: new Map(), shelf })
  const disk = localFiles(home)
  let fetched = 0
  const read: typeof disk.read = async (...request) => {
    const chunk = await disk.read(...request)
    fetched += chunk.bytes.length
    return chunk
  }
  const files = { ...disk, read }
  return {
    machine,
    files,
    poll: async (processes: ProcessInfo[] = [], later = 0) => {
      const now = Date.now() + later
      fetched = 0
      const listed = (
        await Promise.all(
          machine
            .plan([])
            .listings.map((listing) => disk.list({ ...listing, maxAge: listing.maxAge && listing.maxAge - later })),
        )
      ).flat()
      const host = { user: 'dev', home, hostname: 'box', os: 'Linux', bootId: null, environment: {} }
      const seen: Observation = {
        host,
        checkedAt: now,
        clockOffset: 0,
        processes,
        files: listed,
        heartbeats: {},
        gaps: [],
      }
      await machine.update(seen, files)
      await machine.judge()
      const sessions = machine.conclude(machine.sessions(seen, now), seen, now)
      return {
        fetched,
        sessions,
        states: sessions.map((session) => stateOf(session, now, configSchema.parse({})).state),
      }
    },
  }
}

test('a second poll of 3,500 unchanged files reads no content', async () => {
  const home = scratchFolder()
  for (let count = 0; count < 3500; count++) claudeSession(home).prompt('Hello')
  const { poll } = watching(home)
  expect((await poll()).sessions).toHaveLength(3500)
  expect((await poll()).fetched).toBe(0)
})

test('an unparseable file shows as unreadable, and is read again only once it changes', async () => {
  const home = scratchFolder()
  const session = claudeSession(home)
  fs.writeFileSync(session.file, 'not json\n'.repeat(3))
  const { poll } = watching(home)
  expect(await poll()).toMatchObject({
    states: ['unknown'],
    sessions: [{ sessionId: session.id, problem: 'Unreadable: 3 of its 3 lines are not JSON' }],
  })
  expect((await poll()).fetched).toBe(0)
  session.prompt('Hello').say('Hello.')
  expect((await poll()).states).toEqual(['ended'])
})

test('a format that has drifted is named with its version, and gets no verdicts', async () => {
  const home = scratchFolder()
  const session = claudeSession(home).prompt('Fix it').edit().say('Done, it works.')
  session.row({ type: 'something-new' })
  const { poll } = watching(home)
  expect(auditOf((await poll()).sessions[0]!)?.claims).toHaveLength(1)
  for (let count = 0; count < 40; count++) session.row({ type: 'something-new' })
  const [drifted] = (await poll()).sessions
  expect(drifted?.problem).toBe('Format not understood (Claude Code 2.1.358): 41 of its 45 rows are of unknown kinds')
  expect(auditOf(drifted!)).toBeNull()
})

test('status comes from the end of a long session, the audit catches up, and a restart reads nothing', async () => {
  const home = scratchFolder()
  const session = claudeSession(home).prompt('Fix it').edit().say('Done, it works.').prompt('Look around')
  for (let count = 0; count < 200; count++) session.read('x'.repeat(100_000))
  session.say('Nothing else stands out.')
  const saved = new Map<string, string>()
  const { machine, files, poll } = watching(home, saved)
  const first = await poll()
  expect(first.states).toEqual(['ended'])
  expect(first.fetched).toBeLessThan(5e6)
  expect(auditOf(first.sessions[0]!)).toBeNull()

  for (const source of machine.sources) while (source.behind) await source.catchUp(files)
  const audit = auditOf((await poll()).sessions[0]!)
  expect(audit?.claims).toMatchObject([{ turn: 1, verdict: 'unverified', position: { line: 4 } }])

  for (const source of machine.sources) source.save()
  const restarted = await watching(home, saved).poll()
  expect(restarted.fetched).toBe(0)
  expect(auditOf(restarted.sessions[0]!)).toEqual(audit)
  expect((await watching(home, saved, ['./smoke']).poll()).fetched).toBeGreaterThan(0)
})

test('a transcript that grows with no process in sight is unknown, not dead', async () => {
  const home = scratchFolder()
  const session = claudeSession(home).prompt('Fix it').edit()
  const { poll } = watching(home)
  expect((await poll()).states).toEqual(['died'])
  session.edit()
  expect((await poll()).states).toEqual(['unknown'])
})

test('a pid file does not make a death of a session whose process is out of sight', async () => {
  const home = scratchFolder()
  const session = claudeSession(home).prompt('Fix it').edit()
  session.register(7, 'busy')
  const { poll } = watching(home)
  expect((await poll([processOf('claude', { reach: 'container', cwd: session.cwd })])).states).toEqual(['unknown'])
  expect((await poll([processOf('claude', { reach: 'other-user', pid: 7, cwd: null })])).states).toEqual(['unknown'])
  expect((await poll([processOf('claude', { reach: 'other-user', pid: 8, cwd: null })])).states).toEqual(['died'])
  expect((await poll()).states).toEqual(['died'])
  for (const name of ['a.js', 'b.js']) {
    session.edit(name)
    expect((await poll()).states).toEqual(['unknown'])
  }
  expect((await poll([], 10 * minute)).states).toEqual(['unknown'])
})

test('no session is called dead while a process that could be its own has no readable folder', async () => {
  const home = scratchFolder()
  claudeSession(home).prompt('Fix it').edit()
  const { poll } = watching(home)
  expect((await poll([processOf('claude', { cwd: null })])).states).toEqual(['unknown'])
  expect((await poll([processOf('claude', { cwd: '/elsewhere' })])).states).toEqual(['died'])
})

test('a sub-agent stays with its session after its file has grown too old to be listed', async () => {
  const home = copyOfHome('claude-code/subagent')
  const { poll, machine } = watching(home)
  for (const name of fs.readdirSync(home, { recursive: true }))
    fs.utimesSync(`${home}/${String(name)}`, new Date(), new Date())
  const [{ root, children }] = (await poll()).sessions
  for (const later of [day - minute, day + minute, 1.5 * day]) {
    const written = new Date(Date.now() + later)
    fs.utimesSync(root!.source.file.path, written, written)
    expect((await poll([], later)).sessions[0]?.children).toEqual([children[0]])
  }
  for (const later of [3 * day, 4 * day]) await poll([], later)
  expect(machine.sources).toEqual([])
})

test('rows that only keep a transcript fresh are no progress', async () => {
  const home = scratchFolder()
  let later = 0
  const session = claudeSession(home, { clock: () => Date.now() + later })
    .prompt('Fix it')
    .shell('npm test')
  session.register(40, 'busy')
  const { poll } = watching(home)
  const running = [processOf('claude')]
  expect((await poll(running)).states).toEqual(['working'])
  later = 31 * minute
  session.row({ type: 'progress', data: { type: 'bash_progress' } })
  expect((await poll(running, later)).states).toEqual(['stalled'])
  session.edit()
  expect((await poll(running, later)).states).toEqual(['working'])
})

test('a folder that a process points to is watched, also after the process has gone', async () => {
  const home = scratchFolder()
  const folder = `${home}/moved "here"\nand there`
  claudeSession(home, { folder }).prompt('Hello').say('Hello.')
  const { poll } = watching(home)
  await poll([processOf('claude', { environment: { CLAUDE_CONFIG_DIR: folder } })])
  expect((await poll()).states).toEqual(['ended'])
})

test('agents of other users and in containers are counted once each', () => {
  const processes = [
    processOf('claude', { pid: 1, parentPid: 0 }),
    processOf('node /usr/bin/codex', { pid: 2, parentPid: 0, reach: 'other-user' }),
    processOf('/opt/vendor/codex', { pid: 3, parentPid: 2, reach: 'other-user' }),
    processOf('claude', { pid: 4, parentPid: 0, reach: 'container' }),
    processOf('vim claude.md', { pid: 5, parentPid: 0, reach: 'other-user' }),
  ]
  expect(unseenAgents(processes).map(({ pid }) => pid)).toEqual([2, 4])
})

test('a Gemini CLI in the macOS sandbox is found with its process, which owns no chat of the usual folder too', async () => {
  const home = copyOfHome('gemini/tool-running')
  fs.cpSync(`${home}/.gemini`, `${home}/.cache/.gemini`, { recursive: true })
  fs.rmSync(`${home}/.gemini/tmp/shop/chats`, { recursive: true })
  fs.mkdirSync(`${home}/.gemini/tmp/shop/chats`)
  const chat = 'tmp/shop/chats/session-2026-12-25T06-41-da6a20e8.jsonl'
  const earlier = fs.readFileSync(`${home}/.cache/.gemini/${chat}`, 'utf8').replaceAll('da6a20e8', '0ddba110')
  fs.writeFileSync(`${home}/.gemini/${chat}`, earlier.replaceAll('2026-12-25T06', '2026-12-25T05'))
  const { sessions } = await watching(home).poll([
    processOf('node /opt/homebrew/bin/gemini --sandbox', { startedAt: Date.parse('2026-12-25T06:41:20Z') }),
  ])
  const owners = sessions.map(({ sessionId, presence }) => [sessionId.slice(0, 8), presence?.owner?.process.pid])
  expect(Object.fromEntries(owners)).toEqual({ da6a20e8: 40, '0ddba110': undefined })
})
