/** The engine's one door to alerts: snapshots go in, notices come out. */
import type { Config } from '../../shared/config.ts'
import { day, second } from '../../shared/duration.ts'
import { type Notice, type Snooze, type Subject, subjectName } from '../../shared/notice.ts'
import type { Problem, Snapshot } from '../../shared/snapshot.ts'
import type { Shelf, Storage } from '../../shared/storage.ts'
import type { Destination } from './destination.ts'
import { DeliveryLease } from './lease.ts'
import { Outbox, outboxProblems } from './outbox.ts'
import { type Deadline, faultOf, Pipeline, type Preferences } from './pipeline.ts'

export interface AlertsOptions {
  /** Each receiver has its own memory of what it announced. */
  receiver: string
  storage: Storage
  deliver: (notice: Notice) => void
}

interface Awaited {
  askedAt: number
  finishedAt: number | null
}

/** The row that the user clicked may have been this far behind the transcript. */
const finishSlack = 5 * second

/** When the user marked each heartbeat as finished, by name. */
export function finishedHeartbeats(storage: Storage): Shelf<number> {
  return storage.shelf('alerts/finished-heartbeats')
}

/** What keeps the app or `vantage watch` from delivering, for a command that looks once. */
export function deliveryProblems(storage: Storage, destinations: Destination[], now: number): Problem[] {
  const texts = [
    ...['app', 'watch'].flatMap((receiver) => faultOf(storage, receiver, now) ?? []),
    ...outboxProblems(storage, destinations),
    ...(destinations.length > 0 ? new DeliveryLease(storage).suspension(now) : []),
  ]
  return texts.map((text) => ({ kind: 'delivery', text }))
}

export class Alerts {
  readonly #storage: Storage
  readonly #pipeline: Pipeline
  // The user's preferences are read afresh each time, so that a snooze in the app also quiets `vantage watch`.
  readonly #snoozes: Shelf<Snooze>
  readonly #awaited: Shelf<Awaited>
  readonly #finishedHeartbeats: Shelf<number>
  /** ntfy and webhooks are one more receiver, which only one process runs at a time. */
  #remote: { pipeline: Pipeline; outbox: Outbox } | null = null
  readonly #lease: DeliveryLease
  #destinations: Destination[] = []

  constructor({ receiver, storage, deliver }: AlertsOptions) {
    this.#storage = storage
    this.#pipeline = new Pipeline(receiver, storage, deliver)
    this.#lease = new DeliveryLease(storage)
    this.#snoozes = storage.shelf('alerts/snoozes')
    this.#awaited = storage.shelf('alerts/awaited')
    this.#finishedHeartbeats = finishedHeartbeats(storage)
  }

  /** When this receiver last ran, to within 15 s. */
  get lastAliveAt(): number | null {
    return this.#pipeline.aliveAt
  }

  /** Call on each change and every few seconds, with `snapshot.at` as the current time. */
  update(snapshot: Snapshot, { alerts: rules }: Pick<Config, 'alerts'>): void {
    this.#unmarkBeating(snapshot)
    const preferences = { rules, snoozes: this.#activeSnoozes(snapshot.at), finished: this.#finishes(snapshot) }
    this.#pipeline.update(snapshot, preferences)
    this.#updateRemote(snapshot, preferences)
  }

  /** The deadlines that have passed by now, and that wait for the next update or for their machine's answer. */
  overdue(now: number): Deadline[] {
    const remote = this.#destinations.length > 0 ? (this.#remote?.pipeline.deadlines ?? []) : []
    return [...this.#pipeline.deadlines, ...remote].filter(({ at }) => at <= now)
  }

  view(now: number): Pick<Snapshot, 'snoozes' | 'awaited' | 'digest' | 'problems'> {
    const troubles = [
      this.#pipeline.fault ?? [],
      outboxProblems(this.#storage, this.#destinations),
      this.#remote ? this.#lease.replacement() : [],
    ].flat()
    return {
      snoozes: this.#activeSnoozes(now),
      awaited: [...this.#awaited.all()].flatMap(([id, { finishedAt }]) => (finishedAt === null ? id : [])),
      digest: this.#pipeline.digest,
      problems: troubles.map((text) => ({ kind: 'delivery', text })),
    }
  }

  /** A null `until` ends the snooze. */
  snooze(subject: Subject, until: number | null): void {
    const key = `${subject.type}:${subjectName(subject)}`
    if (until === null) this.#snoozes.delete(key)
    else this.#snoozes.set(key, { subject, until })
  }

  awaitFinish(agentId: string, on: boolean, now: number): void {
    if (on) this.#awaited.set(agentId, { askedAt: now, finishedAt: null })
    else this.#awaited.delete(agentId)
  }

  finishHeartbeat(name: string, on: boolean, now: number): void {
    if (on) this.#finishedHeartbeats.set(name, now)
    else this.#finishedHeartbeats.delete(name)
  }

  /** When the user marked a heartbeat as finished, unless it has beaten since. */
  finishedAt(name: string): number | null {
    return this.#finishedHeartbeats.get(name)
  }

  dismissDigest(): void {
    this.#pipeline.dismissDigest()
  }

  async close(): Promise<void> {
    await this.#remote?.outbox.close()
  }

  #updateRemote(snapshot: Snapshot, preferences: Preferences): void {
    const destinations = (this.#destinations = preferences.rules.deliver)
    if (destinations.length === 0 && !this.#remote) return
    if (!this.#lease.claim(snapshot.at)) {
      void this.close()
      this.#remote = null
      return
    }
    if (!this.#remote) {
      const outbox = new Outbox(this.#storage)
      this.#remote = { outbox, pipeline: new Pipeline('remote', this.#storage, (notice) => outbox.post(notice)) }
    }
    const { outbox, pipeline } = this.#remote
    this.#storage.atomically(() => outbox.address(destinations))
    if (destinations.length > 0) pipeline.update(snapshot, preferences)
    // After a start or a sleep, the machines must first say which of the queued alerts still hold.
    const { state, interrupted } = snapshot.observer
    if (state !== 'settling' || interrupted) outbox.flush(snapshot.at)
  }

  #activeSnoozes(now: number): Snooze[] {
    return [...this.#snoozes.all().values()].filter(({ until }) => until > now)
  }

  #unmarkBeating({ heartbeats }: Snapshot): void {
    if (heartbeats.length === 0) return
    for (const [name, at] of this.#finishedHeartbeats.all())
      if (heartbeats.some((beat) => beat.name === name && (beat.lastBeatAt ?? 0) > at))
        this.#finishedHeartbeats.delete(name)
  }

  /** A finish stays on record until the agent works again, so that every receiver gets to announce it. */
  #finishes({ agents, at: now }: Snapshot): Map<string, number> {
    const finished = new Map<string, number>()
    for (const [id, { askedAt, finishedAt }] of this.#awaited.all()) {
      const agent = agents.find((candidate) => candidate.id === id)
      const rests = agent?.state === 'ended' || (agent?.state === 'idle' && agent.since >= askedAt - finishSlack)
      const resumed = finishedAt !== null && agent?.state === 'working'
      // A death has its own alert.
      if (resumed || agent?.state === 'died' || now - (finishedAt ?? askedAt) > 7 * day) this.#awaited.delete(id)
      else if (finishedAt !== null) finished.set(id, finishedAt)
      else if (rests) {
        this.#awaited.set(id, { askedAt, finishedAt: now })
        finished.set(id, now)
      }
    }
    return finished
  }
}
