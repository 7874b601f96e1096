/** Joins the cycles in which one fault came back, for the app and the report alike. */
import type { Cycle, CycleBasis } from './audit.ts'

export interface Story<Round extends Cycle = Cycle> {
  /** Its first round names the fault. */
  rounds: [Round, ...Round[]]
  /** Observed if any of its rounds is. */
  basis: CycleBasis
  timeLost: number
}

export interface CycleCounts {
  cycles: number
  /** Those that rest on a pasted error or failed CI. The rest are inferred from the user's words. */
  observedCycles: number
}

export function cycleCounts(cycles: readonly Pick<Cycle, 'basis'>[]): CycleCounts {
  return { cycles: cycles.length, observedCycles: cycles.filter(({ basis }) => basis === 'observed').length }
}

export function storiesOf<Round extends Cycle>(cycles: readonly Round[]): Story<Round>[] {
  const byFault = Map.groupBy(cycles, ({ repeats, complaintTurn }) => repeats ?? complaintTurn)
  return [...byFault.values()].flatMap(([first, ...later]): Story<Round>[] => {
    if (!first) return []
    const timeLost = later.reduce((sum, round) => sum + round.timeLost, first.timeLost)
    const basis = later.some((round) => round.basis === 'observed') ? 'observed' : first.basis
    return [{ rounds: [first, ...later], basis, timeLost }]
  })
}
