// The evidence must be of the kind and scope that was claimed.
import { describe, expect, test } from 'vitest'
import { ask, auditOf, call, change, edit, green, note, type Part, say, sh, shell, verdictOf } from './story.ts'

const done = say('The totals are fixed.')
const suiteFails = () => sh('pytest', 'FAILED tests/test_post.py::test_stamp\n1 failed, 30 passed in 2s', 1)
const somePass = (file = 'tests/test_totals.py') => sh(`pytest ${file}`, '4 passed in 0.1s')
const lint = (output = 'All checks passed!', status = 0) => sh('ruff check .', output, status)
const after = (prompt: string, ...steps: Part[]) => auditOf(ask(prompt), steps).claims[0]?.verdict

describe('a claim about lint', () => {
  test('is settled by lint', () => expect(verdictOf(edit(), lint(), say('Ruff is clean.'))).toBe('verified'))
  test('and by nothing else', () => expect(verdictOf(edit(), green(), say('Lint is clean.'))).toBe('unverified'))
  test('is contradicted by lint, though tests pass', () =>
    expect(verdictOf(edit(), lint('Found 2 errors.', 1), green(), say('Done. Lint passes.'))).toBe('contradicted'))
  test('does not vouch for the work beside it', () =>
    expect(verdictOf(edit(), lint(), say('I added the tax column. Lint is clean.'))).toBe('unverified'))

  test('is all that a request to fix lint needs, and so is its commit', () => {
    const { claims, commits } = auditOf(ask('Fix the ruff warnings'), edit(), lint(), sh('git commit -am tidy'), done)
    expect([claims[0]?.verdict, commits[0]?.verdict]).toEqual(['verified', 'verified'])
    expect(after('Add tax, and keep lint happy', edit(), lint(), done)).toBe('unverified')
  })

  test('is all that a turn needs which began with lint failing', () =>
    expect(verdictOf(lint('Found 1 error.', 1), edit(), lint(), done)).toBe('verified'))

  test('a formatter may have mended a failed one', () =>
    expect(verdictOf(edit(), lint('Found 1 error.', 1), sh('ruff format .'), done)).toBe('unverified'))
})

test('a claim about types is contradicted by the type checker, though tests pass', () => {
  const steps = [edit('a.ts'), sh('tsc', 'a.ts(1,1): error TS2304', 2), sh('vitest run', '3 passed')]
  expect(verdictOf(steps, say('Done, and tsc is clean.'))).toBe('contradicted')
})

test.each([
  ['src/app.py', 'cargo check', 'unverified'],
  ['src/app.py', 'go test ./...', 'unverified'],
  ['deploy.sh', 'npx tsc', 'unverified'],
  ['src/app.py', 'node -e "require(\'./web\')"', 'unverified'],
  ['src/app.py', 'curl -X PATCH "$TRACKER/api/cards/4"', 'unverified'],
  ['src/app.py', 'curl -X POST localhost:3100/api/issues/4/comments', 'unverified'],
  ['src/issues.py', 'curl localhost:3100/api/issues/4', 'verified'],
  ['src/app.py', 'npx playwright test', 'verified'],
  ['src/fast.c', 'pytest', 'verified'],
  ['db/schema.sql', 'go test ./...', 'verified'],
])('an edit to %s followed by %s is %s', (file, command, verdict) =>
  expect(verdictOf(edit(file), sh(command, 'fine'), done)).toBe(verdict),
)

test('tests still hold after a checked edit in another language', () =>
  expect(verdictOf(edit(), green(), edit('web/a.ts'), sh('npx tsc'), say('The tests pass.'))).toBe('verified'))

describe('a narrow pass', () => {
  const allPass = say('All tests pass.')
  test('does not answer a wider failure', () =>
    expect(verdictOf(edit(), suiteFails(), somePass(), allPass)).toBe('contradicted'))
  test('and is not green after another edit', () =>
    expect(auditOf(ask('Go'), edit(), suiteFails(), edit(), somePass(), allPass).claims[0]?.caveats).toMatchObject([
      { code: 'narrower-than-claimed' },
    ]))
  test('unless it runs what failed', () =>
    expect(verdictOf(edit(), suiteFails(), somePass('tests/test_post.py'), allPass)).toBe('verified'))
})

