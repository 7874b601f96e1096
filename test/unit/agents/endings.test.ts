import { expect, test } from 'vitest'
import { readEnding } from '../../../electron/agents/ending.ts'

const bare = { answersQuestion: false, edited: false, lastCallFailed: false }
const read = (text: string, facts = {}) => readEnding(text, { ...bare, ...facts })

test.each([
  ['Should totals include tax?', 'Should totals include tax?'],
  ['It sums prices. Should it count weights too?', 'Should it count weights too?'],
  ['I found two schemas. **Which one is current?** The older one has more rows.', 'Which one is current?'],
  ['Should I drop the table or archive it? Dropping is final.', 'Should I drop the table or archive it?'],
  ['Where should the cache live?\n\n1. In memory\n2. On disk\n   (survives a restart)', 'Where should the cache live?'],
  ['Two things are open:\n\n1. Is the API public?\n2. Are guests billed?', 'Is the API public?'],
  ['I cannot go on without this. Which region is it?', 'Which region is it?'],
  ['The plan has three steps. Shall I go ahead?', 'Shall I go ahead?'],
  ['Here is the outline of the schema. Does that sound reasonable?', 'Does that sound reasonable?'],
  ['```\nAbout to tag 2.0.\n\nContinue?\n```', 'Continue?'],
  ['The deploy is refused. Could you renew the certificate?', 'Could you renew the certificate?'],
  ['I need the vault key before I can go on.', 'I need the vault key before I can go on.'],
  ['Plug the board in, and tell me when it is up.', 'Plug the board in, and tell me when it is up.'],
  ['The token has expired. Please log in again.', 'Please log in again.'],
  ['The import is done. Which account should own the rows?', 'Which account should own the rows?'],
  ['Gdzie trzymać dane?\n\n1. W pamięci\n2. Na dysku', 'Gdzie trzymać dane?'],
  ['どちらのデータベースを使いますか？', 'どちらのデータベースを使いますか？'],
])('%j is blocked', (text, question) => expect(read(text)).toEqual({ sign: expect.any(String), question }))

test.each([
  ['Done. **Shall I push it?**', 'Shall I push it?'],
  ['The suite passes. Want me to tag a release?', 'Want me to tag a release?'],
  ['It is a rounding fault. Should I add a test for it? That takes a minute.', 'Should I add a test for it?'],
  ['Done. Shall I continue with the invoices?', 'Shall I continue with the invoices?'],
  ['The branch is tidy. Tag the release?', 'Tag the release?'],
  ['The lock guards both writers. Does that make sense?', 'Does that make sense?'],
  ['The export works. Would you like me to:\n\n- add a header\n- zip it', 'Would you like me to:'],
  ['Want me to deploy it, or will you do that?', 'Want me to deploy it, or will you do that?'],
  ['The index is missing. Shall I go ahead and add it?', 'Shall I go ahead and add it?'],
  ['The cache is per user. Does that help?', 'Does that help?'],
  ['表を直しました。図も更新しますか？', '図も更新しますか？'],
  ['Tabela jest gotowa. Dodać też wykres?', 'Dodać też wykres?'],
])('%j is only shown', (text, question) => expect(read(text)).toEqual({ sign: null, question }))

test.each([
  ['Rejestr nie odpowiada. Skopiować pakiet?', 'lastCallFailed', [false, true]],
  ['The lock is taken twice. Shall I proceed?', 'answersQuestion', [true, false]],
  ['Dodać coś jeszcze?\n\n- wykres\n- legendę', 'edited', [true, false]],
])('whether %j blocks depends on %s', (text, fact, blocks) =>
  expect([false, true].map((holds) => Boolean(read(text, { [fact]: holds })?.sign))).toEqual(blocks),
)

test.each([
  'Fixed. Is there anything else?',
  'The tree is clean. What would you like to do next?',
  'Waiting for the two reviewers.',
  'Use this:\n```js\nconst x = a ? b : c // why?\n```',
  '| Case | Handled? |\n|---|---|\n| Empty? | yes |',
  '- Is it cached?\n  Yes, for a minute.\n- Is it shared?\n  No.',
  'Why did it fail? The path was stale. I corrected it. The build ran. The tests ran. All of them pass.',
  'Why did it fail? The key was wrong, and is right now.',
  '',
])('%j asks nothing', (text) => expect(read(text)).toBeNull())
