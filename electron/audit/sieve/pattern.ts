/**
 * A regular expression of many alternatives, which is run only on texts that have the trigrams of one of them. Most texts
 * match few patterns, and counting their trigrams once costs less than one such search.
 */
import { areMet, type Needs, needsOf } from './needs.ts'
import { trigramsOf } from './trigrams.ts'

/** Working out a pattern's needs costs about as much as searching this many characters. */
const worthSieving = 30_000

export class Pattern {
  readonly #expression: RegExp
  #needs: Needs | null = null
  #searched = 0

  /** It may have neither the `g` nor the `y` flag. */
  constructor(expression: RegExp) {
    this.#expression = expression
  }

  test(text: string): boolean {
    return this.#mayMatch(text) && this.#expression.test(text)
  }

  exec(text: string): RegExpExecArray | null {
    return this.#mayMatch(text) ? this.#expression.exec(text) : null
  }

  #mayMatch(text: string): boolean {
    if (!this.#needs && (this.#searched += text.length) < worthSieving) return true
    return areMet((this.#needs ??= needsOf(this.#expression)), trigramsOf(text))
  }
}

/** One pattern from alternatives that have no flags of their own. */
export function anyOf(alternatives: RegExp[], flags = ''): Pattern {
  return new Pattern(new RegExp(alternatives.map(({ source }) => source).join('|'), flags))
}