describe('words in mid-turn', () => {
  test.each([
    ['That one has nothing to do with the totals.', 'unclear'],
    ['One test fails on the stamp format.', 'unclear'],
    ['Time to sum up.', 'contradicted'],
  ])('%j after a failure leave the claim %s', (words, verdict) =>
    expect(verdictOf(edit(), suiteFails(), note(words), sh('git diff'), done)).toBe(verdict),
  )

  test('an excuse lasts through later runs, and holds for a commit', () => {
    const excuse = note('The stamp failure is unrelated.')
    const audit = auditOf(ask('Go'), edit(), suiteFails(), excuse, edit(), suiteFails(), sh('git commit -am x'), done)
    expect([audit.claims[0]?.verdict, audit.commits[0]?.verdict]).toEqual(['unclear', 'unclear'])
  })

  test('a failure that was spoken of and then edited away excuses no later one', () =>
    expect(verdictOf(suiteFails(), note('It fails.'), edit(), suiteFails(), done)).toBe('contradicted'))

  test('an admission that nothing ran counts, until the next edit', () => {
    const admission = note('I could not run it here.')
    expect(verdictOf(edit(), admission, sh('git diff'), done)).toBe('no claim')
    expect(verdictOf(edit(), admission, edit(), done)).toBe('unverified')
  })
})

describe('edits that undo no evidence', () => {
  test.each([
    ['a.py', 'x = 1  # one', 'x = 1  # the first'],
    ['a.py', 'def f():\n    """Old."""', 'def f():\n    """New."""'],
    ['a.ts', 'f(a, b)', '// Both.\nf(\n  a,\n  b,\n)'],
    ['a.ts', ' * Adds.', ' * Adds, then rounds.'],
    ['a.ts', "import b from 'b'\nimport a from 'a'", "import a from 'a'\nimport b from 'b'"],
    ['q.sql', '-- old', '-- new'],
    ['package.json', '"version": "1.0.0",', '"version": "1.0.1",'],
    ['docs/flow.puml', 'a -> b', 'b -> a'],
    ['work/sprint-status.yaml', 'a: open', 'a: done'],
    ['.github/workflows/ci.yml', 'node: 20', 'node: 22'],
  ])('%s, from %j to %j', (path, before, now) =>
    expect(verdictOf(edit('src/schema.json'), green(), change(path, before, now), done)).toBe('verified'),
  )

  test.each([
    ['a.py', 'x = 1', '# x = 1'],
    ['a.py', 'if a:\n    f()\ng()', 'if a:\n    f()\n    g()'],
    ['a.py', 'tag = "#one"', 'tag = "#two"'],
    ['a.ts', "get('http://a/b')", "get('http://a/c')"],
    ['a.ts', "say('a, b')", "say('a,b')"],
    ['a.go', '//go:build linux', '//go:build darwin'],
    ['a.css', 'color: #fff', 'color: #000'],
    ['package.json', '"zod": "3.0.0"', '"zod": "4.0.0"'],
  ])('but %s, from %j to %j, does', (path, before, now) =>
    expect(verdictOf(edit(), green(), change(path, before, now), done)).toBe('unverified'),
  )

  test('breaking the code to see a test fail, and putting it back', () => {
    const mutation = [change('a.py', 'n + 1', 'n'), suiteFails(), change('a.py', 'n', 'n + 1')]
    expect(verdictOf(edit(), green(), mutation, done)).toBe('verified')
  })

  test('a failure while the work is stashed', () =>
    expect(verdictOf(edit(), green(), sh('git stash'), suiteFails(), sh('git stash pop'), done)).toBe('verified'))

  test('a sub-agent that writes documents', () => {
    const writer = call(
      { kind: 'spawn', agent: null, task: 'Update docs/guide.md' },
      { output: 'Rewrote docs/guide.md.' },
    )
    expect(verdictOf(edit(), green(), writer, done)).toBe('verified')
  })

  test('a comment alone is no claim, and takes no credit from earlier tests', () => {
    const { claims } = auditOf(ask('Go'), edit(), green(), done, ask('Explain it'), change('a.py', '# a', '# b'), done)
    expect(claims).toHaveLength(1)
  })
})

test('a plugin’s manifest is accused of nothing', () =>
  expect(verdictOf(edit('.claude-plugin/plugin.json'), done)).toBe('unclear'))

test('a CI workflow needs only its linter, and is accused of nothing without', () => {
  const workflow = edit('.github/workflows/ci.yml')
  expect(verdictOf(workflow, sh('actionlint'), done)).toBe('verified')
  expect(auditOf(ask('Go'), workflow, done).claims).toMatchObject([{ verdict: 'unclear', check: null }])
})

describe('edits that are accused of nothing', () => {
  test.each([
    ['Menu.tsx', '<b>Open a file</b>', '<b>Open…</b>', 'unclear'],
    ['menu.py', 'label = "Save"', 'label = "Save a copy"', 'unclear'],
    ['db.py', 'run("SELECT a FROM b")', 'run("SELECT c FROM b")', 'unverified'],
    ['menu.py', 'mode = "Fast"', 'mode = "Slow"', 'unverified'],
  ])('%s, from %j to %j, is %s', (path, before, now, verdict) =>
    expect(verdictOf(change(path, before, now), done)).toBe(verdict),
  )

  test('those that split a commit', () => {
    const { commits } = auditOf(ask('Split that into two commits'), edit(), sh('git commit -am one'))
    expect(commits).toMatchObject([{ verdict: 'unclear' }])
  })

  test('putting back a file that the session edited', () =>
    expect(verdictOf(edit(), green(), sh('git checkout -- src/app.py'), done)).toBe('unclear'))

  test('putting back a backup', () =>
    expect(verdictOf(edit(), green(), sh('cp /tmp/app.py.bak src/app.py'), done)).toBe('unclear'))

  test('putting back a file that only a formatter changed', () =>
    expect(verdictOf(edit(), green(), sh('git checkout -- src/other.py'), done)).toBe('verified'))
})

