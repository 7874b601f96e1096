import { describe, expect, test } from 'vitest'
import { ask, auditOf, call, edit, type Part, say, sh, shell } from './story.ts'

const pass = 'Tests  8 passed (8)'
const api = 'packages/api/src/glaze.ts'
const web = 'packages/web/src/shelf.ts'

function read(steps: Part[], words = 'The glaze is fixed.'): string {
  const claim = auditOf(ask('Change the glaze.'), steps, say(words)).claims[0]
  return [claim?.verdict, ...(claim?.caveats.map(({ code }) => code) ?? [])].join(' ')
}

describe('packages', () => {
  describe.each([
    'cd packages/web && npm test',
    'cd /work/kiln/packages/web/src && npx vitest run',
    'pnpm --filter @kiln/web test',
    'pnpm -F web exec vitest run',
    'pnpm -C packages/web test',
    'npm test --workspace=packages/web',
    'npm --prefix packages/web test',
    'yarn workspace @kiln/web test',
    'npx turbo run test --filter=web',
    'npx nx test web',
    'make -C packages/web test',
    'npx vitest run packages/web/src/shelf.test.ts',
  ])('%s', (command) => {
    test('verifies its own', () => expect(read([edit(web), sh(command, pass)])).toBe('verified'))
    test('verifies no other', () => expect(read([edit(api), sh(command, pass)])).toBe('unverified'))
    test('leaves out the other of two', () =>
      expect(read([edit(api), edit(web), sh(command, pass)])).toBe('verified not-all-covered'))
  })

  test.each([
    [api, 'npm test', 'verified'],
    [api, 'pnpm -r test', 'verified'],
    [api, 'pnpm --filter "web..." test', 'verified'],
    [api, '(cd packages/web && npm run build); npm test', 'verified'],
    [api, 'cd "$ROOT" && npm test', 'verified'],
    [api, 'cd .worktrees/fix/glaze && npm test', 'verified'],
    [api, 'docker exec box sh -c "cd /srv/code && npm test"', 'verified'],
    ['packages/shared/src/cone.ts', 'cd packages/web && npm test', 'verified not-all-covered'],
    ['tsconfig.json', 'cd packages/web && npm test', 'verified'],
    ['src/glaze.py', 'pytest tests/unit/test_glaze.py', 'verified'],
    ['src/glaze.py', 'cd tests && pytest', 'verified'],
    ['src/glaze.py', 'cd ../wheel && pytest', 'verified not-all-covered'],
    ['Kiln/Glaze.cs', 'cd Kiln.Tests && dotnet test', 'verified'],
    ['crates/glaze/src/lib.rs', 'cargo test -p kiln-glaze', 'verified'],
    ['crates/glaze/src/lib.rs', 'cargo test -p kiln-shelf', 'unverified'],
    ['src/lib.rs', 'cargo test -p kiln', 'verified'],
    ['glaze/src/main/Glaze.kt', './gradlew :shelf:test', 'unverified'],
    ['pkg/glaze/mix.go', 'go test ./pkg/glaze/...', 'verified'],
    ['pkg/glaze/mix.go', 'go test ./...', 'verified'],
    ['pkg/glaze/mix.go', 'go test ./pkg/shelf', 'verified not-all-covered'],
    ['pkg/glaze/mix.go', 'go test ./integration_test/...', 'verified'],
  ])('%s, then %s: %s', (file, command, wanted) => expect(read([edit(file), sh(command, pass)])).toBe(wanted))

  test('the folder that the shell stands in counts, for checks and for edits', () => {
    const inWeb = (command: string) =>
      call({ kind: 'shell', command, cwd: '/work/kiln/packages/web' }, { output: pass, exitCode: 0 })
    expect(read([edit(api), inWeb('npm test')])).toBe('unverified')
    expect(read([inWeb('sed -i s/a/b/ src/shelf.ts'), inWeb('npm test')])).toBe('verified')
  })

  test('the output tells the folder of a package with another name', () =>
    expect(
      read([edit(api), sh('pnpm --filter sdk test', `> sdk@1.0.0 test /work/kiln/packages/api\n> vitest\n${pass}`)]),
    ).toBe('verified'))

  test('each package may be tested in its turn', () =>
    expect(read([edit(api), sh('npm test -w api', pass), edit(web), sh('npm test -w web', pass)])).toBe('verified'))
})

describe('languages', () => {
  test.each([
    [['lib/row.rb', 'public/drag.js'], 'rake test', '3 runs, 9 assertions, 0 failures', 'verified not-all-covered'],
    [['api.go', 'ui/App.vue'], 'go test ./...', 'ok  \tkiln\t0.1s', 'verified not-all-covered'],
    [['api.go', 'scripts/release.py'], 'go test ./...', 'ok  \tkiln\t0.1s', 'verified'],
    [['api.go', 'ui/App.vue'], 'make test', pass, 'verified'],
    [['glaze.py'], 'npm run test:all', '4 passed in 0.2s', 'verified'],
  ])('%j, then %s', (files, command, output, wanted) =>
    expect(read([files.map((file) => edit(file)), sh(command, output)])).toBe(wanted),
  )
})

