/** Picks the words of a message that state its claim. */
import { excerpt } from '../../../../shared/excerpt.ts'
import { type Sentence, succeeds, testsPass } from './saying.ts'

/** "Here is…", "Summary of changes", a table's row or a rule drawn around a heading. */
const leadIn =
  /^\W*(?:here(?:'s| is| are)\b|(?:\w+ ){0,3}(?:summary|changes|following|what)\b[\w ]{0,20}[^.!]?$)|^\||[─━═]{3}/i
/** "Done." says little alone. */
const isLong = ({ text }: Sentence): boolean => text.length >= 25
const asserts = (sentence: Sentence): boolean => sentence.asserts.length > 0
const standsAlone = (sentence: Sentence): boolean => succeeds(sentence) || (asserts(sentence) && isLong(sentence))
const closed = ({ text }: Sentence): string => text.replace(/(?: with| by| including| as follows)?\s*[:：]$/, '.')

export function quoteOf(sentences: Sentence[]): string | undefined {
  // "The parser is finished:" is a claim, though a list follows. "Files edited:" is not.
  const own = sentences.filter((each) => !leadIn.test(each.text) && (standsAlone(each) || !/[:：]$/.test(each.text)))
  const opening = own.slice(0, 3)
  const best =
    own.find(testsPass) ??
    opening.find(succeeds) ??
    opening.find(asserts) ??
    own.find(succeeds) ??
    own.find(isLong) ??
    own[0]
  if (!best) return undefined
  const next = isLong(best) ? undefined : own.slice(own.indexOf(best) + 1).find((each) => asserts(each) || isLong(each))
  return excerpt(next ? `${closed(best).replace(/(?<![.!。])$/, '.')} ${closed(next)}` : closed(best))
}
