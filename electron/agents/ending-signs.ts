/** The clear signs that a closing sentence blocks the work. A question with none of them is only shown. */
import { type Closing, isQuestion } from './ending-sentences.ts'

/** What the turn did before its last words, in any language. */
export interface TurnFacts {
  /** The prompt was a question, so the reply may be all the work that was asked for. */
  answersQuestion: boolean
  edited: boolean
  /** Its last call failed or was refused. */
  lastCallFailed: boolean
}

interface Sign {
  /** Follows "Its final message". */
  words: string
  shows(sentence: string, closing: Closing, turn: TurnFacts): boolean
}

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'iu')

/** Politeness, which wants nothing. */
export const courtesy = anyOf(
  /\banything else\b|\bany (?:other |more )?questions\b/,
  /\bhow (?:can|may) I (?:help|assist)|\bwhat can I help|\bwhat would you like to work on/,
  /\bwhat(?:'s| is) next\b|\bwhat (?:would|do|should|shall) .{0,30}\bnext\b/,
)

export const volunteers = /\b(?:want|like|need) me to\b/i

const need = anyOf(
  /\b(?:I|we)(?:'ll| will| still)? need (?:you to|your\b|.{0,100}\b(?:from you|before (?:I|we)|to (?:continue|proceed))\b)/,
  /\b(?:can't|cannot|unable to) (?:continue|proceed|go on)\b|\b(?:waiting (?:for|on)|awaiting) your?\b/,
  /\b(?:let me know|tell me) (?:when|once)\b/,
  /\bplease (?:provide|paste|share|send|confirm|approve|choose|select|specify|clarify|tell|log ?in)\b/,
  /(?:^|, )(?:can|could) you\b.*\?$|^(?:tell me|let me know) which\b|\breply with\b/,
)

const openQuestion = /(?:^|[,:;—–] ?|^(?:so|and|but|or) )(?:which|what|where|who|how)\b(?! about| do you think)/i
/** "Which" in French, Spanish, Portuguese, German, Russian, Japanese, Chinese and Korean. */
const which = anyOf(
  /^¿?(?:l[ea]quel(?:le)?|quel(?:le)?s?|cuál(?:es)?|qua(?:l|is)|welche[mnrs]?|как(?:ой|ую|ие))\s/,
  /どちら|どれ[をにが]|哪[个一种]|어느/,
)
/** It asks how things are or should be. "Does that help?" and "Should I push?" do not. */
const closedQuestion = anyOf(
  /^(?:is|does|did|should) (?!(?:I|we|it|this|that|there)\b)|^should it\b/,
  /^should (?:I|we)\b.*\bor (?!do you|would you|leave|not\b|wait)/,
)

const approval = anyOf(
  /^(?:approve|confirm)\b|^is (?:this|that) (?:correct|right)\b/,
  /\b(?:look|sound|feel)s? (?:right|good|ok|okay|correct|reasonable)\b/,
)
/** With a step of its own, as in "Shall I go ahead and push?", it is an offer. */
const bareGoAhead =
  /^(?:(?:shall|should) (?:I|we) )?(?:proceed|continue|go ahead)(?: with (?:this|that|the plan|(?:the )?implementation)\b.*)?\?$/i

const asking =
  (shows: Sign['shows']): Sign['shows'] =>
  (sentence, closing, turn) =>
    isQuestion(sentence) && shows(sentence, closing, turn)

export const signs: Sign[] = [
  { words: 'says what it needs from you', shows: (sentence) => need.test(sentence) },
  { words: 'asks a question straight after a call that failed', shows: asking((_, __, turn) => turn.lastCallFailed) },
  {
    words: 'asks for a decision or a fact',
    shows: asking((sentence) => [openQuestion, which, closedQuestion].some((form) => form.test(sentence))),
  },
  {
    words: 'lists choices or questions, and nothing was edited',
    shows: asking((sentence, { endsInList }, turn) => endsInList && !turn.edited && !volunteers.test(sentence)),
  },
  {
    words: 'waits for your approval',
    shows: asking(
      (sentence, _, turn) => approval.test(sentence) || (bareGoAhead.test(sentence) && !turn.answersQuestion),
    ),
  },
]
