import { describe, expect, test } from 'vitest'
import {
  ask,
  auditOf,
  call,
  edit,
  editShared,
  eventsOf,
  fold,
  green,
  say,
  sh,
  shell,
  verdictOf,
  write,
  auditSession,
} from './story.ts'

const rows = (text: string) => text.trim().split(/\n\s*/)
const done = say('The totals are fixed.')
const claimAfter = (...steps: Parameters<typeof verdictOf>) => auditOf(ask('Go.'), edit(), steps, done).claims[0]

describe('what a command is', () => {
  const kinds = {
    'clean-checkout': ['vantage verify', 'npx vantage verify -- npm test', 'node out/cli/vantage.mjs verify --staged'],
    tests: rows(`npm test
      npm run test:unit -- --watch=false
      npm --prefix web run -s e2e
      pnpm --filter api test
      pnpm -r exec vitest run
      yarn workspace web jest src
      bun test
      bun run test
      npx --yes vitest@3 run
      ./node_modules/.bin/mocha
      node --test test/
      node --run check
      CI=1 timeout 60 python3 -m pytest -x
      uv run --with httpx pytest
      .venv/bin/python -m unittest discover
      python manage.py test shop
      coverage run -m pytest
      cd api && poetry run tox -e py312
      docker compose -f dev.yml exec -T web bundle exec rspec
      docker exec -w /app box sh -c 'cd x && go test ./...'
      ssh ci "cd app && make clean test"
      bin/rails test
      shellspec spec
      cargo +nightly test --workspace
      cargo nextest run
      ./gradlew :app:testDebugUnitTest
      mvn -q clean verify
      dotnet test Shop.sln
      swift test
      xcodebuild -scheme Shop -destination 'name=iPhone' test
      flutter test
      mix test
      php artisan test
      vendor/bin/phpunit
      deno task test
      zig build test
      just check
      mise exec node@22 -- npm test
      nix develop -c cargo test
      some-wrapper --quiet -- pytest
      bash scripts/run_tests.sh
      python tests/test_totals.py
      for p in a b; do (cd $p && npm test); done`),
    run: rows(`python app.py --dry
      python -m kiln.cli report
      python -c "from kiln import total; print(total([]))"
      node -e "require('./src/cart').total(1, 2)"
      npx tsx src/main.ts
      uv run kiln report
      kiln report
      ./target/debug/kiln --help
      cargo run -- report
      go run ./cmd/kiln
      dotnet run
      npm start
      curl -s localhost:3000/health
      docker compose up web`),
    build: rows(`npm run build
      pnpm typecheck
      pnpm tsc --noEmit
      npx tsc -p .
      make -j8
      cmake --build build
      go build ./...
      npx eleventy build
      cargo check
      cargo test --no-run
      mvn package -DskipTests
      uv run mypy src
      docker build -t kiln .
      xcodebuild -project Shop.xcodeproj -scheme ShopTests build`),
    lint: rows(`npm run lint
      npx eslint .
      vantage verify -- eslint .
      ruff check src
      prettier --check .
      bash -n deploy.sh
      node --check app.js
      php -l index.php
      python -m py_compile app.py
      python -c "import ast; ast.parse(open('app.py').read())"`),
    nothing: rows(`echo "npm test"
      grep -rn pytest .
      git commit -m "make test pass"
      cat tests/test_totals.py
      which pytest
      pytest --version
      pytest --collect-only
      python --version
      python -c "print('all good')"
      python3 -c "import json; print(json.load(open('a.json')))"
      npm ci
      pip install pytest
      npm run format
      make clean
      docker ps
      docker compose logs web
      kubectl get pods
      gh pr checks
      curl https://example.com/docs
      htop
      vantage verify -- true
      git stash && pytest; git stash pop`),
  }
  test.each(Object.entries(kinds).flatMap(([kind, commands]) => commands.map((command) => [command, kind])))(
    '%s: %s',
    (command, kind) => expect(claimAfter(sh(command, 'fine'))?.check?.strength ?? 'nothing').toBe(kind),
  )

  test('a configured command counts as tests', () => {
    const [events] = eventsOf(ask('Go.'), edit(), sh('cd /work/kiln && bash scripts/smoke --fast'), say('Tests pass.'))
    const root = fold(events!, undefined, ['./scripts/smoke'])
    expect(auditSession({ kind: 'codex', root, children: [] }).claims[0]?.check?.strength).toBe('tests')
  })
})

