/** Reads a heartbeat's file, or every file that its pattern matches. */
import picomatch from 'picomatch'
import { decodeText } from '../../shared/decode-text.ts'
import { second } from '../../shared/duration.ts'
import { oneLine } from '../../shared/excerpt.ts'
import {
  FileError,
  type FileInfo,
  type Files,
  type HeartbeatReading,
  type MatchReadings,
} from '../../shared/observation.ts'
import { limits } from './limits.ts'
import { expandHome } from './patterns.ts'

type Reading = HeartbeatReading | MatchReadings
type Check = Pick<Reading, 'checkedAt' | 'command'>

const mostMatches = 200
/** How many folders down `**` looks. */
const deepest = 6

export async function readHeartbeatFiles(
  path: string,
  { files, home, checkedAt, previous }: { files: Files; home: string; checkedAt: number; previous?: Reading },
): Promise<Reading> {
  const check = { checkedAt, command: `stat ${path}` }
  const parts = path.split('/')
  const wild = parts.findIndex((part) => /[*?]|\[.+\]|\{.*,.*\}/.test(part))
  // A file can have such characters in its own name.
  const literal = await readFile(files, path, check)
  if (wild < 0 || literal.result === 'file') return literal

  const folder = expandHome(parts.slice(0, wild).join('/'), home)
  const below = parts.slice(wild)
  const labelOf = (file: FileInfo): string => file.path.slice(folder.length).replace(/^\/+/, '')
  const fits = picomatch(below.join('/'), { posix: true })
  const name = below.at(-1) ?? '*'
  try {
    const depth = below.includes('**') ? deepest : below.length
    const listed = await files.list({ folder: folder || '/', depth, names: [name.includes('{') ? '*' : name] })
    const found = listed.filter((file) => fits(labelOf(file))).sort((one, other) => other.modifiedAt - one.modifiedAt)
    const earlier = previous?.result === 'matches' ? previous.matches : []
    const matches = found.slice(0, mostMatches).map(async (file) => {
      const last = earlier.find((match) => match.path === file.path)?.reading
      // Some systems give a file's time only to the second.
      const unchanged =
        last?.result === 'file' && last.modifiedAt === file.modifiedAt && last.checkedAt > file.modifiedAt + second
      const reading = unchanged ? { ...last, checkedAt } : await readFile(files, file.path, check)
      return { path: file.path, label: oneLine(labelOf(file)), reading }
    })
    return { ...check, result: 'matches', matches: await Promise.all(matches), leftOut: found.length - matches.length }
  } catch (error) {
    return failure(error, check)
  }
}

async function readFile(files: Files, path: string, check: Check): Promise<HeartbeatReading> {
  try {
    const { bytes, file } = await files.read(path, 0, limits.heartbeatBytes)
    const found = { ...check, result: 'file', modifiedAt: file.modifiedAt } as const
    if (file.size <= limits.heartbeatBytes) return { ...found, content: decodeText(bytes) }
    const end = await files.read(path, file.size - limits.heartbeatBytes, limits.heartbeatBytes)
    // The file's first two bytes may be its byte order mark.
    const tail = decodeText(Buffer.concat([bytes.subarray(0, 2), end.bytes]))
    // A failure's trace can make one object this long. A log of objects starts each on a new line.
    const head = decodeText(bytes)
    const content = head.startsWith('{') && !`${head}${tail}`.includes('\n{') ? head.replace(/[^\s,]*$/, '') : ''
    // The first line is cut, and half a secret would not be masked.
    return { ...found, content, tail: tail.replace(/^.*\r?\n?/, '') }
  } catch (error) {
    return failure(error, check)
  }
}

function failure(error: unknown, check: Check): HeartbeatReading {
  if (!(error instanceof FileError)) throw error
  if (error.reason === 'missing') return { ...check, result: 'down', detail: 'the file does not exist' }
  return { ...check, result: 'unknown', detail: error.message }
}
