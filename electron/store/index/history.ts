/** Finds past sessions. */
import type { HistoryChoices, HistoryPage, HistoryQuery, PastFindings, PastSession } from '../../../shared/history.ts'
import { type Match, matchesOf, noMatch } from './matches.ts'
import { countColumns, type CountRow, countsOf, inPeriod, type QueryOptions, selectionOf } from './selection.ts'
import type { Tables } from './tables.ts'
import { termsOf } from './terms.ts'

type SessionRow = CountRow &
  Omit<PastSession, keyof CountRow | 'claims' | 'verdicts' | keyof Match | 'gone'> & { n: number; gone: number }

const pageSize = 500
const orders = { newest: 'last_activity_at DESC', costliest: 'cost DESC NULLS LAST, tokens DESC NULLS LAST' }

const sessionColumns = `n, id, kind, session_id AS sessionId, machine, source, cwd, repository, branch, linked_issue AS issue,
  title, model, state, started_at AS startedAt, last_activity_at AS lastActivityAt, gone, problem, ${countColumns},
  (SELECT count(*) FROM claims WHERE session = s.n AND ${inPeriod} AND strength = 'by-hand') AS checkedByHand,
  (SELECT verdict FROM claims WHERE session = s.n AND ${inPeriod} ORDER BY at DESC, turn DESC LIMIT 1) AS verdict`

export function searchHistory(tables: Tables, query: HistoryQuery, options: QueryOptions): HistoryPage {
  const { sql, values } = selectionOf(tables, query, options)
  const rows = tables.all<SessionRow>(
    `${sql} SELECT ${sessionColumns} FROM chosen s ORDER BY ${orders[query.order ?? 'newest']}, id LIMIT :limit OFFSET :offset`,
    { ...values, limit: query.limit ?? pageSize, offset: query.offset ?? 0 },
  )
  const [counted] = tables.all<{ total: number }>(`${sql} SELECT count(*) AS total FROM chosen`, values)
  const matches = options.privacy ? null : matchesOf(tables, termsOf(query.text), rows)
  return {
    sessions: rows.map((row) => pastSession(row, options, matches?.get(row.n))),
    total: counted?.total ?? 0,
  }
}

function pastSession(row: SessionRow, { privacy }: QueryOptions, match = noMatch): PastSession {
  return {
    id: row.id,
    kind: row.kind,
    sessionId: row.sessionId,
    machine: row.machine,
    source: row.source,
    cwd: row.cwd,
    repository: row.repository,
    branch: row.branch,
    issue: row.issue,
    title: privacy ? null : row.title,
    model: row.model,
    state: row.state,
    startedAt: row.startedAt,
    lastActivityAt: row.lastActivityAt,
    verdict: row.verdict,
    checkedByHand: row.checkedByHand,
    ...countsOf(row),
    ...match,
    gone: row.gone === 1,
    problem: row.problem,
  }
}

export function pastFindings(tables: Tables, id: string, options: QueryOptions): PastFindings | null {
  const { sql, values } = selectionOf(tables, {}, options)
  const [row] = tables.all<SessionRow>(`${sql} SELECT ${sessionColumns} FROM chosen s WHERE id = :id`, {
    ...values,
    id,
  })
  if (!row) return null
  const claims = tables.all<Omit<PastFindings['claims'][number], 'caveats'> & { caveats: string }>(
    'SELECT turn, at, verdict, sentence, why, caveats FROM claims WHERE session = :n ORDER BY at',
    { n: row.n },
  )
  return {
    session: pastSession(row, options),
    claims: claims.map((claim) => ({
      ...claim,
      ...(options.privacy && { sentence: '', why: '' }),
      caveats: JSON.parse(claim.caveats) as string[],
    })),
  }
}

export function historyChoices(tables: Tables, repository: string | undefined, options: QueryOptions): HistoryChoices {
  const distinct = <Value>(column: string, query: HistoryQuery = {}): Value[] => {
    const { sql, values } = selectionOf(tables, query, options)
    const rows = tables.all<{ value: Value }>(
      `${sql} SELECT ${column} AS value FROM chosen WHERE ${column} IS NOT NULL GROUP BY 1 ORDER BY count(*) DESC, 1`,
      values,
    )
    return rows.map(({ value }) => value)
  }
  return {
    machines: distinct('machine'),
    repositories: distinct('repository'),
    branches: distinct('branch', { repository }),
    issues: distinct('linked_issue', { repository }),
    models: distinct('model'),
  }
}
