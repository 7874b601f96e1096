/** The user's own check on a piece of work. Each session's stands until its commands pass, whatever else is proven. */
import type { SessionAudit } from '../../shared/audit.ts'
import { type DoneWhen, isUnmet } from '../../shared/done-when.ts'
import type { Contribution } from './contribution.ts'
import type { Stay } from './stays.ts'

/** The newest that held while the session was on this branch, unless the user has dropped it. */
export function doneWhenOfStay(
  { doneWhens = [], turns, claims }: SessionAudit,
  { from, until }: Stay,
): DoneWhen | null {
  const startOf = (turn: number): number => turns.find((each) => each.turn === turn)?.startedAt ?? 0
  const last = doneWhens.findLast(({ turn }) => startOf(turn) < until)
  if (!last) return null
  const { ended, ...doneWhen } = last
  if (ended && ended.how !== 'met' && startOf(ended.turn) < until) return null
  const answers = claims.filter((claim) => claim.doneWhen?.turn === last.turn)
  if (ended?.how === 'met' && answers.every(({ at }) => at < from)) return null
  // What passed after the session had gone on to another branch says nothing of this one.
  return (until < Infinity && answers.findLast(({ at }) => at >= from && at < until)?.doneWhen) || doneWhen
}

/** One that is not met comes before any that is. */
export function doneWhenOf(contributions: Contribution[]): DoneWhen | undefined {
  const all = contributions.flatMap(({ doneWhen }) => doneWhen ?? [])
  return all.findLast(isUnmet) ?? all.findLast(({ standing }) => standing === 'met') ?? all.at(-1)
}
