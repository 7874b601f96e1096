/** One line of bytes -> one JSON row, or the reason why it is none. */
import { type JsonObject, parseObject } from '../../shared/json.ts'

export const maxRowBytes = 64 * 1024 * 1024
const maxNesting = 50_000

export function decodeRow(bytes: Buffer): JsonObject | 'blank' | 'corrupt' | 'refused' {
  if (bytes.length > maxRowBytes || nestsTooDeep(bytes)) return 'refused'
  const text = bytes.toString('utf8')
  const row = bytes[0] === 0x7b ? parseObject(text) : null
  if (row) return row
  // `trim` also removes a byte order mark. A crash can leave a run of zero bytes before the next row.
  const trimmed = text.replaceAll('\0', '').trim()
  return trimmed === '' ? 'blank' : (parseObject(trimmed) ?? 'corrupt')
}

function nestsTooDeep(bytes: Buffer): boolean {
  if (bytes.length < 2 * maxNesting) return false
  let depth = 0
  for (let index = 0; index < bytes.length; index++) {
    const byte = bytes[index]
    if (byte === 0x22) index = endOfString(bytes, index)
    else if (byte === 0x5d || byte === 0x7d) depth--
    else if ((byte === 0x5b || byte === 0x7b) && ++depth > maxNesting) return true
  }
  return false
}

function endOfString(bytes: Buffer, start: number): number {
  for (let quote = bytes.indexOf(0x22, start + 1); quote >= 0; quote = bytes.indexOf(0x22, quote + 1)) {
    let backslashes = 0
    while (bytes[quote - 1 - backslashes] === 0x5c) backslashes++
    if (backslashes % 2 === 0) return quote
  }
  return bytes.length
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
}
