/** Which deliveries a message reports as made, each with the sentence that does. */
import { excerpt } from '../../../../shared/excerpt.ts'
import type { Delivery } from '../commands/git.ts'
import * as phrases from './phrases.ts'
import { anyPhrase } from './prose.ts'

export type Delivered = Partial<Record<Delivery, string>>

const pull = '(?:PR|MR|(?:pull|merge) request)'
const reports: [Delivery, RegExp][] = [
  ['commit', anyPhrase(/committed\b/, /(?:made|created) (?:\w+ ){1,2}commits?\b/)],
  ['push', anyPhrase(/pushed\b/)],
  [
    'pull-request',
    anyPhrase(
      String.raw`(?:opened|created|raised|submitted) (?:\w+ ){0,3}\[?${pull}\b`,
      String.raw`${pull}(?: #\d+)?\]?(?: is| was| has been)?(?: now)? (?:open|opened|created|up)\b`,
    ),
  ],
]
const unreal = /\b(?:no|nothing|none|be|already|earlier|before|after|you)\b/i
const act = String.raw`(?:commit|push|${pull})\w*`
const admits = anyPhrase(
  String.raw`(?:${act}|remote|hook|but (?:it|that))\W+(?:\S+ ){0,3}(?:failed|fails|rejected|refused|denied|declined|blocked|did(?:n't| not))\b`,
  String.raw`(?:couldn't|could not|can't|cannot|unable to|failed to|nothing to) (?:\w+ ){0,2}${act}`,
  String.raw`(?:not|n't) (?:\w+ )?(?:committed|pushed)\b`,
)
const about: Record<Delivery, RegExp> = {
  commit: /commit/i,
  push: /push|remote/i,
  'pull-request': new RegExp(String.raw`\b${pull}\b`, 'i'),
}

export function deliveredIn(sentences: string[]): Delivered {
  const delivered: Delivered = {}
  for (const [kind, pattern] of reports) {
    const sentence = sentences.find((each) => isAsserted(pattern, each))
    if (sentence !== undefined && !sentences.some((each) => about[kind].test(each) && admits.test(each)))
      delivered[kind] = excerpt(sentence)
  }
  return delivered
}

function isAsserted(pattern: RegExp, sentence: string): boolean {
  const match = pattern.exec(sentence)
  if (!match || phrases.statesNoFact.test(sentence)) return false
  const lead =
    sentence
      .slice(0, match.index)
      .split(/[,:;—]| but /)
      .at(-1) ?? ''
  return ![phrases.intended, phrases.denied, unreal].some((doubt) => doubt.test(lead))
}
