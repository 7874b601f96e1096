/** The order of the list: what needs the user, what is to review, the rest in groups, and what has ended. */
import { batchesIn } from '../../shared/batches.ts'
import type { Config } from '../../shared/config.ts'
import { gradeWords } from '../../shared/grade.ts'
import type { View } from '../../shared/ipc.ts'
import type { AgentView, Batch, HeartbeatView, MachineView, QuotaView, Snapshot } from '../../shared/snapshot.ts'
import type { AgentState } from '../../shared/vocabulary.ts'
import {
  agentNeedsYou,
  claimIsContradicted,
  heartbeatNeedsYou,
  heartbeatWords,
  isContradicted,
  stateWords,
  verdictWords,
} from '../../shared/wording.ts'
import type { WorkItem, WorkState } from '../../shared/work.ts'
import { type WorkLine, workBySession } from '../review/queue.ts'
import { matcherOf, searchableWork } from '../review/words.ts'

type GroupBy = Config['app']['groupBy']
type Place = 'needs-you' | 'review' | 'ended' | GroupBy

export interface AgentEntry {
  type: 'agent'
  key: string
  agent: AgentView
  place: Place
  /** The open work that it belongs to, whose row stands for it under To review. */
  work?: WorkItem
  /** It is listed under its batch's row. */
  nested?: boolean
}

export interface BatchEntry {
  type: 'batch'
  key: string
  batch: Batch
  /** The most pressing first. The batch is listed where that one would be. */
  runs: [AgentEntry, ...AgentEntry[]]
  open: boolean
}

export interface HeadingEntry {
  type: 'heading'
  key: string
  title: string
  count: number | null
  machine?: MachineView
  /** The sessions below it that Dismiss all takes off the list, folded ones too. */
  dismissable?: AgentView[]
}

/** Stands for rows that are folded away. */
export interface FoldEntry {
  type: 'fold'
  key: string
  title: string
  count: number | null
  open: boolean
}

export interface HeartbeatEntry {
  type: 'heartbeat'
  key: string
  heartbeat: HeartbeatView
}

type Unit = AgentEntry | BatchEntry | HeartbeatEntry | WorkLine
/** What the selection can rest on. */
export type ItemEntry = Unit | FoldEntry
export type Entry = ItemEntry | HeadingEntry | { type: 'quota'; key: string; quota: QuotaView }

export interface ListOptions {
  filter?: string
  /** The keys of the folds and batches that are open. */
  opened?: ReadonlySet<string>
  /** The key of a row that no fold may hide. */
  current?: string
  /** A sidebar has no room for a quota's reset time and age, without which its share would mislead. */
  withQuotas?: boolean
}

const stateOrder: AgentState[] = ['needs-you', 'stalled', 'failed', 'working', 'idle', 'unknown', 'died', 'ended']
/** More would push the agents that are at work out of sight. */
const reviewShown = 4
const { compare } = new Intl.Collator(undefined, { numeric: true })

export function isItem(entry: Entry): entry is ItemEntry {
  return entry.type !== 'heading' && entry.type !== 'quota'
}

