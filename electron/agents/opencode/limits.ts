import type { EventBody } from '../../../shared/events.ts'

/** Where OpenCode 1.19.5 compacts, by the catalogue of models that it ships. The first match counts. */
const limits: [RegExp, number][] = [
  [/claude-(3|(haiku|sonnet|opus)-4([.-][0-5])?(-\d{8})?$)|^o3/, 168_000],
  [/claude-(haiku|sonnet|opus|fable)-(4[.-][6-8]|5)/, 968_000],
  [/gemini-(2\.5|[34])/, 1_016_576],
  [/gpt-4\.1/, 1_015_576],
  [/gpt-4o/, 111_616],
  [/gpt-5\.3-codex-spark/, 80_000],
  [/gpt-5(\.[1-3]|\.4-(mini|nano)|-|$)/, 252_000],
  [/gpt-(5\.[4-6]|6)/, 902_000],
  [/big-pickle/, 140_000],
]

export function limitOf(model: string): EventBody {
  const limitTokens = limits.find(([pattern]) => pattern.test(model))?.[1]
  return limitTokens === undefined
    ? {
        type: 'limit',
        limitTokens: 168_000,
        source: 'assumed',
        why: 'A window of 200,000 less the room kept for a reply',
      }
    : { type: 'limit', limitTokens, source: 'model', why: "The model's window less the room kept for a reply" }
}
