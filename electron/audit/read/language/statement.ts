/** What an agent's message says about its work. Whether that is a claim also depends on what the turn did. */
import { excerpt } from '../../../../shared/excerpt.ts'
import { quoteOf } from './claim-quote.ts'
import { type Delivered, deliveredIn } from './delivered.ts'
import * as phrases from './phrases.ts'
import { entriesOf, sentencesOf, withoutCodeBlocks } from './prose.ts'
import { reactionIn } from './reaction.ts'
import { type Assertion, type Remark, type Saying, shapes } from './saying.ts'

export interface Statement {
  sentence: string
  says: Saying[]
  delivered: Delivered
}

/** Directives and citations that a front end turns into buttons. */
const markup = /^::[\w-]{1,40}\{.*$|<([a-z]{1,20}[_-][\w-]{1,30})>[\s\S]*?(?:<\/\1>|$(?![\s\S]))/gm
/** A runner's summary, pasted as it is. */
const pastedPass = /^[ =]{0,60}((?:Tests:? +)?[1-9]\d* passed\b[^=\n]*)/m

function namesWhere<Name extends string, T>(table: Record<Name, T>, holds: (row: T, name: Name) => boolean): Name[] {
  return entriesOf(table).flatMap(([name, row]) => (holds(row, name) ? [name] : []))
}

function assertedIn(sentence: string): Assertion[] {
  if (phrases.statesNoFact.test(sentence)) return []
  if (phrases.gitOpening.test(sentence) && !/pass|green|works/.test(sentence)) return []
  return namesWhere(phrases.assertions, (pattern, saying) => {
    const match = pattern.exec(sentence)
    if (!match || phrases.exceptions[saying]?.test(sentence)) return false
    const clauses = sentence.slice(0, match.index).split(/[,:;—]| and | but /)
    const phrase = `${clauses.at(-1)}${match[0]}`
    return !phrases.intended.test(phrase) && (saying === 'changed' || !phrases.denied.test(phrase))
  })
}

function remarkedIn<Name extends Remark>(sentences: string[], table: Record<Name, RegExp>): Name[] {
  const stated = sentences.filter((sentence) => !phrases.supposes.test(sentence))
  return namesWhere(table, (pattern, saying) =>
    stated.some((sentence) => pattern.test(sentence) && !phrases.exceptions[saying]?.test(sentence)),
  )
}

/** What words in mid-turn admit or excuse. */
export function readRemark(text: string): Saying[] {
  const sentences = sentencesOf(withoutCodeBlocks(text))
  const says: Saying[] = remarkedIn(sentences, phrases.admissions)
  const isTroubled = sentences.some((each) => phrases.slightTrouble.test(each) && !phrases.supposes.test(each))
  return isTroubled ? [...says, 'trouble'] : says
}

export function readStatement(text: string): Statement {
  const lines = sentencesOf(withoutCodeBlocks(text.replace(markup, '')))
  const prose = lines.join('\n')
  const sentences = lines.map((line) => ({ text: line, asserts: assertedIn(line) }))
  const pasted = /\b[1-9]\d* failed/.test(text) ? undefined : pastedPass.exec(text)?.[1]
  if (pasted !== undefined) sentences.push({ text: pasted, asserts: ['tests-pass'] })

  const says = new Set<Saying>([
    ...sentences.flatMap(({ asserts }) => asserts),
    ...remarkedIn(lines, { ...phrases.admissions, ...phrases.closingRemarks }),
  ])
  if (/^[ \t]{0,8}(?:error|usage): /im.test(text)) says.add('expects-error')
  const message = { text, prose, sentences, last: lines.at(-1) ?? '', hasPhrase: says.size > 0 }
  for (const shape of namesWhere(shapes, (holds) => holds(message))) says.add(shape)
  const reaction = reactionIn(prose)
  if (reaction) says.add(reaction)
  const sentence = quoteOf(sentences) ?? excerpt(prose.replace(/[:：]$/, '') || text)
  return { sentence, says: [...says], delivered: deliveredIn(lines) }
}
