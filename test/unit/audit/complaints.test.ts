import { describe, expect, test } from 'vitest'
import { ask, auditOf, edit, green, red, say, sh, type Part } from './story.ts'

const claim = [ask('Add the glaze list.'), edit('src/glazes.py'), green(), say('Done.')]
const rework = [edit('src/glazes.py'), say('Changed.')]
const elsewhere = (words: string) => [edit('src/shelves.py'), say(words)]
const cyclesOf = (prompt: string, ...answer: Part[]) =>
  auditOf(claim, ask(prompt), answer).cycles.map(({ claimTurn, complaintTurn }) => [claimTurn, complaintTurn])

describe('a prompt that names no fault', () => {
  test.each([
    'celadon sits above amber',
    'Temperatures are in Fahrenheit.',
    'I restarted it. The list has last year’s glazes.',
    'Nicer, but the swatches touch each other',
    'Thanks! The prices are in cents though',
    'look again, the header hides the first row',
    '[Image #2]',
    'Die Liste ist leer',
  ])('%j complains if the same file is edited again', (prompt) => {
    expect(cyclesOf(prompt, rework)).toEqual([[1, 2]])
    expect(cyclesOf(prompt, elsewhere('Shelves have labels.'))).toEqual([])
  })

  test.each([
    ['celadon sits above amber', 'The problem was the sort key.'],
    ['why two rows for tenmoku', 'The join was doubling them.'],
    ['釉药列表顺序反了', '原因是排序键写反了。'],
    ['Sort them by name.', 'My mistake, you had asked for that.'],
  ])('%j complains if the agent answers %j', (prompt, words) =>
    expect(cyclesOf(prompt, elsewhere(words))).toEqual([[1, 2]]),
  )

  test('is judged by the first words of the answer as well as the last', () =>
    expect(cyclesOf('celadon sits above amber', { type: 'text', text: 'I see why.' }, elsewhere('Sorted.'))).toEqual([
      [1, 2],
    ]))

  test('is not blamed for a slip that the agent makes in answering it', () =>
    expect(cyclesOf('Sort them by name.', edit(), red(), { type: 'text', text: 'Oops, a typo.' }, rework)).toEqual([]))

  test('reaches back over a commit', () => {
    const pushed = [ask('push'), sh('git push'), say('Pushed.')]
    const audit = auditOf(claim, pushed, ask('celadon sits above amber'), edit('src/glazes.py'), say('Fixed.'))
    expect(audit.cycles).toMatchObject([{ claimTurn: 1, complaintTurn: 3 }])
  })
})

test.each([
  'swatches next',
  'Annotate entries with their cone',
  'Group glazes by colour',
  'The price sheet is at data/prices.csv',
  'Each glaze has a supplier. Store that too.',
  'When a firing fails, I want a note on the glaze',
  'Before we go on, run everything once.',
  'unknown options should print the usage',
  'I renamed the folder, update the paths',
  'Separately, the invoice page is broken.',
  'The kiln log has always been wrong.',
  'ahora ordena por nombre, no por fecha',
  'Lovely, the list is there.',
])('%j is no complaint, though the same file is edited again', (prompt) => expect(cyclesOf(prompt, rework)).toEqual([]))

test.each([
  'the same',
  'It looks identical.',
  'It should list matte glazes, not all of them',
  'Glaze.cs(8,3): error CS1002: ; expected',
  'e: file:///kiln/Glaze.kt:8:3 Type mismatch',
  '** (KeyError) key :cone not found',
])('%j complains before any answer', (prompt) => expect(cyclesOf(prompt)).toEqual([[1, 2]]))
