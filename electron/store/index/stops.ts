/** Finds the session that a stop of the gate belongs to. */
import type { StopQuery } from '../../../shared/stop-trace.ts'
import type { Verdict } from '../../../shared/vocabulary.ts'
import type { Tables } from './tables.ts'

export interface StoppedSession {
  id: string
  gone: boolean
  /** Of the claim that it made after the stop, in the same turn. Null for a sub-agent's stop. */
  verdict: Verdict | null
  /** The turn of that claim. */
  turn: number | null
}

/** Parents by session id, and session ids by source, as far as a machine's files are still there. */
interface Kinship {
  parents: Map<string | null, string | null>
  ids: Map<string | undefined, string | null>
}

const nextClaim = `FROM claims c JOIN turns t USING (session, turn)
  WHERE session = s.n AND :transcript IN (s.source, s.path) AND t.started_at <= :at AND c.at > :at
  ORDER BY c.at DESC LIMIT 1`

const sessionSql = `SELECT id, gone, (SELECT verdict ${nextClaim}) AS verdict, (SELECT turn ${nextClaim}) AS turn
    FROM sessions s WHERE machine = :machine AND kind = :kind AND hidden_for IS NULL
      AND (:root IN (session_id, substr(session_id, 1, 8)) OR source = :transcript)
    ORDER BY session_id = :root DESC LIMIT 1`

/** In the order of the stops. A sub-agent's stop, at any depth, belongs to the session that it worked for. */
export function stoppedSessions(tables: Tables, stops: StopQuery[]): (StoppedSession | null)[] {
  const machines = new Set(stops.map(({ machine }) => machine))
  const kinships = new Map([...machines].map((machine) => [machine, kinshipOn(tables, machine)]))
  return stops.map((stop) => {
    const { machine, at, kind, transcript = null } = stop
    const values = { machine, at, kind, transcript, root: rootOf(stop, kinships.get(machine)) }
    const [row] = tables.all<Omit<StoppedSession, 'gone'> & { gone: number }>(sessionSql, values)
    return row ? { ...row, gone: row.gone === 1 } : null
  })
}

function kinshipOn(tables: Tables, machine: string): Kinship {
  const rows = tables.all<{ key: string; id: string | null; parent: string | null }>(
    `SELECT key, value ->> 'sessionId' AS id, value ->> 'parentId' AS parent FROM headings
       WHERE machine = :machine AND json_valid(value)`,
    { machine },
  )
  return {
    parents: new Map(rows.map(({ id, parent }) => [id, parent])),
    ids: new Map(rows.map(({ key, id }) => [key, id])),
  }
}

function rootOf({ sessionId, transcript }: StopQuery, kinship: Kinship | undefined): string | null {
  const line = new Set([sessionId ?? kinship?.ids.get(transcript) ?? null])
  for (const id of line) line.add((id && kinship?.parents.get(id)) ?? id)
  return [...line].at(-1) ?? null
}