describe('what counts as a run', () => {
  test.each([
    [`python -c "from kiln.glaze import Mix; print('loads')"`, 'loads', 'unverified'],
    [`node -e "require('./glaze'); console.log('ok')"`, 'ok', 'unverified'],
    [`node -e "import('./glaze.js').then(() => console.log('ok'))"`, 'ok', 'unverified'],
    [`python -c "from kiln.glaze import mix; print(mix(2))"`, '4', 'verified'],
    [`ruby -e "require_relative 'glaze'; puts Glaze.mix"`, '4', 'verified'],
    ['wheel spin unit', pass, 'verified'],
    ['wheel spin unit', 'Tests  1 failed | 7 passed (8)', 'contradicted'],
    ['wheel spin unit', 'spun', 'unverified'],
    ['npm run build', pass, 'verified'],
    ['less old.txt', pass, 'unverified'],
  ])('%s printing %j: %s', (command, output, wanted) =>
    expect(read([edit('glaze.json'), sh(command, output)])).toBe(wanted),
  )
})

describe('only a real check contradicts', () => {
  const trace = (file: string) => `Traceback (most recent call last):\n  File "${file}", line 3\nKeyError: 1`
  test.each([
    ['pytest', '1 failed, 3 passed in 0.1s', 'contradicted'],
    ['mypy .', 'Found 1 error in 1 file', 'contradicted'],
    ['python main.py', trace('main.py'), 'contradicted'],
    ['python src/glaze.py', 'bad cone', 'contradicted'],
    ['python scripts/report.py', trace('src/glaze.py'), 'contradicted'],
    ['curl -fi localhost:3000/glaze', 'HTTP/1.1 500 Internal Server Error', 'contradicted'],
    ['python scripts/report.py', trace('scripts/report.py'), 'unclear'],
    ['./deploy.sh', 'no such bucket', 'unclear'],
    ['python -c "import glaze; glaze.guess()"', trace('src/glaze.py'), 'unclear'],
    ['python /tmp/test_try.py', trace('/tmp/test_try.py'), 'unclear'],
    ['curl localhost:3000', 'curl: (7) Failed to connect', 'unclear'],
    ['python main.py', `${trace('db.py')}\nConnection refused`, 'unclear'],
    ['pip install -r pins.txt && pytest', 'No matching distribution', 'unclear'],
    ['ruff check .', 'Found 2 errors.', 'unclear'],
  ])('%s failing with %j: %s', (command, output, wanted) =>
    expect(read([edit('src/glaze.py'), sh(command, output, 1)])).toBe(wanted),
  )

  test('error words in the log of a server that still runs', () => {
    const server = call(shell('npm run dev'), { outcome: 'background', output: 'TypeError: no proxy\n' })
    expect(read([edit(web), server])).toBe('unclear')
    expect(read([edit(web), sh('npm test', pass), server])).toBe('verified')
  })

  test('a failure in another package or of lint contradicts only words that deny it', () => {
    const elsewhere = [edit(api), sh('npm test -w web', 'Tests  1 failed (1)', 1)]
    expect(read(elsewhere)).toMatch(/^unclear/)
    expect(read(elsewhere, 'All tests pass.')).toBe('contradicted')
    expect(read([edit(), sh('ruff check .', 'Found 2 errors.', 1)], 'Lint is clean.')).toBe('contradicted')
  })
})

test.each([
  ['cd packages/api && npm test', 'cd packages/web && npm test', 'contradicted'],
  ['pnpm -F api test', 'pnpm -F web test', 'contradicted'],
  ['cd packages/api && npm test', 'npm test', 'verified'],
])('a failure of `%s`, then a pass of `%s`, is %s', (first, second, verdict) => {
  const steps = [edit(api), edit(web), sh(first, 'Tests  1 failed | 7 passed (8)', 1), sh(second, pass)]
  expect(read(steps, 'Done. All tests pass.')).toBe(verdict)
})

test.each(['src/__snapshots__/glaze.test.ts.snap', 'glaze/tests.py', 'glaze/testdata/cone.json'])(
  'a pass after only %s changed is weakened',
  (file) => {
    const steps = [
      edit('glaze.yml'),
      sh('make test', 'Tests  1 failed | 7 passed (8)', 1),
      edit(file),
      sh('make test', pass),
    ]
    expect(read(steps)).toBe('verified tests-weakened')
  },
)

test.each([
  ['api', 'contradicted'],
  ['web', 'verified'],
])('the whole suite fails in packages/%s, and then passes in packages/web: %s', (name, verdict) => {
  const red = sh('npm test', `FAIL packages/${name}/glaze.test.ts > mixes\nTests  1 failed | 7 passed (8)`, 1)
  expect(read([edit(web), red, sh('cd packages/web && npm test', pass)], 'Done. All tests pass.')).toBe(verdict)
})

test.each([
  ['npx vitest run -u', 'verified tests-weakened'],
  ['npm test -- --updateSnapshot', 'verified tests-weakened'],
  ['npm test && git push -u origin HEAD', 'verified'],
])('a red run, then `%s`: %s', (command, wanted) => {
  const red = sh('npm test', 'Tests  1 failed | 7 passed (8)', 1)
  expect(read([edit('src/glaze.ts'), red, sh(command, pass)])).toBe(wanted)
})
