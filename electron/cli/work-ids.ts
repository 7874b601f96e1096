/** Leads from a work item's id to its sessions, and back. */
import type { WorkItem } from '../../shared/work.ts'
import type { WorkRecords } from '../fleet/work/records.ts'
import { piecesOf } from '../work/pieces.ts'
import { type Identified, onlySession, sessionsNamed } from './session-ids.ts'

/** Oldest first, whether the work is open or not. Empty unless `named` starts the id of exactly one piece of work. */
export function sessionsOfWork(named: string, { contributions, bases }: WorkRecords): Identified[] {
  const [piece, other] = piecesOf(contributions, { mergedUntil: new Map(), bases: new Set(bases.all.keys()) }).filter(
    ({ id }) => id.startsWith(named),
  )
  if (!piece || other) return []
  return [...new Map(piece.contributions.map(({ agentId: id, sessionId }) => [id, { id, sessionId }])).values()]
}

/** The open work of the session that `named` names. Null where it names work itself. */
export function workOfSession(named: string, items: WorkItem[]): WorkItem[] | null {
  if (named !== '' && items.some(({ id }) => id.startsWith(named))) return null
  const sessions = new Map(
    items.flatMap((item) => item.sessions.map(({ agentId: id, sessionId }) => [id, { id, sessionId }] as const)),
  )
  const session = onlySession(named, sessionsNamed(named, [...sessions.values()]))
  if (!session)
    throw new Error(
      `No open work has the id “${named}”, or a session with that id.\nIt may be merged or dropped. “vantage review” lists the open work.\nFor a session’s claims, type: vantage audit ${named}`,
    )
  return items.filter((item) => item.sessions.some(({ agentId }) => agentId === session.id))
}
