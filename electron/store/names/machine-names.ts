/** Keeps each machine's records with it when its name changes. */
import { isDeepStrictEqual } from 'node:util'
import type { Machine } from '../../../shared/machine.ts'
import type { Shelf } from '../../../shared/storage.ts'
import type { Records, RecordWriter, StoredRecord } from '../records.ts'
import { isCache } from '../retention.ts'
import { relabelKey, relabelShelf, relabelValue } from './relabel.ts'
import { type KnownMachine, recognize, type Renames } from './roster.ts'
import { merged } from './session-shelf.ts'

export interface PastRename {
  id: string
  names: [from: string, to: string][]
}

export interface SavedNames {
  roster: KnownMachine[]
  /** Oldest first. The index is another file, and catches up from this list. */
  renames: PastRename[]
}

const [ownShelf, ownKey] = ['store', 'machines']
const renamesKept = 100

export class MachineNames {
  readonly #records: Records
  readonly #shelf: Shelf<SavedNames>
  readonly #now: () => number

  constructor(records: Records, shelf: (name: string) => Shelf<SavedNames>, now: () => number) {
    this.#records = records
    this.#shelf = shelf(ownShelf)
    this.#now = now
  }

  /** Of the machines that are not retired. */
  get current(): string[] {
    return this.#saved().roster.flatMap(({ name, retired }) => (retired ? [] : name))
  }

  get renames(): PastRename[] {
    return this.#saved().renames
  }

  /** The names whose records `follow` would move or add to. */
  affectedBy(machines: Machine[]): Set<string> {
    return new Set([...recognize(this.#saved().roster, machines).renames].flat())
  }

  /** Call with each new list of machines, before their records are used. True if anything changed. */
  follow(machines: Machine[]): boolean {
    const before = this.#saved().roster
    if (isDeepStrictEqual(recognize(before, machines).roster, before)) return false
    return this.#records.exclusively((writer) => {
      // Another process may have done it meanwhile, and a second swap would undo the first.
      const saved = this.#saved()
      const { roster, renames } = recognize(saved.roster, machines)
      const latest = renames.size > 0 ? [{ id: crypto.randomUUID(), names: [...renames] }] : []
      if (renames.size > 0) this.#move(writer, renames)
      const value = JSON.stringify({ roster, renames: [...saved.renames, ...latest].slice(-renamesKept) })
      writer.save(ownShelf, { key: ownKey, savedAt: Math.round(this.#now()), value })
    })
  }

  #saved(): SavedNames {
    return this.#shelf.get(ownKey) ?? { roster: [], renames: [] }
  }

  #move(writer: RecordWriter, renames: Renames): void {
    const arriving: [string, StoredRecord][] = []
    for (const shelf of this.#records.shelves().filter((name) => name !== ownShelf)) {
      const to = relabelShelf(shelf, renames)
      if (isCache(shelf) && to === shelf) continue
      for (const record of this.#records.stored(shelf)) {
        const key = relabelKey(shelf, record.key, renames)
        const value = isCache(shelf) ? record.value : relabelValue(record.value, renames)
        if (to !== shelf || key !== record.key) {
          writer.remove(shelf, record.key)
          arriving.push([to, { ...record, key, value }])
        } else if (value !== record.value) writer.save(shelf, { ...record, value })
      }
    }
    for (const [shelf, record] of arriving) {
      const there = this.#records.get(shelf, record.key)
      writer.save(shelf, there === null ? record : { ...record, value: mergedJson(record.value, there) })
    }
  }
}

function mergedJson(moved: string, there: string): string {
  try {
    return JSON.stringify(merged<unknown>(JSON.parse(moved), JSON.parse(there)))
  } catch {
    return moved
  }
}
