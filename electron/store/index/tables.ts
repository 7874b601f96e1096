/** The connection to the index. It is a file of its own, so that its bulk never holds up a gate or the user's records. */
import path from 'node:path'
import type { SQLInputValue, SQLOutputValue } from 'node:sqlite'
import { second } from '../../../shared/duration.ts'
import { inTransaction, requireSound } from '../database.ts'
import { DatabaseFile } from '../database-file.ts'
import { lossesOf } from '../recovery/recover.ts'
import { mendIndex } from './mend.ts'
import { indexMigrations } from './schema.ts'
import { folded, plain } from './words.ts'

export type Values = Record<string, SQLInputValue>

export function indexTables(dataFolder: string): Tables {
  return new Tables(path.join(dataFolder, 'index.db'))
}

export class Tables {
  readonly file: string
  /** Grows with each write by this process. */
  writes = 0
  readonly #connection: DatabaseFile
  readonly #functions = new Map<string, (value: SQLOutputValue) => SQLInputValue>([
    ['folded', (text) => folded(plain(String(text)))],
  ])

  constructor(file: string) {
    this.file = file
    const schema = { migrations: indexMigrations, caches: ['headings', 'readings', 'unread'], mend: mendIndex }
    this.#connection = new DatabaseFile(file, schema, {
      onOpen: (database) => {
        database.exec(`PRAGMA busy_timeout = ${2 * second}; PRAGMA secure_delete = ON`)
        for (const [name, compute] of this.#functions) database.function(name, compute)
        // A session with a garbled time would be hidden, and in the end deleted.
        requireSound(database, 'sessions')
      },
    })
  }

  get losses(): string[] {
    return lossesOf(this.file).map((text) => `${text} Sessions that still have a transcript are read again.`)
  }

  /** `Row` must follow the query's columns, whose types the strict tables keep. */
  all<Row>(sql: string, values: Values = {}): Row[] {
    return this.#connection.use(() => this.#connection.prepared(sql).all(values)) as Row[]
  }

  run(sql: string, values: Values = {}): number {
    const changes = Number(this.#connection.use(() => this.#connection.prepared(sql).run(values)).changes)
    if (changes > 0) this.writes++
    return changes
  }

  exec(sql: string): void {
    this.#connection.use((database) => database.exec(sql))
  }

  define(name: string, compute: (value: SQLOutputValue) => SQLInputValue): void {
    this.#functions.set(name, compute)
    this.#connection.use((database) => database.function(name, compute))
  }

  atomically(work: () => void): void {
    this.#connection.use((database) => (database.isTransaction ? work() : inTransaction(database, work)))
  }

  close(): void {
    this.#connection.close()
  }
}
