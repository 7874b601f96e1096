/** What is kept about work in the store. Each shelf is read when it is first wanted, so a command that shows no work pays nothing. */
import type { Repository } from '../../../shared/observation.ts'
import type { Shelf, Storage } from '../../../shared/storage.ts'
import type { AgentKind } from '../../../shared/vocabulary.ts'
import type { GitFacts, HostFacts } from '../../../shared/work.ts'
import type { Clues } from '../../gitea/clues.ts'
import { isSame } from '../../unchanged.ts'
import type { Contribution } from '../../work/contribution.ts'
import { shortHash } from '../actable.ts'

/** All that work needs of a session, whose transcript may be deleted. */
export interface KeptSession {
  machine: string
  kind: AgentKind
  path: string
  cwd: string
  /** When its files were last written, on its machine's clock. */
  writtenAt: number
  /** Names the files, proofs and rules that `contributions` were made from. */
  stamp: string
  checkout: Repository
  clues: Clues
  contributions: Contribution[]
}

/** Times are on the machine's clock. */
export interface KeptMachine {
  machine: string
  home: string
  /** Sessions from before this are not taken in. */
  from: number
  /** Every session written before this has been taken in, under this `ignore`. */
  readUntil: number
  ignore: string[]
}

export interface KeptFacts {
  git: GitFacts
  host: HostFacts | null
}

/** How far a piece of work had got when it left the queue, on the observer's clock. */
export interface Closing {
  updatedAt: number
  changedAt: number
  /** It was not merged: git can't find it, or it came to nothing. */
  vanished?: true
}

/** A shelf in memory. A value that is already there costs no write. */
class CachedShelf<Value> {
  readonly #shelf: Shelf<Value>
  readonly #onChange: () => void
  #values: Map<string, Value> | null = null

  constructor(shelf: Shelf<Value>, onChange: () => void) {
    this.#shelf = shelf
    this.#onChange = onChange
  }

  get all(): ReadonlyMap<string, Value> {
    return this.#loaded
  }

  get(key: string): Value | undefined {
    return this.#loaded.get(key)
  }

  set(key: string, value: Value): void {
    if (isSame(this.get(key), value)) return
    this.#loaded.set(key, value)
    this.#shelf.set(key, value)
    this.#onChange()
  }

  delete(key: string): void {
    if (!this.#loaded.delete(key)) return
    this.#shelf.delete(key)
    this.#onChange()
  }

  /** Takes in what another process, or a rename, has written. */
  reload(): void {
    const before = this.#values
    if (before === null) return
    this.#values = this.#shelf.all()
    if (!isSame(before, this.#values)) this.#onChange()
  }

  get #loaded(): Map<string, Value> {
    return (this.#values ??= this.#shelf.all())
  }
}

export class WorkRecords {
  /** By agent id. */
  readonly sessions: CachedShelf<KeptSession>
  /** By an id that outlasts a rename. */
  readonly machines: CachedShelf<KeptMachine>
  /** These by the id of a piece of work. */
  readonly facts: CachedShelf<KeptFacts>
  readonly merged: CachedShelf<Closing>
  readonly dropped: CachedShelf<Closing>
  /** The `updatedAt` of work that git can't find, or that has come to nothing. It is still looked at. */
  readonly vanished: CachedShelf<number>
  /** The default branches that don't have one of the usual names. */
  readonly bases: CachedShelf<true>
  /** Goes up whenever the pieces of work may have changed. */
  version = 0

  constructor(storage: Storage) {
    const changed = (): number => this.version++
    this.sessions = new CachedShelf(storage.shelf('work/sessions'), changed)
    this.machines = new CachedShelf(storage.shelf('work/machines'), () => {})
    this.facts = new CachedShelf(storage.shelf('work/facts'), () => {})
    this.merged = new CachedShelf(storage.shelf('work/merged'), changed)
    this.dropped = new CachedShelf(storage.shelf('work/dropped'), changed)
    this.vanished = new CachedShelf(storage.shelf('work/vanished'), () => {})
    this.bases = new CachedShelf(storage.shelf('work/bases'), changed)
  }

  get contributions(): Contribution[] {
    return [...this.sessions.all.values()].flatMap(({ contributions }) => contributions)
  }

  /** A new one is made from the name, so that two processes which meet a machine at once agree on it. */
  machineId(name: string): string {
    for (const [id, { machine }] of this.machines.all) if (machine === name) return id
    let id = shortHash(name)
    while (this.machines.all.has(id)) id = shortHash(id)
    return id
  }
}
