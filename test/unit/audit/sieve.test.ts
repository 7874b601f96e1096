import fs from 'node:fs'
import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { readOutput } from '../../../electron/audit/commands/output.ts'
import { readPrompt } from '../../../electron/audit/language/prompt.ts'
import { readStatement } from '../../../electron/audit/language/statement.ts'
import { needOf } from '../../../electron/audit/sieve/needs.ts'
import { Pattern, worthSieving } from '../../../electron/audit/sieve/pattern.ts'
import { Sieve } from '../../../electron/audit/sieve/sieve.ts'
import { trigramsOf } from '../../../electron/audit/sieve/trigrams.ts'
import { runs } from '../../support/property.ts'

const passes = (expression: RegExp, text: string) => new Sieve(needOf(expression)).passes(trigramsOf(text))

test.each([
  [/tests? pass/i, 'The TESTS PASS', 'the tests ran'],
  [/\b[1-9]\d* failed/, '12 failed', 'none failed'],
  [/(?:is|are) (?:not )?done$/, 'they are done', 'they are doing'],
  [/ok(?= 1)/, 'ok 1', 'ok then'],
  [/还是|не /, '还是', 'plain words'],
  [/a👍b|ſk/iu, 'a👍b', 'a c'],
  [/ab+cd/, 'abbbcd', 'ab cd'],
])('%s lets %j through, and stops %j', (expression, match, other) => {
  expect([passes(expression, match), passes(expression, other)]).toEqual([true, false])
})

test('a text longer than the scratch space is counted to its end', () => {
  expect(passes(/needle/, `${'hay '.repeat(5000)}needle`)).toBe(true)
})

const characters = ['a', 'b', 'K', 's', '1', ' ', ':', '-', 'é', 'É', '\u017f', '\u212a', '👍']
const texts = fc.string({ unit: fc.constantFrom(...characters, '\n'), maxLength: 12, size: 'max' })
const { either: sources } = fc.letrec<Record<string, string>>((tie) => ({
  either: fc.array(tie('sequence'), { minLength: 1, maxLength: 2 }).map((parts) => parts.join('|')),
  sequence: fc.array(tie('element'), { minLength: 1, maxLength: 4 }).map((parts) => parts.join('')),
  element: fc.oneof(
    { maxDepth: 2 },
    {
      weight: 6,
      arbitrary: fc
        .tuple(
          fc.constantFrom(...characters, ...String.raw`. \d \D \s \w [ab] [^a] [a-z] [\d:] [👍a] [é-ü]`.split(' ')),
          fc.constantFrom('', '', '', '?', '+', '*', '{2}', '{1,2}?'),
        )
        .map((parts) => parts.join('')),
    },
    fc.constantFrom('^', '$', '\\b', '(?:(a|b)\\1)'),
    fc.tuple(tie('either'), fc.constantFrom('', '?', '{1,2}')).map(([inner, times]) => `(?:${inner})${times}`),
    fc.tuple(fc.constantFrom('=', '!', '<=', '<!'), tie('either')).map(([kind, inner]) => `(?${kind}${inner})`),
  ),
}))

test('no sieve stops a text that its expression matches', async () => {
  const flags = fc.constantFrom('', 'i', 'im', 'u', 'iu')
  await fc.assert(
    fc.property(sources!, flags, fc.array(texts, { minLength: 40, maxLength: 40 }), (source, flag, samples) => {
      const expression = new RegExp(source, flag)
      const sieve = new Sieve(needOf(expression))
      const matches = samples.flatMap((text) => [text, expression.exec(text)?.[0] ?? ''])
      expect(matches.filter((text) => expression.test(text) && !sieve.passes(trigramsOf(text)))).toEqual([])
    }),
    runs(500),
  )
})

test('a pattern finds the match that its alternatives would find as one expression', () => {
  const pattern = new Pattern(/cd/, /b/, /bc/)
  expect(['abcd', 'xcd', 'x'].map((text) => pattern.exec(text)?.[0])).toEqual(['b', 'cd', undefined])
})

test('the wording of the audit’s own tests reads the same with the sieves as without', () => {
  const lines = ['wording', 'complaints', 'commands', 'near-misses', 'hidden-failures']
    .map((name) => fs.readFileSync(`${import.meta.dirname}/${name}.test.ts`, 'utf8'))
    .flatMap((source) => source.match(/'[^'\n]{6,}'|"[^"\n]{6,}"/g) ?? [])
    .map((quoted) => quoted.slice(1, -1).replaceAll('\\n', '\n'))
  const signs = ['testsFailed', 'testsPassed', 'noTests', 'rejected', 'crashed', 'blocked'] as const
  const read = () =>
    lines.map((text) => [readPrompt(text), readStatement(text), signs.map((sign) => readOutput(text).line(sign))])
  const searches = [vi.spyOn(Pattern.prototype, 'test'), vi.spyOn(Pattern.prototype, 'exec')]
  const sieving = vi.spyOn(Sieve.prototype, 'passes').mockReturnValue(true)
  const without = read()
  // A pattern makes its sieves only once it has searched enough.
  const enough = '#'.repeat(worthSieving)
  sieving.mockReturnValue(false)
  for (const pattern of new Set(searches.flatMap((search) => search.mock.contexts as Pattern[]))) pattern.test(enough)
  expect(read()).not.toEqual(without)
  vi.restoreAllMocks()
  expect(read()).toEqual(without)
})
