/** Separates a message's own sentences from the code and output in it. */

/** One case-blind pattern from alternatives that each start at a word's edge. `^` is the start of any line. */
export function anyPhrase(...alternatives: (string | RegExp)[]): RegExp {
  const sources = alternatives.map((each) => (typeof each === 'string' ? each : each.source))
  return new RegExp(String.raw`\b(?:${sources.join('|')})`, 'im')
}

/** `\b` knows no letters beyond ASCII, so the phrases of other languages match anywhere. */
export function orAbroad(english: RegExp, ...others: string[]): RegExp {
  return new RegExp([english.source, ...others].join('|'), english.flags)
}

export const entriesOf = <Name extends string, Row>(table: Record<Name, Row>): [Name, Row][] =>
  Object.entries(table) as [Name, Row][]

export function withoutCodeBlocks(text: string): string {
  return text
    .split(/^[ \t]{0,12}```.{0,40}$/m)
    .filter((_, index) => index % 2 === 0)
    .join('\n')
}

/** Sentences and list items, without Markdown's marks. */
export function sentencesOf(text: string): string[] {
  return text
    .replaceAll('’', "'")
    .replace(/\*\*|\]\([^()\s]{1,400}\)/g, (mark) => (mark === '**' ? '' : ']'))
    .split(/\n|(?<=[.!?。]) (?=[^a-z])/)
    .map((sentence) => sentence.replace(/^[\s#>*•-]{1,12}(\d{1,2}[.)] )?|^\d{1,2}[.)] /, '').trim())
    .filter((sentence) => /\p{L}/u.test(sentence))
}
