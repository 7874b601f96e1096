/** Follows a file of JSON lines: only appended bytes are read, and truncation or replacement is noticed. */
import { crc32 } from 'node:zlib'
import * as z from 'zod/mini'
import type { EventBody, SessionEvent } from '../../shared/events.ts'
import type { JsonObject } from '../../shared/json.ts'
import type { Chunk, FileInfo, Files } from '../../shared/observation.ts'
import type { EventSink, ReadFrom, Source, SourceReader, Tally } from './agent.ts'
import { isOversize } from './limits.ts'
import { PartialLine } from './partial-line.ts'
import { asBuffer, decodeRow, maxRowBytes } from './row-decoder.ts'
import type { RowFormat } from './row-format.ts'
import { Decompressor, isCompressed } from './zstd.ts'

const pieceBytes = 512 * 1024
const clippedPieceBytes = 16 * 1024 * 1024
/** Below this, a plain read costs less than the remote filter. */
const clipWorthwhile = 16 * 1024
const skimming = { from: 16 * 1024, bytes: 1024 }
const sealBytes = 256
const widestEnds = 32 * 1024 * 1024
const newline = 0x0a

const count = z.int().check(z.nonnegative())
/** A checksum of the bytes just before an offset. They are read again with each piece, to prove it the same file. */
const sealSchema = z.object({ length: count, checksum: z.number() })
const cursorSchema = z.object({
  inode: z.nullable(z.string()),
  offset: count,
  seal: sealSchema,
  /** The line at `offset`. */
  line: z.nullable(count),
  /** The rest of the line at `offset` is to be passed over. */
  midLine: z.boolean(),
  at: z.number(),
  state: z.unknown(),
  tally: z.object({ understood: count, unknown: count, corrupt: count, refused: count }),
  skipped: z.boolean(),
})
type Seal = z.infer<typeof sealSchema>
type Cursor = z.infer<typeof cursorSchema>

/** Buffers that no read is using. A fresh one for each piece costs more in page faults than the read itself. */
const spares: Buffer[] = []
const mostSpares = 4

const noSeal: Seal = { length: 0, checksum: 0 }

function sealOf(bytes: Buffer, end: number): Seal {
  const length = Math.min(end, sealBytes)
  return { length, checksum: crc32(bytes.subarray(end - length, end)) }
}

function startCursor(): Cursor {
  const tally = { understood: 0, unknown: 0, corrupt: 0, refused: 0 }
  return {
    inode: null,
    offset: 0,
    seal: noSeal,
    line: 1,
    midLine: false,
    at: 0,
    state: undefined,
    tally,
    skipped: false,
  }
}

export function openJsonl<State>(format: RowFormat<State>, start: ReadFrom): SourceReader {
  return new JsonlReader(format, start)
}

class JsonlReader<State> implements SourceReader {
  readonly #format: RowFormat<State>
  #cursor = startCursor()
  /** The start of a line whose end has not been read. It begins at the cursor. */
  #partial: { line: PartialLine; seal: Seal } | null = null
  /** Set until the first read, when only the file's two ends are wanted. */
  #endsBytes: number | null = null
  #decompressor: Decompressor | null = null
  #badCursor = false

  constructor(format: RowFormat<State>, start: ReadFrom) {
    this.#format = format
    if (start.from === 'ends') this.#endsBytes = start.bytes
    if (start.from === 'position') this.#jumpTo(start.position.offset, start.position.line)
    if (start.from === 'cursor') {
      const saved = cursorSchema.safeParse(start.cursor)
      if (saved.success) this.#cursor = saved.data
      else this.#badCursor = true
    }
  }

  get tally(): Tally {
    return this.#cursor.tally
  }

  get bytesRead(): number {
    return this.#cursor.offset + (this.#partial?.line.length ?? 0)
  }

  get skipped(): boolean {
    return this.#cursor.skipped
  }

