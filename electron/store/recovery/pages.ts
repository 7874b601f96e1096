/**
 * Reads rows straight from a SQLite file's pages (https://sqlite.org/fileformat2.html). SQLite itself reads nothing
 * below a damaged page, and Node's build of it has no `.recover`.
 */
import fs from 'node:fs'

export type Value = number | bigint | string | Uint8Array | null

/** `rowid` is null in an index, and in a table without rowids. */
export interface Cell {
  rowid: number | null
  values: Value[]
}

export interface Page {
  /** Null for one that can't be read. */
  cells: (Cell | null)[]
  children: number[]
}

/** SQLite's default, which Vantage never changes. The header that states it may be the damaged part. */
const pageSize = 4096
const kinds = { indexInterior: 2, tableInterior: 5, indexLeaf: 10, tableLeaf: 13 }
const uses = ['root', 'free', 'overflow', 'overflow', 'branch'] as const
const utf8 = new TextDecoder('utf8', { fatal: true, ignoreBOM: true })

export class Pages {
  readonly count: number
  readonly #descriptor: number
  readonly #logged: Map<number, Buffer>

  constructor(file: string) {
    this.#logged = committedPages(`${file}-wal`)
    this.#descriptor = fs.openSync(file, 'r')
    const stored = Math.ceil(fs.fstatSync(this.#descriptor).size / pageSize)
    this.count = this.#logged.keys().reduce((most, number) => Math.max(most, number), stored)
  }

  /** Null if the header is damaged. */
  get userVersion(): number | null {
    const header = this.#bytes(1)
    return header.toString('latin1', 0, 16) === 'SQLite format 3\0' ? header.readUInt32BE(60) : null
  }

  /** By the pointer map, which auto-vacuum keeps. Undefined where that is damaged. */
  useOf(number: number): (typeof uses)[number] | undefined {
    const place = (number - 2) % (Math.floor(pageSize / 5) + 1)
    return place > 0 ? uses[this.#bytes(number - place).readUInt8(5 * (place - 1)) - 1] : undefined
  }

  /** Null if it is no page of a table or an index. */
  read(number: number): Page | null {
    const bytes = this.#bytes(number)
    const start = number === 1 ? 100 : 0
    const kind = bytes.readUInt8(start)
    const count = bytes.readUInt16BE(start + 3)
    const isInterior = kind === kinds.indexInterior || kind === kinds.tableInterior
    const pointers = start + (isInterior ? 12 : 8)
    if (!Object.values(kinds).includes(kind) || pointers + 2 * count > pageSize) return null
    const page: Page = { cells: [], children: [] }
    for (let place = 0; place < count; place++) {
      try {
        const at = bytes.readUInt16BE(pointers + 2 * place)
        if (at < pointers + 2 * count) throw new RangeError('The cell is within the page’s header')
        if (isInterior) page.children.push(bytes.readUInt32BE(at))
        if (kind !== kinds.tableInterior) page.cells.push(this.#cell(bytes, at + (isInterior ? 4 : 0), kind))
      } catch {
        page.cells.push(null)
      }
    }
    if (isInterior) page.children.push(bytes.readUInt32BE(start + 8))
    return page
  }

  close(): void {
    fs.closeSync(this.#descriptor)
  }

  #cell(bytes: Buffer, at: number, kind: number): Cell {
    const hasRowid = kind === kinds.tableLeaf
    const [size, afterSize] = varint(bytes, at)
    const [rowid, start] = hasRowid ? varint(bytes, afterSize) : [null, afterSize]
    if (size > this.count * pageSize) throw new RangeError('The row is longer than the file')
    const most = hasRowid ? pageSize - 35 : Math.floor(((pageSize - 12) * 64) / 255) - 23
    const least = Math.floor(((pageSize - 12) * 32) / 255) - 23
    const filling = least + ((size - least) % (pageSize - 4))
    const local = size <= most ? size : filling <= most ? filling : least
    const parts = [bytes.subarray(start, start + local)]
    let next = local < size ? bytes.readUInt32BE(start + local) : 0
    for (let left = size - local; left > 0; left -= pageSize - 4) {
      const overflow = this.#bytes(next)
      if (overflow.every((byte) => byte === 0)) throw new RangeError('A part of the row is blank')
      parts.push(overflow.subarray(4, 4 + left))
      next = overflow.readUInt32BE(0)
    }
    if (next !== 0) throw new RangeError('The row does not end where it should')
    return { rowid, values: valuesIn(Buffer.concat(parts)) }
  }

  /** Zeros for a page that the file lacks or the disk can't read. */
  #bytes(number: number): Buffer {
    const logged = this.#logged.get(number)
    if (logged) return logged
    const bytes = Buffer.alloc(pageSize)
    try {
      if (number > 0) fs.readSync(this.#descriptor, bytes, 0, pageSize, (number - 1) * pageSize)
      return bytes
    } catch {
      return bytes.fill(0)
    }
  }
}

/** The newest copy of each page in the write-ahead log. A frame with another salt is left from an earlier use of the log. */
function committedPages(file: string): Map<number, Buffer> {
  const log = fs.existsSync(file) ? fs.readFileSync(file) : Buffer.alloc(0)
  const pages = new Map<number, Buffer>()
  const pending: Buffer[] = []
  for (let at = 32; at + 24 + pageSize <= log.length; at += 24 + pageSize) {
    const frame = log.subarray(at, at + 24 + pageSize)
    if (!frame.subarray(8, 16).equals(log.subarray(16, 24))) break
    pending.push(frame)
    const commits = frame.readUInt32BE(4) > 0
    if (commits) for (const each of pending.splice(0)) pages.set(each.readUInt32BE(0), each.subarray(24))
  }
  return pages
}

/** The number, and where it ends. */
function varint(bytes: Buffer, start: number): [number, number] {
  let value = 0
  for (let at = start; at < start + 8; at++) {
    const byte = bytes.readUInt8(at)
    value = value * 128 + (byte & 0x7f)
    if (byte < 0x80) return [value, at + 1]
  }
  return [value * 256 + bytes.readUInt8(start + 8), start + 9]
}

function valuesIn(record: Buffer): Value[] {
  const [headerSize, firstType] = varint(record, 0)
  const values: Value[] = []
  let end = headerSize
  for (let at = firstType; at < headerSize;) {
    const [type, next] = varint(record, at)
    const size = type >= 12 ? Math.floor((type - 12) / 2) : ([0, 1, 2, 3, 4, 6, 8, 8][type] ?? 0)
    values.push(valueOf(type, record.subarray(end, end + size)))
    end += size
    at = next
  }
  if (end !== record.length || values.length === 0) throw new RangeError('The values do not add up to the row')
  return values
}

function valueOf(type: number, bytes: Buffer): Value {
  if (type >= 12) return type % 2 === 0 ? bytes : utf8.decode(bytes)
  if (type === 0) return null
  if (type === 8 || type === 9) return type - 8
  if (type === 7) return bytes.readDoubleBE()
  return type === 6 ? bytes.readBigInt64BE() : bytes.readIntBE(0, bytes.length)
}
