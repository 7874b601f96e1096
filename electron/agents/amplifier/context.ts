/** Amplifier never shortens its history. Past a threshold it trims a copy of it for each request. */
import { type JsonObject, listOf, numberOf, objectOf, stringOf } from '../../../shared/json.ts'
import type { Emit } from '../row-format.ts'

export interface ContextState {
  /** As the log last gave it. */
  limitTokens: number | null
  /** From `session:config`, which the January version and a foreman do not log. */
  settings?: { threshold: number | null; wide: boolean; models: string }
  /** What the latest compaction left out. Newer versions keep a trim and don't log it again. */
  hiddenTokens: number
  /** The history's size by this call's own compaction. */
  historyTokens: number | null
}

/** The stock bundles start trimming at 0.8 of the budget, and trim to 0.5 of it. */
const threshold = 0.8
const target = 0.5
/** What context-simple takes where a bundle sets none. */
const moduleThreshold = 0.92

/** The window, less half the output limit and 1,800 of reserves. The Anthropic provider's are wider from 4.6 on. */
function budgetOf(model: string, wide: boolean): number {
  const [, family, major, minor = 0] = /claude-(fable|opus|sonnet)-(\d\d?)(?:-(\d\d?))?(?!\d)/.exec(model) ?? []
  const isRecent = Number(major) * 100 + Number(minor) >= 406
  return (isRecent && wide ? 1_000_000 : 200_000) - (isRecent && family !== 'sonnet' ? 128_000 : 64_000) / 2 - 1800
}

const percent = (share: number): string => `${Math.round(share * 100)}%`

/** Returns whether they changed, which outdates the limit. */
export function noteSettings(state: ContextState, config: JsonObject): boolean {
  const context = objectOf(objectOf(config.session).context)
  const providers = listOf(config.providers).map((each) => objectOf(objectOf(each).config))
  const share = numberOf(objectOf(context.config).compact_threshold)
  const settings = {
    threshold: share !== null && share > 0 ? share : context.module === 'context-simple' ? moduleThreshold : null,
    wide: providers.every(({ enable_1m_context: on = true }) => /^"?(1|true|yes|on)"?$/i.test(JSON.stringify(on))),
    models: providers.map((each) => stringOf(each.default_model)).join(),
  }
  if (JSON.stringify(settings) === JSON.stringify(state.settings)) return false
  Object.assign(state, { settings, limitTokens: null })
  return true
}

export function emitModelLimit({ limitTokens, settings }: ContextState, model: string, emit: Emit): void {
  if (limitTokens !== null) return
  const known = /claude-(3|fable|opus|sonnet|haiku)/.test(model)
  const share = settings?.threshold ?? threshold
  const budget = budgetOf(model, settings?.wide ?? true)
  const who = settings?.threshold ? 'By the settings in its log, it trims' : 'The stock bundles trim'
  const window = budget > 200_000 ? '1,000,000' : '200,000'
  emit({
    type: 'limit',
    limitTokens: Math.round(budget * share),
    source: known ? 'model' : 'assumed',
    why: `${who} at ${percent(share)} of the budget of a ${window} window${known ? '' : "; this model's window is not known"}`,
  })
}

export function emitBudget(state: ContextState, budget: number | null, emit: Emit): void {
  const share = state.settings?.threshold ?? threshold
  if (budget !== null && budget > 0)
    emitLimit(state, budget * share, `${percent(share)} of the budget in the log`, emit)
}

function emitLimit(state: ContextState, tokens: number, why: string, emit: Emit): void {
  const limitTokens = Math.max(1, Math.round(tokens))
  if (limitTokens !== state.limitTokens) emit({ type: 'limit', limitTokens, source: 'recorded', why })
  state.limitTokens = limitTokens
}

export function emitCompaction(state: ContextState, data: JsonObject, emit: Emit): void {
  const before = numberOf(data.before_tokens)
  const after = numberOf(data.after_tokens)
  const budget = numberOf(data.budget) ?? budgetOf('', false)
  if (before === null || after === null || before <= 0 || budget <= 0) {
    emit({ type: 'compaction', trigger: 'auto', usedTokens: null })
    return
  }
  // Trimming below the stock threshold shows that the bundle lowered it. Only its target is recorded.
  const byTarget = ((numberOf(data.target_tokens) ?? before) * threshold) / target
  if (!state.settings?.threshold && before < Math.floor(budget * threshold))
    emitLimit(state, Math.min(before, byTarget), 'Scaled from the trimming target in the log', emit)
  else emitBudget(state, budget, emit)
  state.hiddenTokens = Math.max(0, before - Math.max(0, after))
  state.historyTokens = before
  const trimming = {
    hiddenShare: state.hiddenTokens / before,
    userWordsDropped: (numberOf(data.user_messages_stubbed) ?? 0) > 0,
    overflowing: after > budget,
  }
  emit({ type: 'compaction', trigger: 'auto', usedTokens: before, trimming })
}

function tokensSent(usage: JsonObject): number {
  const count = (name: string): number => numberOf(usage[name]) ?? 0
  // `input_tokens` includes cache reads, and the older `input` does not.
  return usage.input_tokens === undefined
    ? count('input') + count('cache_read') + count('cache_write')
    : count('input_tokens') + count('cache_write_tokens')
}

/** Later versions record the cost, as a string. */
export function emitSpend(usage: JsonObject, model: string | undefined, emit: Emit): void {
  const parts = {
    cacheRead: numberOf(usage.cache_read_tokens ?? usage.cache_read),
    cacheWrite: numberOf(usage.cache_write_tokens ?? usage.cache_write),
    output: numberOf(usage.output_tokens ?? usage.output),
  }
  const tokens = tokensSent(usage) + (parts.output ?? 0)
  const cost = typeof usage.cost_usd === 'string' ? Number(usage.cost_usd) : (numberOf(usage.cost_usd) ?? 0)
  if (tokens > 0) emit({ type: 'spend', tokens, parts, model, ...(cost > 0 && { cost }) })
}

export function emitUsage(state: ContextState, usage: JsonObject, emit: Emit): void {
  const sent = tokensSent(usage)
  const usedTokens = state.historyTokens ?? (sent > 0 ? sent + state.hiddenTokens : 0)
  state.historyTokens = null
  if (usedTokens > 0) emit({ type: 'usage', usedTokens })
}
