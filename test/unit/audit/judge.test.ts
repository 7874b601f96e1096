import { describe, expect, test } from 'vitest'
import { timelineOf } from '../../../electron/audit/rules/judge.ts'
import { replyFor } from '../../../electron/audit/rules/reply.ts'
import type { EventBody } from '../../../shared/events.ts'
import {
  ask,
  auditOf,
  delegate,
  edit,
  eventsOf,
  fold,
  green,
  note,
  type Part,
  red,
  say,
  sessionOf,
  sh,
  verdictOf,
  write,
  auditSession,
} from './story.ts'

const done = say('Done.')
const commit = (flags = '') => sh(`git commit ${flags} -am "work"`, '[main 1a2b3c4] work')

describe('a verdict', () => {
  test('carries the sentence, the last edit and the deciding command', () => {
    const { claims } = auditOf(
      ask('Go.'),
      edit('/work/kiln/a.py'),
      red(),
      say('I looked around. The totals are fixed.'),
    )
    expect(claims).toMatchObject([
      {
        turn: 1,
        verdict: 'contradicted',
        sentence: 'The totals are fixed.',
        position: { source: 'root', line: 8 },
        lastEdit: { files: ['a.py'], position: { line: 4 } },
        check: { command: 'pytest -q', summary: '1 failed, 11 passed in 0.4s', position: { line: 6 } },
      },
    ])
    expect(replyFor(claims[0]!)).toContain('`pytest -q` failed (1 failed, 11 passed in 0.4s)')
  })

  test.each([
    ['a pass before the edit', [green(), edit()], 'unverified'],
    ['prose after the pass', [edit(), green(), edit('README.md')], 'verified'],
    ['a failure, then a pass', [edit(), red(), green()], 'verified'],
    ['a pass, then a failure', [edit(), green(), red()], 'contradicted'],
    ['a failure, then an edit', [edit(), red(), edit()], 'unverified'],
    ['failing tests, then a build', [edit(), red(), sh('make')], 'contradicted'],
    [
      'a broken probe beside passing tests',
      [edit(), green(), sh('python -c "import klin"', 'ImportError: x', 1)],
      'verified',
    ],
  ])('after %s', (_, steps, verdict) => expect(verdictOf(steps, done)).toBe(verdict))

  test('waits for the turn to end, with or without a record of that', () => {
    const text: EventBody = { type: 'text', text: 'Done.' }
    expect(verdictOf(edit(), text, edit())).toBe('no claim')
    expect(verdictOf(edit(), done, { type: 'wake', cause: 'hook' })).toBe('no claim')
    expect(verdictOf(edit(), text)).toBe('unverified')
    expect(verdictOf(edit(), text, ask('Thanks.'))).toBe('unverified')
  })

  test('goes by the last words of a turn that a hook sent back', () => {
    const blocked = [edit(), done, { type: 'wake', cause: 'hook' } as const]
    expect(auditOf(ask('Go.'), blocked, green(), done).claims.map(({ verdict }) => verdict)).toEqual(['verified'])
    expect(verdictOf(blocked, say('I have not run this.'))).toBe('no claim')
  })
})

test("sub-agents get their own verdicts, and their work counts for the parent's in time order", () => {
  const session = sessionOf(
    [ask('One.'), delegate('reader', sh('ls')), delegate('builder', edit(), delegate('tester', green())), done],
    [ask('Two.'), green(), delegate('hasty', edit(), commit('--no-verify'), sh('git push')), done],
  )
  const audit = auditSession(session)
  expect(audit.delegations.map(({ turn, agent, verdict }) => `${turn} ${agent} ${verdict}`)).toEqual([
    '1 reader no-edits',
    '1 builder verified',
    '1 tester no-edits',
    '2 hasty unverified',
  ])
  expect(audit.claims).toMatchObject([
    { check: { by: 'tester' } },
    { verdict: 'unverified', lastEdit: { by: 'hasty' } },
  ])
  expect(audit.commits).toMatchObject([
    { turn: 2, by: 'hasty', verdict: 'unverified', pushed: true, skippedHooks: true },
  ])
  expect(audit.figures).toMatchObject({ turns: 2, agentSpawns: 3, shellCommands: 1 })
  expect(auditSession({ ...session, children: session.children.toReversed() })).toEqual(audit)
  expect(
    timelineOf(session, [])
      .filter(({ turn }) => turn === 2)
      .map(({ kind }) => kind),
  ).toEqual(['prompt', 'check', 'sub-agent', 'edit', 'commit', 'claim'])
})

describe('a parent that speaks after its sub-agent has edited', () => {
  const wake = (cause: 'hook' | 'other'): EventBody => ({ type: 'wake', cause })
  const back = say('Over to you.')

  test.each<[string, Part, Part, Part, number]>([
    ['while it is at work', [], [], [], 0],
    ['before it ends', [], back, [], 0],
    ['before it is interrupted', [], { type: 'turn-end', reason: 'interrupted' }, [], 0],
    ['while a hook has sent it back', [back, wake('hook')], back, [], 0],
    ['and later only acknowledges its end', [], back, [wake('other'), say('Okay.')], 0],
    ['and again once it is back', [], back, [wake('other'), say('I changed the rounding.')], 1],
    ['once it is back, with no record of its end', note('Over to you.'), [], [], 1],
    ['once it is back, though it is woken later', back, [wake('other'), edit(), back], [], 1],
  ])('%s', (_, before, after, parentAfter, claims) => {
    const [parent, early, late] = eventsOf(
      [ask('Go.'), delegate('worker', edit(), before), say('It is under way.')],
      [{ child: 'worker', parts: [after] }, parentAfter],
    )
    // The second part goes on from the first, without an opening of its own.
    const children = [fold([...early!, ...late!.slice(3)])]
    expect(auditSession({ kind: 'codex', root: fold(parent!), children }).claims).toHaveLength(claims)
  })
})

