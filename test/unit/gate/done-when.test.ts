// A Done when outside the audit: in the gates, the hand-off, the review queue, the report and posted evidence.
import path from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { handOff } from '../../../electron/actions/words.ts'
import { claudeCode } from '../../../electron/agents/claude-code/claude-code.ts'
import { doneWhenIn } from '../../../electron/audit/read/language/done-when.ts'
import { replyFor } from '../../../electron/audit/rules/reply.ts'
import { auditLines } from '../../../electron/cli/audit-text.ts'
import { recallOf } from '../../../electron/gate/briefing/recall.ts'
import { foldSession } from '../../../electron/gate/session.ts'
import { judgeStop } from '../../../electron/gate/stop-gate.ts'
import { evidenceComment } from '../../../electron/gitea/evidence-comment.ts'
import { localFiles } from '../../../electron/probe/local-files.ts'
import { markdownOf } from '../../../electron/report/markdown.ts'
import { reportOf } from '../../../electron/report/report.ts'
import { auditOf } from '../../../electron/sessions/open.ts'
import { openStore } from '../../../electron/store/store.ts'
import { contributionsOf } from '../../../electron/work/contribution.ts'
import { workItemsOf } from '../../../electron/work/items.ts'
import { piecesOf } from '../../../electron/work/pieces.ts'
import { roundMessage } from '../../../electron/work/round-message.ts'
import { configSchema } from '../../../shared/config.ts'
import { claudeSession } from '../../support/claude-session.ts'
import { scratchFolder } from '../../support/scratch.ts'

const ask = 'Accept prices as text.\nDone when: `node smoke.js`'
const claim = 'Done, and the tests pass.'
type Session = ReturnType<typeof claudeSession>
const tested = (session: Session) => session.edit().shell('npm test', '3 passed')
const passes = (session: Session) => session.shell('node smoke.js', 'total 5')
const fails = (session: Session) => session.shell('node smoke.js', 'total 23', 1)

function shop() {
  const home = scratchFolder()
  const store = openStore(path.join(home, 'data'))
  onTestFinished(() => store.close())
  const run = { agent: claudeCode, files: localFiles(home), store, config: configSchema.parse({}), deadline: Infinity }
  let now = Date.UTC(2026, 0, 5)
  const load = async ({ file, cwd }: Session) => (await foldSession(file, cwd, run))!
  return {
    run,
    load,
    start: (prompt: string) => claudeSession(home, { branch: 'text', clock: () => (now += 1000) }).prompt(prompt),
    audit: async (session: Session) => auditOf(await load(session)),
    stop: ({ file, cwd }: Session) => judgeStop({ transcript: file, cwd, finalMessage: claim, afterBlock: false }, run),
  }
}

test('the stop gate names the command until it passes, in words that set nothing', async () => {
  const { start, stop } = shop()
  const session = tested(start(ask))
  const reasons = [await stop(session), await stop(fails(session))]
  expect(reasons.join()).toMatch(/unverified.*Run `node smoke.js`.*contradicted.*Run `node smoke.js`/)
  expect(reasons.map((reason) => doneWhenIn(reason!))).toEqual([null, null])
  expect(await stop(passes(tested(session.prompt('Go on'))))).toBeNull()
})

test.each([
  ['still holds', (session: Session) => session, true],
  ['was met', (session: Session) => passes(session.edit()).say(claim), false],
  ['was dropped', (session: Session) => session.prompt('Done when: none'), false],
])('after a long session, the gate and the recall know that it %s', async (_, next, holds) => {
  const { start, stop, load, run } = shop()
  const session = next(start('Hello').say('Hello.').prompt('Look').say('Seen.').prompt(ask))
  for (let turn = 0; turn < 40; turn++) tested(session.prompt(`More ${'words '.repeat(200)}`)).say('Shall I go on?')
  await load(session)
  expect((await stop(tested(session.prompt('Finish')))) !== null).toBe(holds)
  expect((await recallOf(await load(session), run))?.includes('`node smoke.js` must pass')).toBe(holds)
})

test('a hand-off sets the one that holds, and none that has ended', async () => {
  const { start, load } = shop()
  const session = start('Fix it. Done when: `make old`').say('Which part?').prompt(`${ask}\nDone when: it reads well`)
  const set = async () => {
    const loaded = await load(session)
    return doneWhenIn(handOff({ session: { loaded: () => loaded }, view: { cwd: session.cwd, label: 'Claude Code' } }))
  }
  tested(session).say(claim)
  expect(await set()).toEqual({ commands: ['node smoke.js'], words: 'it reads well' })
  passes(session.prompt('Run it')).say(claim)
  expect(await set()).toBeNull()
})

