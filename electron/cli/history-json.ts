/** The JSON of `vantage history` and `vantage insights`. Programs depend on it: add fields, never rename or remove one. */
import { gradeCounts } from '../../shared/grade-counts.ts'
import type { Counts, PastSession } from '../../shared/history.ts'
import type { Insights, Totals } from '../../shared/insights.ts'

type Fields<Of> = Record<keyof Of, unknown>

const time = (at: number | null): string | null => (at === null ? null : new Date(at).toISOString())

function publicCounts(counts: Counts): Fields<Counts> {
  const { turns, claims, verdicts, verifiedWithCaveats, cycles, observedCycles } = counts
  const { pushes, unprovenPushes, compactions, tokens, cost } = counts
  return {
    turns,
    claims,
    verdicts,
    verifiedWithCaveats,
    cycles,
    observedCycles,
    pushes,
    unprovenPushes,
    compactions,
    tokens,
    cost,
  }
}

export function publicSession(session: PastSession): Fields<Omit<PastSession, 'checkedByHand' | 'matchAt' | 'state'>> {
  return {
    id: session.id,
    kind: session.kind,
    sessionId: session.sessionId,
    machine: session.machine,
    source: session.source,
    gone: session.gone,
    cwd: session.cwd,
    repository: session.repository,
    branch: session.branch,
    issue: session.issue,
    title: session.title,
    model: session.model,
    startedAt: time(session.startedAt),
    lastActivityAt: time(session.lastActivityAt),
    verdict: session.verdict,
    ...publicCounts(session),
    match: session.match?.map(({ text }) => text).join('') ?? null,
    matchIn: session.matchIn,
    problem: session.problem,
  }
}

function publicTotals(totals: Totals): Fields<Omit<Totals, 'query'>> & { grades: unknown } {
  return {
    sessions: totals.sessions,
    ...publicCounts(totals),
    sessionsWithCost: totals.sessionsWithCost,
    grades: gradeCounts(totals),
    estimate: totals.estimate,
  }
}

export function publicInsights(insights: Insights): Fields<Insights> & { complete: boolean } {
  const { turns, outcomes, commitsRefused } = insights.gates
  const { previous } = insights
  return {
    since: time(insights.since),
    until: time(insights.until),
    by: insights.by,
    groups: insights.groups.map((group) => ({
      name: group.name,
      ...publicTotals(group),
      previous: group.previous && publicTotals(group.previous),
      causes: group.causes,
      merged: group.merged,
      checkout: group.checkout,
    })),
    total: publicTotals(insights.total),
    previous: previous && {
      since: time(previous.since),
      until: time(previous.until),
      total: publicTotals(previous.total),
      complete: previous.gaps.length === 0,
      gaps: previous.gaps,
    },
    models: insights.models,
    step: insights.step,
    intervals: insights.intervals.map(({ since, until, claims, verdicts, verifiedWithCaveats }) => ({
      since: time(since),
      until: time(until),
      claims,
      verdicts,
      verifiedWithCaveats,
    })),
    costliest: insights.costliest.map((session) => ({ ...publicSession(session), estimate: session.estimate })),
    gates: { turns, outcomes, commitsRefused },
    complete: insights.gaps.length === 0,
    gaps: insights.gaps,
  }
}
