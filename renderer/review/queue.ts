/** The order of the Review page: what can be merged, what needs a round, what goes on, and what can't be seen. */
import type { View } from '../../shared/ipc.ts'
import type { AwaySummary } from '../../shared/notice.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import { isContradicted, workWords } from '../../shared/wording.ts'
import type { WorkItem, WorkState } from '../../shared/work.ts'
import { matcherOf, searchableWork } from './words.ts'

export interface WorkLine {
  type: 'work'
  key: string
  item: WorkItem
}

/** A session of the time away that left no open work. `agent` is missing once it is no longer listed. */
export interface SessionLine {
  type: 'session'
  key: string
  session: AwaySummary['sessions'][number]
  agent: AgentView | undefined
}

export type Line = WorkLine | SessionLine | { type: 'heading'; key: string; title: string; count: number }

const sections: [WorkState, ...WorkState[]][] = [['ready'], ['needs-round'], ['working', 'waiting'], ['unknown']]

export function queueOf({ snapshot, settings }: View, filter: string, away: AwaySummary | null): Line[] {
  const matches = matcherOf(filter)
  const activeAway = new Set(away?.sessions.map(({ agentId }) => agentId))
  const work = snapshot.work
    .filter(
      ({ sessions }) =>
        !away ||
        sessions.some(
          ({ agentId, lastActivityAt: at }) => activeAway.has(agentId) || (at >= away.from && at <= away.to),
        ),
    )
    .filter((item) => matches(searchableWork(item, settings.privacy)))
    .sort(byQueueOrder)
  const inWork = workBySession(snapshot.work)
  const others = (away?.sessions ?? [])
    .filter(({ agentId }) => !inWork.has(agentId))
    .map((session): SessionLine => {
      const agent = snapshot.agents.find(({ id }) => id === session.agentId)
      return { type: 'session', key: `session:${session.agentId}`, session, agent }
    })
    .filter(({ session, agent }) => matches([session.project, session.machine, !settings.privacy && agent?.title]))
  return [
    ...sections.flatMap((states) =>
      section(
        workWords[states[0]],
        work.filter(({ state }) => states.includes(state)).map((item) => ({ type: 'work', key: item.id, item })),
      ),
    ),
    ...section('Other sessions', others),
  ]
}

function section(title: string, lines: Line[]): Line[] {
  return lines.length === 0 ? [] : [{ type: 'heading', key: title, title, count: lines.length }, ...lines]
}

/** Work that goes on is ordered by name, since its time changes with each step and its row would keep moving. */
function byQueueOrder(a: WorkItem, b: WorkItem): number {
  const finishedAt = ({ state, updatedAt }: WorkItem): number => (state === 'working' ? 0 : updatedAt)
  return (
    Number(isContradicted(b)) - Number(isContradicted(a)) ||
    finishedAt(b) - finishedAt(a) ||
    `${a.repository} ${a.branch} ${a.id}`.localeCompare(`${b.repository} ${b.branch} ${b.id}`)
  )
}

/** The piece of work that each session belongs to, by the agent's id. Of several, it is one that is blocked. */
export function workBySession(work: WorkItem[]): Map<string, WorkItem> {
  return new Map(
    work
      .toSorted((a, b) => Number(a.state === 'needs-round') - Number(b.state === 'needs-round'))
      .flatMap((item) => item.sessions.map(({ agentId }) => [agentId, item] as const)),
  )
}
