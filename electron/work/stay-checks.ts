/** What a session's time on one branch brings to a Done when: its own, and the runs that may meet another's. */
import type { Moment, SessionAudit } from '../../shared/audit.ts'
import type { DoneWhen } from '../../shared/done-when.ts'
import type { CommandEnding } from '../audit/read/commands/status.ts'
import { momentOf } from '../audit/rules/history.ts'
import type { LoadedSession } from '../sessions/open.ts'
import type { Stay } from './stays.ts'

export type LastRun = CommandEnding & { moment: Moment }

const mostRuns = 20
const isTakenBack = (how: string): boolean => how === 'replaced' || how === 'dropped'

export function lastRunsOf({ root, children }: LoadedSession, from: number, until: number): LastRun[] {
  return [root, ...children]
    .flatMap(({ ledger }) =>
      (ledger.ran ?? []).map((ran) => ({
        programs: ran.programs,
        summary: ran.summary,
        moment: momentOf(ran, ledger, ledger === root.ledger ? null : (ledger.name ?? 'sub-agent')),
      })),
    )
    .filter(({ moment: { at }, programs }) => at >= from && at < until && !programs.some((each) => each.editedAfter))
    .toSorted((a, b) => a.moment.at - b.moment.at)
    .slice(-mostRuns)
}

/** The newest that held while the session was on this branch, unless the user has dropped it. */
export function doneWhenOfStay(
  { doneWhens = [], turns, claims }: SessionAudit,
  { from, until }: Stay,
): DoneWhen | null {
  const startOf = (turn: number): number => turns.find((each) => each.turn === turn)?.startedAt ?? 0
  const last = doneWhens.findLast(({ turn }) => startOf(turn) < until)
  if (!last) return null
  const { ended, ...doneWhen } = last
  if (ended && isTakenBack(ended.how) && startOf(ended.turn) < until) return null
  const answers = claims.filter((claim) => claim.doneWhen?.turn === last.turn)
  if (ended && !isTakenBack(ended.how) && answers.every(({ at }) => at < from)) return null
  // What passed after the session had gone on to another branch says nothing of this one.
  return (until < Infinity && answers.findLast(({ at }) => at >= from && at < until)?.doneWhen) || doneWhen
}
