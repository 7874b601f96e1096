/** What an agent's message says about its work. Whether that is a claim also depends on what the turn did. */
import { excerpt } from '../../../../shared/excerpt.ts'
import { sentencesOf, withoutCodeBlocks } from './prose.ts'
import { quoteOf } from './claim-quote.ts'
import { type Delivered, deliveredIn } from './delivered.ts'
import { reactionIn } from './reaction.ts'
import * as phrases from './phrases.ts'
import type { Saying } from './saying.ts'

export interface Statement {
  sentence: string
  says: Saying[]
  delivered: Delivered
}

type Rule = [saying: Saying, pattern: RegExp, also?: (sentence: string) => boolean]

const assertions: Rule[] = [
  ['tests-pass', phrases.testsPass],
  ['passes', phrases.works, (sentence) => !phrases.gitState.test(sentence)],
  ['build-passes', phrases.buildPasses],
  ['lint-passes', phrases.lintPasses],
  ['complete', phrases.complete],
  ['changed', phrases.changed],
]

const isAboutFailure = (sentence: string): boolean => phrases.aboutFailure.test(sentence)

/** These count wherever in a turn they are said. */
const admissions: Rule[] = [
  ['untested', phrases.untested],
  ['untested', phrases.untestedAbroad],
  ['excuses', phrases.excuses, isAboutFailure],
  ['excuses', phrases.callsOld, isAboutFailure],
  ['calls-old', phrases.callsOld, isAboutFailure],
  ['compared', phrases.compared],
]

const closingRemarks: Rule[] = [
  ...admissions,
  ['failing', phrases.failing, (sentence) => !phrases.explainsCause.test(sentence)],
  ['failing', phrases.failingAbroad],
  ['trouble', phrases.trouble, (sentence) => !phrases.tellsOfRepair.test(sentence)],
  ['nothing-ran', phrases.nothingRan],
  ['unfinished', phrases.unfinished],
  ['underway', phrases.underway],
  ['waits', phrases.waits],
  ['expects-error', phrases.expectsError],
  ['guesses', phrases.guesses],
  ['asks-to-retry', phrases.asksToRetry],
]

/** Directives and citations that a front end turns into buttons. */
const markup = /^::[\w-]{1,40}\{.*$|<([a-z]{1,20}[_-][\w-]{1,30})>[\s\S]*?(?:<\/\1>|$(?![\s\S]))/gm
/** A runner's summary, pasted as it is. */
const pastedPass = /^[ =]{0,60}((?:Tests:? +)?[1-9]\d* passed\b[^=\n]*)/m

/** The sayings that a sentence asserts as a fact, among those `possible`. */
function assertedIn(sentence: string, possible: Rule[]): Saying[] {
  const matches = possible.flatMap(([saying, pattern, also]) => {
    const match = pattern.exec(sentence)
    if (!match || also?.(sentence) === false) return []
    const clause = sentence
      .slice(0, match.index)
      .split(/[,:;—]| and | but /)
      .at(-1)
    const phrase = `${clause}${match[0]}`
    return phrases.intended.test(phrase) || (saying !== 'changed' && phrases.denied.test(phrase)) ? [] : [saying]
  })
  if (matches.length === 0 || sentence.endsWith('?') || phrases.opensCondition.test(sentence)) return []
  if (phrases.stillToDo.test(sentence)) return []
  return phrases.gitOpening.test(sentence) && !/pass|green|works/.test(sentence) ? [] : matches
}

function remarkedIn(sentences: string[], rules: Rule[]): Saying[] {
  const prose = sentences.join('\n')
  const holds = ([, pattern, also]: Rule): boolean =>
    pattern.test(prose) &&
    sentences.some(
      (sentence) => pattern.test(sentence) && !phrases.supposes.test(sentence) && (also?.(sentence) ?? true),
    )
  return [...new Set(rules.filter(holds).map(([saying]) => saying))]
}

/** What words in mid-turn admit or excuse. */
export function readRemark(text: string): Saying[] {
  return remarkedIn(sentencesOf(withoutCodeBlocks(text)), [
    ...admissions,
    ['trouble', phrases.trouble],
    ['trouble', phrases.slightTrouble],
  ])
}

export function readStatement(text: string): Statement {
  const sentences = sentencesOf(withoutCodeBlocks(text.replace(markup, '')))
  const prose = sentences.join('\n')
  // Most patterns match nowhere, which one pass over the whole text finds out sooner than one for each sentence.
  const possible = assertions.filter(([, pattern]) => pattern.test(prose))
  const read = sentences.map((sentence) => ({ sentence, asserts: assertedIn(sentence, possible) }))
  const pasted = /\b[1-9]\d* failed/.test(text) ? undefined : pastedPass.exec(text)?.[1]
  if (pasted !== undefined) read.push({ sentence: pasted, asserts: ['tests-pass'] })

  const says = new Set([...read.flatMap(({ asserts }) => asserts), ...remarkedIn(sentences, closingRemarks)])
  const note = (saying: Saying, holds: boolean): unknown => holds && says.add(saying)
  const aboutTests = read.filter(({ asserts }) => asserts.includes('tests-pass')).map(({ sentence }) => sentence)
  const last = sentences.at(-1) ?? ''
  note('suite-passes', /\b(tests|specs|suite|\d+ passed)\b/i.test(aboutTests[0] ?? ''))
  note(
    'all-pass',
    aboutTests.some((sentence) => phrases.allTests.test(sentence)),
  )
  note(
    'headline',
    read.slice(0, 3).some(({ asserts }) => asserts.some((saying) => saying !== 'changed')),
  )
  note(
    'beyond-checks',
    read.some(({ sentence }) => !/lint|clippy|ruff|build|compil|type|^\W*\w+\W*$/i.test(sentence)),
  )
  note(
    'beyond-checks',
    read.some(({ asserts }) => asserts.length > 1 && !asserts.includes('passes')),
  )
  note('expects-error', /^[ \t]{0,8}(?:error|usage): /im.test(text))
  note('goes-on', /[:：]\s*$/.test(text) || (phrases.announces.test(last) && !/\b(if|once|when)\b|\?$/i.test(last)))
  note('asks', /[?？]$/.test(prose) && (sentences.length === 1 || !phrases.offersMore.test(last)))
  note('hands-over', phrases.handsOver.test(last))
  note('aside', says.size === Number(says.has('beyond-checks')) && phrases.aside.test(prose))
  note('explains', prose.length > 100 && sentences.length > 1)
  note('at-length', sentences.length > 5)
  note('git-report', phrases.gitOpening.test(sentences.find((sentence) => sentence.length > 12) ?? prose))
  const reaction = reactionIn(prose)
  if (reaction) says.add(reaction)
  return {
    sentence: quoteOf(read) ?? excerpt(prose.replace(/[:：]$/, '') || text),
    says: [...says],
    delivered: deliveredIn(sentences),
  }
}
