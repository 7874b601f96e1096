/** Makes a machine's rows of what was read there. It writes nothing and asks nobody. */
import type { Config } from '../../shared/config.ts'
import { minute } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import { excerpt } from '../../shared/excerpt.ts'
import type { Repository } from '../../shared/observation.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import type { Link } from '../gitea/link.ts'
import type { Session } from '../sessions/agent-sessions.ts'
import { agentView, type Viewpoint } from '../status/agent-view.ts'
import { isSame, kept } from '../unchanged.ts'
import { withActions } from './actable.ts'

/** All that goes into one row, but for the time. */
export interface RowInput {
  session: Session
  checkout: Repository | null
  /** An error in working it out is this session's alone. */
  link: Link | Error | undefined
  dismissed: readonly string[] | undefined
  sentBack: Parameters<typeof withActions>[2]
  config: Config
  clockOffset: number
}

export interface Row {
  input: RowInput
  view: AgentView
  madeAt: number
}

export function viewOf(
  { session, checkout, link, dismissed, sentBack, config, clockOffset }: RowInput,
  machine: string,
  now: number,
): AgentView {
  const from: Viewpoint = { machine, now, clockOffset, config }
  try {
    if (link instanceof Error) throw link
    const isDismissed = (key: string): boolean => dismissed?.includes(key) ?? false
    const view = agentView(session, from, { audit: session.audit, checkout, ...link, isDismissed })
    return withActions(view, session, sentBack, clockOffset)
  } catch (error) {
    // Otherwise no snapshot could be made, and the last one would go on showing every agent as it was.
    const problem = `Vantage could not judge this session: ${excerpt(messageOf(error), 300)}`
    return agentView({ ...session, problem }, from)
  }
}

/** Time changes the row of a session with no process little and seldom, and a day's worth of those can be thousands. */
const endedRowLasts = 2 * minute

export function rowOf(input: RowInput, before: Row | undefined, machine: string, now: number): Row {
  if (
    before &&
    before.view.state === 'ended' &&
    Math.abs(now - before.madeAt) < endedRowLasts &&
    isSame(before.input, input)
  )
    return before
  const view = viewOf(input, machine, now)
  return { input, view: kept(before?.view, view), madeAt: now }
}

/** Whether a row is the same in all that goes into the rows beside it. */
export function sameNeighbour({ view, input }: Row, before: Row | undefined): boolean {
  return view === before?.view && input.session === before.input.session && input.checkout === before.input.checkout
}