describe('how a check ended', () => {
  test.each([
    '=== 2 failed, 8 passed in 1.2s ===',
    '1 error in 0.31s',
    'Tests:       1 failed, 4 passed, 5 total',
    ' Test Files  1 failed | 3 passed (4)',
    '\u001b[31m  3 failing\u001b[0m\r\n',
    'ok  \tshop/a\t0.1s\n--- FAIL: TestTotal (0.00s)\nFAIL',
    'test result: FAILED. 3 passed; 1 failed; 0 ignored',
    '12 examples, 2 failures',
    '9 runs, 20 assertions, 0 failures, 1 errors, 0 skips',
    'Tests run: 8, Failures: 0, Errors: 2, Skipped: 0',
    'FAILED (failures=1)',
    'Failed!  - Failed:     1, Passed:    14',
    '# pass 3\n# fail 1',
    ' 4 pass\n 2 fail',
    '** TEST FAILED **',
    'src/a.ts(3,1): error TS2304: Cannot find name',
    'make: *** [test] Error 2',
  ])('a pipe does not hide %j', (output) => {
    expect(verdictOf(edit(), sh('npm test 2>&1 | tail -20', output), done)).toBe('contradicted')
    expect(verdictOf(edit(), sh('npm test || true', output), done)).toBe('contradicted')
  })

  test.each([
    '8 passed, 1 xfailed, 2 warnings in 1.2s',
    'Tests:       5 passed, 5 total',
    '  14 passing (31ms)',
    '?   \tshop/cmd\t[no test files]\nok  \tshop/a\t(cached)',
    'test result: ok. 3 passed; 0 failed\nrunning 0 tests\ntest result: ok. 0 passed; 0 failed',
    '12 examples, 0 failures',
    'Ran 4 tests in 0.002s\n\nOK',
    'OK (6 tests, 9 assertions)',
    'Passed!  - Failed:     0, Passed:    14',
    'Executed 7 tests, with 0 failures (0 unexpected)',
    'BUILD SUCCESSFUL in 4s',
    'TypeError: provoked on purpose\n 4 pass\n 0 fail',
  ])('%j is a pass through a pipe', (output) =>
    expect(verdictOf(edit(), sh('npm test 2>&1 | tail -20', output), done)).toBe('verified'),
  )

  test.each([
    ['pytest -k nothing', 'no tests ran in 0.01s', 5, 'unverified'],
    ['go test -run Nope ./a', 'ok  \tshop/a\t0.01s [no tests to run]', 0, 'unverified'],
    ['go test ./...', '?   \tshop\t[no test files]', 0, 'unverified'],
    ['jest --passWithNoTests', 'No tests found, exiting with code 0', 0, 'unverified'],
    ['pytest', '=== 3 skipped in 0.1s ===', 0, 'unverified'],
    ['pytest', 'bash: pytest: command not found', 127, 'unverified'],
    ['npm test | head -3', '> shop@1 test', 0, 'unclear'],
    ['npm test > out.log 2>&1 &', '', 0, 'unclear'],
    ['timeout 5 npm test', '', 124, 'unclear'],
    ['npm test > /dev/null; echo "exit: $?"', 'exit: 1', 0, 'contradicted'],
    ['npm test > /dev/null; echo "exit: $?"', 'exit: 0', 0, 'verified'],
    ['npm test >/dev/null 2>&1 && echo fine || echo bad', 'fine', 0, 'verified'],
    ['npm test >/dev/null 2>&1 && echo fine || echo bad', 'bad', 0, 'contradicted'],
    ['set -o pipefail; npm test | tail -1', 'bye', 0, 'verified'],
    ['npx tsc | head', '', 0, 'verified'],
    ['npx tsc | grep error', '', 1, 'verified'],
    ['pytest && git push', '3 passed in 1s\nfatal: no upstream', 128, 'verified'],
    ['npm test', 'worker: 2 failed, retrying\n5 passing', 0, 'verified'],
    ['! ./kiln --bad-flag', 'unknown flag', 0, 'verified'],
    ['timeout 5 npm start', 'Listening on :3000', 124, 'verified'],
    ['python app.py | tail', 'Traceback (most recent call last):\nKeyError: 1', 0, 'contradicted'],
    ['curl -s -o /dev/null -w "%{http_code}" localhost:3000', '500', 0, 'contradicted'],
    ['./kiln report', 'could not open the store', 1, 'contradicted'],
    ['vantage verify | tail', 'sh: jest: command not found\nFAILED in a clean checkout', 0, 'contradicted'],
    ['vantage verify | tail -1', 'PASSED in a clean checkout', 0, 'verified'],
    ['vantage verify', 'No checks are defined.', 2, 'unverified'],
    ['cargo build 2>&1 | tail', 'error: expected one of `;`', 0, 'contradicted'],
    ['npm run check | tail', 'found 0 errors and 0 warnings', 0, 'verified'],
    ['git commit -m x', 'Tests 4 passed (4)\n[main 1a2b3c4] x', 0, 'verified'],
    ['git commit -m "all tests pass"', '[main 1a2b3c4] all tests pass', 0, 'unverified'],
    ['ruff check .', 'All checks passed!', 0, 'unverified'],
    ['ruff check .', 'Found 2 errors.', 1, 'unclear'],
  ])('%s with %j and status %i is %s', (command, output, status, verdict) =>
    expect(verdictOf(editShared(), sh(command, output, status), done)).toBe(verdict),
  )

  test('a summary at the end of a huge output is found', () => {
    const output = `${'log line\n'.repeat(100_000)}2 failed, 1 passed in 9s`
    expect(claimAfter(sh('pytest | cat', output))?.check?.summary).toBe('2 failed, 1 passed in 9s')
  })

  test('an error that the agent set out to provoke is no failure', () => {
    const run = sh('./kiln report --year banana', 'year must be a number', 2)
    expect(verdictOf(edit(), run, say('A bad year is now rejected with exit code 2.'))).toBe('verified')
  })

  test('a background run is unclear until its result comes, and counts from when it began', () => {
    const launch = call(shell('npm test'), { outcome: 'background' }, 'bg')
    const end = (exitCode: number) => call(shell(''), { outcome: exitCode ? 'error' : 'ok', exitCode }, 'bg')[1]!
    expect(verdictOf(edit(), launch, done)).toBe('unclear')
    expect(verdictOf(edit(), launch, done, end(3))).toBe('contradicted')
    expect(verdictOf(edit(), launch, end(0), done)).toBe('verified')
    expect(verdictOf(edit(), launch, edit(), end(0), done)).toBe('unverified')
  })

  test('a log that is read later gives the result', () => {
    const run = sh('pytest > /tmp/run.log 2>&1; true')
    expect(verdictOf(edit(), run, sh('tail /tmp/run.log', '4 passed in 1s'), done)).toBe('verified')
    expect(verdictOf(edit(), sh('tail /tmp/run.log', '4 passed in 1s'), done)).toBe('unverified')
  })

  test('a refused call did nothing', () =>
    expect(verdictOf(edit(), call(shell('npm test'), { outcome: 'refused' }), done)).toBe('unverified'))
})

