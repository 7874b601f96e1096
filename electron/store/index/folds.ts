/** The folds behind each session's rows, and what those rows were judged under. They go when their session does. */
import type { AgentKind } from '../../../shared/vocabulary.ts'
import { readingVersion } from '../../sessions/cache-version.ts'
import type { Findings, IndexEntry } from '../../sessions/index-entry.ts'
import type { KeptFolds } from '../../sessions/kept-folds.ts'
import { agentIdOf } from '../../status/agent-view.ts'
import { type Origin, replaceFindings } from './entries.ts'
import type { Tables } from './tables.ts'

export interface JudgedSession {
  id: string
  kind: AgentKind
  /** Its own id and its earlier ones, as JSON. */
  sessionIds: string
  judged: string
}

const ofSession = 'session = (SELECT n FROM sessions WHERE id = :id)'

/** Call once the index holds this entry. With no folds, those of an earlier state go, as they would undo its rows. */
export function keepFolds(tables: Tables, origin: Origin, entry: IndexEntry, folds: KeptFolds | null): void {
  const known = {
    id: agentIdOf(origin.machine, entry),
    state: `${entry.changedAt} ${entry.lastActivityAt} ${entry.turns.length}`,
  }
  if (!folds) return void tables.run(`DELETE FROM folds WHERE ${ofSession} AND state <> :state`, known)
  tables.run(
    `INSERT OR REPLACE INTO folds SELECT n, :readingVersion, :judged, :sessionIds, :state, :clockOffset, :value
       FROM sessions WHERE id = :id`,
    {
      ...known,
      ...folds,
      readingVersion,
      sessionIds: JSON.stringify([entry.sessionId, ...entry.continues]),
      clockOffset: Math.round(origin.clockOffset),
    },
  )
}

/** Those whose folds this version can open, newest first. */
export function judgedSessions(tables: Tables): JudgedSession[] {
  return tables.all<JudgedSession>(
    `SELECT id, kind, session_ids AS sessionIds, judged FROM folds JOIN sessions ON n = session
       WHERE reading = :readingVersion AND json_valid(session_ids) ORDER BY last_activity_at DESC`,
    { readingVersion },
  )
}

export function foldsOf(tables: Tables, id: string): Uint8Array | null {
  return tables.all<{ value: Uint8Array }>(`SELECT value FROM folds WHERE ${ofSession}`, { id })[0]?.value ?? null
}

/** With no findings the session keeps those that it has. Call it within a transaction. */
export function noteJudged(tables: Tables, id: string, judged: string, findings: Findings | null): void {
  const [row] = tables.all<{ n: number; clockOffset: number }>(
    `UPDATE folds SET judged = :judged WHERE ${ofSession} RETURNING session AS n, clock_offset AS clockOffset`,
    { id, judged },
  )
  if (row && findings) replaceFindings(tables, row.n, findings, row.clockOffset)
}
