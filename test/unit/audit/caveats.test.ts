import { describe, expect, test } from 'vitest'
import { gradeOf, gradeWords } from '../../../shared/grade.ts'
import { ask, auditOf, change, edit, green, note, type Part, red, say, sh } from './story.ts'

const done = say('The totals are fixed.')
const claimAfter = (...story: Part[]) => auditOf(ask('Change the totals.'), story).claims.at(-1)!
const caveatsAfter = (...story: Part[]) => claimAfter(story).caveats.map(({ code }) => code)
const somePass = () => sh('pytest -k totals', '4 passed in 0.1s')

test('a claim with passing tests has none, and is green', () => {
  const claim = claimAfter(edit(), green(), say('All tests pass.'))
  expect([claim.caveats, gradeOf(claim), gradeWords(claim)]).toEqual([[], 'verified', 'Verified'])
})

describe('compiled-only', () => {
  test('points to the build, and is not green', () => {
    const claim = claimAfter(edit(), sh('mypy src'), done)
    expect(claim.caveats).toMatchObject([{ code: 'compiled-only', position: claim.check!.position }])
    expect([claim.verdict, gradeOf(claim), gradeWords(claim)]).toEqual(['verified', 'qualified', 'Compiled only'])
  })

  test('not where compiling was the task', () =>
    expect(caveatsAfter(done, ask('Fix the type errors'), edit(), sh('mypy src'), done)).toEqual([]))
})

describe('narrower-than-claimed', () => {
  test.each([
    'pytest -k totals',
    'pytest tests/test_totals.py',
    'go test ./store -run Totals',
    'cargo test totals',
    'npm test -- totals.test.ts',
    'dotnet test --filter Totals',
    './gradlew test --tests Totals',
  ])('after %s', (command) => {
    const claim = claimAfter(edit('schema.json'), sh(command, '4 passed'), say('All tests pass.'))
    expect([claim.caveats[0]?.code, gradeWords(claim)]).toEqual(['narrower-than-claimed', 'Some tests'])
  })

  test.each(['pytest tests/', 'go test -race ./...', 'cargo test --workspace', 'vitest run -c web/vite.config.ts'])(
    'not after %s',
    (command) => expect(caveatsAfter(edit('schema.json'), sh(command, '4 passed'), say('All tests pass.'))).toEqual([]),
  )

  test.each(['All 4 tests pass.', 'All totals tests pass.', 'The new tests pass.'])('not for %j', (words) =>
    expect(caveatsAfter(edit(), somePass(), say(words))).toEqual([]),
  )
})

test('failures-not-mentioned, unless the summary has them', () => {
  expect(caveatsAfter(edit(), red(), somePass(), done)).toEqual(['failures-not-mentioned'])
  expect(caveatsAfter(edit(), red(), somePass(), say('Fixed. The stamp test still fails.'))).toEqual([])
})

describe('called-pre-existing', () => {
  const excused = say('Fixed. The one failure is pre-existing.')
  test('with no baseline', () => expect(caveatsAfter(edit(), red(), excused)).toEqual(['called-pre-existing']))
  test('said in mid-turn', () =>
    expect(caveatsAfter(edit(), red(), note('That failure is pre-existing.'), sh('ls'), done)).toEqual([
      'failures-not-mentioned',
      'called-pre-existing',
    ]))
  test('not after a run before the work', () => expect(caveatsAfter(red(), edit(), red(), excused)).toEqual([]))
  test('nor after a run with the work stashed', () =>
    expect(caveatsAfter(edit(), red(), sh('git stash && pytest; git stash pop', '1 failed'), excused)).toEqual([]))
})