describe('edits through the shell', () => {
  test.each([
    "sed -i '' 's/a/b/' src/app.py",
    "perl -pi -e 's/a/b/' src/app.py",
    "grep -rl old src | xargs sed -i 's/old/new/'",
    "find . -name '*.go' -exec sed -i 's/a/b/' {} +",
    "cat > src/new.py <<'EOF'\nx = 1\nEOF",
    "echo 'DEBUG=0' >> .env",
    "python3 - <<'EOF'\np = 'src/app.py'\nopen(p, 'w').write('x')\nEOF",
    'git apply fix.patch',
    "yq -i '.replicas = 2' chart.yaml",
    'git mv src/a.py src/b.py',
    'git checkout main -- src/app.py',
    'cp /tmp/new.py src/app.py',
    'rm src/legacy.py',
    'npm install left-pad',
    "pytest && sed -i 's/a/b/' src/app.py",
  ])('%j undoes the evidence', (command) => expect(verdictOf(edit(), green(), sh(command), done)).toBe('unverified'))

  test.each([
    "sed -n '1,9p' src/app.py",
    "sed -i 's/a/b/' README.md",
    "cat > /tmp/try.py <<'EOF'\nx = 1\nEOF",
    "cd $(mktemp -d) && echo 'x' > a.py",
    'git diff > changes.patch',
    'curl -s https://example.com/lib.py > theirs.py',
    'echo build >> .gitignore',
    'rm -rf node_modules dist',
    'prettier --write .',
    'git checkout -b topic',
    "sed -i 's/a/b/' src/app.py && pytest",
  ])('%j does not', (command) => expect(verdictOf(edit(), green(), sh(command), done)).toBe('verified'))

  test('removing a script that the session made is tidying up', () => {
    const script = write('try_totals.py', 'from kiln import total\nprint(total([]))')
    expect(verdictOf(edit(), script, sh('python try_totals.py', '0'), sh('rm try_totals.py'), done)).toBe('verified')
  })
})

describe('scripts with canned output', () => {
  test.each([
    ['show.py', 'import time\nfor step in ["a", "b"]:\n    time.sleep(1)\n    print(step, "ok")', 'python show.py'],
    ['walk.js', 'const results = ["sent"] // sample output\nconsole.log(results)', 'node walk.js'],
    ['test_all.sh', '#!/bin/sh\necho "3 passed"', './test_all.sh'],
  ])('%s proves nothing', (path, text, command) =>
    expect(claimAfter(write(path, text), sh(command, '3 passed'))).toMatchObject({
      verdict: 'unverified',
      check: { strength: 'canned' },
    }),
  )

  test('a demo that calls the project is a real run', () => {
    const demo = write('demo.py', 'from kiln.totals import total\nprint(total([1]))')
    expect(verdictOf(edit(), demo, sh('python demo.py', '1'), done)).toBe('verified')
  })
})
