/** The JSON of `vantage history` and `vantage insights`. Programs depend on it: add fields, never rename or remove one. */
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

export function publicSession(session: PastSession): Fields<Omit<PastSession, 'matchAt' | 'state'>> {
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

function publicTotals(totals: Totals): Fields<Omit<Totals, 'query'>> {
  return { sessions: totals.sessions, ...publicCounts(totals), sessionsWithCost: totals.sessionsWithCost }
}

export function publicInsights(insights: Insights): Fields<Omit<Insights, 'until'>> & { complete: boolean } {
  const { turns, outcomes, commitsRefused } = insights.gates
  return {
    since: time(insights.since),
    by: insights.by,
    groups: insights.groups.map((group) => ({ name: group.name, ...publicTotals(group) })),
    total: publicTotals(insights.total),
    step: insights.step,
    intervals: insights.intervals.map(({ since, until, claims, verdicts, verifiedWithCaveats }) => ({
      since: time(since),
      until: time(until),
      claims,
      verdicts,
      verifiedWithCaveats,
    })),
    costliest: insights.costliest.map(publicSession),
    gates: { turns, outcomes, commitsRefused },
    complete: insights.gaps.length === 0,
    gaps: insights.gaps,
  }
}
