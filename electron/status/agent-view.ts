/** Puts a session's state, context, audit and issue together as the row that everything else reads. */
import type { Config } from '../../shared/config.ts'
import { excerpt, oneLine } from '../../shared/excerpt.ts'
import type { GiteaRepository, IssueLink } from '../../shared/issue.ts'
import type { Repository } from '../../shared/observation.ts'
import type { AgentView, AuditSummary } from '../../shared/snapshot.ts'
import { stateOf, type StateOptions, workingChildren } from './agent-state.ts'
import { isSame } from '../unchanged.ts'
import { batchesOf, withRetries } from './batches.ts'
import { contextOf } from './context.ts'
import { projectOf } from './project.ts'
import { quotasSeenBy } from './quotas.ts'
import { onObserverClock } from './observer-clock.ts'
import { reviewOf } from './review.ts'
import { cwdOf, isHeadless, lastActivityOf, type ObservedSession } from './observed-session.ts'

export interface Viewpoint {
  machine: string
  /** The observer's clock. */
  now: number
  /** The machine's clock minus the observer's. */
  clockOffset: number
  config: StateOptions & Pick<Config, 'context'>
}

export interface Surroundings {
  audit?: AuditSummary | null
  checkout?: Repository | null
  issue?: IssueLink | null
  repository?: GiteaRepository | null
  isDismissed?: (key: string) => boolean
}

export function agentIdOf(machine: string, { kind, sessionId }: Pick<ObservedSession, 'kind' | 'sessionId'>): string {
  return `${machine}/${kind}/${sessionId}`
}

export function agentView(session: ObservedSession, from: Viewpoint, surroundings: Surroundings = {}): AgentView {
  const { machine, clockOffset, config } = from
  const { checkout = null, issue = null, repository = null, isDismissed = () => false } = surroundings
  const now = from.now + clockOffset
  const { kind, label, sessionId, root, children, presence, problem } = session
  const { state, basis, activity, outcome = null, ...found } = stateOf(session, now, config)
  const since = found.since - clockOffset
  const attention = found.attention && { ...found.attention, since: found.attention.since - clockOffset }
  const audit = surroundings.audit && problem === null ? onObserverClock(surroundings.audit, clockOffset) : null
  const details = root?.situation.details ?? {}
  const cwd = cwdOf(session)
  // The user's own Escape leaves nothing new to look at. Before any reply, it may leave no row either.
  const { lastEnd, said } = root?.situation ?? {}
  const escaped = lastEnd ? lastEnd.phase === 'interrupted' : said === null
  // The checkout may have moved on since a finished session used it.
  const branch = presence?.owner ? (checkout?.branch ?? details.branch) : (details.branch ?? checkout?.branch)
  const title = presence?.title ?? details.title ?? root?.situation.firstPrompt
  return {
    id: agentIdOf(machine, session),
    kind,
    label,
    sessionId,
    machine,
    cwd,
    ...projectOf(cwd, checkout, details.remote),
    branch: branch && branch !== 'HEAD' ? oneLine(branch) : null,
    title: title ? excerpt(title, 120) : null,
    model: details.model ? oneLine(details.model) : null,
    state,
    basis,
    since,
    lastActivityAt: lastActivityOf(session) - clockOffset,
    activity,
    attention,
    dismissed: attention !== null && isDismissed(attention.key),
    lastKnown: null,
    problem: state === 'unknown' ? (problem ?? session.doubt) : null,
    context: contextOf(session, state === 'working', now, config.context),
    subagents: { total: children.length, working: workingChildren(session, now, config.stalled).length },
    audit,
    review: reviewOf({ state, since, audit, issue }).filter(
      (item) => !isDismissed(item.key) && !(escaped && item.kind === 'finished'),
    ),
    issue,
    repository,
    sharesTreeWith: [],
    attachable: Boolean((presence?.terminal ?? presence?.owner?.process)?.pane),
    outcome,
    batch: null,
    quotas: quotasSeenBy(session, machine, clockOffset),
  }
}

/** The row of an agent whose machine can't be seen. `seenAt` is when it last could. */
export function unseenAgent(view: AgentView, seenAt: number): AgentView {
  return {
    ...view,
    state: 'unknown',
    since: seenAt,
    lastKnown: view.lastKnown ?? { state: view.state, at: seenAt },
    attention: null,
    dismissed: false,
    context: view.context && { ...view.context, timeLeft: null },
    subagents: { ...view.subagents, working: 0 },
    sharesTreeWith: [],
  }
}

export function isLive({ state, outcome }: AgentView): boolean {
  return state !== 'ended' && state !== 'died' && state !== 'unknown' && !outcome
}

export interface Row {
  view: AgentView
  session: ObservedSession
  checkout: Repository | null
}

function worksFor({ session }: Row, foreman: Row): boolean {
  return session.root?.situation.foremanId === foreman.view.sessionId
}

/** Adds what the rows of one machine say of each other: who works in the same tree, batches, and retries. */
export function withNeighbours(rows: Row[]): AgentView[] {
  const treeOf = ({ view, checkout }: Row): string => (isLive(view) ? (checkout?.root ?? view.cwd) : '')
  const byTree = Map.groupBy(rows, treeOf)
  byTree.delete('')
  const runs = withRetries(
    rows
      .filter(({ session }) => isHeadless(session))
      .map(({ view, session }) => ({
        view,
        startedAt: session.root?.situation.startedAt ?? lastActivityOf(session),
        endedAt: lastActivityOf(session),
        foremanId: session.root?.situation.foremanId ?? null,
        starter: session.started?.starter ?? null,
        prompt: session.root?.situation.firstPromptSum ?? null,
      })),
  )
  const batches = batchesOf(runs)
  const settled = new Map(runs.map(({ view }) => [view.id, view]))
  const busyForemen = new Set(runs.flatMap(({ view, foremanId }) => (isLive(view) && foremanId) || []))
  return rows.map((row) => {
    const { id, sessionId, review, sharesTreeWith } = row.view
    const others = byTree.get(treeOf(row))
    return extended(settled.get(id) ?? row.view, {
      // A foreman's turn ends as soon as it has handed out the work.
      review: busyForemen.has(sessionId) ? review.filter(({ kind }) => kind !== 'finished') : review,
      sharesTreeWith:
        others?.flatMap((other) =>
          other === row || worksFor(row, other) || worksFor(other, row) ? [] : other.view.id,
        ) ?? sharesTreeWith,
      batch: batches.get(id) ?? null,
    })
  })
}

type FromNeighbours = Pick<AgentView, 'review' | 'sharesTreeWith' | 'batch'>

const extensions = new WeakMap<AgentView, AgentView>()

/** The same object while nothing in it changes, which spares every later stage the row. */
function extended(view: AgentView, { review, sharesTreeWith, batch }: FromNeighbours): AgentView {
  const before = extensions.get(view)
  if (
    before &&
    isSame(before.review, review) &&
    isSame(before.sharesTreeWith, sharesTreeWith) &&
    isSame(before.batch, batch)
  )
    return before
  const row = { ...view, review, sharesTreeWith, batch }
  extensions.set(view, row)
  return row
}
