/** How a period went, over all sessions in the index. */
import * as z from 'zod'
import type { CycleCause } from './audit.ts'
import type { Counts, HistoryQuery, PastSession } from './history.ts'
import type { TokenKind } from './usage.ts'
import { groupings, type Verdict } from './vocabulary.ts'

export type Grouping = (typeof groupings)[number]

export const insightsQuery = z.object({
  /** Default: all that the index holds. */
  since: z.number().optional(),
  until: z.number().optional(),
  by: z.enum(groupings),
})

export type InsightsQuery = z.infer<typeof insightsQuery>

/** What tokens would cost at list prices. It is never added to the cost that an agent recorded. */
export interface Estimate {
  /** In US dollars. Null where no token has a price. */
  cost: number | null
  /** Those that it leaves out, because their model has no price or their kind is not known. */
  unpricedTokens: number
  unpricedModels: string[]
}

export interface ModelEstimate {
  model: string
  tokens: Record<TokenKind, number>
  /** Both are null for a model with no price. */
  costs: Record<TokenKind, number> | null
  cost: number | null
}

/** How many claims without proof, and how many failure cycles, had one cause. */
export interface Cause {
  /** Null for the cycles whose cause the evidence does not show. */
  cause: CycleCause | null
  claims: number
  cycles: number
}

/** The period of the same length that ends where the chosen one starts. */
export interface PreviousPeriod {
  since: number
  until: number
  total: Totals
  /** What the index lacks of it, a sentence each. */
  gaps: string[]
}

export interface Totals extends Counts {
  /** Those at work in the period. */
  sessions: number
  /** How many of them record a cost. */
  sessionsWithCost: number
  estimate: Estimate
  /** Finds those sessions. Add `verdict` or `has` for the ones behind a single figure. */
  query: HistoryQuery
}

export interface Group extends Totals {
  /** By agent, its kind. By model, `unknown` where none is recorded. */
  name: string
  /** Null where it had no session in the period before, or there is no such period. */
  previous: Totals | null
  causes: Cause[]
  /** Of a repository: the other names that count as it. */
  merged: string[]
  /** Of a repository: where its sessions ran. */
  checkout: { machine: string; folder: string } | null
}

/** The claims of one local day or week. */
export interface Interval extends Pick<Counts, 'claims' | 'verdicts' | 'verifiedWithCaveats'> {
  since: number
  until: number
}

/** What the gates on this machine stopped. */
export interface GateEffect {
  /** Turns that the stop gate sent back. `has: 'stops'` finds their sessions. */
  turns: number
  /** How those turns ended. `no-claim` means that the agent took its claim back, and `unknown` that the turn isn't indexed. */
  outcomes: Record<Verdict | 'no-claim' | 'unknown', number>
  commitsRefused: number
}

export interface Insights {
  since: number | null
  until: number | null
  by: Grouping
  total: Totals
  /** Null for a period with no start. */
  previous: PreviousPeriod | null
  /** The costliest first. */
  models: ModelEstimate[]
  /** The most claims without proof first. */
  groups: Group[]
  step: 'day' | 'week'
  /** Oldest first, with none left out. */
  intervals: Interval[]
  /** Up to ten, by recorded cost or else by estimate. Those with neither follow, by tokens. */
  costliest: (PastSession & { estimate: Estimate })[]
  gates: GateEffect
  /** As in `IndexProgress`. */
  gaps: string[]
}

/** Adds what the index lacks of every period. */
export function withGaps(insights: Insights, gaps: string[]): Insights {
  const { previous } = insights
  const all = (own: string[]): string[] => [...new Set([...gaps, ...own])]
  return { ...insights, gaps: all(insights.gaps), previous: previous && { ...previous, gaps: all(previous.gaps) } }
}