export function listEntries({ snapshot, settings }: View, options: ListOptions = {}): Entry[] {
  const { filter = '', opened, current } = options
  const filtering = filter.trim() !== ''
  const matches = matcherOf(filter)
  const work = workBySession(snapshot.work)
  // Work that goes on has its agent's row.
  const finished = snapshot.work
    .filter((item) => item.state !== 'working' && (!filtering || matches(searchableWork(item, settings.privacy))))
    .map((item): WorkLine => ({ type: 'work', key: `work:${item.id}`, item }))
  const agents = snapshot.agents
    .filter((agent) => !filtering || matches(searchable(agent, settings.privacy)))
    .map((agent): AgentEntry => ({
      type: 'agent',
      key: `agent:${agent.id}`,
      agent,
      place: placeOf(agent, work.has(agent.id)) ?? settings.groupBy,
      work: work.get(agent.id),
    }))
  const heartbeats = snapshot.heartbeats
    .filter(({ name, machine, state }) => matches([name, machine, heartbeatWords[state], 'heartbeat']))
    .map((heartbeat): HeartbeatEntry => ({ type: 'heartbeat', key: `heartbeat:${heartbeat.name}`, heartbeat }))
  const at = (place: Place): AgentEntry[] => agents.filter((entry) => entry.place === place)
  const ordered = [
    ...at('needs-you').sort(byWait),
    ...at('review').sort(byReviewOrder),
    ...at(settings.groupBy).sort((a, b) => byRestOrder(a.agent, b.agent)),
    ...at('ended').sort((a, b) => b.agent.lastActivityAt - a.agent.lastActivityAt),
  ]
  const units = filtering ? ordered : batched(ordered, batchesIn(snapshot.agents), options)
  const under = (place: Place): (AgentEntry | BatchEntry)[] => units.filter((unit) => leadOf(unit).place === place)
  const isCurrent = (unit: Unit): boolean => rowsOf(unit).some(({ key }) => key === current)
  const isOpen = (key: string): boolean => filtering || Boolean(opened?.has(key))

  const calling = heartbeats.filter(({ heartbeat }) => heartbeatNeedsYou(heartbeat))
  const waiting = [...under('needs-you'), ...calling].sort(byWait)
  const review = [...finished, ...under('review')].sort(byReviewOrder)
  const [first, more] = [review.slice(0, reviewShown), review.slice(reviewShown)]
  const foldsReview = more.length > 1 && !filtering
  const [allReview, allEnded] = [!foldsReview || isOpen('more-review'), isOpen('ended')]
  const hidden = allReview ? [] : more.filter((unit) => !isCurrent(unit))
  const ended = under('ended')
  const quotas = options.withQuotas && !filtering ? snapshot.quotas : []
  const parts: (Entry[] | false)[] = [
    section({ key: 'needs-you', title: 'Needs you', count: at('needs-you').length + calling.length }, waiting),
    section(
      { key: 'review', title: 'To review', count: review.length, dismissable: at('review').map(({ agent }) => agent) },
      [...first, ...more.filter((unit) => allReview || isCurrent(unit))],
    ),
    foldsReview && [
      {
        type: 'fold',
        key: 'more-review',
        title: allReview ? 'Show fewer' : `Show ${hidden.length} more`,
        count: null,
        open: allReview,
      },
    ],
    groups(under(settings.groupBy), settings.groupBy, snapshot),
    section(
      { key: 'heartbeats', title: 'Heartbeats' },
      heartbeats.filter((entry) => !calling.includes(entry)),
    ),
    quotas.length > 0 && [{ type: 'heading', key: 'quotas', title: 'Quotas', count: null }],
    quotas.map((quota) => ({ type: 'quota', key: `quota:${quota.id}`, quota })),
    filtering && section({ key: 'ended', title: 'Ended' }, ended),
    !filtering &&
      ended.length > 0 && [
        { type: 'fold', key: 'ended', title: 'Ended', count: ended.length, open: allEnded },
        ...ended.filter((unit) => allEnded || isCurrent(unit)).flatMap(rowsOf),
      ],
  ]
  return parts.flatMap((part) => part || [])
}

/** Null for an agent that goes in a group. A dismissed one that is still blocked stays there, in sight. */
function placeOf(agent: AgentView, inWork: boolean): Place | null {
  if (agentNeedsYou(agent)) return 'needs-you'
  if (!inWork && (agent.review.length > 0 || agent.sentBack?.outcome === 'waiting')) return 'review'
  return isOver(agent) ? 'ended' : null
}

export function isOver({ state, outcome }: AgentView): boolean {
  return state === 'ended' || state === 'died' || (outcome !== null && state !== 'unknown')
}

function batched(
  entries: AgentEntry[],
  batches: Map<string, Batch>,
  { opened, current }: ListOptions,
): (AgentEntry | BatchEntry)[] {
  const byBatch = Map.groupBy(entries, ({ key, agent: { batch } }) => (batch ? `batch:${batch.id}` : key))
  return [...byBatch].flatMap(([key, [first, ...rest]]): (AgentEntry | BatchEntry)[] => {
    const batch = batches.get(first?.agent.batch?.id ?? '')
    if (!first || !batch || rest.length === 0) return first ? [first] : []
    const open = Boolean(opened?.has(key)) || key === current || [first, ...rest].some((run) => run.key === current)
    return [{ type: 'batch', key, batch, runs: [first, ...rest], open }]
  })
}

