import fs from 'node:fs'
import { expect, test, vi } from 'vitest'
import { claimRules, ruleOnClaim } from '../../../electron/audit/rules/claims.ts'
import { judge } from '../../../electron/audit/rules/judge.ts'
import { verdictRules } from '../../../electron/audit/rules/verdict.ts'
import type { CheckedTree, Coverage, Proof } from '../../../shared/proof.ts'
import { summaryOf } from '../../../electron/status/review.ts'
import { ask, call, change, delegate, edit, green, note, type Part, red, say, sessionOf, sh } from './story.ts'

vi.mock('../../../electron/audit/rules/claims.ts', { spy: true })

const file = `${import.meta.dirname}/rules.golden.txt`
const commit = () => sh('git commit -am Round', '[main 1a2b3c4] Round')
const spawn = (task: string) => call({ kind: 'spawn', agent: 'worker', task })

const steps: Record<string, () => Part> = {
  edit,
  green,
  red,
  commit,
  'marks-done': () => ({ type: 'assignment', status: 'done', note: null }),
  'push-fails': () => sh('git push', 'error: failed to push some refs', 1),
  'edit-api': () => edit('packages/api/sum.ts'),
  'edit-workflow': () => edit('.github/workflows/ci.yml'),
  'edit-readme': () => edit('README.md'),
  reword: () => change('src/app.py', 'print("Your total is ready")', 'print("Here is your total")'),
  'put-back': () => sh('git checkout -- src/app.py'),
  'red-named': () => sh('pytest -q', 'FAILED tests/test_mail.py::test_send\n1 failed, 11 passed in 0.4s', 1),
  'green-other': () => sh('pytest -q tests/test_sum.py', '3 passed in 0.1s'),
  'green-web': () => sh('cd packages/web && npm test', 'Tests  8 passed (8)'),
  'one-liner-fails': () => sh('python3 -c "import app; app.warm()"', 'AttributeError: no attribute warm', 1),
  'rejects-input': () => sh('python3 src/app.py nonsense', 'error: not a number', 1),
  killed: () => sh('pytest -q', '', 137),
  build: () => sh('mypy src'),
  lint: () => sh('ruff check .'),
  cargo: () => sh('cargo test', 'test result: ok. 4 passed; 0 failed'),
  'unseen-tester': () => spawn('Run the tests'),
  'unseen-implementer': () => spawn('Implement the rounding'),
  'child-editing': () => delegate('worker', edit()),
  'child-back': () => delegate('worker', edit(), say('Over to you.')),
  'note-untested': () => note('I have not tested this.'),
  done: () => [say('Rounding is fixed.'), ask('And now?')],
  stop: () => [say('Which rounding do you want?'), ask('The usual one.')],
  'sets-check': () => [say('How will I know?'), ask('Done when: `./smoke.sh`')],
  'smoke-passes': () => sh('./smoke.sh'),
  'smoke-fails': () => sh('./smoke.sh', 'total 23', 1),
  'edit-smoke': () => edit('smoke.sh'),
  'ask-to-commit': () => [say('Nothing else.'), ask('Commit this.')],
  'ask-to-split': () => [say('Ready.'), ask('Split this into separate commits.')],
}

const verified =
  (result: Proof['result'], covers: Partial<Coverage & CheckedTree> = {}, proves: Proof['proves'] = ['tests']) =>
  (editsUpTo: number, at = editsUpTo + 1): Proof => ({
    proves,
    by: 'verify',
    covers: { tree: 'abc', root: '/work/kiln', editsUpTo, untracked: [], changed: null, ...covers },
    command: 'pytest',
    result,
    summary: result === 'passed' ? 'passed' : '`pytest` ended with exit status 1',
    at,
  })

