/**
 * Regular expressions that are run only on texts that have the trigrams for a match. A text matches few of the audit's
 * patterns, and counting its trigrams once costs less than one search.
 */
import { needOf } from './needs.ts'
import { Sieve } from './sieve.ts'
import { trigramsOf } from './trigrams.ts'

/** Making a pattern's sieves costs about as much as searching this many characters. */
const worthSieving = 30_000

export class Pattern {
  readonly #alternatives: { expression: RegExp; sieve: Sieve | null }[]
  #searched = 0

  /** It matches as they would if joined by `|`. None may have the `g` or `y` flag. */
  constructor(...alternatives: RegExp[]) {
    this.#alternatives = alternatives.map((expression) => ({ expression, sieve: null }))
  }

  test(text: string): boolean {
    return this.exec(text) !== null
  }

  exec(text: string): RegExpExecArray | null {
    const trigrams = this.#searched > worthSieving ? trigramsOf(text) : null
    if (!trigrams) this.#searched += text.length
    let first: RegExpExecArray | null = null
    for (const alternative of this.#alternatives) {
      const { expression } = alternative
      if (trigrams && !(alternative.sieve ??= new Sieve(needOf(expression))).passes(trigrams)) continue
      const match = expression.exec(text)
      if (match && match.index < (first?.index ?? Infinity)) first = match
    }
    return first
  }
}
