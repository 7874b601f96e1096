/** Turns a query into SQL: which sessions, and what each of them counts within the period. */
import type { Counts, Finding, HistoryQuery } from '../../../shared/history.ts'
import { verdicts, type Verdict } from '../../../shared/vocabulary.ts'
import type { Tables, Values } from './tables.ts'
import { termCondition, termsOf } from './terms.ts'

/** Which sessions are shown. The rest are hidden. */
export interface Scope {
  /** The start of `history`. */
  oldest: number
  isIgnored(cwd: string): boolean
}

/** What the user has set, which applies to every answer at once. */
export interface QueryOptions extends Scope {
  /** Transcript text is then neither searched nor returned. */
  privacy: boolean
  /** The name that each merged repository counts as. */
  merges: Map<string, string>
  /** The issue that the user chose, by session. */
  corrections: Map<string, number | 'none'>
}

export interface Selection {
  /** Starts a statement, and gives it the table `chosen`: the sessions' own columns, and `linked_issue`. */
  sql: string
  values: Values
}

/** These two need `scopeValues`. */
export const olderSession = 'changed_at < :oldest'
export const ignoredRow = '(cwd IS NOT NULL AND cwd IN (SELECT value FROM json_each(:ignored)))'

export function scopeValues(tables: Tables, scope: Scope): Values {
  const folders = tables.all<{ cwd: string | null }>(
    'SELECT cwd FROM sessions UNION SELECT cwd FROM stops UNION SELECT cwd FROM unread',
  )
  const ignored = folders.map(({ cwd }) => cwd).filter((cwd) => cwd !== null && scope.isIgnored(cwd))
  return { oldest: scope.oldest, ignored: JSON.stringify(ignored) }
}

export const inPeriod = 'at >= :since AND at < :until'
const own = (table: string): string => `FROM ${table} WHERE session = s.n AND ${inPeriod}`
const unproven = `push_verdict IN ('unverified', 'contradicted')`
export const caveated = `verdict = 'verified' AND caveats <> '[]'`

const holding: Record<Finding, string> = {
  claims: own('claims'),
  'unproven-claims': `${own('claims')} AND verdict IN ('unverified', 'contradicted')`,
  caveats: `${own('claims')} AND ${caveated}`,
  cycles: own('cycles'),
  'unproven-pushes': `${own('commits')} AND ${unproven}`,
  compactions: `${own('turns')} AND compactions > 0`,
  cost: `${own('turns')} AND cost IS NOT NULL`,
  stops: own('stops'),
}

/** Columns that count what the session `s` did within the period. */
export const countColumns = [
  `(SELECT count(*) ${own('turns')} AND turn > 0) AS turns`,
  ...verdicts.map((verdict) => `(SELECT count(*) ${own('claims')} AND verdict = '${verdict}') AS ${verdict}`),
  `(SELECT count(*) ${holding.caveats}) AS verifiedWithCaveats`,
  `(SELECT count(*) ${holding.cycles}) AS cycles`,
  `(SELECT count(*) ${holding.cycles} AND basis = 'observed') AS observedCycles`,
  `(SELECT count(push_verdict) ${own('commits')}) AS pushes`,
  `(SELECT count(*) ${holding['unproven-pushes']}) AS unprovenPushes`,
  `(SELECT total(compactions) ${own('turns')}) AS compactions`,
  `(SELECT sum(tokens) ${own('turns')}) AS tokens`,
  `(SELECT sum(cost) ${own('turns')}) AS cost`,
].join(', ')

export type CountRow = Omit<Counts, 'claims' | 'verdicts'> & Record<Verdict, number>

export function countsOf(row: CountRow): Counts {
  const { verified, unverified, contradicted, unclear } = row
  return {
    turns: row.turns,
    claims: verified + unverified + contradicted + unclear,
    verdicts: { verified, unverified, contradicted, unclear },
    verifiedWithCaveats: row.verifiedWithCaveats,
    cycles: row.cycles,
    observedCycles: row.observedCycles,
    pushes: row.pushes,
    unprovenPushes: row.unprovenPushes,
    compactions: row.compactions,
    tokens: row.tokens,
    cost: row.cost === null ? null : Number(row.cost.toFixed(6)),
  }
}

export function selectionOf(tables: Tables, query: HistoryQuery, options: QueryOptions): Selection {
  const values: Values = {
    ...scopeValues(tables, options),
    since: query.since ?? Number.MIN_SAFE_INTEGER,
    until: query.until ?? Number.MAX_SAFE_INTEGER,
    merges: JSON.stringify(Object.fromEntries(options.merges)),
    corrections: JSON.stringify(Object.fromEntries(options.corrections)),
  }
  const conditions = [
    'last_activity_at >= :since AND coalesce(started_at, last_activity_at) < :until',
    `NOT ${olderSession} AND NOT ${ignoredRow}`,
  ]
  const columns = {
    machine: 'machine',
    repository: 'repository',
    branch: 'branch',
    issue: 'linked_issue',
    kind: 'kind',
    model: `coalesce(model, '')`,
  } as const
  for (const name of ['machine', 'repository', 'branch', 'issue', 'kind', 'model'] as const) {
    const value = query[name]
    if (value === undefined) continue
    values[name] = name === 'repository' ? (options.merges.get(String(value)) ?? value) : value
    conditions.push(`${columns[name]} = :${name}`)
  }
  if (query.verdict) {
    values.verdict = query.verdict
    conditions.push(`EXISTS (SELECT 1 ${own('claims')} AND verdict = :verdict)`)
  }
  if (query.has) conditions.push(`EXISTS (SELECT 1 ${holding[query.has]})`)
  for (const [place, term] of termsOf(query.text).entries())
    conditions.push(termCondition(term, `term${place}`, values, options.privacy))
  // Of two columns with one name, SQLite gives the name to the first.
  const repository = 'coalesce((SELECT value FROM json_each(:merges) WHERE key = repository), repository) AS repository'
  const sql = `WITH corrected AS MATERIALIZED (SELECT key, value FROM json_each(:corrections)),
    linked AS (SELECT ${repository}, sessions.*, nullif(coalesce(value, issue), 'none') AS linked_issue
      FROM sessions LEFT JOIN corrected ON key = id),
    chosen AS (SELECT * FROM linked s WHERE ${conditions.join(' AND ')})`
  return { sql, values }
}
