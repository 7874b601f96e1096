/** Which runs of up to three characters a text has. Characters fall into 32 kinds, so that a set of kinds is one number. */

const letters = 'abcdefghijklmnopqrstuvwxyz'
const [digit, space, colon, blank, otherAscii, beyondAscii] = [26, 27, 28, 29, 30, 31]

const asciiKinds = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code).toLowerCase()
  if (letters.includes(character)) return letters.indexOf(character)
  if (character >= '0' && character <= '9') return digit
  return character === ' ' ? space : character === ':' ? colon : code < 32 ? blank : otherAscii
})

/** Characters that differ only in case are of one kind. */
export function kindOf(code: number): number {
  if (code < 128) return asciiKinds[code] ?? otherAscii
  // Under the `u` flag, the long s and the Kelvin sign are cases of ASCII letters.
  return code === 0x17f ? kindOf(0x73) : code === 0x212a ? kindOf(0x6b) : beyondAscii
}

/** For each pair of kinds, the set of those that follow it. The last entry is the set of all kinds in the text. */
export type Trigrams = Int32Array

export const anywhere = 32 * 32

export function after(first: number, second: number): number {
  return (first << 5) | second
}

const trigrams: Trigrams = new Int32Array(anywhere + 1)
let counted: string | null = null

/** Valid until the next call. Many patterns ask about one text in a row, and it is counted once. */
export function trigramsOf(text: string): Trigrams {
  if (text === counted) return trigrams
  counted = text
  trigrams.fill(0)
  let pair = 0
  let kinds = 0
  for (let index = 0; index < text.length; index++) {
    const kind = kindOf(text.charCodeAt(index))
    trigrams[pair] = (trigrams[pair] ?? 0) | (1 << kind)
    kinds |= 1 << kind
    pair = after(pair & 31, kind)
  }
  // A pair at the very end must count as present too.
  trigrams[pair] = (trigrams[pair] ?? 0) | (1 << blank)
  trigrams[anywhere] = kinds
  return trigrams
}