test('the reply, the evidence, the audit and the report say how it stands', async () => {
  const { start, audit } = shop()
  const session = tested(start(ask)).say(claim)
  const shown = async () => {
    const found = await audit(session)
    const view = { label: 'Claude Code', sessionId: 's', cwd: session.cwd }
    return [evidenceComment(view, found.claims.at(-1)!), [...auditLines(found)].join('\n'), markdownOf(reportOf(found))]
  }
  const reply = replyFor((await audit(session)).claims[0]!)
  expect([reply.includes('Run `node smoke.js`'), doneWhenIn(reply)]).toEqual([true, null])
  for (const text of await shown()) expect(text).toContain('Done when: not met')
  passes(session.prompt(reply)).say(claim)
  for (const text of await shown()) expect(text).toContain('Done when: met')
})

test.each([
  ['$ node smoke.js\nTypeError: total is not a function', 'Done when: `node smoke.js`'],
  ['TypeError: total is not a function', 'no longer gives “TypeError: total is not a function”'],
])('the report suggests one where %j came back', async (pasted, suggestion) => {
  const { start, audit } = shop()
  const session = tested(tested(start('Fix the total')).say(claim).prompt(pasted)).say(claim)
  expect(replyFor((await audit(session)).claims[1]!)).toContain('Reproduce')
  expect(markdownOf(reportOf(await audit(session)))).not.toContain('Next time')
  expect(markdownOf(reportOf(await audit(tested(session.prompt(pasted)).say(claim))))).toContain(suggestion)
})

describe('work with green CI', () => {
  const git = {
    branch: 'text',
    head: 'a',
    base: { name: 'main' },
    commits: [{ sha: 'a', at: 0, subject: 'Work' }],
    files: [{ path: 'cart.js', added: 1, removed: 1, change: 'edited' }],
    uncommitted: [],
    untracked: [],
    unpushed: 0,
    conflicts: [],
  }
  const host = { head: 'a', ci: { commit: 'a', state: 'passed', proves: true }, reviews: [], comments: [] }
  const asked = (prompt: string, work: (session: Session) => Session) => ({ prompt, work })
  const [unrun, failed] = [asked(ask, tested), asked(ask, (s) => fails(tested(s)))]

  test.each([
    ['it passed', [asked(ask, (s) => passes(s.edit()))], 'ready met'],
    ['it was not run', [unrun], 'needs-round not-run unproven'],
    ['it failed', [failed], 'needs-round failed contradicted'],
    ['it was dropped', [asked(ask, (s) => tested(s.prompt('Done when: none')))], 'ready -'],
    ['a later session passes other tests', [failed, asked('Tidy', tested)], 'needs-round failed contradicted'],
    ['a later session meets another', [unrun, asked('Done when: `npm test`', tested)], 'needs-round not-run unproven'],
    ['a later session is given it', [failed, asked(ask, (s) => passes(s.edit()))], 'ready met'],
    ['a later session runs it unasked', [failed, asked('Mend', (s) => passes(s.edit()))], 'ready met'],
    ['that session edits afterwards', [unrun, asked('Mend', (s) => tested(passes(s)))], 'needs-round not-run unproven'],
    [
      'that session edits the check',
      [failed, asked('Mend', (s) => passes(s.edit('smoke.js')))],
      'needs-round check-edited unproven',
    ],
  ])('where %s', async (_, sessions, wanted) => {
    const { start, load } = shop()
    const contributions = []
    for (const { prompt, work } of sessions) {
      const session = work(start(prompt)).say(claim)
      const loaded = await load(session)
      const { id, cwd } = session
      const view = { id, sessionId: id, cwd, machine: 'lab', lastActivityAt: loaded.root.ledger.at, outcome: null }
      const checkout = { root: cwd, branch: 'text', remotes: [] }
      const repository = { key: 'shop', name: 'shop' }
      contributions.push(...contributionsOf({ view, loaded, checkout, machineId: 'lab', repository }))
    }
    const [piece] = piecesOf(contributions, { mergedUntil: new Map(), bases: new Set() })
    const [item] = workItemsOf([{ piece, git, host, gone: false, unseen: null }])
    const codes = item.blockers.map(({ code }) => code)
    expect([item.state, item.doneWhen?.standing ?? '-', ...codes].join(' ')).toBe(wanted)
    expect(roundMessage(item).includes('`node smoke.js`')).toBe(item.state !== 'ready')
    expect(doneWhenIn(roundMessage(item))).toBeNull()
  })
})
