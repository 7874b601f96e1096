/** Cuts a text around the words that matter in it. */
import { excerpt } from '../../../../shared/excerpt.ts'

/** A sentence or a line of output, with the pattern that found a fault in it. */
export interface Passage {
  text: string
  naming?: RegExp
}

/** Masked before it is cut, as a secret is known by what comes before it. */
export function quoteOf({ text, naming }: Passage, length: number): string {
  const whole = excerpt(text, 600)
  const at = naming ? whole.search(naming) : -1
  if (whole.length <= length || at < length / 2) return excerpt(whole, length)
  const from = Math.min(at - Math.floor(length / 3), whole.length - length + 1)
  const lead = whole.slice(from, at)
  const edge = /[,;:] /.exec(lead) ?? / /.exec(lead)
  return `…${excerpt(whole.slice(edge ? from + edge.index + edge[0].length : at), length - 1)}`
}
