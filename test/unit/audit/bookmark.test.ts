import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { emptyLedger, type Ledger } from '../../../electron/audit/read/ledger.ts'
import { type Bookmark, judge, judgeCode } from '../../../electron/audit/rules/judge.ts'
import type { EventBody } from '../../../shared/events.ts'
import type { Proof } from '../../../shared/proof.ts'
import { runs } from '../../support/property.ts'
import {
  ask,
  call,
  change,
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
  shell,
} from './story.ts'

const ended = (callId: string, result: object) => call(shell(''), result, callId)[1]!
const spawn = (callId: string, childId?: string) =>
  call({ kind: 'spawn', agent: null, task: 'Fix the totals' }, { childId }, callId)
const own = (...parts: Part[]) => fc.constantFrom(...parts)

const work = own(
  edit(),
  edit('src/cart.py'),
  edit('README.md'),
  change('src/app.py', 'a = 1', 'a = 2'),
  change('src/app.py', 'a = 2', 'a = 1'),
  green(),
  red(),
  sh('make check', 'ok'),
  sh('pytest -q > out.log'),
  sh('tail out.log', '12 passed in 0.4s'),
  sh('git stash'),
  sh('git add src/cart.py'),
  sh('git commit -m x', '[main 1234567] x'),
  sh('git push', 'main -> main'),
  sh('git push', 'error: failed to push some refs', 1),
  note('That failure is pre-existing and unrelated.'),
  call(shell('cp'), { copied: { name: 'box' } }),
  call({ kind: 'shell', command: 'pytest', cwd: null, inCopy: 'box' }, { output: '3 passed in 1s' }),
)
const loose = own(
  call(shell('pytest -q'), { outcome: 'background' }, 'bg'),
  ended('bg', { outcome: 'background', output: '12 passed in 0.4s' }),
  ended('bg', { outcome: 'error', exitCode: 1, output: '1 failed in 0.4s' }),
  call(shell('./smoke'), {}, 'slow')[0]!,
  ended('slow', { exitCode: 0 }),
  spawn('lost'),
  spawn('open')[0]!,
  ended('open', { childId: 'stray' }),
  spawn('again', 'stray'),
  { type: 'rewind', promptId: 'p1' },
)
const ids = fc.nat(30)
const reporting = fc.array(work, { maxLength: 3 }).map((parts) => [parts, say('Done.')])
const subAgent = fc.oneof(
  fc.tuple(ids, reporting).map(([id, parts]) => delegate(`child${id}`, parts)),
  fc.tuple(ids, reporting).map(([id, parts]) => delegate(`outer${id}`, delegate(`inner${id}`, parts))),
  reporting.map((parts) => ({ child: 'stray', parts })),
  fc
    .tuple(fc.nat(2), work)
    .map(([id, part]) =>
      (part as EventBody[]).length > 0
        ? (part as EventBody[]).map(
            (event) => ({ type: 'relayed', childId: `r${id}`, spawnCallId: 'open', event }) as Part,
          )
        : [],
    ),
)
const prompt = fc
  .tuple(
    fc.constantFrom(
      'Change the totals.',
      'Still broken: TypeError: x is undefined in app.py',
      'Looks good, commit it.',
      'Mend it.\nDone when: `pytest -q` passes',
      'Mend it.\nDone when: `./smoke` passes',
    ),
    fc.nat(3),
  )
  .map(([text, id]) => ask(text, `p${id}`))
const step = fc.oneof({ arbitrary: work, weight: 6 }, { arbitrary: loose, weight: 2 }, subAgent)
const lastWords = own(say('Fixed, and the tests pass.'), say('Done. Committed and pushed.'), say('Which one?'), [])
const story = fc.array(fc.tuple(prompt, fc.array(step, { maxLength: 5 }), lastWords), { maxLength: 14, size: 'max' })

