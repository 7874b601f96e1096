/** Context use over a whole session, in bounded space. */
import type { ContextSample, Pressure } from '../../../shared/audit.ts'

const maxSamples = 400

export function emptyPressure(): Pressure {
  return { samples: [], peakTokens: 0, limitTokens: null, peakHiddenShare: null, userWordsDroppedInTurn: null }
}

export function noteUsage(pressure: Pressure, at: number, usedTokens: number): void {
  if (pressure.samples.at(-1)?.usedTokens === usedTokens) return
  pressure.peakTokens = Math.max(pressure.peakTokens, usedTokens)
  pressure.samples.push({ at, usedTokens })
  if (pressure.samples.length > maxSamples) pressure.samples = thinned(pressure.samples)
}

/** Keeps the lowest and highest sample of each stretch of time, so that peaks and drops survive. */
function thinned(samples: ContextSample[]): ContextSample[] {
  const start = samples[0]?.at ?? 0
  const width = ((samples.at(-1)?.at ?? 0) - start + 1) / (maxSamples / 4)
  const stretches = Map.groupBy(samples, ({ at }) => Math.floor((at - start) / width))
  return [...stretches.values()].flatMap((stretch) => {
    const low = stretch.reduce((best, sample) => (sample.usedTokens < best.usedTokens ? sample : best))
    const high = stretch.reduce((best, sample) => (sample.usedTokens > best.usedTokens ? sample : best))
    return stretch.filter((sample) => sample === low || sample === high || sample === samples.at(-1))
  })
}
