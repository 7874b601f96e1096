/** Decides when git is asked about the work on one machine: after a turn, when a ref moves, or when asked. Never by the clock. */
import { messageOf } from '../../../shared/errors.ts'
import { excerpt } from '../../../shared/excerpt.ts'
import type { GitFacts, WorkQuery } from '../../../shared/work.ts'
import type { Worktrees } from '../../probe/git/refresh.ts'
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
  facts: GitFacts | null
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
  /** By `gitFolder`: the repositories in which anything may have changed. */
  readonly #doubted = new Map<string, Worktrees>()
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
  async again(ids: Iterable<string>): Promise<void> {
    for (const id of ids) this.#due.add(id)
    if (this.#due.size + this.#doubted.size > 0) this.#running ??= this.#run()
    await this.#running
  }

  /** Like `again` for all work, but only what has moved is compared with its base again. */
  async refresh(): Promise<void> {
    const unplaced: string[] = []
    for (const [id, { gitFolder }] of this.#wanted) {
      if (gitFolder === undefined) unplaced.push(id)
      else this.#doubted.set(gitFolder, 'all')
    }
    await this.again(unplaced)
  }

  close(): void {
    this.#closed = true
  }

  #onMoved(gitFolder: string): void {
    if (!this.#doubted.has(gitFolder)) this.#doubted.set(gitFolder, 'unsaved')
    void this.again([])
  }

  async #run(): Promise<void> {
    let shownAt = performance.now()
    // `#running` must be set before this can end.
    await Promise.resolve()
    for (;;) {
      const [[id], [doubted]] = [this.#due, this.#doubted]
      if (id !== undefined) await this.#look(id)
      else if (doubted) await this.#refresh(...doubted)
      else break
      if (performance.now() - shownAt < showEvery) continue
      shownAt = performance.now()
      this.#options.onChange()
    }
    this.#running = null
    this.#options.onChange()
  }

  async #refresh(gitFolder: string, worktrees: Worktrees): Promise<void> {
    this.#doubted.delete(gitFolder)
    if (this.#closed) return
    const known: { id: string; look: Look; facts: GitFacts }[] = []
    for (const [id, wanted] of this.#wanted) {
      if (wanted.gitFolder !== gitFolder) continue
      const look = this.of(id)
      if (look?.facts && look.base === wanted.query.base) known.push({ id, look, facts: look.facts })
      else this.#due.add(id)
    }
    const earlier = known.map(({ facts }) => facts)
    // The whole looks that follow report the failure.
    const fresh = await this.probe.git.refresh(earlier, worktrees).catch(() => [])
    for (const [index, { id, look }] of known.entries()) {
      const facts = fresh[index]
      if (!facts) this.#due.add(id)
      else if (!this.#closed && this.#wanted.has(id)) {
        this.#options.onFacts(id, facts)
        this.#looks.set(id, { ...look, facts })
      }
    }
  }

  async #look(id: string): Promise<void> {
    this.#due.delete(id)
    const wanted = this.#wanted.get(id)
    if (!wanted || this.#closed) return
    const { key, query } = wanted
    this.#current = { id, key }
    try {
      const facts = await this.probe.git.facts(query)
      if (facts && !this.#closed && this.#wanted.has(id)) this.#options.onFacts(id, facts)
      this.#looks.set(id, { key, base: query.base, gone: facts === null, facts, failure: null })
    } catch (error) {
      this.#looks.set(id, {
        key,
        base: query.base,
        gone: false,
        facts: null,
        failure: `Git could not be read: ${excerpt(messageOf(error), 300)}`,
      })
    }
    this.#current = null
  }
}
