/** Picks the words in which an agent says what was wrong, and what it did about it. */
import { excerpt } from '../../../../shared/excerpt.ts'
import { assertions } from './phrases.ts'
import { anyPhrase, sentencesOf, withoutCodeBlocks } from './prose.ts'

const namesCause = anyPhrase(
  /(?:issue|problem|bug|cause|culprit|error|failure|crash)s?(?: \w+)?(?: (?:is|was|were|came|comes)\b|:)|caused by|because\b/,
  /(?:was|were) (?:\w+ing|never|not|only)\b|(?:did|was|were)(?:n't| not)\b|(?:is|was) wrong|the wrong \w/,
)
/** A plan or a question says nothing of what happened. */
const looksAhead = /^(?:\w+[,.!] )?(?:let me|let's|I'll|I will|I need to|I'm \w+ing|now let)\b|\?$/i
/** What the user is to try, or should see, is no account of the work. */
const advises = /\b(?:should|if you)\b|^(?:try|re-?run)\b/i
/** "Done." and "You're right." say little alone. */
const shortest = 25

/** A sentence that leads into a list says little without its first item. */
function quoted(sentences: string[], index: number): string | undefined {
  const [sentence, next] = [sentences[index], sentences[index + 1]]
  if (sentence === undefined) return undefined
  if (!/[:：]$/.test(sentence)) return excerpt(sentence, 280)
  return next === undefined ? undefined : excerpt(`${sentence} ${next}`, 280)
}

/** `opening` is the first sentence of any substance. */
export function accountIn(text: string): Partial<Record<'cause' | 'change' | 'opening', string>> {
  const sentences = sentencesOf(withoutCodeBlocks(text)).filter((each) => !looksAhead.test(each))
  const first = (holds: (sentence: string) => boolean): string | undefined =>
    quoted(
      sentences,
      sentences.findIndex((each) => each.length >= shortest && holds(each)),
    )
  return {
    // Further on, a reply gives the reasons for its new work.
    cause: first((each) => sentences.indexOf(each) < 3 && namesCause.test(each)),
    change: first((each) => assertions.changed.test(each) && !advises.test(each)),
    opening: first((each) => !advises.test(each)),
  }
}
