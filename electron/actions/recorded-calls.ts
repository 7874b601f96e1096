/** A session's open calls as its transcripts have them. Which of them is asked about, only the agent can say. */
import { posix } from 'node:path'
import type { Position, SessionEvent } from '../../shared/events.ts'
import { parseObject } from '../../shared/json.ts'
import type { Files } from '../../shared/observation.ts'
import type { Acting } from '../agents/acting.ts'
import type { EventSink } from '../agents/agent.ts'
import type { Shown } from '../agents/dialog.ts'
import { readToEnd } from '../agents/identify.ts'
import { subjectOf, wholeRequestOf } from '../agents/whole-request.ts'
import { openCallsOf } from '../fleet/actable.ts'
import type { Session } from '../sessions/agent-sessions.ts'
import { membersOf } from '../status/observed-session.ts'

const mostBytes = 16 * 1024 * 1024

export interface Recorded extends Shown {
  callId: string
  paths: string[]
  /** It was read out of a script that works out its calls as it runs, so what runs may differ. */
  guessed: boolean
  /** It counts as ended, but its script goes on. A script's calls need not run in the order in which they are written. */
  ended: boolean
}

export async function eventsFrom(session: Session, files: Files, position: Position): Promise<SessionEvent[]> {
  const member = membersOf(session).find(({ source }) => source.key === position.source)
  const events: SessionEvent[] = []
  const sink: EventSink = { restart: () => events.splice(0), event: (event) => events.push(event) }
  if (member) await readToEnd(session.agent.open({ from: 'position', position }), files, member.source, sink)
  return events
}

export interface Folders {
  session: string | null
  /** Where the agent's shell now is, if it keeps its folder from one command to the next. */
  shell?: string | null
}

/** The calls in `open`, and the others of their scripts. */
export function recordedIn(events: SessionEvent[], open: (callId: string) => boolean, folders: Folders): Recorded[] {
  const starts = events.filter((event) => event.type === 'tool-start')
  const scripts = new Set(starts.flatMap(({ callId, script }) => (script && open(callId) ? script.id : [])))
  return starts.flatMap(({ callId, tool, input = {}, script }) => {
    if (!open(callId) && !(script && scripts.has(script.id))) return []
    const named = tool.kind === 'other' && tool.subject ? [tool.subject] : []
    const placed = tool.kind === 'shell' && folders.shell ? { ...tool, cwd: folders.shell } : tool
    return {
      ...wholeRequestOf(placed, input, folders.session),
      subject: subjectOf(tool, input),
      cut: false,
      callId,
      paths: tool.kind === 'edit' ? tool.files.map(({ path }) => posix.resolve(folders.session ?? '/', path)) : named,
      guessed: script?.literal === false,
      ended: !open(callId),
    }
  })
}

/** A call's own row is no guide: a `cd` that was asked for together with it has run since. */
async function shellFolder(
  { shellFolderIn }: Acting,
  files: Files,
  path: string,
  from: number,
): Promise<string | null> {
  if (!shellFolderIn) return null
  const { bytes } = await files.read(path, from, mostBytes)
  const rows = new TextDecoder().decode(bytes).split('\n')
  return rows.flatMap((row) => shellFolderIn(parseObject(row) ?? {}) ?? []).at(-1) ?? null
}

/** Those of each transcript, oldest first. */
export async function recordedCalls(session: Session, files: Files): Promise<Recorded[]> {
  const open = new Set(openCallsOf(session).map(({ callId }) => callId))
  const read = membersOf(session).map(async ({ source, situation: { calls, details } }) => {
    const position = calls[0]?.position
    if (!position) return []
    const [events, shell] = await Promise.all([
      eventsFrom(session, files, position),
      shellFolder(session.agent.acting, files, source.file.path, position.offset),
    ])
    const folder = details.cwd ?? session.root?.situation.details.cwd ?? session.presence?.cwd ?? null
    return recordedIn(events, (callId) => open.has(callId), { session: folder, shell })
  })
  return (await Promise.all(read)).flat()
}
