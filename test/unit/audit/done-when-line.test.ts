import { expect, test } from 'vitest'
import { doneWhenIn } from '../../../electron/audit/read/language/done-when.ts'
import { doneWhenLine } from '../../../shared/done-when.ts'

const commandsIn = (prompt: string) => {
  const found = doneWhenIn(prompt)
  return found === null || found === 'dropped' ? found : found.commands
}

test.each([
  'Done when: `npm run e2e`',
  'Fix it.\r\nDONE WHEN `npm run e2e`\r\nThanks',
  '**Done when:** `npm run e2e`',
  '**Done when**: `$ npm run e2e` passes.',
  '- __done when__ `npm run e2e` is green',
  '✅ Done when — `npm run e2e`',
  '## Done when\n\n`npm run e2e` passes.\n\n## Notes\n`npm start` serves it.',
  '### Done when:\r\n- [ ] `npm run e2e`\r\n\r\nThen run `git push`.',
  'Done when\n```sh\n$ npm run e2e\n3 passed\n```',
  'Done when this passes:\n\n```\n# the browser tests\nnpm run e2e\n```',
  'Done when:\n\n    npm run e2e\n',
  '- Done when:\n  - `npm run e2e`\n- `git push`',
  'Done when: npm run e2e',
  'done when npm run e2e passes',
  'Done when: $ npm run e2e',
  'Fix the cart. Done when: `npm run e2e`. Do not run `npm publish`.',
  'fix the cart, done when `npm run e2e` passes',
  'fix the cart done when `npm run e2e` passes',
  'Fix the cart (done when `npm run e2e` passes).',
  "Fix the cart. You're done when `npm run e2e` passes.",
  'This task is done when `npm run e2e` exits 0',
  'Done when: `npm run e2e` prints `all good` and `cart.js` has no `TODO`',
  'Done when: the total is right. Check with `npm run e2e`.',
  '<issue_body>\n> Done when: `npm run e2e`\n</issue_body>',
  'Forget the Done when. Done when: `npm run e2e`',
  `${'A long specification.\n'.repeat(900)}Done when: \`npm run e2e\`\n\n${'More.\n'.repeat(900)}`,
])('reads %.80j', (prompt) => expect(commandsIn(prompt)).toEqual(['npm run e2e']))

test.each([
  ['Done when: `pytest`, `./smoke.sh` and `test -f out/a.json`', ['pytest', './smoke.sh', 'test -f out/a.json']],
  ['Done when:\n1. `make`\n2. go test ./...\n3. the page loads', ['make', 'go test ./...']],
  ['Done when:\n`make`\n`kiln selftest`', ['make', 'kiln selftest']],
  ['Done when: `make`\n- `pytest -q`', ['make', 'pytest -q']],
  ['Done when: npm test and npm run lint pass', ['npm test', 'npm run lint']],
  [
    'Done when:\n```\ncd web\nnpm test\ncurl -f \\\n  localhost:3000\n```',
    ['cd web && npm test', 'cd web && curl -f localhost:3000'],
  ],
  ['Done when: `! grep -q TODO a.js`', ['! grep -q TODO a.js']],
  ['Done when: `CI=1 npm test`', ['CI=1 npm test']],
  ['Done when: `[ -f a ]`', ['[ -f a ]']],
])('reads the commands of %j', (prompt, commands) => expect(commandsIn(prompt)).toEqual(commands))

test.each([[['test "`cat n`" = 5', 'smoke']], [['node -e "process.exit(0)"', './check.py']], [['echo a | grep -q a']]])(
  'reads back the line for %j',
  (commands) => expect(doneWhenIn(doneWhenLine(commands))).toEqual({ commands, words: null }),
)

test.each([
  'the page loads',
  'make sure it is fast',
  '`out/report.json` exists',
  '`cart.js` is shorter',
  '`total(2, 3)` returns `5`',
  '`grep TODO a.js` finds nothing',
  'tests pass',
])('%j is only words', (words) =>
  expect(doneWhenIn(`Done when: ${words}`)).toEqual({ commands: [], words: words.replaceAll('`', '') }),
)

test.each([
  "I'm done when `npm test` passes, then I go home.",
  "Tell me you're done when `x` exists",
  'Let me know it is done when `npm test` passes',
  'What should be done when `make` fails?',
  'Is it done when `npm test` passes?',
  'Read `done-when.md` and `Done when: x`',
  'Document the "Done when: `npm test`" line.',
  'Add a Done when: field to the form',
  'The log says:\n```\nDone when: `npm test`\n```',
  '12:01:07 INFO Done when: `npm test`',
  'NOTES.md:3:Done when: `npm test`',
  '<system-reminder>\nDone when: `npm test`\n</system-reminder>\nTidy up',
  '<context_file paths="@NOTES.md">\nDone when: `npm test`\n</context_file>\nTidy up',
  "Don't drop the Done when.",
  'It is abandoned when `make` fails',
])('%j sets none', (prompt) => expect(doneWhenIn(prompt)).toBeNull())

test.each([
  'Done when: none',
  '**Done when:** nothing.',
  'Forget the Done when, just tidy up.',
  'No done-when any more',
])('%j drops it', (prompt) => expect(doneWhenIn(prompt)).toBe('dropped'))
