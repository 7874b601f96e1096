/** Decides when git is asked about the work on one machine: after a turn, when a ref moves, or when asked. Never by the clock. */
import { messageOf } from '../../../shared/errors.ts'
import { excerpt } from '../../../shared/excerpt.ts'
import type { GitFacts, WorkQuery } from '../../../shared/work.ts'
import type { Probe } from '../../probe/probe.ts'

export interface Wanted {
  /** Changes when the work's sessions have done something that git must be asked about. */
  key: string
  query: WorkQuery
  /** Where its refs are and what it was compared with, once git has said. */
  gitFolder: string | undefined
  base: string | undefined
}

export interface Look {
  key: string
  /** The base that was asked for. */
  base: string | undefined
  gone: boolean
  /** Why git could not answer. */
  failure: string | null
}

export interface LooksOptions {
  onFacts(id: string, facts: GitFacts): void
  onChange(): void
}

/** In milliseconds. Each answer that is shown makes all items again, so those that come together are shown together. */
const showEvery = 500

/** Lasts as long as its connection. Refs may have moved while there was none, so the next one looks at everything once. */
export class Looks {
  readonly probe: Probe
  readonly #options: LooksOptions
  #wanted = new Map<string, Wanted>()
  readonly #looks = new Map<string, Look>()
  readonly #due = new Set<string>()
  #current: { id: string; key: string } | null = null
  #running: Promise<void> | null = null
  #watched = ''
  #closed = false

  constructor(probe: Probe, options: LooksOptions) {
    this.probe = probe
    this.#options = options
  }

  get isBusy(): boolean {
    return this.#running !== null
  }

  /** Undefined unless git has answered since the work's sessions last did something. */
  of(id: string): Look | undefined {
    const look = this.#looks.get(id)
    const wanted = this.#wanted.get(id)
    const asked = wanted?.query.base
    const isBaseNew = asked !== undefined && asked !== wanted?.base && asked !== look?.base
    return look?.key === wanted?.key && !isBaseNew ? look : undefined
  }

  want(wanted: Map<string, Wanted>): void {
    this.#wanted = wanted
    for (const id of this.#looks.keys()) if (!wanted.has(id)) this.#looks.delete(id)
    const gitFolders = [...new Set([...wanted.values()].flatMap(({ gitFolder }) => gitFolder ?? []))].sort()
    if (gitFolders.join('\0') !== this.#watched) {
      this.#watched = gitFolders.join('\0')
      this.probe.git.watch(gitFolders, (moved) => this.#onMoved(moved))
    }
    const isUnderWay = (id: string, key: string): boolean => this.#current?.id === id && this.#current.key === key
    void this.again([...wanted].flatMap(([id, { key }]) => (this.of(id) || isUnderWay(id, key) ? [] : id)))
  }

  /** Resolves once git has answered all that is asked. */
  async again(ids: Iterable<string> = this.#wanted.keys()): Promise<void> {
    for (const id of ids) this.#due.add(id)
    if (this.#due.size > 0) this.#running ??= this.#run()
    await this.#running
  }

  close(): void {
    this.#closed = true
  }

  #onMoved(gitFolder: string): void {
    void this.again([...this.#wanted].flatMap(([id, each]) => (each.gitFolder === gitFolder ? id : [])))
  }

  async #run(): Promise<void> {
    let shownAt = performance.now()
    // `#running` must be set before this can end.
    await Promise.resolve()
    // A set's iterator also takes what is added on the way.
    for (const id of this.#due) {
      this.#due.delete(id)
      const wanted = this.#wanted.get(id)
      if (wanted && !this.#closed) await this.#look(id, wanted)
      if (performance.now() - shownAt < showEvery) continue
      shownAt = performance.now()
      this.#options.onChange()
    }
    this.#running = null
    this.#options.onChange()
  }

  async #look(id: string, { key, query }: Wanted): Promise<void> {
    this.#current = { id, key }
    try {
      const facts = await this.probe.git.facts(query)
      if (facts && !this.#closed && this.#wanted.has(id)) this.#options.onFacts(id, facts)
      this.#looks.set(id, { key, base: query.base, gone: facts === null, failure: null })
    } catch (error) {
      this.#looks.set(id, {
        key,
        base: query.base,
        gone: false,
        failure: `Git could not be read: ${excerpt(messageOf(error), 300)}`,
      })
    }
    this.#current = null
  }
}
