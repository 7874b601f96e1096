/** Spares reading one machine's unchanged files again. */
import type { Heading } from '../../agents/identify.ts'
import type { HeadingCache } from '../../agents/locate.ts'
import { readingVersion } from '../../sessions/cache-version.ts'
import type { Stamp } from '../../sessions/reading.ts'
import type { Tables, Values } from './tables.ts'

const headingsPerWrite = 200

export class MachineCache {
  readonly #tables: Tables
  readonly #machine: string

  constructor(tables: Tables, machine: string) {
    this.#tables = tables
    this.#machine = machine
  }

  /** Call `save` when the search is over. */
  headings(): HeadingCache & { save(): void } {
    const machine = this.#machine
    const rows = this.#tables.all<{ key: string; stamp: string; value: string }>(
      'SELECT key, stamp, value FROM headings WHERE machine = :machine AND json_valid(value)',
      { machine },
    )
    const known = new Map(rows.map((row) => [row.key, row]))
    const unsaved: Values[] = []
    const save = (): void => {
      const batch = unsaved.splice(0)
      const insert = 'INSERT OR REPLACE INTO headings VALUES (:machine, :key, :stamp, :changedAt, :value)'
      if (batch.length > 0) this.#tables.atomically(() => batch.forEach((row) => this.#tables.run(insert, row)))
    }
    return {
      get({ key, version }) {
        const row = known.get(key)
        return row?.stamp === `${readingVersion} ${version}` ? (JSON.parse(row.value) as Heading) : null
      },
      set({ key, version, changedAt }, heading) {
        const stamp = `${readingVersion} ${version}`
        unsaved.push({ machine, key, stamp, changedAt: Math.round(changedAt), value: JSON.stringify(heading) })
        if (unsaved.length >= headingsPerWrite) save()
      },
      save,
    }
  }

  /** The stamps of the readings whose sessions are in the index. */
  indexed(): Set<string> {
    const rows = this.#tables.all<{ stamp: string }>(
      'SELECT stamp FROM readings WHERE machine = :machine AND indexed',
      {
        machine: this.#machine,
      },
    )
    return new Set(rows.map(({ stamp }) => stamp))
  }

  /** What was made of these very files. `isJudged` says whether under the same rules and proofs. */
  reading({ key, stamp, judged }: Stamp): { value: Uint8Array; isJudged: boolean } | null {
    const [row] = this.#tables.all<{ value: Uint8Array; judged: string }>(
      'SELECT value, judged FROM readings WHERE machine = :machine AND key = :key AND stamp = :stamp',
      { machine: this.#machine, key, stamp },
    )
    return row ? { value: row.value, isJudged: row.judged === judged } : null
  }

  saveReading({ changedAt, ...stamp }: Stamp, value: Uint8Array, { indexed }: { indexed: boolean }): void {
    this.#tables.run(
      `INSERT INTO readings VALUES (:machine, :key, :stamp, :changedAt, :indexed, :value, :judged)
         ON CONFLICT DO UPDATE SET indexed = :indexed OR (indexed AND stamp = :stamp), stamp = :stamp,
           changed_at = :changedAt, value = :value, judged = :judged`,
      { ...stamp, machine: this.#machine, changedAt: Math.round(changedAt), indexed: Number(indexed), value },
    )
  }
}
