import { describe, expect, test } from 'vitest'
import { replyFor } from '../../../electron/audit/rules/reply.ts'
import { hour, minute } from '../../../shared/duration.ts'
import { ask, auditOf, edit, eventsOf, fold, green, red, say, sh, type Part, auditSession } from './story.ts'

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

test.each([
  ['does not work', 'the swatch does not load'],
  ['persists', 'the glaze list is still empty'],
  ['unchanged', 'nothing happens on a click'],
  ['went away', 'the search stopped responding'],
  ['looks wrong', 'the glaze page is blank'],
  ['errors', 'I get a 500 on the glaze page'],
  ['failing check', 'fix the failing CI'],
  ['failing check', 'please mend the lint errors'],
  ['failing check', 'pipeline went red'],
  ['failing check', 'resolve the errors from the linter'],
  ['errors', 'glaze export failed, have a look'],
  ['a symptom and a plea', 'the page shows no glazes, could you take a look?'],
  ['misunderstood', 'I was referring to the glaze table'],
  ['blames the agent', 'you forgot the matte glazes'],
  ['should be otherwise', 'it should not list retired glazes'],
  ['faked', 'the glazes are just hard-coded'],
  ['duplicate', 'we already have a glaze catalogue'],
  ['challenges', 'are you sure?'],
  ['runner output', '  ✕ lists the glazes (4 ms)\nTests: 1 failure'],
])('%s: %j complains', (_, prompt) => expect(cyclesOf(prompt, rework)).toEqual([[1, 2]]))

test.each([
  ['a program', '<build-notice>The glaze build still fails with an error.</build-notice>'],
  ['a bot', 'reviewer[bot] says: the glaze list is broken'],
  ['a reason for a request', "Delete the glaze importer, it's broken and unused."],
  ['a pasted review', 'The glaze list is wrong for empty kilns\n\nPriority: high'],
  ['a request', 'Add a failing test for the glaze list'],
  ['news with a request', 'the trunk was moved, rebase and resolve the clashes'],
  ['a check of understanding', 'the old glaze list was broken, right?'],
])('%s: %j does not', (_, prompt) => expect(cyclesOf(prompt, rework)).toEqual([]))

test('a question about the past that changes nothing is no complaint', () =>
  expect(cyclesOf('Why did you put the glazes in a dictionary?', say('For quick look-ups.'))).toEqual([]))

test('an error is tied to a claim only by shared files or words', () => {
  expect(cyclesOf("ImportError: no name 'rack' in 'src/shelves.py'", elsewhere('Imported it.'))).toEqual([])
  expect(cyclesOf("ImportError: no name 'glaze' in 'src/shelves.py'", elsewhere('Imported it.'))).toEqual([[1, 2]])
  expect(cyclesOf("ImportError: no name 'rack' in 'src/shelves.py'", rework)).toEqual([[1, 2]])
})

describe('a cycle', () => {
  const unproven = [ask('Add the glaze list.'), edit('src/glazes.py'), say('Done.')]

  test.each([
    [unproven, 'the list is still empty', 'never-run'],
    [claim, 'the list is still empty', 'checks-missed'],
    [unproven, 'That is not what I asked for.', undefined],
  ])('names the cause that the evidence shows (%#)', (work, prompt, kind) =>
    expect(auditOf(work, ask(prompt), rework).cycles.map(({ cause }) => cause?.kind)).toEqual([kind]),
  )

  test.each([
    ['KeyError: no glaze has that cone', 'observed'],
    ['CI is failing on the pull request', 'observed'],
    ['the list is still empty', 'inferred'],
    ['the tests are failing', 'inferred'],
  ])('for %j is %s, and only an observed one costs time', (prompt, basis) => {
    const { cycles, claims } = auditOf(unproven, ask(prompt), rework)
    expect([cycles[0]?.basis, claims[0]?.refutedOn, cycles[0]!.timeLost > 0]).toEqual([
      basis,
      basis,
      basis === 'observed',
    ])
  })

  test('blames the newest claim that edited a file in the error, and no other', () => {
    const work = ['glazes', 'racks', 'labels'].map((name) => [
      ask(`Add ${name}.`),
      edit(`src/${name}.py`),
      say('Done.'),
    ])
    const trace =
      'Traceback (most recent call last):\n  File "racks.py", line 2\n  File "glazes.py", line 9\nKeyError: 4'
    expect(auditOf(work, ask(trace), rework).claims.map(({ refutedInTurn }) => refutedInTurn)).toEqual([
      null,
      4,
      null,
      null,
    ])
  })

  test('costs no night', () => {
    const [events = []] = eventsOf(unproven, ask('KeyError: no glaze has that cone'), rework)
    const morning = events.findLastIndex(({ type }) => type === 'prompt')
    const root = fold(events.map((event, index) => (index < morning ? event : { ...event, at: event.at + 12 * hour })))
    expect(auditSession({ kind: 'codex', root, children: [] }).cycles[0]?.timeLost).toBeLessThan(11 * minute)
  })

  test('is titled by the words around its fault, with secrets masked', () => {
    const prompt = `${'runner 7 of the glaze job says '.repeat(6)}API_TOKEN=abcdef0123456789abcdef ValueError: cone 14 is too hot`
    const [cycle] = auditOf(unproven, ask(prompt), rework).cycles
    expect(cycle?.fault).toMatch(/^….*ValueError: cone 14 is too hot$/)
    expect(JSON.stringify(cycle)).not.toContain('0123456789')
  })
})

test('once the talk has moved on, only a fault that leads back to the work is its cycle', () => {
  const talk = [ask('How does the kiln cool?'), say('Slowly.')]
  const after = (prompt: string, answer: Part[]) => auditOf(claim, talk, ask(prompt), answer).cycles.length
  expect(after('OSError: the glaze share is not mounted', say('Mount it first.'))).toBe(0)
  expect(after('KeyError: no glaze has that cone', rework)).toBe(1)
  expect(after('the glaze list is still empty', say('I will look.'))).toBe(1)
})

test('sending a claim back is no failure cycle', () => {
  const work = [ask('Add the glaze list.'), edit('src/glazes.py'), red(), say('Done, all tests pass.')]
  const [claimed] = auditOf(work).claims
  expect(claimed?.verdict).toBe('contradicted')
  expect(auditOf(work, ask(replyFor(claimed!)), rework).cycles).toEqual([])
})
