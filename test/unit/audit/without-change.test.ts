import { expect, test } from 'vitest'
import { judge } from '../../../electron/audit/rules/judge.ts'
import type { CheckedTree, VerifyProof } from '../../../shared/proof.ts'
import { type WithoutChange, withoutChangeWords } from '../../../shared/without-change.ts'
import { ask, auditOf, edit, green, say, sessionOf, sh } from './story.ts'

const done = say('The totals are fixed.')
const fix = [ask('Change the totals.'), edit(), green(), done, ask('$ python app.py\nKeyError: tax'), edit(), green()]
const found = (result: WithoutChange['result']): WithoutChange => ({
  result,
  reason: 'flaky',
  why: 'x',
  tests: [],
  base: null,
})

function claimWith(...runs: [WithoutChange['result'] | null, Partial<CheckedTree>?][]) {
  const editsUpTo = auditOf(fix, done).claims.at(-1)!.at
  const proofs = runs.map(([result, covers], index): VerifyProof => ({
    proves: ['tests'],
    by: 'verify',
    covers: { tree: 'abc', root: '/work/kiln', editsUpTo, untracked: [], changed: null, ...covers },
    command: 'pytest',
    result: 'passed',
    summary: 'passed',
    at: editsUpTo + index + 1,
    ...(result && { withoutChange: found(result) }),
  }))
  const { verdict, caveats } = judge(sessionOf(fix, done), proofs).claims.at(-1)!
  return [verdict, ...caveats.map(({ code }) => code)]
}

test.each([
  ['failed', ['verified']],
  ['passed', ['verified', 'fix-not-reproduced', 'tests-pass-without-change']],
  ['inconclusive', ['verified', 'fix-not-reproduced']],
] as const)('a result of %s reads alike from Verify now and from the agent’s own run', (result, reads) => {
  expect(claimWith([result])).toEqual(reads)
  const printed = `1 failed\n${withoutChangeWords(found(result))}\nPASSED in a clean checkout of tree abc: pytest`
  const { verdict, caveats } = auditOf(fix, sh('vantage verify --without-change', printed), done).claims.at(-1)!
  expect([verdict, ...caveats.map(({ code }) => code)]).toEqual(reads)
})

test('it outlasts a later run on the same tree', () => expect(claimWith(['failed'], [null])).toEqual(['verified']))

test.each([{ changed: ['src/app.py'] }, { untracked: ['tests/test_tax.py'] }])(
  'it says nothing of other work: %o',
  (covers) => expect(claimWith(['passed', covers])).not.toContain('tests-pass-without-change'),
)
