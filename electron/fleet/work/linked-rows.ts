/** Ties sessions' rows to their work. A row that is tied as before keeps its identity. */
import type { AgentView } from '../../../shared/snapshot.ts'

/** The id of a session's open work, or when it last worked on what has been merged or dropped. */
export type Tie = { workId: string } | { closedAt: number }

const linked = new WeakMap<AgentView, AgentView>()

/** A row's clock offset is measured afresh after each start. */
const offsetNoise = 2000

export function linkedRow(view: AgentView, tie: Tie | undefined): AgentView {
  if (!tie) return view
  const before = linked.get(view)
  let row: AgentView
  if ('workId' in tie) row = before?.workId === tie.workId ? before : { ...view, workId: tie.workId }
  else if (view.review.length === 0 || view.lastActivityAt > tie.closedAt + offsetNoise) return view
  else row = before && before.workId === undefined ? before : { ...view, review: [] }
  linked.set(view, row)
  return row
}
