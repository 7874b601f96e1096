/** Notices on their way to ntfy and webhooks. Each stays in storage until it has been accepted. */
import type { Agent } from 'undici'
import { day, minute, second } from '../../shared/duration.ts'
import type { Notice } from '../../shared/notice.ts'
import type { Storage } from '../../shared/storage.ts'
import { counted } from '../../shared/wording.ts'
import { CachedShelf } from './cached-shelf.ts'
import {
  type Destination,
  destinationKey,
  destinationName,
  failureWords,
  noticeFor,
  send,
  statusWords,
} from './destination.ts'

interface Queued {
  to: string
  notice: Notice
}

const firstRetry = 2 * second
const slowestRetry = 5 * minute
const giveUpAfter = 3 * day
/** The server objects to this one message, so the ones behind it may still pass. */
const objections = new Set([400, 413, 422])
const queueShelf = 'alerts/outbox'
const failureShelf = 'alerts/delivery-failures'

/** From storage, so that every process can tell of the one that delivers. */
export function outboxProblems(storage: Storage, destinations: Destination[]): string[] {
  return destinations.flatMap((destination) => {
    const key = destinationKey(destination)
    const cause = storage.shelf<string>(failureShelf).get(key)
    if (cause === null) return []
    const queued = [...storage.shelf<Queued>(queueShelf).all().values()].filter(({ to }) => to === key).length
    if (queued === 0) return []
    return `Can’t deliver to ${destinationName(destination)}: ${cause}. ${counted(queued, 'notice')} will be tried again.`
  })
}

export class Outbox {
  readonly #queue: CachedShelf<Queued>
  readonly #failures: CachedShelf<string>
  /** The keys of the destinations in the latest config. */
  readonly #known: CachedShelf<true>
  readonly #retries = new Map<string, { count: number; at: number }>()
  readonly #sending = new Map<string, Promise<void>>()
  /** Made at the first delivery, as undici is large and most people have no destination. */
  #dispatcher: Promise<Agent> | null = null
  #destinations = new Map<string, Destination>()
  #now = 0

  constructor(storage: Storage) {
    this.#queue = new CachedShelf(storage.shelf(queueShelf))
    this.#failures = new CachedShelf(storage.shelf(failureShelf))
    this.#known = new CachedShelf(storage.shelf('alerts/destinations'))
  }

  /** A new destination inherits the queues of those that are gone, since that is what a corrected address looks like. */
  address(destinations: Destination[]): void {
    this.#destinations = new Map(destinations.map((destination) => [destinationKey(destination), destination]))
    const added = [...this.#destinations.keys()].filter((to) => !this.#known.values.has(to))
    const orphans = added.length > 0 ? [...this.#queue.values].filter(([, { to }]) => !this.#destinations.has(to)) : []
    for (const [key, { notice }] of orphans) {
      for (const to of added) this.#enqueue(to, notice)
      this.#queue.put(key, null)
    }
    for (const to of added) this.#known.put(to, true)
    for (const to of this.#known.values.keys()) {
      if (this.#destinations.has(to)) continue
      this.#known.put(to, null)
      this.#failures.put(to, null)
    }
  }

  post(notice: Notice): void {
    for (const to of this.#destinations.keys()) this.#enqueue(to, notice)
  }

  /** Starts the deliveries that are due. A slow destination delays no other. */
  flush(now: number): void {
    this.#now = now
    for (const [key, { notice }] of this.#queue.values) if (now - notice.at > giveUpAfter) this.#queue.put(key, null)
    for (const [to, destination] of this.#destinations) {
      if (this.#sending.has(to)) continue
      if (destination.type === 'ntfy') this.#dropEnded(to)
      const retry = this.#retries.get(to)
      const resting = retry && Math.abs(now - retry.at) < Math.min(firstRetry * 2 ** (retry.count - 1), slowestRetry)
      if (resting || this.#queuedFor(to).length === 0) continue
      const sending = this.#drain(to, destination).finally(() => this.#sending.delete(to))
      this.#sending.set(to, sending)
    }
  }

  /** Gives the deliveries in flight a moment. What is left goes out after the next start. */
  async close(): Promise<void> {
    const cutOff = setTimeout(() => void this.#dispatcher?.then((agent) => agent.destroy()), second)
    await Promise.all(this.#sending.values())
    clearTimeout(cutOff)
    await (await this.#dispatcher)?.destroy()
  }

  #enqueue(to: string, notice: Notice): void {
    const destination = this.#destinations.get(to)
    const isCorrection = notice.state === 'firing' && !notice.announce
    if (destination && !(isCorrection && destination.type === 'ntfy'))
      this.#queue.put(`${to} ${notice.id} ${notice.state} ${notice.at}`, { to, notice: noticeFor(destination, notice) })
  }

  #queuedFor(to: string): [string, Queued][] {
    return [...this.#queue.values].filter(([, queued]) => queued.to === to)
  }

  #hasEnded(to: string, { id, state }: Notice): boolean {
    const resolves = ({ notice }: Queued): boolean => notice.id === id && notice.state === 'resolved'
    return state === 'firing' && this.#queuedFor(to).some(([, queued]) => resolves(queued))
  }

  /** Every ntfy message rings a phone, so it gets no withdrawal, and nothing of an alert that ended before it went out. */
  #dropEnded(to: string): void {
    const queued = this.#queuedFor(to)
    const unsent = new Set(queued.flatMap(([, { notice }]) => (notice.state === 'firing' ? notice.id : [])))
    const ended = new Set(
      queued.flatMap(([, { notice }]) =>
        notice.state === 'resolved' && (!notice.announce || unsent.has(notice.id)) ? notice.id : [],
      ),
    )
    for (const [key, { notice }] of queued) if (ended.has(notice.id)) this.#queue.put(key, null)
  }

  async #drain(to: string, destination: Destination): Promise<void> {
    const refused = new Set<string>()
    let cause: string | null = null
    try {
      for (const [key, { notice }] of this.#queuedFor(to)) {
        const ended = this.#hasEnded(to, notice)
        if (refused.has(notice.id) || (ended && destination.type === 'ntfy')) continue
        this.#dispatcher ??= import('undici').then((undici) => new undici.Agent())
        // The user may have turned transcript text off since the notice was posted.
        const current = noticeFor(destination, ended ? { ...notice, announce: false } : notice)
        const status = await send(destination, current, await this.#dispatcher)
        if (status >= 200 && status < 300) this.#queue.put(key, null)
        else {
          cause = statusWords(status)
          if (!objections.has(status)) break
          refused.add(notice.id)
        }
      }
    } catch (error) {
      cause = failureWords(error)
    }
    this.#failures.put(to, cause)
    if (cause === null) this.#retries.delete(to)
    else this.#retries.set(to, { count: (this.#retries.get(to)?.count ?? 0) + 1, at: this.#now })
  }
}