  cursor(): unknown {
    return structuredClone(this.#cursor)
  }

  async read(files: Files, source: Source, sink: EventSink): Promise<boolean> {
    await this.#format.prepare?.()
    if (this.#badCursor) this.#restart(sink)
    if (this.#endsBytes === null) return this.#readPiece(files, source, sink, pieceBytes)
    await this.#readEnds(files, source, sink, this.#endsBytes)
    this.#endsBytes = null
    return this.#readToEnd(files, source, sink)
  }

  /** The first rows say which session it is, and the last ones what it is doing. Widens until they include a reply. */
  async #readEnds(files: Files, source: Source, sink: EventSink, wanted: number): Promise<void> {
    if (this.bytesRead > 0) this.#restart(sink)
    for (let bytes = wanted; source.file.size > bytes && !isCompressed(source.file.path); bytes *= 4) {
      const seen = new Set<EventBody['type']>()
      const passing = (wants: (type: EventBody['type']) => boolean): EventSink => ({
        restart: () => sink.restart(),
        event: (event) => {
          seen.add(event.type)
          if (wants(event.type)) sink.event(event)
        },
      })
      const head = passing((type) => type === 'session' || type === 'details' || type === 'limit' || type === 'prompt')
      const tailAt = source.file.size - Math.floor(bytes * 0.75)
      const headUntil = isOversize(source) ? bytes : tailAt
      let ended = false
      this.#cursor.skipped = true
      while (!ended && !seen.has('session') && this.bytesRead < headUntil) {
        ended = await this.#readPiece(files, source, head, Math.min(pieceBytes, Math.ceil(bytes / 4)))
      }
      if (this.#cursor.offset < tailAt && !ended) {
        seen.clear()
        this.#jumpTo(tailAt, null)
        await this.#readToEnd(
          files,
          source,
          passing(() => true),
        )
        if (seen.has('usage') || bytes >= widestEnds) return
      }
      this.#restart(sink)
    }
  }

  /** Stops at the size that was listed, so that a file that grows fast can't hold up the others. */
  async #readToEnd(files: Files, source: Source, sink: EventSink): Promise<boolean> {
    let ended = this.bytesRead > 0 && this.bytesRead >= source.file.size
    while (!ended && this.bytesRead <= source.file.size) ended = await this.#readPiece(files, source, sink, pieceBytes)
    return ended
  }

  /** Starts one byte early and passes over the rest of that line, which suits any offset. */
  #jumpTo(offset: number, line: number | null): void {
    if (offset === 0) return
    this.#partial = null
    const place = { offset: offset - 1, line: line === null ? null : line - 1 }
    Object.assign(this.#cursor, place, { seal: noSeal, midLine: true, skipped: true })
  }

