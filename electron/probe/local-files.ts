/** `Files` for the machine that Vantage runs on, where a read needs no channel. */
import { closeSync, constants, fstatSync, openSync, readdirSync, readSync, statSync, type Stats } from 'node:fs'
import fs from 'node:fs/promises'
import path from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { decodeText } from '../../shared/decode-text.ts'
import { codeOf, messageOf } from '../../shared/errors.ts'
import { type Chunk, FileError, type FileInfo, type Files, type Listing } from '../../shared/observation.ts'
import { limits } from './limits.ts'
import { expandHome, extendedPattern, namePattern } from './patterns.ts'
import { loadSqlite } from './sqlite.ts'

/** A `blocking` read costs far less than five trips to the thread pool, and suits a command that then exits. */
export function localFiles(home: string, { blocking = false } = {}): Files {
  const at = (file: string): string => expandHome(file, home)
  return {
    list: (listing) => explained(listing.folder, list({ ...listing, folder: at(listing.folder) }, blocking)),
    stat: (file) => explained(file, stat(at(file))),
    read: (file, ...part) => explained(file, (blocking ? readBlocking : read)(at(file), ...part)),
    extract: (file, pattern) => explained(file, extract(at(file), pattern)),
    query: (file, sql) => explained(file, query(at(file), sql)),
  }
}

const isMissing = (error: unknown): boolean => ['ENOENT', 'ENOTDIR', 'ELOOP'].includes(codeOf(error) ?? '')

async function explained<Result>(file: string, work: Promise<Result>): Promise<Result> {
  try {
    return await work
  } catch (error) {
    if (error instanceof FileError) throw error
    if (isMissing(error)) throw new FileError('missing', `${file} does not exist`)
    if (['EACCES', 'EPERM'].includes(codeOf(error) ?? ''))
      throw new FileError('denied', `No permission to read ${file}`)
    throw new FileError('failed', `Could not read ${file}: ${messageOf(error)}`)
  }
}

function infoOf(file: string, stats: Stats): FileInfo {
  return { path: file, size: stats.size, modifiedAt: Math.floor(stats.mtimeMs), inode: String(stats.ino) }
}

async function stat(file: string, blocking = false): Promise<FileInfo | null> {
  try {
    const stats = blocking ? statSync(file) : await fs.stat(file)
    return stats.isFile() ? infoOf(file, stats) : null
  } catch (error) {
    if (isMissing(error)) return null
    throw error
  }
}

async function list({ folder, depth, names, maxAge }: Listing, blocking: boolean): Promise<FileInfo[]> {
  const wanted = new RegExp(namePattern(names))
  const oldest = maxAge === undefined ? -Infinity : Date.now() - maxAge
  const found: FileInfo[] = []

  async function walk(current: string, above: string[]): Promise<void> {
    // Most sessions have no folder of sub-agents, and an error costs several times as much as a look.
    const stats = blocking ? statSync(current, { throwIfNoEntry: false }) : await fs.stat(current)
    if (!stats) return
    const identity = `${stats.dev}:${stats.ino}`
    // A link back to a folder above would repeat its files.
    if (above.includes(identity)) return
    const deeper = above.length + 1 < depth
    const entries = await (blocking ? readdirSync : fs.readdir)(current, { withFileTypes: true })
    await Promise.allSettled(
      entries.map(async (entry) => {
        const file = path.join(current, entry.name)
        if (!entry.isDirectory() && wanted.test(`/${entry.name}`)) {
          const info = await stat(file, blocking)
          if (info && info.modifiedAt >= oldest) found.push(info)
        }
        if (deeper && !entry.isFile()) await walk(file, [...above, identity])
      }),
    )
  }

  await walk(folder, []).catch((error: unknown) => {
    if (!isMissing(error)) throw error
  })
  return found.sort((a, b) => (a.path < b.path ? -1 : 1))
}

// Without O_NONBLOCK, opening a named pipe waits for a writer.
const readFlags = constants.O_RDONLY | constants.O_NONBLOCK

function bufferFor(file: string, stats: Stats, offset: number, limit: number, spare?: Uint8Array): Uint8Array {
  if (!stats.isFile()) throw new FileError('failed', `${file} is not a regular file`)
  const length = Math.max(0, Math.min(limit, stats.size - offset))
  return spare && spare.length >= length ? spare.subarray(0, length) : Buffer.allocUnsafeSlow(length)
}

let yieldedAt = 0

async function readBlocking(file: string, offset: number, limit: number, spare?: Uint8Array): Promise<Chunk> {
  // Other machines' replies must still be heard before their deadlines.
  if (process.uptime() - yieldedAt > 0.1) yieldedAt = await setImmediate(process.uptime())
  const descriptor = openSync(file, readFlags)
  try {
    const buffer = bufferFor(file, fstatSync(descriptor), offset, limit, spare)
    const bytesRead = readSync(descriptor, buffer, 0, buffer.length, offset)
    return { bytes: buffer.subarray(0, bytesRead), file: infoOf(file, fstatSync(descriptor)) }
  } finally {
    closeSync(descriptor)
  }
}

async function read(file: string, offset: number, limit: number, spare?: Uint8Array): Promise<Chunk> {
  const handle = await fs.open(file, readFlags)
  try {
    const buffer = bufferFor(file, await handle.stat(), offset, limit, spare)
    const { bytesRead } = await handle.read(buffer, 0, buffer.length, offset)
    return { bytes: buffer.subarray(0, bytesRead), file: infoOf(file, await handle.stat()) }
  } finally {
    await handle.close()
  }
}

async function extract(file: string, pattern: string): Promise<string> {
  const { bytes } = await read(file, 0, limits.extractBytes)
  const expression = extendedPattern(pattern)
  const lines = decodeText(bytes).split('\n')
  return lines
    .flatMap((line) => line.match(expression)?.filter(Boolean) ?? [])
    .map((match) => `${match}\n`)
    .join('')
}

async function query(file: string, sql: string): Promise<string[]> {
  await fs.access(file, constants.R_OK)
  // Even a read-only connection makes -wal and -shm files. With no log beside it, the database is whole by itself.
  const logs = await Promise.all(['-wal', '-journal'].map(async (end) => stat(`${await fs.realpath(file)}${end}`)))
  const address = pathToFileURL(file)
  address.search = logs.some(Boolean) ? 'mode=ro' : 'immutable=1'
  const { DatabaseSync } = loadSqlite()
  const database = new DatabaseSync(address, { readOnly: true, timeout: 500 })
  try {
    return database
      .prepare(sql)
      .all()
      .map((row) => String(Object.values(row)[0] ?? ''))
  } finally {
    database.close()
  }
}
