/** Tokens, sorted into the kinds that providers price apart. */

/** `input` is what was sent and neither read from nor written to the cache. `cacheWriteHour` is kept for an hour. */
export const tokenKinds = ['input', 'cacheRead', 'cacheWrite', 'cacheWriteHour', 'output'] as const

export type TokenKind = (typeof tokenKinds)[number]

/**
 * One or more calls of a model. It is a list because one is stored for each reply. `promptOver` is the greatest of
 * `promptSteps` that each call's prompt exceeded.
 */
export type Usage = [
  model: string,
  promptOver: number,
  input: number,
  cacheRead: number,
  cacheWrite: number,
  cacheWriteHour: number,
  output: number,
]

/** The parts of a call's tokens that are not plain input. */
export type TokenParts = Partial<Record<Exclude<TokenKind, 'input'>, number | null>>

/** The sizes of prompt above which some providers charge more for the whole call. */
const promptSteps = [0, 32_000, 128_000, 200_000, 256_000, 272_000, 512_000]

/** Its kinds add up to `tokens`, whatever a transcript gives as the parts. */
export function usageOf(model: string, tokens: number, parts: TokenParts): Usage {
  let input = tokens
  const take = (count: number | null | undefined): number => {
    const part = Math.min(Math.max(0, count ?? 0), input)
    input -= part
    return part
  }
  const output = take(parts.output)
  const cached = [take(parts.cacheRead), take(parts.cacheWrite), take(parts.cacheWriteHour)] as const
  return [model, promptSteps.findLast((step) => tokens - output > step) ?? 0, input, ...cached, output]
}

export function tokensIn(usage: Usage): number {
  return usage[2] + usage[3] + usage[4] + usage[5] + usage[6]
}

/** Adds to the entry of `sums` that has the same prices. */
export function addUsage(sums: Usage[], more: Usage): void {
  const sum = sums.find(([model, promptOver]) => model === more[0] && promptOver === more[1])
  if (!sum) sums.push([...more])
  else for (const place of [2, 3, 4, 5, 6] as const) sum[place] += more[place]
}

/** US dollars for a million tokens of each kind, at that time. Null for a model with no known price. */
export type PriceList = (model: string, promptOver: number, at: number) => Record<TokenKind, number> | null
