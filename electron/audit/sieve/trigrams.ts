/** Which runs of up to three characters a text has. Characters fall into 32 kinds, so that a set of kinds is one number. */

const letters = 'abcdefghijklmnopqrstuvwxyz'
const [digit, space, colon, blank, otherAscii, beyondAscii] = [26, 27, 28, 29, 30, 31]

const kindByCode = new Uint8Array(0x10000).fill(otherAscii).fill(blank, 0, 32).fill(beyondAscii, 128)
function assign(characters: string, kind: number): void {
  for (const character of characters) kindByCode[character.charCodeAt(0)] = kind
}
for (const [kind, letter] of letters.split('').entries()) assign(letter + letter.toUpperCase(), kind)
assign('0123456789', digit)
assign(' ', space)
assign(':', colon)
// Under the `u` flag, the long s and the Kelvin sign are cases of ASCII letters.
assign('\u017f', letters.indexOf('s'))
assign('\u212a', letters.indexOf('k'))

/** Characters that differ only in case are of one kind. */
export function kindOf(code: number): number {
  return kindByCode[code] ?? beyondAscii
}

/** For each pair of kinds, the set of those that follow it. The last entry is the set of all kinds in the text. */
export type Trigrams = Int32Array

export const anywhere = 32 * 32

export function after(first: number, second: number): number {
  return (first << 5) | second
}

const trigrams: Trigrams = new Int32Array(anywhere + 1)
let counted: string | null = null
/** Codes are read twice as fast from an array as from a string, which may be a slice of another. */
const scratch = new Uint16Array(8192)
const scratchBytes = Buffer.from(scratch.buffer)

/** Valid until the next call. Many patterns ask about one text in a row, and it is counted once. */
export function trigramsOf(text: string): Trigrams {
  if (text === counted) return trigrams
  counted = text
  const codes = text.length <= scratch.length ? scratch : new Uint16Array(text.length)
  const bytes = codes === scratch ? scratchBytes : Buffer.from(codes.buffer)
  bytes.write(text, 'utf16le')
  return count(codes, text.length, kindByCode, trigrams.fill(0))
}

function count(codes: Uint16Array, length: number, kinds: Uint8Array, found: Trigrams): Trigrams {
  let pair = 0
  let all = 0
  for (let index = 0; index < length; index++) {
    const kind = kinds[codes[index] ?? 0] ?? 0
    found[pair] = (found[pair] ?? 0) | (1 << kind)
    all |= 1 << kind
    pair = ((pair & 31) << 5) | kind
  }
  // A pair at the very end must count as present too.
  found[pair] = (found[pair] ?? 0) | (1 << blank)
  found[anywhere] = all
  return found
}