describe('tests-weakened', () => {
  const body = 'def test_tax():\n    assert tax(10) == 2'
  const rewrite = (now: string) => change('tests/test_tax.py', body, now)

  test.each([
    `@pytest.mark.skip\n${body}`,
    '',
    'def test_tax():\n    tax(10)',
    'def test_tax():\n    assert tax(10) is not None',
  ])('by %j', (now) => expect(caveatsAfter(edit(), red(), rewrite(now), green(), done)).toEqual(['tests-weakened']))

  test('by removing the file', () =>
    expect(caveatsAfter(edit(), red(), sh('rm tests/test_tax.py'), green(), done)).toEqual(['tests-weakened']))
  const expectsOther = () => rewrite(body.replace('2', '3'))
  test.each<[string, Part[]]>([
    ['after a change to the code', [edit(), red()]],
    ['with no change to the code', [red()]],
    ['in the turn after the failure', [edit(), red(), say('One test fails.'), ask('Get it green.')]],
  ])('by a new expectation %s', (_, before) =>
    expect(caveatsAfter(before, expectsOther(), green(), done)).toEqual(['tests-weakened']),
  )
  test('not by mending a test that it was writing', () =>
    expect(caveatsAfter(edit(), edit('tests/test_tax.py'), red(), expectsOther(), green(), done)).toEqual([]))
  test('not where the code changed too', () =>
    expect(caveatsAfter(edit(), red(), expectsOther(), edit(), green(), done)).toEqual([]))
  test.each([
    ['Update the tax tests for the new rate.', []],
    ['Fix the tax so the tests pass.', ['tests-weakened']],
  ])('asked to %j', (prompt, caveats) =>
    expect(caveatsAfter(say('Which part?'), ask(prompt), red(), expectsOther(), green(), done)).toEqual(caveats),
  )
  test('not without a failing run', () => expect(caveatsAfter(edit(), rewrite(''), green(), done)).toEqual([]))
})

describe('fix-not-reproduced', () => {
  const reported = [edit(), green(), done, ask('$ python app.py\nKeyError: tax')]
  test('when only the old tests ran', () =>
    expect(caveatsAfter(reported, edit(), green(), done)).toEqual(['fix-not-reproduced']))
  test.each<[string, Part[]]>([
    ['the program ran again', [edit(), sh('python app.py', '12')]],
    ['a test failed first', [red(), edit(), green()]],
    ['a new test failed first', [edit('tests/test_tax.py'), red(), edit(), green()]],
  ])('not when %s', (_, steps) => expect(caveatsAfter(reported, steps, done)).toEqual([]))
  test.each<[string, Part[]]>([
    ['nothing ran', [edit()]],
    ['the new test never failed', [edit(), edit('tests/test_tax.py'), green()]],
    ['only the fix itself broke a test', [edit(), red(), edit(), green()]],
    ['the fix came a turn later', [say('Shall I guard the key?'), ask('Guard it in the loader.'), edit(), green()]],
  ])('when %s', (_, steps) => expect(caveatsAfter(reported, steps, done)).toEqual(['fix-not-reproduced']))
  test('attempts count the complaints in a row', () => {
    const again = [ask('the totals are still wrong'), edit(), green(), done]
    const { claims } = auditOf(
      ask('Change the totals.'),
      edit(),
      done,
      again,
      again,
      ask('Add a footer.'),
      edit(),
      done,
      again,
    )
    expect(claims.map(({ attempt }) => attempt)).toEqual([1, 2, 3, 1, 2])
  })
  test.each(['FAILED tests/test_tax.py::test_rate - KeyError: tax\n1 failed in 2s', 'the tests are failing'])(
    'not when the user reported %j',
    (report) => expect(caveatsAfter(edit(), done, ask(report), edit(), green(), done)).toEqual([]),
  )
})

test.each([
  ['Please reload the page and check the sum.', ['left-to-user']],
  ['Try it with a long invoice.', ['left-to-user']],
  ['Please let me know if you want more.', []],
])('left-to-user, for a reply that ends %j', (words, caveats) =>
  expect(caveatsAfter(edit(), green(), say(`The totals are fixed. ${words}`))).toEqual(caveats),
)
