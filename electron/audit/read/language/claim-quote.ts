/** Picks the words of a message that state its claim. A lead-in only points to them, and is never the quote. */
import { excerpt } from '../../../../shared/excerpt.ts'
import { anyPhrase } from './prose.ts'
import type { Saying } from './saying.ts'

export interface ReadSentence {
  sentence: string
  asserts: Saying[]
}

const pointsOn = anyPhrase(
  String.raw`(?<=^\W*)here(?:'s| is| are)\b`,
  String.raw`(?<=^\W*)(?:\w+ ){0,3}(?:summary|changes|following|what)\b[\w ]{0,20}[^.!]?$`, // Summary of changes
)
/** A table's row, or a rule drawn around a heading. */
const layout = /^\||[─━═]{3}/
/** "Done." says little alone. */
const shortest = 25
/** A message makes its point within its first few sentences. */
const opening = 3

const endsOpen = ({ sentence }: ReadSentence): boolean => /[:：]$/.test(sentence)
const succeeds = ({ asserts }: ReadSentence): boolean => asserts.some((saying) => saying !== 'changed')
const standsAlone = (each: ReadSentence): boolean =>
  succeeds(each) ||
  (each.asserts.length > 0 &&
    each.sentence.length >= shortest &&
    !/\b(?:now|is|are|it|to|which|that)\W+$/.test(each.sentence))

export function quoteOf(read: ReadSentence[]): string | undefined {
  const own = read.filter(({ sentence }) => !pointsOn.test(sentence) && !layout.test(sentence))
  // "The parser is finished:" is a claim, though a list follows. "Files edited:" is not.
  const whole = own.filter((each) => !endsOpen(each) || standsAlone(each))
  const first = whole.slice(0, opening)
  const best =
    whole.find(({ asserts }) => asserts.includes('tests-pass')) ??
    first.find(succeeds) ??
    first.find(({ asserts }) => asserts.length > 0) ??
    whole.find(succeeds) ??
    whole.find(({ asserts }) => asserts.length > 0) ??
    first.find(({ sentence }) => sentence.length >= shortest) ??
    first[0]
  if (!best) return undefined
  const later = best.sentence.length < shortest ? read.slice(read.indexOf(best) + 1) : []
  const following = later.filter((each) => whole.includes(each))
  const next = following.find((each) => each === later[0] || each.asserts.length > 0) ?? following[0]
  const closed = ({ sentence }: ReadSentence): string =>
    sentence.replace(/(?: with| by| including| as follows)?\s*[:：]$/, '.')
  if (!next) return excerpt(closed(best))
  return excerpt(`${closed(best)}${/[.!。]$/.test(closed(best)) ? '' : '.'} ${closed(next)}`)
}