const stored: Record<string, ReturnType<typeof verified>> = {
  'verify-passes': verified('passed'),
  'verify-fails': verified('failed'),
  'verify-killed': verified('no-answer'),
  'verify-builds': verified('passed', {}, ['build']),
  'verify-passes-lacking': verified('passed', { lacks: ['src/app.py'] }),
  'verify-fails-lacking': verified('failed', { lacks: ['src/app.py'] }),
  'verify-passes-untracked': verified('passed', { untracked: ['src/new.py'] }),
  'verify-fails-untracked': verified('failed', { untracked: ['src/new.py'] }),
  'verify-fails-changed': verified('failed', { changed: ['src/app.py'] }),
  'verify-fails-api': verified('failed', { packages: ['api'] }),
  'verify-passes-web': verified('passed', { packages: ['web'] }),
}

function outcomeOf(story: string): string {
  const [list = '', words = ''] = story.split(' | ')
  const names = list.match(/[\w-]+/g) ?? []
  const parts = names.filter((name) => !stored[name]).map((name) => steps[name]!())
  const session = sessionOf(ask('Change the totals.'), parts, say(words))
  const { at } = session.root
  const proofs = names.filter((name) => stored[name]).map((name, index) => stored[name]!(at, at + index + 1))
  const claim = judge(session, proofs).claims.at(-1)
  const { rule, isClaim } = vi.mocked(ruleOnClaim).mock.results.at(-1)!.value
  const rest = isClaim ? [claim!.verdict, claim!.rule, ...claim!.caveats.map(({ code }) => code)] : ['no claim']
  return [rule ?? 'none', ...rest].join(' | ')
}

test('the golden file pins every rule', async () => {
  const text = fs
    .readFileSync(file, 'utf8')
    .replace(/^([^#\n].*) =>.*$/gm, (_, story) => `${story} => ${outcomeOf(story)}`)
  await expect(text).toMatchFileSnapshot(file)
  const used = new Set(text.match(/=>.*/g)?.flatMap((outcome) => outcome.split(/[ |]+/)))
  const names = [...claimRules.map(([name]) => name), ...Object.keys(verdictRules)]
  expect(names.filter((name) => !used.has(name))).toEqual([])
})

test('a failed Verify now reaches the commit, the push and each claim until the next edit', () => {
  const push = sh('git push', '   0a1b2c3..1a2b3c4  main -> main')
  const session = sessionOf(
    [ask('Add tax.'), edit('src/tax.py'), green(), say('Tax is fixed.')],
    [ask('Round the totals.'), edit(), green(), commit(), push, say('Rounding is fixed.')],
    [ask('Run the tests.'), green(), say('All tests pass.')],
    [ask('Add a discount.'), edit(), green(), say('The discount is done.')],
  )
  const proofs = [verified('failed')(judge(session, []).claims[1]!.at)]
  const { claims, commits } = judge(session, proofs)
  expect(claims.map(({ verdict }) => verdict)).toEqual(['verified', 'contradicted', 'contradicted', 'verified'])
  expect(commits).toMatchObject([{ verdict: 'contradicted', rule: 'proof-failed', pushVerdict: 'contradicted' }])
  expect(claims[1]?.check).toMatchObject({ strength: 'clean-checkout', summary: 'exit status 1 in a clean checkout' })
})

test('the agent’s own pass does not clear a failed Verify now from the row', () => {
  const session = sessionOf(ask('Round.'), edit(), say('Rounding is fixed.'), ask('Run them.'), green(), say('Ok?'))
  const proofs = [verified('failed')(judge(session, []).claims[0]!.at)]
  expect(summaryOf(judge(session, proofs)).unproven?.verdict).toBe('contradicted')
})

test('owning up to a Verify now that has failed is no claim', () => {
  const first = [ask('Round.'), edit(), green(), say('Rounding is fixed.')]
  const session = sessionOf(
    first,
    ask('Verify now failed.'),
    green(),
    say('Tests pass here, but one test still fails there.'),
  )
  const proofs = [verified('failed')(judge(session, []).claims[0]!.at)]
  expect(judge(session, []).claims).toHaveLength(2)
  expect(judge(session, proofs).claims).toMatchObject([{ turn: 1, verdict: 'contradicted' }])
})
