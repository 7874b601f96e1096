/** The wire format between Vantage and probe.sh. */
import { limits } from './limits.ts'

export const recordSeparator = '\u001e'
export const unitSeparator = '\u001f'

export interface Frame {
  tag: string
  /** Null if it was over the limit. */
  body: Buffer | null
}

const longestTag = 64

/** Splits a stream at each line that begins with the nonce. A frame's body is what came before that line. */
export function frameReader(nonce: string, mostBytes = limits.replyBytes): (chunk: Buffer) => Frame[] {
  const mark = Buffer.from(`\n${nonce} `)
  let pieces: Buffer[] = []
  let size = 0
  let undecided = Buffer.alloc(0)

  function keep(piece: Buffer): void {
    size += piece.length
    if (size > mostBytes) pieces = []
    else if (piece.length > 0) pieces.push(piece)
  }

  return (chunk) => {
    const frames: Frame[] = []
    let rest = undecided.length > 0 ? Buffer.concat([undecided, chunk]) : chunk
    for (let at = rest.indexOf(mark); at >= 0; at = rest.indexOf(mark)) {
      const tag = rest.subarray(at + mark.length, at + mark.length + longestTag)
      const end = tag.indexOf('\n')
      if (end < 0 && tag.length < longestTag) break
      keep(rest.subarray(0, end < 0 ? at + mark.length : at))
      rest = rest.subarray(at + mark.length + end + 1)
      if (end < 0) continue
      frames.push({ tag: tag.toString('latin1', 0, end), body: size > mostBytes ? null : Buffer.concat(pieces) })
      pieces = []
      size = 0
    }
    const decided = Math.max(0, rest.length - mark.length - longestTag)
    keep(rest.subarray(0, decided))
    undecided = Buffer.from(rest.subarray(decided))
    return frames
  }
}

/** A pipe keeps a write of up to 512 bytes whole, and a character takes at most four. */
const piecePattern = /[^]{1,120}/gu

export function encodeRequest(id: number, verb: string, args: (string | number)[]): string {
  const lines = args.flatMap((argument) => {
    const escaped = String(argument).replaceAll('\\', '\\\\').replaceAll('\n', '\\n')
    const pieces = escaped.match(piecePattern) ?? ['']
    return pieces.map((piece, index) => (index === pieces.length - 1 ? '=' : '+') + piece)
  })
  return [...lines, `!${id} ${verb}\n`].join('\n')
}

/** The lines of a section, from its earlier lines and the script's `difference`. */
export function applyDifference(old: string[], difference: string): string[] {
  const lines: string[] = []
  for (const line of difference.split('\n')) {
    const run = /^=([1-9]\d*) (\d+)$/.exec(line)
    if (run) for (const kept of old.slice(Number(run[1]) - 1, Number(run[1]) - 1 + Number(run[2]))) lines.push(kept)
    else if (line.startsWith('+')) lines.push(line.slice(1))
    if (lines.length > limits.sectionLines) throw new RangeError(`A list has over ${limits.sectionLines} lines`)
  }
  return lines
}

/** The records of a body. Each begins a line with the separator, and may run over several. */
export function recordsOf(text: string): string[] {
  return `\n${text.replace(/\n$/, '')}`.split(new RegExp(`\\n\\n?${recordSeparator}`)).slice(1)
}
