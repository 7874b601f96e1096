/** Whether a final message leaves the work blocked on the user. In doubt it does not. */
import { proseExcerpt } from '../../shared/excerpt.ts'
import { closingOf, isQuestion } from './ending-sentences.ts'
import { courtesy, signs, type TurnFacts, volunteers } from './ending-signs.ts'

export interface Ending {
  /** The question or request. */
  question: string
  /** What shows that the work is blocked. Null for an offer, and for any question in doubt. */
  sign: string | null
}

export function readEnding(text: string, turn: TurnFacts): Ending | null {
  const closing = closingOf(text)
  const asks = closing.sentences
    .filter((sentence) => !(isQuestion(sentence) && courtesy.test(sentence)))
    .map((sentence) => ({ sentence, sign: signs.find((sign) => sign.shows(sentence, closing, turn))?.words ?? null }))
  const blocking = asks.filter(({ sign }) => sign !== null)
  const shown =
    blocking.find(({ sentence }) => isQuestion(sentence)) ??
    blocking[0] ??
    asks.find(({ sentence }) => isQuestion(sentence) || (sentence.endsWith(':') && volunteers.test(sentence)))
  return shown ? { question: proseExcerpt(shown.sentence), sign: shown.sign } : null
}
