/** Counts what happened in a period. */
import { day } from '../../../shared/duration.ts'
import type { HistoryPage, HistoryQuery } from '../../../shared/history.ts'
import { formatDay } from '../../../shared/insights-report.ts'
import type { GateEffect, Grouping, Insights, InsightsQuery, Interval, Totals } from '../../../shared/insights.ts'
import { periodGaps } from '../../../shared/left-out.ts'
import type { PriceList } from '../../../shared/usage.ts'
import { type Verdict, verdicts } from '../../../shared/vocabulary.ts'
import { estimateOf, modelEstimates, type PricedCalls, pricedCalls } from './estimate.ts'
import { leftOut } from './hidden.ts'
import { searchHistory } from './history.ts'
import { causesBy, checkoutsOf } from './leads.ts'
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

type Period = Pick<InsightsQuery, 'since' | 'until'>
type Options = QueryOptions & { prices: PriceList }

export function insightsOf(tables: Tables, { by, ...period }: InsightsQuery, options: Options, now: number): Insights {
  const selection = selectionOf(tables, period, options)
  const column = groupedBy[by]
  const { total, groups, calls } = totalsIn(tables, period, column, options)
  const earlier = periodBefore(period, now)
  const before = earlier && totalsIn(tables, earlier, column, options)
  const causes = causesBy(tables, selection, column)
  const checkouts = by === 'repository' ? checkoutsOf(tables, selection) : null
  const merges = by === 'repository' ? [...options.merges] : []
  const gapsIn = (span: Period): string[] => periodGaps(leftOut(tables, span, options), now)
  return {
    since: period.since ?? null,
    until: period.until ?? null,
    by,
    total,
    previous: before && {
      ...earlier,
      total: before.total,
      gaps: [...gapsIn(earlier), ...startGap(tables, earlier.since)],
    },
    models: modelEstimates(calls),
    groups: [...groups].map(([name, totals]) => ({
      name: name || 'unknown',
      ...totals,
      previous: before?.groups.get(name) ?? null,
      causes: causes.get(name) ?? [],
      merged: merges.flatMap(([other, into]) => (into === name ? other : [])),
      checkout: checkouts?.get(name) ?? null,
    })),
    ...intervalsOf(tables, selection, period.since, period.until ?? now),
    costliest: costliestOf(
      searchHistory(tables, { ...period, order: 'costliest', limit: total.sessions }, options),
      calls,
    ),
    gates: gateEffect(tables, selection),
    gaps: gapsIn(period),
  }
}

/** A period that is not over is compared with only as much time as it has had. */
function periodBefore({ since, until = Infinity }: Period, now: number): Required<Period> | null {
  if (since === undefined || since <= 0 || since >= Math.min(until, now)) return null
  return { since: since - (Math.min(until, now) - since), until: since }
}

/** Agents delete old transcripts, so the time before the first session may not have been idle. */
function startGap(tables: Tables, since: number): string[] {
  const [first] = tables.all<{ at: number | null }>(
    `SELECT min(at) AS at FROM (SELECT coalesce(started_at, last_activity_at) AS at FROM sessions
       UNION ALL SELECT started_at FROM unread) WHERE at > 0`,
  )
  return first?.at && first.at > since ? [`The index has no session from before ${formatDay(first.at)}.`] : []
}

function totalsIn(
  tables: Tables,
  period: Period,
  column: (typeof groupedBy)[Grouping],
  options: Options,
): { total: Totals; groups: Map<string, Totals>; calls: PricedCalls[] } {
  const selection = selectionOf(tables, period, options)
  const [total, ...groups] = tables.all<TotalsRow>(
    `${selection.sql}, counted AS MATERIALIZED (SELECT coalesce(${column}, '') AS name, ${countColumns} FROM chosen s)
     SELECT * FROM (SELECT NULL AS name, ${sums} FROM counted UNION ALL SELECT name, ${sums} FROM counted GROUP BY name)
     ORDER BY name IS NOT NULL, unverified + contradicted DESC, sessions DESC, name`,
    selection.values,
  )
  if (!total) throw new Error('The index gave no totals.')
  const calls = pricedCalls(tables, selection, column, options.prices)
  const callsBy = Map.groupBy(calls, ({ name }) => name)
  const ofGroup = (row: TotalsRow): Totals =>
    totalsOf(row, callsBy.get(row.name) ?? [], { ...period, [column]: row.name })
  return {
    total: totalsOf(total, calls, period),
    groups: new Map(groups.map((row) => [row.name, ofGroup(row)])),
    calls,
  }
}

function totalsOf(row: TotalsRow, calls: PricedCalls[], query: HistoryQuery): Totals {
  const { sessions, sessionsWithCost, tokens } = row
  return { sessions, ...countsOf(row), sessionsWithCost, estimate: estimateOf(calls, tokens), query }
}

function costliestOf({ sessions }: HistoryPage, calls: PricedCalls[]): Insights['costliest'] {
  const callsBy = Map.groupBy(calls, ({ id }) => id)
  return sessions
    .filter(({ cost, tokens }) => cost !== null || tokens !== null)
    .map((session) => ({ ...session, estimate: estimateOf(callsBy.get(session.id) ?? [], session.tokens) }))
    .sort((a, b) => (b.cost ?? b.estimate.cost ?? -1) - (a.cost ?? a.estimate.cost ?? -1))
    .slice(0, mostCostliest)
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
