/** What Vantage remembers beside its index, in one SQLite file that the app and the CLI share. */
import path from 'node:path'
import type { Shelf, Storage } from '../../shared/storage.ts'
import type { Problem } from '../../shared/snapshot.ts'
import { takeLock } from './lock.ts'
import { maskStored } from './masking.ts'
import { MachineNames } from './names/machine-names.ts'
import { sessionShelf, sessionShelves } from './names/session-shelf.ts'
import { Records, type StoredRecord } from './records.ts'
import { pruneRecords } from './prune.ts'

export { NewerStoreError } from './database.ts'

export interface Store extends Storage {
  names: MachineNames
  /** One machine's saved folds, by source. They can be large, so load them one at a time. */
  folds<Fold>(machine: string): Omit<Shelf<Fold>, 'all'>
  /** What each machine looked like when it was last seen, by name. */
  lastKnown<View>(): Shelf<View>
  /** The keys of the items that the user dismissed, by agent id. */
  dismissed: Shelf<string[]>
  /** The issue that the user chose, by agent id. */
  corrections: Shelf<number | 'none'>
  /** The same storage, but its shelves list only the records of the agent ids that end in this session's id. */
  ofSession(sessionId: string): Storage
  /** Applies retention. `ran` is the running time since the last call. */
  prune(history: number, ran: number): void
  /** Leaves no trace of them. They are made again from the transcripts. */
  dropFolds(): void
  /** Whether another process has that role. */
  isLed(role: string): boolean
  /** Masks what was stored under earlier rules. */
  maskAgain(): void
  /** Empties shelves once `take` has returned with their records, unless there are none. */
  handOver(names: string[], take: (shelves: StoredRecord[][]) => void): void
  /** Also retries any writes that failed. */
  problems(): Problem[]
  close(): void
}

/** Throws only a `NewerStoreError`. Any other trouble shows in `problems()`, and the store then works from memory. */
export function openStore(dataFolder: string, now: () => number = Date.now): Store {
  const store = openStoreAsIs(dataFolder, now)
  store.maskAgain()
  return store
}

/** For a hook, which has no time to bring old records up to date. */
export function openStoreAsIs(dataFolder: string, now: () => number = Date.now): Store {
  const records = new Records(path.join(dataFolder, 'vantage.db'), now)
  const locks = new Map<string, () => void>()
  const names = new MachineNames(records, (name) => shelfOn(records, name), now)
  const shelf = <Value>(name: string): Shelf<Value> =>
    sessionShelves.includes(name) ? sessionShelf(shelfOn(records, name), () => names.current) : shelfOn(records, name)
  const store: Store = {
    names,
    shelf,
    ofSession: (sessionId) => ({ ...store, shelf: (name) => shelfOn(records, name, `/${sessionId}`) }),
    folds: (machine) => shelf(`folds/${machine}`),
    lastKnown: () => shelf('last-known'),
    dismissed: shelf('dismissed'),
    corrections: shelf('corrections'),
    atomically: (work) => records.atomically(work),
    lead(role) {
      const release = locks.get(role) ?? takeLock(path.join(dataFolder, `${role}.lock`))
      if (release) locks.set(role, release)
      return release !== null
    },
    isLed(role) {
      const release = takeLock(path.join(dataFolder, `${role}.lock`))
      release?.()
      return release === null
    },
    prune: (history, ran) => pruneRecords(records, history, ran, now()),
    dropFolds: () =>
      void records.rewrite(
        records.shelves().filter((name) => name.startsWith('folds/')),
        () => null,
      ),
    maskAgain: () => maskStored(records),
    handOver(wanted, take) {
      const shelves = wanted.map((name) => records.stored(name))
      if (shelves.every((stored) => stored.length === 0)) return
      take(shelves)
      for (const name of wanted) records.expire(name, 0, 0)
    },
    problems: () => records.problems(),
    close() {
      records.close()
      for (const release of locks.values()) release()
      locks.clear()
    },
  }
  return store
}

function shelfOn<Value>(records: Records, name: string, ending?: string): Shelf<Value> {
  // SQLite keeps no checksums, so damage inside a value shows only here.
  const parse = (text: string | null): Value | null => {
    try {
      return text === null ? null : (JSON.parse(text) as Value)
    } catch {
      return null
    }
  }
  return {
    get: (key) => parse(records.get(name, key)),
    set: (key, value) => records.put(name, key, JSON.stringify(value)),
    delete: (key) => records.put(name, key, null),
    all() {
      const values = new Map<string, Value>()
      for (const [key, text] of records.all(name, ending)) {
        const value = parse(text)
        if (value !== null) values.set(key, value)
      }
      return values
    },
  }
}
