/** What a period's tokens would cost at list prices. Prices are applied when asked, so a newer list covers old sessions. */
import { day } from '../../../shared/duration.ts'
import type { Estimate, ModelEstimate } from '../../../shared/insights.ts'
import { type PriceList, type TokenKind, tokenKinds } from '../../../shared/usage.ts'
import { inPeriod, type Selection } from './selection.ts'
import type { Tables } from './tables.ts'

/** One session's calls of one model on one day. `name` is that of the session's group. */
export interface PricedCalls extends ModelEstimate {
  id: string
  name: string
}

type Row = Record<TokenKind, number> & { id: string; name: string; model: string; promptOver: number; date: number }

const byKind = (value: (kind: TokenKind) => number): Record<TokenKind, number> => ({
  input: value('input'),
  cacheRead: value('cacheRead'),
  cacheWrite: value('cacheWrite'),
  cacheWriteHour: value('cacheWriteHour'),
  output: value('output'),
})
const sum = (values: number[]): number => values.reduce((all, value) => all + value, 0)
const rounded = (dollars: number): number => Number(dollars.toFixed(6))

export function pricedCalls(
  tables: Tables,
  { sql, values }: Selection,
  column: string,
  prices: PriceList,
): PricedCalls[] {
  const rows = tables.all<Row>(
    `${sql} SELECT s.id, coalesce(s.${column}, '') AS name, u.value ->> 0 AS model, u.value ->> 1 AS promptOver,
         at / ${day} AS date, ${tokenKinds.map((kind, place) => `total(u.value ->> ${place + 2}) AS ${kind}`).join(', ')}
       FROM chosen s JOIN turns ON session = s.n, json_each(turns.usage) u WHERE ${inPeriod} GROUP BY 1, 3, 4, 5`,
    values,
  )
  const known = new Map<string, ReturnType<PriceList>>()
  return rows.map((row) => {
    const { id, name, model, promptOver, date } = row
    const key = `${date} ${promptOver} ${model}`
    if (!known.has(key)) known.set(key, prices(model, promptOver, (date + 0.5) * day))
    const rates = known.get(key)
    const costs = rates ? byKind((kind) => (row[kind] * rates[kind]) / 1e6) : null
    const cost = costs && sum(Object.values(costs))
    return { id, name, model: model || 'unknown', tokens: byKind((kind) => row[kind]), costs, cost }
  })
}

/** `tokens` are all that those sessions used, whether or not their kinds are known. */
export function estimateOf(calls: PricedCalls[], tokens: number | null): Estimate {
  const priced = calls.filter(({ cost }) => cost !== null)
  const pricedTokens = sum(priced.flatMap((each) => Object.values(each.tokens)))
  return {
    cost: priced.length > 0 ? rounded(sum(priced.map(({ cost }) => cost ?? 0))) : null,
    unpricedTokens: Math.max(0, (tokens ?? 0) - pricedTokens),
    unpricedModels: [...new Set(calls.filter(({ cost }) => cost === null).map(({ model }) => model))].sort(),
  }
}

export function modelEstimates(calls: PricedCalls[]): ModelEstimate[] {
  const models = [...Map.groupBy(calls, ({ model }) => model)].map(([model, own]) => {
    const { cost } = estimateOf(own, null)
    const costs = byKind((kind) => rounded(sum(own.map((each) => each.costs?.[kind] ?? 0))))
    const tokens = byKind((kind) => sum(own.map((each) => each.tokens[kind])))
    return { model, tokens, costs: cost === null ? null : costs, cost }
  })
  return models.sort((a, b) => (b.cost ?? -1) - (a.cost ?? -1))
}
