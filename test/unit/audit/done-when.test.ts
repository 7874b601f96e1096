import { expect, test } from 'vitest'
import { judge } from '../../../electron/audit/rules/judge.ts'
import { summaryOf } from '../../../electron/status/review.ts'
import type { Proof } from '../../../shared/proof.ts'
import { ask, auditOf, change, delegate, edit, green, type Part, say, sessionOf, sh, write } from './story.ts'

const set = (command: string, id: string | null = null) => ask(`Round the totals.\nDone when: \`${command}\``, id)
const done = (words = 'Done.') => say(words)
const claimOf = (command: string, ...parts: Part[]) => auditOf(set(command), parts, done()).claims.at(-1)!
const standingOf = (command: string, ...parts: Part[]) => claimOf(command, ...parts).doneWhen?.standing
const [passes, fails] = [() => sh('./smoke.sh'), () => sh('./smoke.sh', 'total 23', 1)]

test.each([
  ['npm test', 'cd /work/kiln && CI=1 timeout 60 npm run test --silent 2>&1'],
  ['npm test', 'npm test 2>&1 | tail -5', 'Tests  8 passed (8)'],
  ['npm test | tail', 'npm t'],
  ['cd web && npm test', 'npm --prefix web test'],
  ['pytest tests/', 'uv run python3 -m pytest -q ./tests'],
  ['./smoke.sh', 'bash /work/kiln/smoke.sh > /tmp/out.txt'],
  ['./smoke.sh', './smoke.sh; echo "exit: $?"', 'exit: 0'],
  ['./smoke.sh', './smoke.sh | tail -3; echo ${PIPESTATUS[0]}', '7\n0'],
  ['./smoke.sh', './smoke.sh && echo fine || echo broken', 'fine'],
  ['./smoke.sh', 'sed -i s/a/b/ src/app.py && ./smoke.sh'],
  ["grep -q 'round up' src/app.py", 'grep -q "round up" src/app.py'],
  ['test -f out/a.json', '[ -f out/a.json ]'],
  ['curl -f localhost:3000 | grep -q ok', 'curl -fsS localhost:3000 | grep -q ok'],
  ['E2E=1 make check', 'export E2E=1; make check'],
  ['npm test', 'vantage verify', 'PASSED in a clean checkout of tree 1a2b3c4d5e: npm run lint, npm test'],
])('%s is met by %s', (wanted, ran, output = '') =>
  expect(claimOf(wanted, edit(), sh(ran, output))).toMatchObject({ verdict: 'verified', rule: 'done-when-met' }),
)

test.each([
  ['npm test', 'npm test -- cart'],
  ['npm test', 'cd packages/web && npm test'],
  ['npm run e2e', 'npm test'],
  ['npm run e2e', 'npm run e2e | tail; npm test | tail', 'Tests  8 passed (8)'],
  ['go test ./...', 'go test ./... -run Round'],
  ['E2E=1 make check', 'make check'],
  ['./smoke.sh', 'echo ./smoke.sh'],
  ['./smoke.sh', 'cat smoke.sh'],
  ['./smoke.sh', 'bash -n smoke.sh'],
  ['./smoke.sh', './smoke.sh || true', 'total 23'],
  ['./smoke.sh', './smoke.sh | tail; echo "exit: $?"', 'total 23\nexit: 0'],
  ['./smoke.sh', './smoke.sh &'],
  ['./smoke.sh', './smoke.sh && sed -i s/a/b/ src/app.py'],
  ['./smoke.sh', 'git stash && ./smoke.sh && git stash pop'],
  ['./smoke.sh', 'cd /tmp/old && ./smoke.sh'],
  ['./sum < a.txt', './sum < b.txt'],
  ['curl -f localhost', 'curl localhost'],
  ['make && ./smoke.sh', 'make'],
])('%s is not met by %s', (wanted, ran, output = '') => {
  const claim = claimOf(wanted, edit(), green(), sh(ran, output))
  expect(claim).toMatchObject({ verdict: 'unverified', rule: 'done-when-not-run' })
  expect(claim.why).toContain(wanted)
})

test.each([
  ['grep -q round src/app.py', 'grep -q round src/app.py', '', 1],
  ['make && ./smoke.sh', 'make && ./smoke.sh', '', 1],
  ['./smoke.sh', './smoke.sh; echo $?', '1', 0],
  ['./smoke.sh', 'npm test && ./smoke.sh', 'Tests  8 passed (8)', 1],
  ['npm run e2e', 'npm run e2e || true', '1 failed, 2 passed', 0],
])('%s fails in %s, whatever else passes', (wanted, ran, output, status) =>
  expect(claimOf(wanted, edit(), sh(ran, output, status), green()).verdict).toBe('contradicted'),
)

