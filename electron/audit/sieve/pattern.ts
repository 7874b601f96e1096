/**
 * Regular expressions that are run only on texts that have the trigrams for a match. A text matches few of the audit's
 * patterns, and counting its trigrams once costs less than one search.
 */
import { needOf } from './needs.ts'
import { Sieve } from './sieve.ts'
import { trigramsOf } from './trigrams.ts'

/** Making a pattern's sieves costs about as much as searching this many characters. */
export const worthSieving = 200_000

export class Pattern {
  readonly #alternatives: RegExp[]
  #sieves: Sieve[] | null = null
  #searched = 0

  /** It matches as they would if joined by `|`. None may have the `g` or `y` flag. */
  constructor(...alternatives: RegExp[]) {
    this.#alternatives = alternatives
  }

  test(text: string): boolean {
    return this.#possibleIn(text).some((expression) => expression.test(text))
  }

  exec(text: string): RegExpExecArray | null {
    let first: RegExpExecArray | null = null
    for (const expression of this.#possibleIn(text)) {
      const match = expression.exec(text)
      if (match && match.index < (first?.index ?? Infinity)) first = match
    }
    return first
  }

  #possibleIn(text: string): RegExp[] {
    if (!this.#sieves && (this.#searched += text.length) < worthSieving) return this.#alternatives
    const sieves = (this.#sieves ??= this.#alternatives.map((expression) => new Sieve(needOf(expression))))
    const trigrams = trigramsOf(text)
    return this.#alternatives.filter((_, index) => sieves[index]?.passes(trigrams))
  }
}