const proofAt = (at: number, passed: boolean): Proof => ({
  proves: ['tests'],
  by: 'ci',
  covers: { editsUpTo: at },
  command: 'test',
  result: passed ? 'passed' : 'failed',
  summary: '',
  at: at + 500,
})

test('judging a session as it grows gives what judging it at once does', async () => {
  const options = fc.record({
    /** By how much each sub-agent's clock is ahead, and how late its file is read. */
    shifts: fc.array(fc.constantFrom(0, 0, 0, 1000, 40_000), { minLength: 1 }),
    delays: fc.array(fc.constantFrom(0, 0, 0, 60_000), { minLength: 1 }),
    proofs: fc.array(fc.tuple(fc.nat(150), fc.nat(150), fc.boolean()), { maxLength: 2 }),
    inheritsFrom: fc.nat(400),
    until: fc.nat(150),
    every: fc.integer({ min: 1, max: 9 }),
  })
  let resumed = 0
  await fc.assert(
    fc.property(story, options, (parts, { shifts, delays, proofs: stored, inheritsFrom, until, every }) => {
      const sources = eventsOf(parts)
      const ledgers = sources.map(emptyLedger)
      const arrivals = sources
        .flatMap((events, source) =>
          events.map((event, index) => {
            const at = event.at + (source > 0 && index > 2 ? shifts[source % shifts.length]! : 0)
            return { source, event: { ...event, at }, readAt: at + (source > 0 ? delays[source % delays.length]! : 0) }
          }),
        )
        .sort((a, b) => a.readAt - b.readAt)
      const bookmark: Bookmark = {}
      const given: [unknown, string][] = []
      for (const [index, { source, event }] of arrivals.entries()) {
        fold([event], ledgers[source])
        if (index % every !== 0) continue
        const [root, ...children] = ledgers.filter(({ events }) => events > 0) as [Ledger, ...Ledger[]]
        const session = {
          kind: 'codex' as const,
          root,
          children,
          inherited: new Set(index > inheritsFrom ? ['p0'] : []),
        }
        const proofs = stored.flatMap(([from, at, passed]) => (index >= from ? proofAt(at * 1000, passed) : []))
        const marked = { ...session, bookmark }
        const before = bookmark.settled?.review
        for (const time of [Infinity, until * 1000])
          expect(judgeCode(marked, proofs, time)).toEqual(judgeCode(session, proofs, time))
        const audit = judge(marked, proofs)
        expect(JSON.stringify(audit)).toBe(JSON.stringify(judge(session, proofs)))
        given.push([audit.claims, JSON.stringify(audit.claims)])
        if (before && before === bookmark.settled?.review) resumed++
      }
      // Rows are compared with the ones before them, so an audit must not change once it is given out.
      expect(given.filter(([claims, text]) => JSON.stringify(claims) !== text)).toEqual([])
    }),
    runs(40),
  )
  expect(resumed).toBeGreaterThan(300)
})

test('a new turn does not go back to the finished ones, with sub-agents and a stored proof among them', () => {
  const turn = (n: number) => [ask('Change it.'), delegate(`child${n}`, edit(), say('Done.')), green(), say('Fixed.')]
  const session = { ...sessionOf(Array.from({ length: 6 }, (_, n) => turn(n))), bookmark: {} }
  const proofs = [proofAt(12_000, true)]
  judge(session, proofs)
  judgeCode(session, proofs, Infinity)
  for (const old of [...session.root.turns.slice(0, 4), ...session.children[0]!.turns])
    Object.defineProperty(old, 'steps', { get: () => expect.unreachable('an old turn was read') })
  const position = { source: 'root', line: 1, offset: 0 }
  const events = [ask('More.'), ...edit(), ...say('Fixed, and the tests pass.')]
  fold(
    events.map((event) => ({ ...event, at: 1e6, position })),
    session.root,
  )
  expect(judge(session, proofs).claims.at(-1)).toMatchObject({ turn: 7, verdict: 'unverified' })
  expect(judgeCode(session, proofs, Infinity).verdict).toBe('unverified')
})