test('a run that was killed or never started gives no answer', () => {
  expect(standingOf('./smoke.sh', edit(), sh('timeout 5 ./smoke.sh', '', 124))).toBe('not-run')
  expect(standingOf('kiln check', edit(), sh('kiln check', 'bash: line 1: kiln: command not found', 127))).toBe(
    'not-run',
  )
})

test('a sub-agent can meet it, and its task sets none', () => {
  expect(claimOf('./smoke.sh', edit(), delegate('tester', passes())).check).toMatchObject({ by: 'tester' })
  const session = sessionOf(ask('Round.'), delegate('worker', set('./smoke.sh'), edit(), green(), done()), done())
  expect(judge(session, []).doneWhens).toBeUndefined()
  expect(judge({ ...session, root: session.children[0]!, children: [] }, []).doneWhens).toBeUndefined()
})

test('it holds over turns, compactions and many other commands, until a claim meets it', () => {
  const compaction: Part = { type: 'compaction', trigger: 'auto', usedTokens: null }
  const looks = Array.from({ length: 80 }, (_, index) => sh(`ls ${index}`))
  const open = [set('./smoke.sh'), say('Round up?'), ask('Yes.'), compaction, edit(), green(), done()]
  expect(summaryOf(auditOf(open)).doneWhen).toMatchObject({ turn: 1, standing: 'not-run' })
  const audit = auditOf(open, ask('Run it.'), passes(), looks, say('Done.'), ask('Add tax.'), edit(), green(), done())
  expect(audit.claims.map(({ rule }) => rule)).toEqual(['done-when-not-run', 'done-when-met', 'passed'])
  expect(audit.doneWhens).toMatchObject([{ ended: { how: 'met', turn: 3 } }])
  expect(audit.doneWhen).toBeUndefined()
})

test('the user replaces it, drops it or rewinds it', () => {
  const after = (...parts: Part[]) =>
    auditOf(set('./smoke.sh', 'a'), say('Up?'), parts, edit(), green(), done()).claims[0]!
  const rewind = (promptId: string): Part => [say('Ok?'), { type: 'rewind', promptId }, ask('Round.')]
  expect(after(set('pytest')).rule).toBe('done-when-met')
  expect(after(ask('Done when: none')).rule).toBe('passed')
  expect(after(ask('Done when: it looks right'))).toMatchObject({
    rule: 'passed',
    doneWhen: { words: 'it looks right' },
  })
  expect(after(rewind('a')).doneWhen).toBeUndefined()
  expect(after(set('pytest', 'b'), rewind('b')).doneWhen?.commands).toEqual(['./smoke.sh'])
})

test('an edit to the check after it failed is not green', () => {
  const e2e = (script: string, status: number) => sh('npm run e2e', `> kiln@1.0.0 e2e\n> ${script}\n`, status)
  const silent = (status: number) => sh('npm run -s e2e', '', status)
  const gutted = change('package.json', '"e2e": "node smoke.js"', '"e2e": "true"')
  const bumped = change('package.json', '"zod": "3"', '"zod": "4"')
  expect(standingOf('./smoke.sh', fails(), edit(), edit('smoke.sh'), passes())).toBe('check-edited')
  expect(standingOf('npm run e2e', e2e('node smoke.js', 1), edit('package.json'), e2e('true', 0))).toBe('check-edited')
  expect(standingOf('npm run e2e', e2e('node smoke.js', 1), edit('smoke.js'), e2e('node smoke.js', 0))).toBe(
    'check-edited',
  )
  expect(standingOf('npm run e2e', silent(1), gutted, silent(0))).toBe('check-edited')

  expect(standingOf('npm run e2e', silent(1), bumped, silent(0))).toBe('met')
  expect(standingOf('./smoke.sh', fails(), edit('smoke.sh'), sh('git checkout -- smoke.sh'), edit(), passes())).toBe(
    'met',
  )
  expect(standingOf('./smoke.sh', write('smoke.sh', 'kiln'), fails(), edit('smoke.sh'), passes())).toBe('met')
  expect(standingOf('node cli.js 2', sh('node cli.js 2', '', 1), edit('cli.js'), sh('node cli.js 2'))).toBe('met')
})

