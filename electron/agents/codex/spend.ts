/** Tells the model's calls from the `token_count` rows that only repeat or estimate. */
import { type JsonObject, numberOf, objectOf } from '../../../shared/json.ts'
import type { TokenParts } from '../../../shared/usage.ts'
import type { Emit } from '../row-format.ts'

export interface Spending {
  /** The running sum. Null where it goes on from another file's, until a row gives it. */
  spentTokens: number | null
  /** What has shown a call since the sum last moved. */
  shownBy: 'reply' | 'record' | null
}

/** Newer versions write one record for each response, before its `token_count`. */
export function noteUsageRecord(state: Spending, record: JsonObject, emit: Emit): void {
  const tokens = numberOf(objectOf(record.usage).total_tokens)
  if (!tokens) return
  state.shownBy = 'record'
  emit({ type: 'spend', tokens, parts: partsOf(objectOf(record.usage)) })
}

/** The output includes the reasoning. */
function partsOf(usage: JsonObject): TokenParts {
  return {
    cacheRead: numberOf(usage.cached_input_tokens),
    cacheWrite: numberOf(usage.cache_write_input_tokens),
    output: numberOf(usage.output_tokens),
  }
}

/** Whether the model was called. Only a call moves the running sum, but for an overflow, which sets it to the window. */
export function noteCount(state: Spending, info: JsonObject, emit: Emit): boolean {
  const last = objectOf(info.last_token_usage)
  const tokens = numberOf(last.total_tokens) ?? 0
  const sum = numberOf(objectOf(info.total_token_usage).total_tokens) ?? tokens
  const moved = state.spentTokens === null ? state.shownBy !== null : sum !== state.spentTokens
  const estimated = last.input_tokens === 0 && last.output_tokens === 0
  state.spentTokens = sum
  if (!moved || estimated) return false
  emit({ type: 'model-call' })
  if (state.shownBy !== 'record') emit({ type: 'spend', tokens, parts: partsOf(last) })
  state.shownBy = null
  return true
}
