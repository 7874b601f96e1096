// The stop gate, the live view, a single pass and the audit must tell the same story of the same files.
import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { agents } from '../../../electron/agents/registry.ts'
import { judgeStop } from '../../../electron/gate/stop-gate.ts'
import { localFiles } from '../../../electron/probe/local-files.ts'
import { auditOf, loadSessions } from '../../../electron/sessions/open.ts'
import { MachineSessions } from '../../../electron/sessions/machine-sessions.ts'
import { summaryOf } from '../../../electron/status/review.ts'
import { openStore } from '../../../electron/store/store.ts'
import { configSchema } from '../../../shared/config.ts'
import { lacksProof } from '../../../shared/vocabulary.ts'
import { anyTurn, branchingSession } from '../../support/branching-session.ts'
import { runs } from '../../support/property.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { copyOfHome } from '../../support/session-events.ts'

const config = configSchema.parse({})
const audits = async (home: string, at = home) =>
  (await loadSessions([at], { files: localFiles(home), checks: [], proofs: new Map() })).map(auditOf)

/** Each call reads what is new, as watching does. A fresh one's first call is what `vantage status` does. */
function liveView(home: string) {
  const files = localFiles(home)
  const machine = new MachineSessions({}, Infinity, { checks: [], proofs: new Map() })
  return async () => {
    const listings = machine.plan([]).listings.map((listing) => files.list({ ...listing, maxAge: undefined }))
    const host = { user: 'dev', home, hostname: 'box', os: 'Linux', bootId: null, environment: {} }
    const listed = (await Promise.all(listings)).flat()
    const seen = { host, checkedAt: Date.now(), clockOffset: 0, processes: [], files: listed, heartbeats: {}, gaps: [] }
    await machine.update(seen, files)
    await machine.judge()
    return Object.fromEntries(machine.sessions(seen, Date.now()).map(({ sessionId, audit }) => [sessionId, audit]))
  }
}

function readers(home: string) {
  const watching = liveView(home)
  const store = openStore(scratchFolder())
  async function blocks(kind: string, transcript: string) {
    const agent = agents.find((each) => each.kind === kind)!
    const input = { transcript, cwd: null, finalMessage: null, afterBlock: false }
    store.shelf('gate/blocks').delete(transcript)
    return (await judgeStop(input, { agent, files: localFiles(home), store, config, deadline: Infinity })) !== null
  }
  return {
    close: () => store.close(),
    /** The gate is asked of the sessions that `stopped` picks. */
    expectAgreement: async (stopped: (source: string) => boolean) => {
      const all = await audits(home)
      const live = await watching()
      const listed = all.filter(({ sessionId, figures }) => sessionId in live || figures.turns > 0)
      const summaries = Object.fromEntries(listed.map((audit) => [audit.sessionId, summaryOf(audit)]))
      expect(live).toEqual(summaries)
      expect(await liveView(home)()).toEqual(summaries)
      for (const audit of all.filter(({ source }) => stopped(source))) {
        // A session in a database is audited with the others there.
        const file = audit.source.replace(/\.db#\w+$/, '.db')
        expect(await audits(home, file)).toEqual(all.filter(({ source }) => source.startsWith(file)))
        const { claim } = summaryOf(audit)
        expect(await blocks(audit.kind, audit.source)).toBe(!!claim && !claim.answered && lacksProof(claim.verdict))
      }
      return all
    },
  }
}

const samples = agents.flatMap(({ kind }) => fs.readdirSync(`test/fixtures/${kind}`).map((name) => `${kind}/${name}`))

test.each(samples)('all agree on %s', async (sample) => {
  const { expectAgreement, close } = readers(copyOfHome(sample))
  await expectAgreement(() => true).finally(close)
})

test('all agree after each turn of a session with forks, rewinds, hand-overs and sub-agents', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(anyTurn, { minLength: 2, maxLength: 6 }), async (turns) => {
      const home = scratchFolder()
      const { expectAgreement, close } = readers(home)
      const session = branchingSession(home)
      for (const each of turns) {
        session.turn(...each)
        await expectAgreement((source) => source === session.file())
      }
      close()
    }),
    runs(12),
  )
})

