/** Text on its way into and out of the full-text table. */
import type { PastSession } from '../../../shared/history.ts'

/** These scripts put no spaces between words, so each character is indexed as one and searched for as a phrase. */
const unspaced = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/gu
const gap = '\u200b'

export function indexable(text: string): string {
  return text.replace(unspaced, `${gap}$&${gap}`)
}

export function plain(indexed: string): string {
  return indexed.replaceAll(gap, '')
}

/** Finds the words that start with it. Whatever it holds is text, and never FTS5's syntax. */
export function phraseOf(word: string): string {
  return `"${indexable(word).replaceAll('"', '""').replaceAll('\0', ' ')}"*`
}

/** Masked text holds no control characters, so these mark the hits. */
export const snippetOf = (column: number): string => `snippet(words, ${column}, char(1), char(2), '…', 24)`

export function matchOf(snippets: string[]): PastSession['match'] {
  const lines = snippets.flatMap((snippet) => plain(snippet).split('\n'))
  const found = lines.find((line) => line.includes('\u0001'))
  if (found === undefined) return null
  const parts = found.split('\u0001').flatMap((part) => part.split('\u0002'))
  return parts.map((text, place) => ({ text, hit: place % 2 === 1 })).filter(({ text }) => text !== '')
}