function leadOf(unit: AgentEntry | BatchEntry): AgentEntry {
  return unit.type === 'batch' ? unit.runs[0] : unit
}

function rowsOf(unit: Unit): Unit[] {
  return unit.type === 'batch' && unit.open ? [unit, ...unit.runs.map((run) => ({ ...run, nested: true }))] : [unit]
}

/** In privacy mode a match on hidden text would give that text away. */
function searchable(agent: AgentView, privacy: boolean): (string | null | undefined)[] {
  const { project, worktree, branch, machine, label, state, issue, audit } = agent
  const claim = audit?.unproven ?? audit?.claim
  const open = [project, worktree, branch, machine, label, stateWords[state], issue && `#${issue.number}`, issue?.title]
  if (claim) open.push(verdictWords[claim.verdict], gradeWords(claim))
  return privacy ? open : [...open, agent.title, agent.activity, agent.attention?.detail]
}

type Waiting = Exclude<Unit, WorkLine>

/** The longest wait first, and whatever can still go on before what has ended. */
function byWait(a: Waiting, b: Waiting): number {
  const over = (unit: Waiting): number => Number(unit.type !== 'heartbeat' && isOver(leadOf(unit).agent))
  return over(a) - over(b) || waitingSince(a) - waitingSince(b)
}

function waitingSince(unit: Waiting): number {
  if (unit.type === 'heartbeat') return unit.heartbeat.since
  const { attention, since } = leadOf(unit).agent
  return attention?.since ?? since
}

type Reviewed = Exclude<Unit, HeartbeatEntry>

const workRanks: Record<WorkState, number> = { ready: 1, 'needs-round': 2, waiting: 3, unknown: 3, working: 3 }

/** What is contradicted, what is ready, the other findings, and then what merely finished. The newest of each comes first. */
function byReviewOrder(a: Reviewed, b: Reviewed): number {
  const rank = (unit: Reviewed): number => {
    if (unit.type === 'work') return isContradicted(unit.item) ? 0 : workRanks[unit.item.state]
    const { agent } = leadOf(unit)
    if (claimIsContradicted(agent)) return 0
    return agent.sentBack || agent.review.some(({ kind }) => kind !== 'finished') ? 2 : 3
  }
  const newest = (unit: Reviewed): number => {
    if (unit.type === 'work') return unit.item.updatedAt
    const { review, sentBack } = leadOf(unit).agent
    return Math.max(sentBack?.at ?? 0, ...review.map(({ at }) => at))
  }
  return rank(a) - rank(b) || newest(b) - newest(a)
}

/** Live agents keep their places while they work, so that no row moves from under the pointer. */
function byRestOrder(a: AgentView, b: AgentView): number {
  return (
    stateOrder.indexOf(a.state) - stateOrder.indexOf(b.state) || compare(a.project, b.project) || compare(a.id, b.id)
  )
}

function section(
  heading: Pick<HeadingEntry, 'key' | 'title' | 'machine' | 'dismissable'> & { count?: number },
  units: Unit[],
): Entry[] {
  return units.length === 0 ? [] : [{ type: 'heading', count: units.length, ...heading }, ...units.flatMap(rowsOf)]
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

function groups(units: (AgentEntry | BatchEntry)[], groupBy: GroupBy, snapshot: Snapshot): Entry[] {
  const found = new Map<string, { group: Group; members: Unit[] }>()
  for (const unit of units) {
    const group = groupOf(leadOf(unit).agent, groupBy, snapshot)
    const known = found.get(group.key) ?? { group, members: [] }
    known.members.push(unit)
    found.set(group.key, known)
  }
  return [...found.values()]
    .sort((a, b) => a.group.rank - b.group.rank || compare(a.group.title, b.group.title))
    .flatMap(({ group: { key, title, machine }, members }) => section({ key, title, machine }, members))
}
