/** The order of the list: what needs the user, what is to review, then the rest in groups. Everything appears once. */
import type { Config } from '../../shared/config.ts'
import type { View } from '../../shared/ipc.ts'
import type { AgentView, HeartbeatView, MachineView, Snapshot } from '../../shared/snapshot.ts'
import type { AgentState } from '../../shared/vocabulary.ts'
import { agentNeedsYou, heartbeatNeedsYou, heartbeatWords, stateWords, verdictWords } from '../../shared/wording.ts'

type GroupBy = Config['app']['groupBy']

export interface AgentEntry {
  type: 'agent'
  key: string
  agent: AgentView
  place: 'needs-you' | 'review' | GroupBy
}

export interface HeadingEntry {
  type: 'heading'
  key: string
  title: string
  count: number
  machine?: MachineView
}

export type ItemEntry = AgentEntry | { type: 'heartbeat'; key: string; heartbeat: HeartbeatView }
export type Entry = HeadingEntry | ItemEntry

const stateOrder: AgentState[] = ['needs-you', 'stalled', 'failed', 'working', 'idle', 'unknown', 'died', 'ended']
const { compare } = new Intl.Collator(undefined, { numeric: true })

export function listEntries({ snapshot, settings }: View, filter: string): Entry[] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean)
  const matches = (texts: (string | null | undefined)[]): boolean => {
    const text = texts.join('\n').toLowerCase()
    return words.every((word) => text.includes(word))
  }
  const agents = snapshot.agents.filter((agent) => matches(searchable(agent, settings.privacy)))
  const heartbeats = snapshot.heartbeats.filter(({ name, machine, state }) =>
    matches([name, machine, heartbeatWords[state], 'heartbeat']),
  )

  const waiting = [
    ...agents.filter(agentNeedsYou).map((agent) => agentEntry(agent, 'needs-you')),
    ...heartbeats.filter(heartbeatNeedsYou).map(heartbeatEntry),
  ]
  const calm = agents.filter((agent) => !agentNeedsYou(agent))
  const toReview = calm.filter(({ review }) => review.length > 0).sort(byReviewOrder)
  const rest = calm.filter(({ review }) => review.length === 0)
  return [
    ...section(
      { key: 'needs-you', title: 'Needs you' },
      waiting.sort((a, b) => waitingSince(a) - waitingSince(b)),
    ),
    ...section(
      { key: 'review', title: 'To review' },
      toReview.map((agent) => agentEntry(agent, 'review')),
    ),
    ...groups(rest, settings.groupBy, snapshot),
    ...section(
      { key: 'heartbeats', title: 'Heartbeats' },
      heartbeats.filter((heartbeat) => !heartbeatNeedsYou(heartbeat)).map(heartbeatEntry),
    ),
  ]
}

/** In privacy mode a match on hidden text would give that text away. */
function searchable(agent: AgentView, privacy: boolean): (string | null | undefined)[] {
  const { project, branch, machine, label, state, issue, audit } = agent
  const open = [
    project,
    branch,
    machine,
    label,
    stateWords[state],
    issue && `#${issue.number}`,
    issue?.title,
    audit?.claim && verdictWords[audit.claim.verdict],
  ]
  return privacy ? open : [...open, agent.title, agent.activity, agent.attention?.detail]
}

function agentEntry(agent: AgentView, place: AgentEntry['place']): AgentEntry {
  return { type: 'agent', key: `agent:${agent.id}`, agent, place }
}

function heartbeatEntry(heartbeat: HeartbeatView): ItemEntry {
  return { type: 'heartbeat', key: `heartbeat:${heartbeat.name}`, heartbeat }
}

function waitingSince(entry: ItemEntry): number {
  return entry.type === 'agent' ? (entry.agent.attention?.since ?? entry.agent.since) : entry.heartbeat.since
}

/** Findings before turns that merely finished, and the newest of each first. */
function byReviewOrder(a: AgentView, b: AgentView): number {
  const plain = ({ review }: AgentView): number => Number(review.every(({ kind }) => kind === 'finished'))
  const newest = ({ review }: AgentView): number => Math.max(...review.map(({ at }) => at))
  return plain(a) - plain(b) || newest(b) - newest(a)
}

/** Live agents keep their places while they work, so that no row moves from under the pointer. */
function byRestOrder(a: AgentView, b: AgentView): number {
  const byState = stateOrder.indexOf(a.state) - stateOrder.indexOf(b.state)
  const byTime = a.state === 'ended' ? b.lastActivityAt - a.lastActivityAt : 0
  return byState || byTime || compare(a.project, b.project) || compare(a.id, b.id)
}

function section(heading: Omit<HeadingEntry, 'type' | 'count'>, items: ItemEntry[]): Entry[] {
  return items.length === 0 ? [] : [{ type: 'heading', count: items.length, ...heading }, ...items]
}

interface Group {
  key: string
  title: string
  rank: number
  machine?: MachineView
}

function groupOf(agent: AgentView, groupBy: GroupBy, snapshot: Snapshot): Group {
  const repository = agent.repository?.name ?? agent.project
  if (groupBy === 'repository') return { key: `repository:${repository}`, title: repository, rank: 0 }
  if (groupBy === 'machine') {
    const machine = snapshot.machines.find(({ name }) => name === agent.machine)
    return { key: `machine:${agent.machine}`, title: agent.machine, rank: machine?.local ? 0 : 1, machine }
  }
  const { issue } = agent
  if (!issue) return { key: 'no-issue', title: 'No issue', rank: 1 }
  const title = `${issue.certain ? '' : 'Probably '}#${issue.number} ${issue.title ?? repository}`
  return { key: `issue:${issue.certain}:${issue.url}`, title, rank: 0 }
}

function groups(agents: AgentView[], groupBy: GroupBy, snapshot: Snapshot): Entry[] {
  const found = new Map<string, { group: Group; items: ItemEntry[] }>()
  for (const agent of agents.toSorted(byRestOrder)) {
    const group = groupOf(agent, groupBy, snapshot)
    const members = found.get(group.key) ?? { group, items: [] }
    members.items.push(agentEntry(agent, groupBy))
    found.set(group.key, members)
  }
  return [...found.values()]
    .sort((a, b) => a.group.rank - b.group.rank || compare(a.group.title, b.group.title))
    .flatMap(({ group: { key, title, machine }, items }) => section({ key, title, machine }, items))
}
