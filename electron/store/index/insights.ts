/** Counts what happened in a period. */
import { day } from '../../../shared/duration.ts'
import type { HistoryQuery } from '../../../shared/history.ts'
import type { GateEffect, Grouping, Insights, InsightsQuery, Interval, Totals } from '../../../shared/insights.ts'
import { type Verdict, verdicts } from '../../../shared/vocabulary.ts'
import { searchHistory } from './history.ts'
import {
  caveated,
  countColumns,
  type CountRow,
  countsOf,
  ignoredRow,
  inPeriod,
  type QueryOptions,
  type Selection,
  selectionOf,
} from './selection.ts'
import type { Tables } from './tables.ts'

type TotalsRow = CountRow & Pick<Totals, 'sessions' | 'sessionsWithCost'> & { name: string }

const groupedBy = {
  repository: 'repository',
  machine: 'machine',
  agent: 'kind',
  model: 'model',
} as const satisfies Record<Grouping, keyof HistoryQuery>

const sums = [
  'count(*) AS sessions, count(cost) AS sessionsWithCost, sum(tokens) AS tokens, sum(cost) AS cost',
  ...[
    'turns',
    ...verdicts,
    'verifiedWithCaveats',
    'cycles',
    'observedCycles',
    'pushes',
    'unprovenPushes',
    'compactions',
  ].map((name) => `total(${name}) AS ${name}`),
].join(', ')

/** More days than this are too many bars to read. */
const mostDays = 62
const mostCostliest = 10

export function insightsOf(
  tables: Tables,
  { by, ...period }: InsightsQuery,
  options: QueryOptions,
  now: number,
): Omit<Insights, 'gaps'> {
  const selection = selectionOf(tables, period, options)
  const column = groupedBy[by]
  const [total, ...groups] = tables.all<TotalsRow>(
    `${selection.sql}, counted AS MATERIALIZED (SELECT coalesce(${column}, '') AS name, ${countColumns} FROM chosen s)
     SELECT * FROM (SELECT NULL AS name, ${sums} FROM counted UNION ALL SELECT name, ${sums} FROM counted GROUP BY name)
     ORDER BY name IS NOT NULL, unverified + contradicted DESC, sessions DESC, name`,
    selection.values,
  )
  if (!total) throw new Error('The index gave no totals.')
  const costliest = searchHistory(tables, { ...period, order: 'costliest', limit: mostCostliest }, options).sessions
  return {
    since: period.since ?? null,
    until: period.until ?? null,
    by,
    total: totalsOf(total, period),
    groups: groups.map((row) => ({ name: row.name || 'unknown', ...totalsOf(row, { ...period, [column]: row.name }) })),
    ...intervalsOf(tables, selection, period.since, period.until ?? now),
    costliest: costliest.filter(({ cost, tokens }) => cost !== null || tokens !== null),
    gates: gateEffect(tables, selection),
  }
}

function totalsOf(row: TotalsRow, query: HistoryQuery): Totals {
  return { sessions: row.sessions, ...countsOf(row), sessionsWithCost: row.sessionsWithCost, query }
}

function intervalsOf(
  tables: Tables,
  { sql, values }: Selection,
  since: number | undefined,
  until: number,
): Pick<Insights, 'step' | 'intervals'> {
  // A claim with no time of its own has the time 0.
  const claims = tables.all<{ at: number; verdict: Verdict; caveated: number }>(
    `${sql} SELECT at, verdict, ${caveated} AS caveated FROM claims
       WHERE session IN (SELECT n FROM chosen) AND ${inPeriod} AND at > 0 ORDER BY at`,
    values,
  )
  const first = claims[0]?.at ?? until
  const from = since !== undefined && since > 0 ? since : first
  const step = until - from > mostDays * day ? 'week' : 'day'
  const cursor = new Date(from)
  cursor.setHours(0, 0, 0, 0)
  if (step === 'week') cursor.setDate(cursor.getDate() - ((cursor.getDay() + 6) % 7))
  const intervals: Interval[] = []
  for (let next = 0; cursor.getTime() < until;) {
    const start = Math.max(cursor.getTime(), since ?? 0)
    cursor.setDate(cursor.getDate() + (step === 'week' ? 7 : 1))
    const end = Math.min(cursor.getTime(), Number(values.until))
    const counts = { verified: 0, unverified: 0, contradicted: 0, unclear: 0 }
    const interval = { since: start, until: end, claims: 0, verdicts: counts, verifiedWithCaveats: 0 }
    for (let claim; (claim = claims[next]) && claim.at < end; next++) {
      interval.claims++
      counts[claim.verdict]++
      interval.verifiedWithCaveats += claim.caveated
    }
    intervals.push(interval)
  }
  return { step, intervals }
}

function gateEffect(tables: Tables, { sql, values }: Selection): GateEffect {
  const stops = tables.all<{ gate: string; outcome: keyof GateEffect['outcomes'] }>(
    `${sql} SELECT gate, iif(session IS NULL, 'unknown', coalesce((SELECT verdict FROM claims c
         WHERE c.session = stops.session AND c.turn = stops.turn ORDER BY c.at DESC LIMIT 1), 'no-claim')) AS outcome
       FROM stops WHERE ${inPeriod} AND (session IS NULL AND at >= :oldest OR session IN (SELECT n FROM chosen))
         AND NOT ${ignoredRow}
       GROUP BY coalesce(session || '/' || turn, rowid)`,
    values,
  )
  const outcomes = { verified: 0, unverified: 0, contradicted: 0, unclear: 0, 'no-claim': 0, unknown: 0 }
  const turns = stops.filter(({ gate }) => gate === 'stop')
  for (const { outcome } of turns) outcomes[outcome]++
  return { turns: turns.length, outcomes, commitsRefused: stops.length - turns.length }
}
