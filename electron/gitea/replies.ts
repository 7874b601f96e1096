/** Keeps replies for as long as their asker says, and knows when the first of those in use runs out. */
import { day, hour } from '../../shared/duration.ts'
import { isDeepStrictEqual } from 'node:util'
import { branchQueries, type Fetch, type Paged } from './branch-queries.ts'
import { pageSize } from './queries.ts'

/** `steadyFor` is how long the value had been the same when it was last asked for. */
type Lifetime<Value> = number | ((value: Value, steadyFor: number) => number)

interface Kept {
  value: unknown
  at: number
  changedAt: number
}

const mostPages = 100

export class Replies {
  readonly fetch: Fetch
  readonly now: () => number
  /** When the first reply that was used since `begin` runs out. */
  dueAt = 0
  readonly #kept = new Map<string, Kept>()
  #loads = new Map<string, Promise<unknown>>()

  constructor(fetch: Fetch, now: () => number) {
    this.fetch = fetch
    this.now = now
  }

  /** Starts a reading, in which nothing is asked twice. */
  begin(): void {
    this.dueAt = Infinity
    this.#loads = new Map()
    for (const [key, { at }] of this.#kept) if (this.now() - at > day + hour) this.#kept.delete(key)
  }

  keep<Value>(key: string, lifetime: Lifetime<Value>, load: (last: Value | null) => Promise<Value>): Promise<Value> {
    const loading = this.#loads.get(key) ?? this.#current(key, lifetime, load)
    this.#loads.set(key, loading)
    return loading as Promise<Value>
  }

  /** Has the next reading ask again, whatever the age. */
  expire(isStale: (key: string, value: unknown) => boolean): void {
    for (const [key, kept] of this.#kept) if (isStale(key, kept.value)) kept.at = Math.min(kept.at, this.now() - day)
  }

  /** Reads pages to the end, or until one is `enough`. */
  async pages<Item>(query: Paged<Item>, enough: (page: Item[]) => boolean = () => false): Promise<Item[]> {
    const { place } = query(1)
    const largest = await this.keep(`page size ${place.server.url}`, day, () =>
      this.fetch(branchQueries.largestPage(place)),
    )
    const items: Item[] = []
    for (let number = 1; number <= mostPages; number++) {
      const page = await this.fetch(query(number))
      items.push(...page)
      if (page.length < Math.min(largest, pageSize) || enough(page)) return items
    }
    throw new Error(`Gitea lists more than ${items.length} entries at ${query(1).path}.`)
  }

  async #current<Value>(
    key: string,
    lifetime: Lifetime<Value>,
    load: (last: Value | null) => Promise<Value>,
  ): Promise<Value> {
    const endOf = ({ value, at, changedAt }: Kept): number =>
      at + (typeof lifetime === 'number' ? lifetime : lifetime(value as Value, Math.max(0, at - changedAt)))
    let kept = this.#kept.get(key)
    const at = this.now()
    if (!kept || at >= endOf(kept) || at < kept.at) {
      const value = await load(kept ? (kept.value as Value) : null)
      kept = { value, at, changedAt: kept && isDeepStrictEqual(value, kept.value) ? kept.changedAt : at }
      this.#kept.set(key, kept)
    }
    this.dueAt = Math.min(this.dueAt, endOf(kept))
    return kept.value as Value
  }
}