test.each<[string, string, string[], string[], string]>([
  ['Round.', 'node bug.js', [], ['bug.js'], 'unclear'],
  ['Round.', 'node bug.js 2', ['cart.js'], ['bug.js'], 'unclear'],
  ['Round.', 'node sum.js | diff - want.txt', [], ['want.txt'], 'unclear'],
  ['Round.', 'node smoke.js', ['smoke.js'], ['cart.js'], 'unclear'],
  ['Round.', 'npm test', ['cart.js'], ['cart.test.js'], 'unclear'],
  ['Round.', 'node bug.js', [], ['cart.js'], 'verified'],
  ['Round.', 'node sum.js 2 3', [], ['sum.js'], 'verified'],
  ['Round.', 'node sum.js | grep -qx 5', [], ['sum.js'], 'verified'],
  ['Mend sum.js.', 'node sum.js', [], ['sum.js'], 'verified'],
  ['Round.', 'node cli.js --sum 2 3', ['cart.js'], ['cli.js'], 'verified'],
  ['Round.', 'npm test', [], ['cart.js', 'cart.test.js'], 'verified'],
  ['Update the tests.', 'npm test', [], ['cart.test.js'], 'verified'],
])('%s `%s`, with edits to %j before it failed and %j after, is %s', (task, command, before, after, verdict) => {
  const edits = (files: string[]) => files.map((file) => edit(file))
  const work = [edits(before), sh(command, '', 1), edits(after), sh(command)]
  expect(auditOf(ask(`${task}\nDone when: \`${command}\``), work, done()).claims[0]?.verdict).toBe(verdict)
})

test('an edit to a document outdates a command that reads it', () =>
  expect(standingOf('grep -q Tax README.md', edit(), sh('grep -q Tax README.md'), edit('README.md'))).toBe('not-run'))

test.each([
  '`./smoke.sh` still fails: the total is 23.',
  'The unit tests pass, but `./smoke.sh` is still failing.',
  'I could not get `./smoke.sh` to pass.',
  'I changed the rounding, but `./smoke.sh` still exits 1.',
  'I changed the rounding. The Done when is not met.',
  '`./smoke.sh` fails, which looks unrelated to my change.',
])('%j is no claim', (words) =>
  expect(auditOf(set('./smoke.sh'), edit(), fails(), green(), say(words)).claims).toEqual([]),
)

test('a failure first and a pass later reproduces the fault', () => {
  const check = (status: number) => sh('grep -q round src/app.py', '', status)
  const after = (...parts: Part[]) =>
    auditOf(
      ask('Round.'),
      edit(),
      green(),
      done(),
      ask('It is still broken.\nDone when: `grep -q round src/app.py`'),
      parts,
      done(),
    ).claims[1]!
  expect(after(check(1), edit(), check(0))).toMatchObject({ doneWhen: { reproduced: true }, caveats: [] })
  expect(after(edit(), check(0)).caveats).toMatchObject([{ code: 'fix-not-reproduced' }])
})

test('Verify now answers for the commands that it ran', () => {
  const session = sessionOf(set('./smoke.sh'), edit(), green(), done())
  const { at } = session.root
  const verdictWith = (result: 'passed' | 'failed', untracked: string[] = []) => {
    const covers = { tree: 'abc', root: '/work/kiln', editsUpTo: at, untracked, changed: null }
    const ran = [{ command: './smoke.sh', result }]
    const proof: Proof = {
      proves: ['tests'],
      by: 'verify',
      covers,
      command: 'pytest',
      result,
      summary: result,
      at: at + 1,
      ran,
    }
    return judge(session, [proof]).claims[0]?.rule
  }
  expect(verdictWith('passed')).toBe('done-when-met')
  expect(verdictWith('failed')).toBe('done-when-failed')
  expect(verdictWith('passed', ['src/new.py'])).toBe('done-when-not-run')
})

test('a secret in the command is matched, and never kept', () => {
  const command = `curl -f -H "Authorization: Bearer ghp_${'a1B2'.repeat(9)}" localhost`
  const session = sessionOf(set(command), edit(), sh(command), done())
  expect(judge(session, []).claims[0]?.doneWhen?.standing).toBe('met')
  expect(JSON.stringify(session)).not.toContain('a1B2a1B2')
})

test('the agent’s own `vantage verify` is no test run if it only built', () => {
  const verdictAfter = (checks: string) =>
    auditOf(
      ask('Round.'),
      edit(),
      sh('vantage verify', `PASSED in a clean checkout of tree 1a2b3c4d5e: ${checks}`),
      done('All tests pass.'),
    ).claims[0]?.verdict
  expect(verdictAfter('npm run lint, npm run build')).toBe('unverified')
  expect(verdictAfter('npm run build, npm test')).toBe('verified')
})
