/** What a snapshot is fit to judge. What can't be seen neither fires nor resolves. */
import type { AgentView, HeartbeatView, MachineView, Snapshot } from '../../shared/snapshot.ts'
import { isLive } from '../status/agent-view.ts'
import { type Cause, clockStep, type Topic } from './cause.ts'

export interface SnapshotIndex {
  snapshot: Snapshot
  machines: Map<string, MachineView>
  agents: Map<string, AgentView>
  heartbeats: Map<string, HeartbeatView>
  /** The machines that have answered since the latest start, wake or network change. */
  seen: Set<string>
}

/** `disturbedAt` is when the observer last began to settle. */
export function indexSnapshot(snapshot: Snapshot, disturbedAt: number): SnapshotIndex {
  // A check that lies in the future was made before the clock was set back.
  const isCurrent = (at: number): boolean => at >= disturbedAt && at - snapshot.at < clockStep
  const seen = snapshot.machines.filter(
    ({ visibility: { state }, checkedAt }) =>
      (state === 'visible' || state === 'partial') && checkedAt !== null && isCurrent(checkedAt),
  )
  return {
    snapshot,
    machines: new Map(snapshot.machines.map((machine) => [machine.name, machine])),
    agents: new Map(snapshot.agents.map((agent) => [agent.id, agent])),
    heartbeats: new Map(snapshot.heartbeats.map((heartbeat) => [heartbeat.name, heartbeat])),
    seen: new Set(seen.map(({ name }) => name)),
  }
}

/** A dead link takes a while to be noticed, and until then looks just like a machine on which nothing happens. */
export function isDue({ dueAt, bySilence, machine }: Cause, { snapshot, machines }: SnapshotIndex): boolean {
  const view = machine === null ? undefined : machines.get(machine)
  const confirmed = !bySilence || !view || view.local || (view.checkedAt ?? -Infinity) >= dueAt
  return snapshot.at >= dueAt && confirmed
}

export function missingKey(heartbeat: string): string {
  return `heartbeat-missing:${heartbeat}`
}

/** What it means that a topic has no cause in this snapshot. `gone` is a subject that is no longer listed or watched. */
export function absenceOf({ key, kind, subject, machine }: Topic, index: SnapshotIndex): 'over' | 'unknown' | 'gone' {
  const seeing = index.snapshot.observer.state === 'seeing'
  if (subject.type === 'heartbeat' && key === missingKey(subject.id))
    return index.heartbeats.get(subject.id)?.fault ? 'unknown' : 'over'
  if (machine === null) return seeing ? 'over' : 'unknown'
  const view = index.machines.get(machine)
  if (!view || view.visibility.state === 'not-watched') return seeing ? 'gone' : 'unknown'
  if (!index.seen.has(machine)) return 'unknown'
  if (subject.type === 'heartbeat') {
    const state = index.heartbeats.get(subject.id)?.state
    if (state === undefined) return 'gone'
    return state === 'unknown' || state === 'never' ? 'unknown' : 'over'
  }
  if (subject.type === 'work') {
    const item = index.snapshot.work.find(({ id }) => id === subject.id)
    return !item ? 'gone' : item.state === 'unknown' ? 'unknown' : 'over'
  }
  if (subject.type !== 'agent') return 'over'
  const agent = index.agents.get(subject.id)
  if (!agent) return 'gone'
  const lacksAudit = (kind === 'unverified-claim' || kind === 'failure-cycles') && agent.audit === null
  const lacksContext = kind === 'context-high' && agent.context === null && isLive(agent)
  return agent.state === 'unknown' || lacksAudit || lacksContext ? 'unknown' : 'over'
}

/** In mid-turn, or was when it was last seen. */
export function wasBusy(agent: AgentView): boolean {
  const state = agent.lastKnown?.state ?? agent.state
  return state === 'working' || state === 'needs-you' || state === 'stalled'
}
