/** `Files` over a channel. */
import { pathToFileURL } from 'node:url'
import { excerpt } from '../../shared/excerpt.ts'
import { type Chunk, type ClippedChunk, FileError, type Files, type Listing } from '../../shared/observation.ts'
import type { Reply } from './channel.ts'
import { recordSeparator, unitSeparator } from './frames.ts'
import { limits } from './limits.ts'
import { expandHome } from './patterns.ts'
import { parseFiles } from './sections.ts'

export type Ask = (verb: string, args: (string | number)[]) => Promise<Reply>

/** The arguments of the script's `list`. */
export function listingArguments({ folder, depth, names, maxAge }: Listing, home: string): (string | number)[] {
  const minutes = maxAge === undefined || !Number.isFinite(maxAge) ? 'any' : Math.ceil(maxAge / 60_000)
  return [expandHome(folder, home).replace(/(?<=.)\/+$/, ''), depth, minutes, ...names]
}

function bodyOf({ status, body }: Reply, file: string): Buffer {
  if (status === 2) throw new FileError('missing', `${file} does not exist`)
  if (status === 3) throw new FileError('denied', `No permission to read ${file}`)
  if (status === 4) throw new FileError('failed', `${file} is not a regular file`)
  if (status === 5) throw new FileError('no-tool', `Reading ${file} needs sqlite3 or python3 on that machine`)
  if (body === null) throw tooLarge(file)
  return body
}

function tooLarge(file: string): FileError {
  return new FileError('too-large', `The reply for ${file} is over ${limits.replyBytes / 2 ** 20} MiB`)
}

export function remoteFiles(ask: Ask, home: () => Promise<string>): Files {
  async function absolute(file: string): Promise<string> {
    const full = expandHome(file, await home())
    if (!full.startsWith('/') || full.includes('\0')) throw new FileError('missing', `${file} is not a full path`)
    return full
  }

  /** The script describes the file before and after its bytes, so that a file replaced meanwhile is read again. */
  async function slice(
    verb: string,
    file: string,
    offset: number,
    limit: number,
    more: (string | number)[] = [],
  ): Promise<Chunk> {
    for (let attempt = 0; attempt < 3; attempt++) {
      const body = bodyOf(
        await ask(verb, [await absolute(file), offset, Math.min(limit, limits.readBytes), ...more]),
        file,
      )
      const [start, end] = [body.indexOf(0), body.lastIndexOf(0)]
      const [before] = parseFiles(body.toString('utf8', 0, start)).files
      const [after] = parseFiles(body.toString('utf8', end + 1)).files
      if (after && before?.inode === after.inode) return { bytes: body.subarray(start + 1, end), file: after }
    }
    throw new FileError('failed', `${file} keeps being replaced while it is read`)
  }

  return {
    async list(listing) {
      const folder = await absolute(listing.folder)
      if (listing.names.length === 0) return []
      const reply = await ask('list', listingArguments({ ...listing, folder }, ''))
      if (reply.status === 2 || reply.status === 4) return []
      const { files } = parseFiles(bodyOf(reply, folder).toString())
      if (files.length > limits.files)
        throw new FileError('too-large', `${folder} holds over ${limits.files} such files`)
      return files.sort((a, b) => (a.path < b.path ? -1 : 1))
    },
    async stat(file) {
      const reply = await ask('stat', [await absolute(file)])
      if (reply.status === 2 || reply.status === 4) return null
      return parseFiles(bodyOf(reply, file).toString()).files[0] ?? null
    },
    read: (file, offset, limit) => slice('read', file, offset, limit),
    async readClipped(file, offset, limit, { keep, markers }) {
      const chunk = await slice('clipped', file, offset, limit, [keep, markers.join(recordSeparator)])
      return { rows: clippedRows(chunk.bytes, offset), file: chunk.file }
    },
    async extract(file, pattern) {
      return bodyOf(await ask('extract', [await absolute(file), pattern, limits.extractBytes]), file).toString()
    },
    async query(file, sql) {
      const full = await absolute(file)
      const body = bodyOf(await ask('query', [full, pathToFileURL(full).href, sql, limits.replyBytes]), file)
      const end = body.lastIndexOf(0)
      if (end < 0) throw tooLarge(file)
      const rows = body.toString('utf8', 0, end).split(recordSeparator + unitSeparator)
      const complaint = rows.pop()
      if (body.toString('utf8', end + 1) === '0') return rows
      throw new FileError('failed', `Could not read ${file}: ${excerpt(complaint || 'the query took too long')}`)
    },
  }
}

/** Each line is a row's length in the file, a space, and what was kept of it. */
export function clippedRows(bytes: Uint8Array, firstOffset: number): ClippedChunk['rows'] {
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  const rows: ClippedChunk['rows'] = []
  let offset = firstOffset
  // awk can't hold a NUL, so the script sends each as the next byte up, which no JSON holds either.
  for (let at = text.indexOf(1); at >= 0; at = text.indexOf(1, at + 1)) text[at] = 0
  for (let start = 0, end = text.indexOf(10); end >= 0; start = end + 1, end = text.indexOf(10, start)) {
    const digits = /^[1-9]\d*(?= )/.exec(text.toString('latin1', start, start + 12))?.[0]
    if (digits === undefined) throw new FileError('failed', 'The machine sent a row without its length')
    const [length, from] = [Number(digits), start + digits.length + 1]
    const clipped = end + 1 - from < length
    rows.push({ offset, length, bytes: text.subarray(from, clipped ? end : end + 1), clipped })
    offset += length
  }
  return rows
}
