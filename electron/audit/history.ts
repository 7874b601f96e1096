/** A session and its sub-agents as one sequence of steps, turn by turn. */
import type { Moment } from '../../shared/audit.ts'
import { stepsOfTurn, type Ledger, type LedgerTurn } from './ledger.ts'
import type { Mark, Step } from './steps.ts'

export interface Entry {
  step: Step
  ledger: Ledger
  /** The sub-agent's name. Null for the session itself. */
  by: string | null
}

export interface HistoryTurn {
  /** Counts from 1. Work before the first prompt is turn 0. */
  number: number
  own: LedgerTurn
  entries: Entry[]
}

export function historyOf(root: Ledger, children: readonly Ledger[]): HistoryTurn[] {
  const delegated = children
    .flatMap((ledger) => {
      const by = ledger.name ?? 'sub-agent'
      return ledger.turns.flatMap(({ steps }) =>
        steps.filter(({ kind }) => kind !== 'statement' && kind !== 'compaction').map((step) => ({ step, ledger, by })),
      )
    })
    // The order in which sub-agents were found must not decide ties.
    .sort((a, b) => a.step.at - b.step.at || (a.ledger === b.ledger ? 0 : a.ledger.source < b.ledger.source ? -1 : 1))
  const first = root.turns[0]?.prompt ? 1 : 0
  let next = 0
  return root.turns.map((own, index) => {
    const entries: Entry[] = []
    const takeBefore = (at: number): void => {
      for (let entry = delegated[next]; entry && entry.step.at < at; entry = delegated[++next]) entries.push(entry)
    }
    for (const step of stepsOfTurn(root, own)) {
      takeBefore(step.kind === 'statement' ? step.at + 1 : step.at)
      entries.push({ step, ledger: root, by: null })
    }
    takeBefore(root.turns[index + 1]?.at ?? Infinity)
    return { number: index + first, own, entries }
  })
}

export function momentOf({ at, line, offset }: Mark, ledger: Ledger, by: string | null): Moment {
  return { at, position: { source: ledger.source, line, offset }, by }
}
