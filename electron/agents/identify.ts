/** Tells, from the start of a file, whose session it is. */
import { isObject } from '../../shared/json.ts'
import { FileError, type FileInfo, type Files } from '../../shared/observation.ts'
import type { Agent, EventSink, Source, SourceReader } from './agent.ts'
import { isOversize, mostBytes } from './limits.ts'
import { emptySituation, type Situation, updateSituation } from './situation.ts'
import { asBuffer, decodeRow, maxRowBytes } from './row-decoder.ts'
import { Decompressor, isCompressed } from './zstd.ts'

const firstLook = 2 * 1024
/** Sessions can open with long bookkeeping rows, but not with this many. */
const enoughRows = 200
/** In bytes, of a file that is too large to be read to its end. */
const longestSearch = 1024 * 1024

interface Recognised {
  agent: Agent
  isDocument: boolean
}

/** Null if it is no agent's session. */
export async function agentOf(agents: readonly Agent[], files: Files, file: FileInfo): Promise<Recognised | null> {
  for (let limit = firstLook; ; limit *= 8) {
    const chunk = isCompressed(file.path)
      ? await new Decompressor().read(files, file, 0, limit)
      : await files.read(file.path, 0, limit)
    const bytes = asBuffer(chunk.bytes)
    if (/^(fffe|feff)/.test(bytes.toString('hex', 0, 2))) {
      throw new FileError('failed', `${file.path} was saved as UTF-16. Convert it to UTF-8, as agents write it.`)
    }
    const start = new TextDecoder().decode(bytes.subarray(0, firstLook))
    const author = agents.find(({ document }) => document?.recognises(start))
    if (author) return { agent: author, isDocument: true }
    const lines = linesOf(bytes)
    const rows = lines.map(decodeRow).filter(isObject)
    const agent = agents.find((each) => each.recognises({ path: file.path, bytes, rows }))
    if (agent) return { agent, isDocument: false }
    const most = file.size > mostBytes ? longestSearch : maxRowBytes
    if (bytes.length < limit || lines.length >= enoughRows || limit >= most) return null
  }
}

function linesOf(bytes: Buffer): Buffer[] {
  const lines: Buffer[] = []
  for (let start = 0; start < bytes.length && lines.length < enoughRows;) {
    const newline = bytes.indexOf(0x0a, start)
    const end = newline < 0 ? bytes.length : newline
    if (end - start > 1) lines.push(bytes.subarray(start, end))
    start = end + 1
  }
  return lines
}

/** What the start of a source says of it. Plain JSON, which holds for as long as the source is only appended to. */
export type Heading = Pick<Situation, 'sessionId' | 'parentId' | 'foremanId' | 'startedAt' | 'firstPromptId'> & {
  /** It goes on from a place in another source. */
  hasBase: boolean
  hasTurn: boolean
  cwd: string | null
}

export interface Identity {
  source: Source
  situation: Heading
}

/** Reads no further than the first prompt. */
export async function identify(agent: Agent, files: Files, source: Source): Promise<Heading> {
  let situation = emptySituation()
  let hasBase = false
  const sink: EventSink = {
    restart: () => (situation = emptySituation()),
    event(event) {
      if (event.type === 'session') hasBase = event.base !== undefined
      // A heading holds no words, and masking and reading them would be most of the work.
      updateSituation(situation, event.type === 'prompt' || event.type === 'text' ? { ...event, text: '' } : event)
    },
  }
  const reader = agent.open({ from: 'start' })
  const read: Files['read'] = (path, offset, limit) => files.read(path, offset, Math.min(limit, firstLook + offset))
  const known = (): boolean => situation.sessionId !== null && situation.turn !== null
  const most = isOversize(source) ? longestSearch : Infinity
  let ended = false
  while (!ended && !known() && reader.bytesRead < most)
    ended = await reader.read({ ...files, read, readClipped: undefined }, source, sink)
  const { sessionId, parentId, foremanId, startedAt, firstPromptId, turn, details } = situation
  return {
    sessionId,
    parentId,
    foremanId,
    startedAt,
    firstPromptId,
    hasBase,
    hasTurn: turn !== null,
    cwd: details.cwd ?? null,
  }
}

export async function readToEnd(
  reader: SourceReader,
  files: Files,
  source: Source,
  sink: EventSink,
  onPiece?: () => void,
): Promise<void> {
  for (let ended = false; !ended; onPiece?.()) ended = await reader.read(files, source, sink)
}