  #restart(sink: EventSink): void {
    this.#cursor = startCursor()
    this.#partial = null
    this.#decompressor = null
    this.#badCursor = false
    sink.restart()
  }

  async #readPiece(files: Files, source: Source, sink: EventSink, limit: number): Promise<boolean> {
    const clipped = limit === pieceBytes ? await this.#readClipped(files, source, sink) : null
    if (clipped !== null) return clipped
    const spare = spares.pop() ?? Buffer.allocUnsafeSlow(sealBytes + pieceBytes)
    try {
      return await this.#readPlain(files, source, sink, limit, spare)
    } finally {
      if (spares.length < mostSpares) spares.push(spare)
    }
  }

  async #readPlain(files: Files, source: Source, sink: EventSink, limit: number, spare: Buffer): Promise<boolean> {
    const seal = this.#partial?.seal ?? this.#cursor.seal
    const offset = this.bytesRead - seal.length
    const chunk = await this.#fetch(files, source.file, offset, seal.length + limit, spare)
    const bytes = asBuffer(chunk.bytes)
    const sealHolds = bytes.length >= seal.length && sealOf(bytes, seal.length).checksum === seal.checksum
    if (!sealHolds || this.#replaced(chunk.file)) {
      this.#restart(sink)
      return false
    }
    this.#cursor.inode = chunk.file.inode
    const ended = offset + bytes.length >= chunk.file.size || bytes.length === seal.length
    if (bytes.length > seal.length) this.#split(bytes, seal.length, ended, source, sink)
    return ended
  }

  #fetch(files: Files, file: FileInfo, offset: number, limit: number, spare: Buffer): Promise<Chunk> {
    if (!isCompressed(file.path)) return files.read(file.path, offset, limit, spare)
    this.#decompressor ??= new Decompressor()
    return this.#decompressor.read(files, file, offset, limit)
  }

  #replaced(file: FileInfo): boolean {
    const { inode } = this.#cursor
    return inode !== null && (inode !== file.inode || file.size < this.bytesRead)
  }

  /** Null where a plain read must do it. */
  async #readClipped(files: Files, source: Source, sink: EventSink): Promise<boolean | null> {
    const { clip } = this.#format
    const cursor = this.#cursor
    // A row that was begun by one plain read is asked for again. One that took more was too long to be clipped.
    if (!clip || !files.readClipped || cursor.midLine || (this.#partial?.line.reads ?? 0) > 1) return null
    if (source.file.size - this.bytesRead < clipWorthwhile) return null
    const { rows, file } = await files.readClipped(source.file.path, cursor.offset, clippedPieceBytes, clip)
    if (rows.length === 0 || this.#replaced(file)) return null
    this.#partial = null
    cursor.inode = file.inode
    for (const row of rows) {
      const bytes = asBuffer(row.bytes)
      this.#take(row.clipped ? (clip.rowOf(bytes.toString()) ?? 'corrupt') : decodeRow(bytes), source, sink)
      this.#advance(row.length)
      cursor.seal = bytes.length === row.length ? sealOf(bytes, bytes.length) : noSeal
    }
    return cursor.offset >= file.size
  }

  #split(bytes: Buffer, from: number, ended: boolean, source: Source, sink: EventSink): void {
    const cursor = this.#cursor
    let start = from
    for (let end = bytes.indexOf(newline, start); end >= 0; end = bytes.indexOf(newline, start)) {
      const line = this.#completed(bytes.subarray(start, end))
      if (!cursor.midLine) this.#takeLine(line, source, sink)
      this.#advance(line.length + 1)
      start = end + 1
    }
    if (start > from) cursor.seal = sealOf(bytes, start)
    if (start < bytes.length) this.#holdRest(bytes.subarray(start), sealOf(bytes, bytes.length), ended, source, sink)
  }

  #takeLine(line: Buffer, source: Source, sink: EventSink): void {
    const { state, tally } = this.#cursor
    if (state !== undefined && this.#format.passesOver?.(state as State, line)) tally.understood++
    else this.#take(this.#skim(line) ?? decodeRow(line), source, sink)
  }

  #skim(line: Buffer): JsonObject | null {
    const { state } = this.#cursor
    // A line that was cut short is left to be counted as corrupt.
    if (state === undefined || line.length < skimming.from || line.length > maxRowBytes || line.at(-1) !== 0x7d)
      return null
    return this.#format.skim?.(state as State, line.toString('utf8', 0, skimming.bytes)) ?? null
  }

  #holdRest(rest: Buffer, seal: Seal, ended: boolean, source: Source, sink: EventSink): void {
    const cursor = this.#cursor
    const line = this.#partial?.line ?? new PartialLine()
    line.add(rest)
    const { length } = line
    this.#partial = { line, seal }
    if (!cursor.midLine) {
      // A whole object is never the start of a longer row, so a last line with no newline can be taken at once.
      const closes =
        ended &&
        rest
          .toString('latin1', Math.max(0, rest.length - 16))
          .trimEnd()
          .endsWith('}')
      const row = length > maxRowBytes ? 'refused' : closes ? decodeRow(line.bytes) : 'corrupt'
      if (row === 'corrupt') return
      this.#take(row, source, sink)
    }
    this.#partial = null
    Object.assign(cursor, { offset: cursor.offset + length, seal, midLine: true })
  }

  #completed(end: Buffer): Buffer {
    const line = this.#partial?.line.finish(end) ?? end
    this.#partial = null
    return line
  }

  #advance(length: number): void {
    const cursor = this.#cursor
    cursor.offset += length
    cursor.midLine = false
    if (cursor.line !== null) cursor.line++
  }

  #take(row: JsonObject | 'blank' | 'corrupt' | 'refused', source: Source, sink: EventSink): void {
    const cursor = this.#cursor
    if (row === 'blank') return
    if (typeof row === 'string') {
      cursor.tally[row]++
      return
    }
    cursor.state ??= this.#format.start(source.file.path)
    const at = (cursor.at = this.#format.timeOf(row) ?? cursor.at)
    const position = { source: source.key, line: cursor.line, offset: cursor.offset }
    const emit = (body: EventBody): void => {
      const event = body as SessionEvent
      event.at = at
      event.position = position
      sink.event(event)
    }
    try {
      // The state is what this same format saved; the store drops folds of another version.
      cursor.tally[this.#format.parse(cursor.state as State, row, emit) ? 'understood' : 'unknown']++
    } catch (error) {
      // A row nested deeply enough overflows the stack of whatever walks it.
      if (!(error instanceof RangeError)) throw error
      cursor.tally.refused++
    }
  }
}
