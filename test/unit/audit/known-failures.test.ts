import { expect, test } from 'vitest'
import { ciFailureOf } from '../../../electron/actions/known-failures.ts'
import { failuresIn } from '../../../electron/audit/read/known-failures.ts'
import { doneWhenIn } from '../../../electron/audit/read/language/done-when.ts'
import { pastedCommandIn } from '../../../electron/audit/read/language/pasted-command.ts'
import { jobIn } from '../../../electron/gitea/failed-steps.ts'
import type { EventBody, SessionEvent } from '../../../shared/events.ts'
import { withDoneWhen } from '../../../shared/known-failure.ts'

const error = 'Error: no such price'

test.each([
  [`$ npm run e2e\n${error}`, 'npm run e2e'],
  [`why? ❯ time go run ./cmd/shop \\\r\n   --all 2>&1 | tee out.log\r\n${error}`, 'go run ./cmd/shop --all'],
  [`➜  shop git:(main) ✗ shopctl sync\n${error}`, 'shopctl sync'],
  [`dev@anvil:~/shop$ make build\nok\ndev@anvil:~/shop$ ./shop -v\n${error}\ndev@anvil:~/shop$ ls\na`, './shop -v'],
  [`dev@mac shop % PORT=1 node server.js\n${error}`, 'PORT=1 node server.js'],
  [`$ bun run e2e\n$ playwright test\n${error}`, 'bun run e2e'],
  [`> shop@1.0.0 e2e\n> playwright test\n\n${error}`, 'npm run e2e'],
  [`Run pytest -m slow\n${error}`, 'pytest -m slow'],
  [`cargo test\n${error}`, 'cargo test'],
  [`I ran \`make check\` and got\n${error}`, 'make check'],
  [`[smoke] $ go test ./smoke\n${error}`, 'go test ./smoke'],
  ['$ npm test\n3 passing', null],
  [`$ git push --force\n${error}`, null],
  [`$ rm -rf data\n${error}`, null],
  [`make the tests pass again\n${error}`, null],
  [`❯ tidy the cart\n⏺ Bash(ls)\n${error}`, null],
  [` ❯ test/cart.test.ts (2 tests | 1 failed)\n${error}`, null],
  [`$ API_TOKEN=abc123def456ghi node sync.js\n${error}`, null],
  [`$ node sync.js --token [masked]\n${error}`, null],
])('the command of the paste %j is %j', (text, command) => {
  expect(pastedCommandIn(text, [])).toBe(command)
})

const ran = (command: string, output: string, byUser = false): EventBody[] => [
  { type: 'tool-start', callId: command, tool: { kind: 'shell', command, cwd: null }, byUser },
  { type: 'tool-end', callId: command, result: { outcome: 'unknown', exitCode: null, output } },
]
const offered = (...bodies: EventBody[][]) => {
  const position = { source: 's', line: 1, offset: 0 }
  const events = bodies.flat().map((body): SessionEvent => ({ ...body, at: 0, position }))
  return failuresIn(events, null, []).map(({ from, command }) => `${from}: ${command}`)
}
const [red, green] = ['=== 1 failed in 0.1s ===', '=== 2 passed in 0.1s ===']

test('the user’s own failures come before the agent’s last check, until they pass', () => {
  const pasted: EventBody[] = [{ type: 'prompt', id: null, text: `$ pytest e2e\n${red}` }]
  const failing = [pasted, ran('pytest ui', red, true), ran('sed -i s/a/b/ cart.py && pytest -q | tail', red)]
  expect(offered(...failing)).toEqual(['terminal: pytest ui', 'prompt: pytest e2e', 'check: pytest -q'])
  expect(offered(...failing, ran('pytest ui 2>&1 | tail -5', green))).toEqual(['prompt: pytest e2e'])
})

test.each([
  ['[{run: npm ci}, {run: npm run lint}, {run: "npm ci\\nnpm test\\n"}]', 'npm run lint && npm test'],
  ['[{uses: actions/checkout@v4}, {run: npm ci}]', undefined],
  ['[{run: "npm test -- --shard ${{ matrix.shard }}"}]', undefined],
])('a failed job with the steps %s offers %s', (steps, command) => {
  const job = jobIn({ name: 'ci.yml', text: `jobs: {test: {steps: ${steps}}}` }, 'ci.yml / test (20) (push)')
  expect(ciFailureOf(job!, [])?.command).toBe(command)
})

test.each([
  ['npm run e2e', ['npm run e2e'], null],
  ['node check.js `date +%F`', ['node check.js `date +%F`'], null],
  ['cd web && PORT=1 npm test -- -t "the total"', ['cd web && PORT=1 npm test -- -t "the total"'], null],
  ['`npm test` and `make lint`', ['npm test', 'make lint'], null],
  ['the logo is centred', [], 'the logo is centred'],
])('the audit reads the field %j as it was meant, whatever message it follows', (field, commands, words) => {
  for (const message of ['', 'Still broken:', '- one\n- two', '```\nError: left open', `${error}\n`.repeat(2000)])
    expect(doneWhenIn(withDoneWhen(message, field))).toEqual({ commands, words })
})
