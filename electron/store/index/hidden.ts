/**
 * The sessions that `history` or `ignore` leaves out. The index may be their only copy, and the setting or the clock may
 * be wrong, so they are hidden first. Nothing else deletes a session that no other stands for.
 */
import type { HiddenCount, LeftOut, LeftOutQuery } from '../../../shared/history.ts'
import { gracePeriod } from '../retention.ts'
import { ignoredRow, olderSession, type Scope, scopeValues } from './selection.ts'
import type { Tables, Values } from './tables.ts'

/** A session on a machine that is too old to be read. Times are on the observer's clock. */
export interface UnreadSession {
  kind: string
  sessionId: string
  cwd: string | null
  startedAt: number
  changedAt: number
}

const hiddenSession = `(${olderSession} OR ${ignoredRow})`
const hiddenStop = `(at < :oldest OR ${ignoredRow})`

/** Adds `ran`, the running time since the last call, to what is hidden, and deletes what has waited long enough. */
export function expireHidden(tables: Tables, scope: Scope, ran: number): HiddenCount {
  const values = { ...scopeValues(tables, scope), ran, gracePeriod }
  tables.atomically(() => {
    for (const [table, isHidden] of Object.entries({ sessions: hiddenSession, stops: hiddenStop })) {
      const waited = `iif(${isHidden}, coalesce(hidden_for + :ran, 0), NULL)`
      tables.run(`UPDATE ${table} SET hidden_for = ${waited} WHERE hidden_for IS NOT ${waited}`, values)
    }
  })
  return remove(tables, 'hidden_for >= :gracePeriod', values)
}

/** Throws, and deletes nothing, unless `shown` is still the number of hidden sessions. */
export function purgeHidden(tables: Tables, scope: Scope, shown: number): void {
  remove(tables, 'TRUE', scopeValues(tables, scope), ({ total }) => {
    if (total !== shown) throw new Error(`The number of hidden sessions is now ${total}, so nothing was deleted.`)
  })
}

function remove(tables: Tables, isDue: string, values: Values, check?: (count: HiddenCount) => void): HiddenCount {
  const due = `${hiddenSession} AND ${isDue}`
  let count: HiddenCount = { total: 0, ignored: 0, onlyCopies: 0 }
  tables.atomically(() => {
    count = countSessions(tables, due, values)
    check?.(count)
    tables.run(`DELETE FROM stops WHERE ${hiddenStop} AND ${isDue}`, values)
    if (count.total === 0) return
    // A reading repeats the text of each source in its stamp, and would keep a transcript from being read again.
    tables.run(
      `WITH doomed AS MATERIALIZED (SELECT machine, rtrim(json_quote(source), '"') || ' ' AS quoted FROM sessions WHERE ${due})
       DELETE FROM readings WHERE changed_at < :oldest
         OR EXISTS (SELECT 1 FROM doomed WHERE doomed.machine = readings.machine AND instr(stamp, quoted))`,
      values,
    )
    tables.run(
      `INSERT INTO marks SELECT 'deleted-until', max(last_activity_at) FROM sessions
         WHERE ${due} AND NOT ${ignoredRow} HAVING count(*) > 0
         ON CONFLICT DO UPDATE SET value = max(value + 0, excluded.value + 0)`,
      values,
    )
    tables.run(`DELETE FROM sessions WHERE ${due}`, values)
    // Until it is merged, a full-text table still holds the words of deleted rows.
    tables.exec(`INSERT INTO words (words) VALUES ('optimize'); INSERT INTO passages (passages) VALUES ('optimize')`)
  })
  if (count.total > 0) tables.exec('PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)')
  return count
}

/** Even with `secure_delete`, a page can keep a copy of a row that was once moved out of it. This writes every page anew. */
export function wipeRemnants(tables: Tables): void {
  tables.exec('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)')
}

function countSessions(tables: Tables, condition: string, values: Values): HiddenCount {
  const [row] = tables.all<HiddenCount>(
    `SELECT count(*) AS total, total(${ignoredRow}) AS ignored, total(gone) AS onlyCopies FROM sessions WHERE ${condition}`,
    values,
  )
  return { total: 0, ignored: 0, onlyCopies: 0, ...row }
}

/** `sessions` are all that the machine has of them. */
export function noteUnread(tables: Tables, machine: string, sessions: UnreadSession[]): void {
  const values = { machine, sessions: JSON.stringify(sessions) }
  const found = `SELECT :machine, value ->> 'kind', value ->> 'sessionId', value ->> 'cwd',
    CAST(value ->> 'startedAt' AS INTEGER), CAST(value ->> 'changedAt' AS INTEGER) FROM json_each(:sessions)`
  tables.atomically(() => {
    tables.run(
      `DELETE FROM unread WHERE machine = :machine
         AND session_id NOT IN (SELECT value ->> 'sessionId' FROM json_each(:sessions))`,
      values,
    )
    tables.run(`INSERT OR REPLACE INTO unread ${found} EXCEPT SELECT * FROM unread`, values)
  })
}

export function leftOut(tables: Tables, query: LeftOutQuery, scope: Scope): LeftOut {
  const values = {
    ...scopeValues(tables, scope),
    since: query.since ?? Number.MIN_SAFE_INTEGER,
    until: query.until ?? Number.MAX_SAFE_INTEGER,
    machine: query.machine ?? null,
    kind: query.kind ?? null,
  }
  const [older] = tables.all<Pick<LeftOut, 'older' | 'oldestAt'>>(
    `WITH known AS (
       SELECT machine, kind, session_id, cwd, coalesce(started_at, last_activity_at) AS started_at, changed_at,
         last_activity_at FROM sessions
       UNION ALL SELECT *, changed_at FROM unread WHERE session_id NOT IN (SELECT session_id FROM sessions))
     SELECT count(DISTINCT kind || session_id) AS older, min(changed_at) AS oldestAt FROM known
       WHERE ${olderSession} AND NOT ${ignoredRow} AND last_activity_at >= :since AND started_at < :until
         AND machine = coalesce(:machine, machine) AND kind = coalesce(:kind, kind)`,
    values,
  )
  const [deleted] = tables.all<{ until: number }>(`SELECT value + 0 AS until FROM marks WHERE name = 'deleted-until'`)
  return {
    older: older?.older ?? 0,
    oldestAt: older?.oldestAt ?? null,
    deletedUntil: deleted && query.since !== undefined && query.since <= deleted.until ? deleted.until : null,
    hidden: countSessions(tables, hiddenSession, values),
  }
}
