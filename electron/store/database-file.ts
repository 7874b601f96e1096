/** A connection that outlives damage to its file, whichever process finds it. */
import fs from 'node:fs'
import type { StatementSync } from 'node:sqlite'
import { minute } from '../../shared/duration.ts'
import { type Database, isDamage, openDatabase } from './database.ts'
import { takeLock } from './lock.ts'
import { recover, type Schema } from './recovery/recover.ts'

interface FileOptions {
  now?: () => number
  /** Sets up each new connection. */
  onOpen?: (database: Database) => void
}

export class DatabaseFile {
  readonly path: string
  readonly #schema: Schema
  readonly #options: FileOptions
  readonly #statements = new Map<string, StatementSync>()
  #database: Database | null = null
  #inode: number | undefined

  constructor(path: string, schema: Schema, options: FileOptions = {}) {
    this.path = path
    this.#schema = schema
    this.#options = options
  }

  get isOpen(): boolean {
    return this.#database !== null
  }

  get inTransaction(): boolean {
    return this.#database?.isTransaction ?? false
  }

  /** If `work` meets damage, the file is recovered and `work` runs again. Within a transaction, its owner does that. */
  use<Result>(work: (database: Database) => Result): Result {
    if (this.#database?.isTransaction) return work(this.#database)
    if (this.#wasReplaced()) this.close()
    try {
      return work(this.#connected())
    } catch (error) {
      if (!isDamage(error)) throw error
      this.#recover()
      return work(this.#connected())
    }
  }

  /** Call it within `use`. */
  prepared(sql: string): StatementSync {
    let statement = this.#statements.get(sql)
    if (!statement) {
      statement = this.#connected().prepare(sql)
      statement.setAllowUnknownNamedParameters(true)
      this.#statements.set(sql, statement)
    }
    return statement
  }

  close(): void {
    this.#statements.clear()
    this.#database?.close()
    this.#database = null
  }

  #connected(): Database {
    if (this.#database) return this.#database
    this.#inode = this.#currentInode()
    this.#database = openDatabase(this.path, this.#schema.migrations)
    this.#inode ??= this.#currentInode()
    this.#options.onOpen?.(this.#database)
    return this.#database
  }

  #recover(): void {
    const release = takeLock(`${this.path}.lock`, { waitFor: minute })
    if (!release) throw new Error(`${this.path} is damaged, and another process is still recovering it.`)
    try {
      if (this.#wasReplaced()) return
      this.#holdWriters()
      recover(this.path, this.#schema, (this.#options.now ?? Date.now)())
    } finally {
      this.close()
      release()
    }
  }

  /** What another process wrote meanwhile would stay behind in the damaged file. */
  #holdWriters(): void {
    try {
      this.#database?.exec('BEGIN IMMEDIATE')
    } catch {
      // A file that is too damaged for this takes no writes either.
    }
  }

  #wasReplaced(): boolean {
    return this.#currentInode() !== this.#inode
  }

  #currentInode(): number | undefined {
    return fs.statSync(this.path, { throwIfNoEntry: false })?.ino
  }
}
