/** What a receiver has seen of each machine and agent, by which it tells news from old findings. */
import { day, minute } from '../../shared/duration.ts'
import type { AgentView, MachineView, Observer, Snapshot } from '../../shared/snapshot.ts'
import type { Storage } from '../../shared/storage.ts'
import { isLive } from '../status/agent-view.ts'
import type { AgentOptions } from './agent-causes.ts'
import { clockStep } from './cause.ts'
import { CachedShelf } from './cached-shelf.ts'
import type { SnapshotIndex } from './snapshot-index.ts'

interface MachineBaseline {
  watchedSince: number
  clockOffset: number
  clockSetAt: number
  asleep: Observer['away']
  savedAt: number
}

interface SeenRequest {
  key: string
  since: number
  askedAt: number
}

/** Sleeps this close together can fall in one spell without progress. */
const oneSleep = 30 * minute

export class Baselines {
  readonly #machines: CachedShelf<MachineBaseline>
  /** When each agent was seen alive, to within a day. */
  readonly #alive: CachedShelf<number>
  /** When the issue of each unproven claim was seen open, to within a day. */
  readonly #open: CachedShelf<number>
  /** The request of each waiting agent. */
  #requests = new Map<string, SeenRequest>()

  constructor(storage: Storage, receiver: string) {
    this.#machines = new CachedShelf(storage.shelf(`alerts/${receiver}/machines`))
    this.#alive = new CachedShelf(storage.shelf(`alerts/${receiver}/alive`))
    this.#open = new CachedShelf(storage.shelf(`alerts/${receiver}/open-issues`))
  }

  /** `aliveAt` is about when the receiver last looked. */
  note({ snapshot, machines, agents, seen }: SnapshotIndex, aliveAt: number | null): void {
    const { at: now } = snapshot
    const setBack = aliveAt !== null && aliveAt - now > clockStep
    for (const machine of machines.values()) {
      const known = this.#machines.values.get(machine.name)
      if (machine.visibility.state === 'not-watched') this.#machines.put(machine.name, null)
      else if (known && setBack) this.#machines.put(machine.name, afterSetBack(known, aliveAt - now, now))
      else if (seen.has(machine.name)) this.#machines.put(machine.name, updated(known, machine, snapshot))
    }
    this.#requests = requestsOf(snapshot, this.#requests)
    noteWhen(this.#alive, agents, now, isLive)
    noteWhen(this.#open, agents, now, ({ issue, audit }) => issue?.state === 'open' && Boolean(audit?.unproven))
  }

  watchedSince(machine: string): number {
    return this.#machines.values.get(machine)?.watchedSince ?? Infinity
  }

  with({
    id,
    machine,
  }: AgentView): Pick<AgentOptions, 'watchedSince' | 'clockSetAt' | 'asleep' | 'askedAt' | 'seenAlive' | 'seenOpen'> {
    const { watchedSince = Infinity, clockSetAt = 0, asleep = null } = this.#machines.values.get(machine) ?? {}
    return {
      watchedSince,
      clockSetAt,
      asleep,
      askedAt: this.#requests.get(id)?.askedAt ?? -Infinity,
      seenAlive: this.#alive.values.has(id),
      seenOpen: this.#open.values.has(id),
    }
  }
}

function requestsOf({ agents, at: now }: Snapshot, before: Map<string, SeenRequest>): Map<string, SeenRequest> {
  const requests = new Map<string, SeenRequest>()
  for (const { id, state, attention } of agents) {
    if (state !== 'needs-you' || !attention) continue
    const { key, since } = attention
    const known = before.get(id)
    const replacedAt = known && since <= known.since ? now : -Infinity
    requests.set(id, { key, since, askedAt: known?.key === key ? Math.min(known.askedAt, now) : replacedAt })
  }
  return requests
}

function noteWhen(
  shelf: CachedShelf<number>,
  agents: SnapshotIndex['agents'],
  now: number,
  holds: (agent: AgentView) => boolean,
): void {
  for (const agent of agents.values())
    if (holds(agent) && now - (shelf.values.get(agent.id) ?? 0) > day) shelf.put(agent.id, now)
  for (const [id, at] of shelf.values) if (now - at > 7 * day && !agents.has(id)) shelf.put(id, null)
}

/** The same object if there is nothing to save. It is saved daily all the same, which keeps it from retention. */
function updated(known: MachineBaseline | undefined, machine: MachineView, snapshot: Snapshot): MachineBaseline {
  const { at: now, observer } = snapshot
  const { clockOffset = 0, local } = machine
  const away = local ? (observer.asleep ?? null) : null
  if (!known) return { watchedSince: now, clockOffset, clockSetAt: 0, asleep: away, savedAt: now }
  const stepped = Math.abs(clockOffset - known.clockOffset) > clockStep
  const sleptAgain = away !== null && away.to > (known.asleep?.to ?? 0)
  if (!stepped && !sleptAgain && now - known.savedAt < day) return known
  const joins = sleptAgain && known.asleep && away.from - known.asleep.to < oneSleep ? known.asleep : null
  const asleep = sleptAgain ? { from: (joins ?? away).from, to: away.to } : known.asleep
  return { ...known, clockOffset, clockSetAt: stepped ? now : known.clockSetAt, asleep, savedAt: now }
}

function afterSetBack(known: MachineBaseline, by: number, now: number): MachineBaseline {
  const asleep = known.asleep && { from: known.asleep.from - by, to: known.asleep.to - by }
  return { ...known, watchedSince: Math.min(known.watchedSince, now), clockSetAt: now, asleep, savedAt: now }
}