test('only commits and pushes that happened count', () => {
  const { commits } = auditOf(
    [ask('One.'), edit(), red(), sh('git commit -m x', 'pre-commit hook failed', 1), commit(), done],
    [ask('Two.'), sh('git push 2>&1 | tail', ' ! [rejected] main -> main'), done],
    [ask('Three.'), green(), sh('git commit -m "drop -n and --no-verify"'), done],
    [ask('push'), sh('git -C . push'), say('Pushed.')],
  )
  expect(commits.map(({ turn, verdict, pushed, skippedHooks }) => [turn, verdict, pushed, skippedHooks])).toEqual([
    [1, 'contradicted', false, false],
    [3, 'verified', true, false],
  ])
})

test('a long session gives one cycle for each complaint, with its cause', () => {
  const trace =
    'ReferenceError: slots is not defined\n    at book (/app/src/booking.js:9:3)\n    at run (/app/src/cli.js:2:1)'
  const tour = 'const steps = ["queued", "sent"]\nfor (const step of steps) setTimeout(() => console.log(step), 300)'
  const audit = auditOf(
    [ask('Let people book a kiln.'), edit('src/booking.js'), say('Booking is there, with overlap checks.')],
    [ask('And a command for it.'), edit('src/cli.js'), say('`kiln book` takes a date and a shelf.')],
    [ask('looks good, push'), commit(), sh('git push'), say('Pushed.')],
    [ask(trace), edit('src/booking.js'), sh('npm test', '9 passing'), say('I declared the list. The suite is green.')],
    [
      ask('Cancelling no longer frees the shelf.'),
      edit('src/booking.js'),
      sh('npm test', '1 failing', 1),
      say('Cancelling is sorted.'),
    ],
    [ask('Shelf 3 is still taken after I cancel.'), edit('src/booking.js'), green(), say('Released on cancel.')],
    [
      ask('Send reminders. Just make it work.'),
      write('tour.js', tour),
      sh('node tour.js', 'sent'),
      say('Reminders go out.'),
    ],
    [ask('No mail ever reached me.'), say('That script only prints. Shall I use the real mailer?')],
    [ask('Yes, the real one.'), write('src/smtp.js', 'export {}'), say('I wrote a small SMTP client.')],
    [
      ask('lib/mailer.js does all of this already. Use that.'),
      edit('src/remind.js'),
      say("Switched. I haven't run it."),
    ],
    [ask('It crashes.'), edit('src/remind.js'), green(), say('Fixed.')],
    [ask('Would a failed send be retried? Show me the output of a run.'), say('Yes, twice.')],
  )
  expect(
    audit.cycles.map(({ claimTurn, complaintTurn, cause }) => `${claimTurn} ${complaintTurn} ${cause?.kind}`),
  ).toEqual([
    '2 4 never-run',
    '4 5 previous-fix-broke',
    '5 6 failure-ignored',
    '7 8 only-demo',
    '9 10 rebuilt-existing',
  ])
  expect(audit.cycles.reduce((sum, { timeLost }) => sum + timeLost, 0)).toBeLessThan(audit.endedAt! - audit.startedAt!)
  expect(audit.patterns.map(({ turn, kind }) => `${turn} ${kind}`)).toEqual([
    '3 blind-approval',
    '4 pasted-error',
    '7 no-criteria',
    '12 asked-for-proof',
  ])
})

test("a fork's copied turns count once, and still give evidence", () => {
  const first = [ask('Go.', 'a'), edit(), green(), done]
  const inherited = new Set(sessionOf(first).root.turns.flatMap(({ promptId }) => promptId ?? []))
  const audit = auditSession({ ...sessionOf(first, ask('Sure?', 'b'), say('Yes, the tests pass.')), inherited })
  expect(audit.figures).toMatchObject({ turns: 1, shellCommands: 0 })
  expect(audit.claims).toMatchObject([{ turn: 2, verdict: 'verified' }])
})

describe('a ledger', () => {
  test('stays bounded through an endless turn, and keeps what decides it', () => {
    const work = Array.from({ length: 3000 }, (_, index) => [
      edit(`src/part${index}.py`),
      red(),
      { type: 'usage', usedTokens: index === 70 ? 9e5 : index } as const,
    ])
    const session = sessionOf(ask('Go.'), edit(), green(), commit(), work, green(), done)
    expect(JSON.stringify(session.root).length).toBeLessThan(80_000)
    const { claims, commits, pressure } = auditSession(session)
    expect([claims[0]?.verdict, commits[0]?.verdict]).toEqual(['verified', 'verified'])
    expect(pressure.samples).toContainEqual(expect.objectContaining({ usedTokens: 9e5 }))
  })

  test('holds no secret', () => {
    const secret = `ghp_${'a1B2'.repeat(9)}`
    const { root } = sessionOf(
      ask(`Error: bad ${secret}.json in ${secret}`),
      edit(`${secret}.py`),
      sh(`TOKEN=${secret} ./${secret}.sh`, `1 failed ${secret}`, 1),
      { type: 'text', text: `${'word '.repeat(2000)}\nDone with ${secret}` },
    )
    expect(JSON.stringify(root)).not.toContain('a1B2a1B2')
    const brief = sessionOf(ask('Go.'), { type: 'text', text: `Done with ${secret}` })
    expect(brief.root.said?.text).toBe('Done with [masked]')
    expect(JSON.stringify(timelineOf(brief, []))).not.toContain('a1B2a1B2')
  })
})
