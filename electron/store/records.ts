/** Reads and writes the database's records. What the disk refuses stays in memory until it can be written. */
import type { SQLInputValue, SQLOutputValue } from 'node:sqlite'
import { second } from '../../shared/duration.ts'
import { codeOf, messageOf } from '../../shared/errors.ts'
import type { Problem } from '../../shared/snapshot.ts'
import { type Database, failedWith, inTransaction, NewerStoreError, readOnce } from './database.ts'
import { DatabaseFile } from './database-file.ts'
import { recordsSchema } from './records-schema.ts'
import { lossesOf } from './recovery/recover.ts'
import { cacheAge, isCache } from './retention.ts'

export interface StoredRecord {
  key: string
  savedAt: number
  value: string
}

export interface RecordWriter {
  save(shelf: string, record: StoredRecord): void
  remove(shelf: string, key: string): void
}

const retryAfter = 5 * second

export class Records {
  readonly #file: DatabaseFile
  readonly #now: () => number
  /** By shelf, then key. Null is a deletion. */
  readonly #unsaved = new Map<string, Map<string, string | null>>()
  #failure: { text: string; at: number } | null = null
  #depth = 0
  #closed = false

  constructor(file: string, now: () => number) {
    this.#file = new DatabaseFile(file, recordsSchema, { now })
    this.#now = now
    this.#attempt(
      () => {},
      (error) => error instanceof NewerStoreError,
    )
  }

  problems(): Problem[] {
    if (this.#failure) this.#flush()
    const losses = lossesOf(this.#file.path).map((text): Problem => ({ kind: 'damage', text }))
    return this.#failure ? [...losses, { kind: 'storage', text: this.#failure.text }] : losses
  }

  get(shelf: string, key: string): string | null {
    const unsaved = this.#unsaved.get(shelf)?.get(key)
    if (unsaved !== undefined) return unsaved
    const [row] = this.#select('SELECT value FROM records WHERE shelf = ? AND key = ?', shelf, key)
    return row ? String(row.value) : null
  }

  /** With `ending`, only those whose key ends so. */
  all(shelf: string, ending = ''): Map<string, string> {
    const wanted = 'shelf = ? AND substr(key, -length(?), length(?)) = ?'
    const rows = this.#select(
      `SELECT key, value FROM records WHERE ${wanted} ORDER BY rowid`,
      shelf,
      ending,
      ending,
      ending,
    )
    const values = new Map(rows.map((row) => [String(row.key), String(row.value)]))
    for (const [key, value] of this.#unsaved.get(shelf) ?? []) {
      if (value === null) values.delete(key)
      else if (key.endsWith(ending)) values.set(key, value)
    }
    return values
  }

  put(shelf: string, key: string, value: string | null): void {
    this.#unsaved.set(shelf, (this.#unsaved.get(shelf) ?? new Map<string, string | null>()).set(key, value))
    this.#flush()
  }

  atomically(work: () => void): void {
    this.#depth++
    try {
      work()
    } finally {
      this.#depth--
      if (this.#unsaved.size > 0) this.#flush()
    }
  }

  /** No other process writes between what `work` reads and what it writes. False if none of it could be saved. */
  exclusively(work: (writer: RecordWriter) => void): boolean {
    if (this.#unsaved.size > 0) this.#flush()
    if (this.#unsaved.size > 0) return false
    const done = this.#attempt((database) => {
      inTransaction(database, () => work(this.#writer()))
      return true
    })
    return done ?? false
  }

  shelves(): string[] {
    return this.#select('SELECT DISTINCT shelf FROM records').map(({ shelf }) => String(shelf))
  }

  /** Only what has reached the disk. */
  stored(shelf: string): StoredRecord[] {
    return this.#select('SELECT key, saved_at, value FROM records WHERE shelf = ?', shelf).map((row) => ({
      key: String(row.key),
      savedAt: Number(row.saved_at),
      value: String(row.value),
    }))
  }

  /** Removes from a shelf what was saved before a time, and all but the newest `most`. */
  expire(shelf: string, before: number, most: number): void {
    const remove = `DELETE FROM records WHERE rowid IN (SELECT rowid FROM records WHERE shelf = :shelf AND (saved_at < :before
      OR rowid IN (SELECT rowid FROM records WHERE shelf = :shelf ORDER BY saved_at DESC LIMIT -1 OFFSET :most)))`
    this.#attempt((database) => {
      if (this.#file.prepared(remove).run({ shelf, before, most }).changes > 0)
        database.exec('PRAGMA incremental_vacuum')
    })
  }

  /** Changes values in place, keeping their age, and leaves no trace of the old ones in the file. False if it could not. */
  rewrite(shelves: string[], change: (shelf: string, value: string) => string | null): boolean {
    const done = this.#attempt((database) => {
      const update = database.prepare('UPDATE records SET value = ? WHERE shelf = ? AND key = ?')
      const remove = database.prepare('DELETE FROM records WHERE shelf = ? AND key = ?')
      inTransaction(database, () => {
        for (const shelf of shelves)
          for (const { key, value } of this.stored(shelf)) {
            const changed = change(shelf, value)
            if (changed === null) remove.run(shelf, key)
            else if (changed !== value) update.run(changed, shelf, key)
          }
      })
      if (shelves.length > 0) database.exec('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)')
      return true
    })
    return done ?? false
  }

  close(): void {
    this.#failure = null
    if (this.#unsaved.size > 0) this.#flush()
    this.#file.close()
    this.#closed = true
  }

  #select(sql: string, ...values: SQLInputValue[]): Record<string, SQLOutputValue>[] {
    // A transaction must fail with its read, and not go on as if there were no records.
    if (this.#file.inTransaction) return this.#file.prepared(sql).all(...values)
    const mayOpen = this.#file.isOpen || !this.#resting()
    const rows = mayOpen ? this.#attempt(() => this.#file.prepared(sql).all(...values)) : null
    return rows ?? (this.#closed ? [] : readOnce(this.#file.path, sql, values))
  }

  #resting(): boolean {
    return this.#failure !== null && Math.abs(this.#now() - this.#failure.at) < retryAfter
  }

  #writer(): RecordWriter {
    const save = this.#file.prepared(
      'INSERT INTO records VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET saved_at = excluded.saved_at, value = excluded.value',
    )
    const remove = this.#file.prepared('DELETE FROM records WHERE shelf = ? AND key = ?')
    return {
      save: (shelf, { key, savedAt, value }) => void save.run(shelf, key, savedAt, value),
      remove: (shelf, key) => void remove.run(shelf, key),
    }
  }

  #flush(): void {
    if (this.#depth > 0 || this.#resting()) return
    this.#attempt((database) => {
      const writer = this.#writer()
      const displace = this.#file.prepared(
        'DELETE FROM records WHERE rowid IN (SELECT rowid FROM records WHERE shelf = ? AND saved_at < ? LIMIT 2)',
      )
      inTransaction(database, () => {
        // This bounds a cache in constant time where only the gates run, and nothing applies retention.
        for (const shelf of this.#unsaved.keys().filter(isCache)) displace.run(shelf, this.#now() - cacheAge)
        for (const [shelf, values] of this.#unsaved)
          for (const [key, value] of values) {
            if (value === null) writer.remove(shelf, key)
            else writer.save(shelf, { key, savedAt: Math.round(this.#now()), value })
          }
      })
      this.#unsaved.clear()
      this.#failure = null
    })
  }

  #attempt<Result>(work: (database: Database) => Result, fatal?: (error: unknown) => boolean): Result | null {
    if (this.#closed) return null
    try {
      return this.#file.use(work)
    } catch (error) {
      if (fatal?.(error)) throw error
      const cause = failedWith(error, 'full') || codeOf(error) === 'ENOSPC' ? 'the disk is full' : messageOf(error)
      const text = `Can't save to ${this.#file.path}: ${cause}. Watching goes on, and changes are kept in memory until they can be saved.`
      this.#failure = { text, at: this.#now() }
      return null
    }
  }
}
