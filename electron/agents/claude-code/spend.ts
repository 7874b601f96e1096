/** What a session has used, from figures that its rows repeat. */
import { type JsonObject, listOf, numberOf, objectOf, stringOf } from '../../../shared/json.ts'
import type { TokenParts } from '../../../shared/usage.ts'
import type { Emit } from '../row-format.ts'

export interface Spending {
  totalCost?: number
  totalTokens?: number
}

const replyCounts = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens', 'output_tokens']
const totalCounts = ['inputTokens', 'cacheCreationInputTokens', 'cacheReadInputTokens', 'outputTokens']

function sumOf(usages: readonly unknown[], counts: string[]): number {
  const figures = usages.flatMap((usage) => counts.map((name) => numberOf(objectOf(usage)[name]) ?? 0))
  return figures.reduce((sum, figure) => sum + figure, 0)
}

/** Each row of a reply has the usage of the whole reply as far as it has come. */
export function noteReplyTokens(row: JsonObject, emit: Emit): void {
  const { id, model, usage } = objectOf(row.message)
  // The API lists an advisor's requests and its own compactions only among the iterations.
  const iterations = listOf(objectOf(usage).iterations)
  const calls = sumOf(iterations, replyCounts) > sumOf([usage], replyCounts) ? iterations : [usage]
  const tokens = sumOf(calls, replyCounts)
  const replyId = stringOf(id ?? row.uuid) ?? undefined
  if (tokens > 0) emit({ type: 'spend', tokens, parts: partsOf(calls), model: stringOf(model) ?? undefined, replyId })
}

function partsOf(calls: readonly unknown[]): TokenParts {
  const written = sumOf(calls, ['cache_creation_input_tokens'])
  const lifetimes = calls.map((call) => objectOf(call).cache_creation)
  const cacheWriteHour = Math.min(written, sumOf(lifetimes, ['ephemeral_1h_input_tokens']))
  return {
    cacheRead: sumOf(calls, ['cache_read_input_tokens']),
    cacheWrite: written - cacheWriteHour,
    cacheWriteHour,
    output: sumOf(calls, ['output_tokens']),
  }
}

/** Some versions relay a sub-agent's replies in the parent's file, which counts where the sub-agent's own is missing. */
export function noteRelayedTokens(row: JsonObject, emit: Emit): void {
  noteReplyTokens(objectOf(objectOf(row.data).message), emit)
}

/** Totals are written on leaving, include sub-agents and compactions, and go on after a resume. */
export function noteTotals(state: Spending, row: JsonObject, emit: Emit): void {
  const totalCost = numberOf(row.totalCostUSD) ?? 0
  const totalTokens = sumOf(Object.values(objectOf(row.modelUsage)), totalCounts)
  const cost = growth(state.totalCost, totalCost)
  const reported = growth(state.totalTokens, totalTokens)
  if (totalCost > 0) state.totalCost = totalCost
  if (totalTokens > 0) state.totalTokens = totalTokens
  if (cost > 0 || reported > 0) emit({ type: 'spend', cost, reported })
}

/** A total that fell has started afresh. */
function growth(before: number | undefined, total: number): number {
  return before === undefined || total < before ? total : total - before
}