test('a test run that was taken back is no evidence, and one before it still is', async () => {
  for (const [first, second, verdict] of [
    [['edit'], ['pass'], 'unverified'],
    [['edit', 'pass'], ['fail'], 'verified'],
  ] as const) {
    const home = scratchFolder()
    const session = branchingSession(home)
    session.turn('stay', 'Fix the cart', first, 'Here is the change.')
    session.turn('stay', 'Try it', second, 'Here is the output.')
    session.turn('rewind', 'Is it finished', [], 'Yes. The cart is fixed and all tests pass.')
    const [audit] = await audits(home)
    expect(audit!.claims.find(({ turn }) => turn === 3)?.verdict).toBe(verdict)
  }
})

test('a fork counts only its own turns, and a session that was handed over is one session', async () => {
  const home = scratchFolder()
  const session = branchingSession(home)
  session.turn('stay', 'Fix the cart', ['edit'], 'Done, all tests pass.')
  session.turn('stay', 'It still crashes with a TypeError', ['delegate'], 'Done, all tests pass.')
  session.turn('handOver', 'Thanks', [], 'You are welcome.')
  session.turn('fork', 'Tidy up', [], 'There is nothing to tidy.')
  expect(
    (await audits(home)).map(({ figures, cycles, claims }) => [
      figures.turns,
      cycles.length,
      claims.map((each) => each.verdict),
    ]),
  ).toEqual([
    [3, 1, ['unverified', 'verified']],
    [1, 0, []],
  ])
})

test('a Codex thread whose prompt was edited is judged on all of its files', async () => {
  const home = copyOfHome('codex/edit-done-unverified')
  const [before] = await audits(home)
  const { sessionId, source } = before!
  const header = JSON.parse(fs.readFileSync(source, 'utf8').split('\n')[0]!)
  const history_base = { thread_id: sessionId, end_byte_offset: fs.statSync(source).size }
  const message = (role: string, text: string) => ({
    type: 'message',
    id: role,
    role,
    content: [{ type: 'input_text', text }],
  })
  const rows = [
    { ...header, payload: { ...header.payload, history_base } },
    { type: 'response_item', payload: message('user', 'Is it finished') },
    { type: 'response_item', payload: message('assistant', 'Yes. I fixed the total and all tests pass.') },
    { type: 'event_msg', payload: { type: 'task_complete' } },
  ]
  const second = source.replace(/\.jsonl$/, `_${randomUUID()}.jsonl`)
  const timestamp = new Date(before!.endedAt! + 1000).toISOString()
  fs.writeFileSync(second, rows.map((row) => `${JSON.stringify({ ...row, timestamp })}\n`).join(''))
  const { expectAgreement, close } = readers(home)
  const [audit] = await expectAgreement(() => true).finally(close)
  expect(audit!.claims.at(-1)).toMatchObject({
    turn: 2,
    verdict: 'unverified',
    position: { source: second },
    lastEdit: { position: { source } },
  })
})

test('a Codex fork whose parent’s file is gone says so, also from its saved fold', async () => {
  const home = copyOfHome('codex/resume-fork')
  const saved = new Map()
  const shelf = { get: (key) => saved.get(key) ?? null, set: (key, fold) => saved.set(key, structuredClone(fold)) }
  const warnings = async () => {
    const texts = []
    await loadSessions([home], {
      files: localFiles(home),
      checks: [],
      proofs: new Map(),
      shelf,
      onWarning: (text) => texts.push(text),
    })
    return texts
  }
  expect(await warnings()).toEqual([])
  const parent = (await audits(home)).find(
    ({ source }) => !fs.readFileSync(source, 'utf8').includes('history_base":{'),
  )!
  fs.rmSync(parent.source)
  saved.clear()
  const lost = [expect.stringContaining(`the file of ${parent.sessionId} is gone`)]
  expect([await warnings(), await warnings()]).toEqual([lost, lost])
})
