/** A session and its sub-agents as one sequence of steps, turn by turn. */
import type { Moment } from '../../../shared/audit.ts'
import { stepsOfTurn, type Ledger, type LedgerTurn } from '../read/ledger.ts'
import type { Mark, Step } from '../read/steps.ts'

export interface Entry {
  step: Step
  ledger: Ledger
  /** The sub-agent's name. Null for the session itself. */
  by: string | null
  /** When the sub-agent came back from this step. Infinity while it is at work. */
  backAt?: number
}

export interface HistoryTurn {
  /** Counts from 1. Work before the first prompt is turn 0. */
  number: number
  own: LedgerTurn
  entries: Entry[]
}

/** The start of one of the root's turns, at which no sub-agent is at work. */
export interface Cut {
  /** The turn's index in the ledger, and its number. */
  index: number
  number: number
  at: number
}

export const sessionStart: Cut = { index: 0, number: -1, at: -Infinity }

export function cutBefore(root: Ledger, index: number): Cut {
  return { index, number: firstNumberOf(root) + index, at: root.turns[index]?.at ?? Infinity }
}

const firstNumberOf = (root: Ledger): number => (root.turns[0]?.prompt ? 1 : 0)

/** Whether all that a sub-agent did came after the cut. */
export function isAfter({ startedAt, turns }: Ledger, cut: Cut): boolean {
  return Math.min(startedAt ?? 0, turns[0]?.at ?? Infinity) > cut.at
}

/** Can be gone through more than once. A turn is made when it is reached, so that a long session is never held whole. */
export function historyOf(root: Ledger, children: readonly Ledger[], from = sessionStart): Iterable<HistoryTurn> {
  const spawned = new Set(children.map(({ spawnCallId }) => spawnCallId))
  const happened = (step: Step): boolean => step.kind !== 'check' || !step.unlessSpawn || !spawned.has(step.unlessSpawn)
  const delegated = withRelayed(root, children)
    .filter((ledger) => isAfter(ledger, from))
    .flatMap((ledger) => {
      const by = ledger.name ?? 'sub-agent'
      return ledger.turns.flatMap((turn) =>
        turn.steps
          .filter((step) => step.kind !== 'compaction' && happened(step))
          .map((step) => ({ step: asRemark(step), ledger, by, backAt: backAt(step, turn, ledger, root) })),
      )
    })
    // The order in which sub-agents were found must not decide ties.
    .sort((a, b) => a.step.at - b.step.at || (a.ledger === b.ledger ? 0 : a.ledger.source < b.ledger.source ? -1 : 1))
  return { [Symbol.iterator]: () => merged(root, from, delegated, happened) }
}

/** Adds the sub-agents that have no transcript, and whose calls their parent's repeats. */
export function withRelayed(root: Ledger, children: readonly Ledger[]): Ledger[] {
  const known = new Set(children.flatMap(({ sessionId, spawnCallId }) => [sessionId, spawnCallId]))
  const relayed = [root, ...children].flatMap((ledger) => ledger.relayed ?? [])
  return [
    ...children,
    ...relayed.filter(({ sessionId, spawnCallId }) => !known.has(sessionId) && !known.has(spawnCallId)),
  ]
}

/** Not every transcript records an end. Last words then stand for it, unless the parent's call is still open. */
function backAt(step: Step, turn: LedgerTurn, child: Ledger, root: Ledger): number {
  const hasReported = child.said?.interim === false && !root.calls.some(({ callId }) => callId === child.spawnCallId)
  const isOver = turn !== child.turns.at(-1) || child.stopped || hasReported
  return turn.returns?.find((at) => at >= step.at) ?? (isOver ? turn.endedAt : Infinity)
}

/** A sub-agent's report is no claim of the session's, but what it admits or excuses has been said. */
function asRemark(step: Step): Step {
  return step.kind === 'statement' ? { ...step, kind: 'remark' } : step
}

function* merged(
  root: Ledger,
  from: Cut,
  delegated: Entry[],
  happened: (step: Step) => boolean,
): Generator<HistoryTurn> {
  const first = firstNumberOf(root)
  let next = 0
  for (let index = from.index, own = root.turns[index]; own; own = root.turns[++index]) {
    const entries: Entry[] = []
    const takeBefore = (at: number): void => {
      for (let entry = delegated[next]; entry && entry.step.at < at; entry = delegated[++next]) entries.push(entry)
    }
    for (const step of stepsOfTurn(root, own).filter(happened)) {
      takeBefore(step.kind === 'statement' ? step.at + 1 : step.at)
      entries.push({ step, ledger: root, by: null })
    }
    takeBefore(root.turns[index + 1]?.at ?? Infinity)
    yield { number: first + index, own, entries }
  }
}

export function momentOf({ at, order, line, offset }: Mark, ledger: Ledger, by: string | null): Moment {
  const source = ledger.earlier.find(({ until }) => order <= until)?.source ?? ledger.source
  return { at, position: { source, line, offset }, by }
}
