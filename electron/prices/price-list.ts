/** The providers' list prices. The list is large, so import this only when an estimate is asked for. */
import { calcPrice } from '@pydantic/genai-prices'
import type { PriceList } from '../../shared/usage.ts'

export const listPrices: PriceList = (model, promptOver, at) => {
  const prices = pricesOf(model, new Date(at))
  const rate = (name: string): number | undefined => {
    const price = prices?.[`${name}_mtok`]
    if (typeof price !== 'object') return price
    return price.tiers.findLast(({ start }) => start <= promptOver)?.price ?? price.base
  }
  const [input, output] = [rate('input'), rate('output')]
  if (input === undefined || output === undefined) return null
  // A provider with no price for its cache charges those tokens as input.
  const cacheWrite = rate('cache_write') ?? input
  const cacheWriteHour = rate('cache_write_1h') ?? cacheWrite
  return { input, cacheRead: rate('cache_read') ?? input, cacheWrite, cacheWriteHour, output }
}

/** A router or a cloud puts its own words around the maker's name for a model. */
function pricesOf(
  model: string,
  timestamp: Date,
): NonNullable<ReturnType<typeof calcPrice>>['model_price'] | undefined {
  const found =
    calcPrice({}, model, { timestamp }) ??
    calcPrice({}, model, { timestamp, providerId: model.includes('/') ? 'openrouter' : 'aws' }) ??
    calcPrice({}, model.slice(model.lastIndexOf('/') + 1), { timestamp })
  return found?.model_price
}
