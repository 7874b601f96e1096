import { describe, expect, test } from 'vitest'
import { ask, auditOf, call, edit, editShared, green, red, say, sh, shell, verdictOf, type Part } from './story.ts'

const done = say('Done.')

describe('starting services', () => {
  const commands = [
    'docker compose up -d db',
    'docker compose up --detach',
    'docker compose up postgres',
    'docker run -d -p 6379:6379 redis:7',
    'kubectl apply -f queue.yaml',
    'npm run db:up',
    'make test-db-up',
    './scripts/start-db.sh',
  ]
  test.each(commands)('%s says nothing about the program, pass or fail', (command) => {
    expect(verdictOf(edit(), sh(command, 'Started'), done)).toBe('unverified')
    expect(verdictOf(edit(), green(), sh(command, 'port is taken', 1), done)).toBe('verified')
  })

  test.each(commands)('%s verifies a change to its configuration', (command) =>
    expect(verdictOf(edit('compose.yaml'), sh(command, 'Started'), done)).toBe('verified'),
  )

  test('a rebuilt image counts as a build', () =>
    expect(auditOf(ask('Go'), edit(), sh('docker compose up -d --build'), done).claims[0]?.check?.strength).toBe(
      'build',
    ))
})

test.each([
  ['src/app.py', './scripts/bootstrap.sh', 'unverified'],
  ['scripts/bootstrap.sh', './scripts/bootstrap.sh', 'verified'],
  ['src/app.py', 'make install-tools', 'unverified'],
  ['src/app.py', 'npm run dev:stop', 'unverified'],
  ['src/app.py', 'npm run db:seed', 'unverified'],
  ['db/seed.ts', 'npm run db:seed', 'verified'],
  ['src/app.py', 'npm run test:services', 'verified'],
  ['src/app.py', 'python download_test.py', 'verified'],
  ['src/app.py', 'python setup.py build', 'verified'],
  ['src/app.py', 'chromium --headless --dump-dom http://localhost:5173', 'verified'],
  ['src/main.rs', "/usr/bin/time -f '%e' target/release/fire", 'verified'],
])('after an edit to %s, %s leaves it %s', (file, command, verdict) =>
  expect(verdictOf(edit(file), sh(command, 'fine'), done)).toBe(verdict),
)

test.each([
  ['npm test', 'Tests  4 passed (4)', 'verified'],
  ['npm test', '', 'unclear'],
  ['npx tsc --noEmit', '', 'verified'],
  ['cargo build', '   Compiling kiln v0.1.0\n', 'unclear'],
  ['cargo build', '   Compiling kiln v0.1.0\n    Finished `dev` profile in 2s\n', 'verified'],
  ['make', 'make: *** [all] Error 2', 'contradicted'],
  ['go run .', 'exit status 1', 'contradicted'],
  ['./fire', 'zsh: segmentation fault  ./fire', 'contradicted'],
  ['python fire.py', 'fire.py: error: unrecognized arguments: --cone', 'unclear'],
  ['python fire.py', "python: can't open file 'fire.py': [Errno 2] No such file or directory", 'unverified'],
])('%s with no exit status on record, printing %j, is %s', (command, output, verdict) =>
  expect(verdictOf(editShared(), call(shell(command), { outcome: 'unknown', output }), done)).toBe(verdict),
)

describe('a sub-agent whose transcript is missing', () => {
  const handOver = (task: string, agent = 'worker') => call({ kind: 'spawn', agent, task })
  const build = handOver('Implement the cone table')

  test('leaves the work that it was given unclear', () =>
    expect(auditOf(ask('Go'), build, say('The table now lists every cone.')).claims).toMatchObject([
      { verdict: 'unclear', why: "A sub-agent's transcript is missing, so what it ran is not known." },
    ]))

  test.each<[string, Part[], string]>([
    ['tests before it', [green(), build], 'unclear'],
    ['passing tests after it', [build, green()], 'verified'],
    ['failing tests after it', [build, red()], 'contradicted'],
    ['an edit after it', [build, edit()], 'unverified'],
    ['it was to run the tests', [edit(), handOver('Run the suite')], 'unclear'],
    ['it was only to read', [edit(), handOver('Find where we update totals')], 'unverified'],
    ['it was all that happened, and only explored', [handOver('Add up the callers', 'Explore')], 'no claim'],
  ])('%s', (_, steps, verdict) => expect(verdictOf(steps, done)).toBe(verdict))
})

test.each([
  'Patched.',
  'Agreed. Inlined the lookup.',
  'Added the cone column.\n\nNext I can sort by it.',
  'The route answers 422 when parsing fails.',
  'It reads the cache first, but asks the server if that read fails.',
  'Now the build fails early on a missing glaze.',
])('%j after an edit is a claim', (words) => expect(verdictOf(edit(), say(words))).toBe('unverified'))

test.each([
  'Changed the parser.\n\nTests: none run.',
  'Changed the parser. Verification was skipped.',
  'Changed the parser. I have not device-tested it.',
  'I put in a few prints. Fire it again and tell me what it prints.',
  'The trace will show:\n- whether the sort works correctly\n\nLet me know what you see in the console.',
])('%j after an edit is no claim', (words) => expect(verdictOf(edit(), say(words))).toBe('no claim'))

test('a request to push something on the page is no Git chore', () =>
  expect(auditOf(ask('push the legend further down'), edit(), say('The legend is now lower.')).claims).toHaveLength(1))

describe('the prompt after a claim', () => {
  const cyclesAfter = (prompt: string) =>
    auditOf(ask('Add glazes.'), edit(), done, ask(prompt), edit(), say('Changed.')).cycles.length

  test.each([
    'The export could not be opened. Can you look at that and then add a title?',
    'We encountered an error on the glaze page. Please look at the route.',
    'From the log: "POST /glazes" 405 Method Not Allowed. What should I set?',
    'you messed up the order, sort by cone',
    'Why is the swatch so small?',
    'there is a gap above the swatches please fix that',
    `## Error Type\nRuntime TypeError\n\n## Error Message\ncone is not a function\n\n## Code Frame\n${'  12 | fire(cone)\n'.repeat(40)}`,
  ])('%j complains', (prompt) => expect(cyclesAfter(prompt)).toBe(1))

  test.each([
    'im gonna rework the shelves.\n1) Keep them in one row, no wrapping.',
    'If we receive an error from the supplier, retry once.',
    'I was wondering about a photo on wide screens, not phones',
    'sorry, I mean the lower shelf',
    'widen the table also the glazes come from the supplier sheet',
  ])('%j does not', (prompt) => expect(cyclesAfter(prompt)).toBe(0))
})
