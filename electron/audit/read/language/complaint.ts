/** Whether a prompt finds fault with the work. Set phrases decide the plain cases, and the rest go by its form. */
import {
  broken,
  challenges,
  duplicate,
  failingCheck,
  imagined,
  inPassing,
  movesOn,
  notAsAsked,
  review,
  symptom,
  symptomInOtherLanguages,
} from './complaint-phrases.ts'
import { formOf, praises, type Form } from './form.ts'
import type { Passage } from './quote.ts'

export type Grievance =
  /** Something does not work. */
  | 'broken'
  /** One of the project's checks fails. */
  | 'failing-check'
  | 'not-as-asked'
  /** The project already had what was built. */
  | 'duplicate'
  /** It describes a symptom, or challenges the result. */
  | 'doubts'
  /** A word in it could name a symptom. */
  | 'symptom'
  | Form

const phrases: [Grievance, RegExp][] = [
  ['duplicate', duplicate],
  ['failing-check', failingCheck],
  ...broken.map((pattern): [Grievance, RegExp] => ['broken', pattern]),
  ...notAsAsked.map((pattern): [Grievance, RegExp] => ['not-as-asked', pattern]),
]

const contrast = /\b(?:but|however|though|except|yet|still(?! works| pass))\b/i
/** It asks to be told that something is so. */
const tagQuestion = /\b(?:right|yes|no|correct)\?$/i

/** Each with the sentence that shows it, the surest first. `sentences` are the first few of `prose`, and its last. */
export function grievancesIn(sentences: string[], prose: string): [Grievance, Passage][] {
  const [first = ''] = sentences
  const together = sentences.join('\n')
  const opening = sentences.slice(0, 2).join(' ')
  if (movesOn.test(opening) || review.test(together)) return []
  const found: [Grievance, Passage][] = []
  const isContent = praises(first) && !contrast.test(together)
  for (const [grievance, pattern] of phrases) {
    const sentence = (pattern.test(together) ? sentences : []).find((each) => {
      const match = pattern.exec(each)
      if (!match || tagQuestion.test(each)) return false
      const upToFault = each.slice(0, match.index + match[0].length)
      if (imagined.test(upToFault) || inPassing.test(upToFault)) return false
      // After praise, a fault is in this work only if it is said to be new.
      return !isContent || (/\bnow\b/i.test(each) && !praises(each))
    })
    if (sentence !== undefined) found.push([grievance, { text: sentence, naming: pattern }])
  }
  if (!isContent && challenges.test(first)) found.push(['doubts', { text: first }])

  const form = imagined.test(first) ? null : formOf(prose)
  if (form === null) return found
  const telling = sentences.find(
    (each) => !/[^?]\?$|\byet\b/.test(each) && (symptom.test(each) || symptomInOtherLanguages.test(each)),
  )
  if (telling !== undefined)
    found.push([form === 'description' ? 'doubts' : 'symptom', { text: telling, naming: symptom }])
  return [...found, [form, { text: first }]]
}
