/** Whether a prompt finds fault with the work. Set phrases decide the plain cases, and the rest go by its form. */
import { challenges, faults, movesOn, review, symptom, unreported } from './complaint-phrases.ts'
import { formOf, praises } from './form.ts'
import { entriesOf } from './prose.ts'
import type { Passage } from './quote.ts'

/** `doubts` describes a symptom, or challenges the result. */
export type Grievance = keyof typeof faults | 'doubts' | NonNullable<ReturnType<typeof formOf>>

const contrast = /\b(?:but|however|though|except|yet|still(?! works| pass))\b/i
/** It asks to be told that something is so. */
const tagQuestion = /\b(?:right|yes|no|correct)\?$/i

/** Each with the sentence that shows it, the surest first. `sentences` are the first few of `prose`, and its last. */
export function grievancesIn(sentences: string[], prose: string): [Grievance, Passage][] {
  const [first = ''] = sentences
  const together = sentences.join('\n')
  if (movesOn.test(sentences.slice(0, 2).join(' ')) || review.test(together)) return []
  const found: [Grievance, Passage][] = []
  const isContent = praises(first) && !contrast.test(together)
  for (const [grievance, naming] of entriesOf(faults)) {
    const text = sentences.find((each) => {
      const match = naming.exec(each)
      if (!match || tagQuestion.test(each) || unreported.test(each.slice(0, match.index + match[0].length)))
        return false
      // After praise, a fault is in this work only if it is said to be new.
      return !isContent || (/\bnow\b/i.test(each) && !praises(each))
    })
    if (text !== undefined) found.push([grievance, { text, naming }])
  }
  if (!isContent && challenges.test(first)) found.push(['doubts', { text: first }])

  const form = unreported.test(first) ? null : formOf(prose)
  if (form === null) return found
  const telling = sentences.find((each) => !/[^?]\?$|\byet\b/.test(each) && symptom.test(each))
  if (form === 'description' && telling !== undefined) found.push(['doubts', { text: telling, naming: symptom }])
  return [...found, [form, { text: first }]]
}