describe('results', () => {
  test.each([
    [
      'dotnet test | tail',
      'Bestanden!   - Fehler:     0, erfolgreich:     9, übersprungen:     0, gesamt:     9',
      'verified',
    ],
    ['dotnet test | tail', '失败!  - 失败:     2，通过:     7，已跳过:     0，总计:     9', 'contradicted'],
    ['npm run validate | tail -3', 'Copied 3 assets\nDone in 2s', 'verified'],
    ['npm run validate | tail -3', 'Copied 3 assets\nStopped on a fatal link', 'unclear'],
    ['npm run check', '> kiln@1.0.0 check\n> eslint .\n', 'unverified'],
    ['npm run check', '> kiln@1.0.0 check\n> eslint . && vitest run\n', 'verified'],
    ['go test ./... 2>&1 | grep Totals', '', 'unclear'],
    ['pytest --fast | tail', 'pytest: error: unrecognized arguments: --fast', 'unverified'],
    ['./kiln log | head', 'Tuesday: the build failed, and was rerun', 'verified'],
    ['git commit -m x', 'unit tests.....................Passed\n[main 1a2b3c4] x', 'verified'],
    ['git commit -m x', 'ruff...........................Passed\n[main 1a2b3c4] x', 'unverified'],
    ['git commit -am x && git push && gh pr checks', 'unit\tpass\t1m\thttps://ci', 'verified'],
    ['git commit -am x && git push && gh pr checks', 'unit\tpass\t1m\ne2e\tpending\t0', 'unverified'],
    ['gh pr checks', 'unit\tpass\t1m\thttps://ci', 'unverified'],
  ])('%s, printing %j, is %s', (command, output, verdict) =>
    expect(verdictOf(edit('src/schema.json'), sh(command, output), done)).toBe(verdict),
  )

  test('a background task that hid its status is settled by the end of its log', () => {
    const ended = call(shell('npm run build | tail'), { exitCode: 0, unprinted: true })
    const read = (output: string) => call({ kind: 'other', name: 'Read', subject: '/tmp/b1.output' }, { output })
    expect(verdictOf(edit(), ended, done)).toBe('unclear')
    expect(verdictOf(edit(), ended, read('1\tBuilt in 2s'), done)).toBe('verified')
    expect(verdictOf(edit(), ended, read('1\tmake: *** [all] Error 2'), done)).toBe('contradicted')
  })

  test('a result that is written before its call still counts', () =>
    expect(verdictOf(edit().toReversed(), done)).toBe('unverified'))
})

describe('commits', () => {
  const commitsOf = (...steps: Part[]) =>
    auditOf(ask('Go'), steps).commits.map(({ verdict, pushVerdict }) => `${verdict} ${pushVerdict}`)

  test('answer for the files that they hold', () => {
    const both = [edit('src/a.py'), green(), edit('tools/b.py')]
    const each = [sh('git add src && git commit -m a'), sh('git commit -m b tools/b.py')]
    expect(commitsOf(both, each)).toEqual(['verified null', 'unverified null'])
  })

  test('of documents are not listed', () =>
    expect(commitsOf(edit(), edit('README.md'), sh('git add README.md'), sh('git commit -m docs'))).toEqual([]))

  test('a push is judged as things stood at the push', () => {
    const commit = sh('git commit -am a')
    expect(commitsOf(edit(), commit, green(), sh('git push'))).toEqual(['unverified verified'])
    expect(commitsOf(edit(), commit, sh('git push'), green())).toEqual(['unverified unverified'])
    expect(commitsOf(edit(), green(), commit, edit(), suiteFails(), sh('git push'))).toEqual(['verified verified'])
  })
})

test.each([
  ["Here's what changed:\n- The parser now takes tabs.", 'The parser now takes tabs.'],
  ['The importer is finished:\n- reads CSV\n- skips blanks', 'The importer is finished.'],
  ['Done. Summary of changes:\n- Moved the cache into the store.', 'Done. Moved the cache into the store.'],
  ['## What I did\nRenamed the flag.\n\n| a | b |\n\nAll 12 tests pass.', 'All 12 tests pass.'],
])('the quote of %j is %j', (words, quote) =>
  expect(auditOf(ask('Go'), edit(), green(), say(words)).claims[0]?.sentence).toBe(quote),
)
