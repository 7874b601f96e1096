/** Text on its way into and out of the full-text tables. */

/** A passage's id is its session's `n`, followed by this many bits of its own. The schema's trigger has it too. */
export const rowBits = 16

/** These scripts put no spaces between words, so each character is indexed as one and searched for as a phrase. */
const unspaced = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/gu
const gap = '\u200b'

export function indexable(text: string): string {
  return text.replace(unspaced, `${gap}$&${gap}`)
}

export function plain(indexed: string): string {
  return indexed.replaceAll(gap, '')
}

const partStart = /(?<=[\p{Ll}\d])\p{Lu}|(?<=\p{Lu})\p{Lu}(?=\p{Ll}{2})/gu

/** Each identifier from each of its inner parts on: `getCartTotal` gives `CartTotal Total`. The tokenizer splits at `_` itself. */
export function partsOf(text: string): string {
  const parts = new Set<string>()
  for (const { index } of text.matchAll(partStart))
    parts.add(/^[\p{L}\p{N}]*/u.exec(text.slice(index, index + 64))?.[0] ?? '')
  return [...parts].join(' ')
}

/** In lower case and without accents. Each character keeps its place. */
export function folded(text: string): string {
  return text.replace(/[\u00c0-\u052f\u1e00-\u1fff]/g, (letter) => letter.normalize('NFD').charAt(0)).toLowerCase()
}
