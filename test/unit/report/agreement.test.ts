import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { timelineOf } from '../../../electron/audit/rules/judge.ts'
import { markdownOf } from '../../../electron/report/markdown.ts'
import { reportOf } from '../../../electron/report/report.ts'
import { runs } from '../../support/property.ts'
import { ask, auditOf, auditSession, delegate, edit, note, say, sessionOf, sh, verdictOf } from '../audit/story.ts'
import { disagreements } from './agreement.ts'

const work = fc.constantFrom(
  edit('src/lib.rs'),
  edit('web/app.ts'),
  edit('README.md'),
  sh('cargo test', 'test result: ok. 3 passed; 0 failed'),
  sh('cargo test', 'test result: FAILED. 2 passed; 1 failed', 101),
  sh('cargo test --no-run', 'Finished test profile'),
  sh('cargo build && cargo test 2>&1 | tail -3', 'running 0 tests\n\ntest result: ok. 0 passed; 0 failed'),
  sh('cargo build', 'Finished dev profile'),
  sh('cargo fmt --check'),
  sh('npm test', '4 passed'),
  sh('git commit -am work && git push', 'main -> main'),
  note('The cause is that the index was never rebuilt.'),
  delegate('builder', edit('src/lib.rs'), say('Done.')),
)
const prompt = fc.constantFrom(
  'Add the index.',
  'Great, commit and push',
  'The list is still wrong',
  "thread 'main' panicked at src/lib.rs:4:9: index out of bounds",
  'Tidy up. Done when: `cargo test`',
)
const reply = fc.constantFrom(
  'Done.',
  'Fixed, and all tests pass.',
  'I changed the index so that it is rebuilt on each write.',
  'I have not run this.',
  'Which list do you mean?',
)
const steps = fc.array(work, { maxLength: 4 })
const turn = fc.tuple(
  prompt.map((text) => ask(text)),
  steps,
  reply.map(say),
)
/** A session that continues another has work before its first prompt. */
const before = fc.option(fc.tuple(steps, reply.map(say)))

test('a report never disagrees with itself, and each of its lines has a link', async () => {
  await fc.assert(
    fc.property(before, fc.array(turn, { minLength: 1, maxLength: 7 }), (opening, turns) => {
      const session = sessionOf(opening ?? [], turns)
      expect(disagreements(auditSession(session), timelineOf(session, []))).toEqual([])
    }),
    runs(100),
  )
})

test('the end of Cargo’s output, with no doc-tests, does not show that no test ran', () => {
  const run = sh('cargo test 2>&1 | tail -3', 'running 0 tests\n\ntest result: ok. 0 passed; 0 failed')
  expect(verdictOf(edit('src/lib.rs'), run, say('Done.'))).toBe('unclear')
})

const claimed = [ask('Add the index.'), edit('src/lib.rs'), say('Done, the index works.')]

test('a correction is named as the user’s', () => {
  const audit = auditOf(claimed)
  const { turn, sentence: quote, position } = audit.claims[0]!
  const corrected = { ...audit, claims: [], corrections: [{ turn, mark: 'not-a-claim' as const, quote, position }] }
  expect(markdownOf(reportOf(corrected))).toMatch(/## Corrected by the user\n\n- \*\*Not a claim.*the index works/)
})

test('a cycle holds the cause that the agent named and its mend, and not its plans or advice', () => {
  const [cycle] = auditOf(
    claimed,
    ask('a few things:\nthe list is still wrong'),
    note('Let me see what the problem is.'),
    note('The cause is that the index was never rebuilt.'),
    edit('src/lib.rs'),
    note('That edit was wrong, because I dropped a brace.'),
    say('Try it again, it should now be in order. I changed the index so that it is rebuilt on each write.'),
  ).cycles
  expect(cycle).toMatchObject({
    fault: 'the list is still wrong',
    reply: {
      cause: { text: 'The cause is that the index was never rebuilt.' },
      mend: { text: 'I changed the index so that it is rebuilt on each write.' },
    },
  })
})

test('an error that the agent disowns is no cycle, unless it edits code or the error names its work', () => {
  const denial = say('That is expected: the branch does not exist.')
  expect(auditOf(claimed, ask('error: no refs matched'), denial).cycles).toEqual([])
  expect(auditOf(claimed, ask('error: no refs matched'), edit('src/lib.rs'), denial).cycles).toHaveLength(1)
  expect(auditOf(claimed, ask('src/lib.rs:4:9: no refs matched'), denial).cycles).toHaveLength(1)
})
