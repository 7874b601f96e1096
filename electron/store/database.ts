/** Opens the SQLite file and brings its schema up to date. */
import fs from 'node:fs'
import path from 'node:path'
import type * as Sqlite from 'node:sqlite'
import { pathToFileURL } from 'node:url'
import { messageOf } from '../../shared/errors.ts'
import { loadSqlite } from '../probe/sqlite.ts'
import { makePrivateFolder, privateFileMode } from './paths.ts'

export type Database = Sqlite.DatabaseSync

/** The database was written by a later Vantage, and is left untouched. */
export class NewerStoreError extends Error {}

const resultCodes = { error: 1, busy: 5, corrupt: 11, full: 13, constraint: 19, mismatch: 20, notADatabase: 26 }

export function failedWith(error: unknown, ...names: (keyof typeof resultCodes)[]): boolean {
  const code = error instanceof Error && 'errcode' in error ? Number(error.errcode) & 0xff : null
  return names.some((name) => resultCodes[name] === code)
}

/** SQLite gives some damage to a file's header, or to FTS5's settings, the code of any other error. */
export function isDamage(error: unknown): boolean {
  const unreadable = /unsupported file format|invalid fts5 file format|vtable constructor failed/
  return (
    failedWith(error, 'corrupt', 'notADatabase') || (failedWith(error, 'error') && unreadable.test(messageOf(error)))
  )
}

/** Damage to part of a page can leave rows that SQLite reads without complaint. Throws as if it had complained. */
export function requireSound(database: Database, table: string): void {
  const finding = String(database.prepare(`PRAGMA integrity_check(${table})`).get()?.integrity_check)
  if (finding !== 'ok') throw Object.assign(new Error(finding), { errcode: resultCodes.corrupt })
}

export function connect(file: string): Database {
  makePrivateFolder(path.dirname(file))
  // SQLite gives its side files the mode of this one. Closing a file drops the process's locks on it, hence the check.
  if (!fs.existsSync(file)) fs.writeFileSync(file, '', { flag: 'a', mode: privateFileMode })
  return new (loadSqlite().DatabaseSync)(file)
}

export function openDatabase(file: string, steps: readonly string[]): Database {
  const database = connect(file)
  try {
    database.exec('PRAGMA busy_timeout = 2000')
    const version = knownVersion(database, file, steps.length)
    if (version === 0) database.exec('PRAGMA auto_vacuum = INCREMENTAL')
    database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304')
    if (version < steps.length)
      inTransaction(database, () => {
        // Another process may have migrated while this one waited for the lock.
        for (const step of steps.slice(knownVersion(database, file, steps.length))) database.exec(step)
        database.exec(`PRAGMA user_version = ${steps.length}`)
      })
    // From here on a write that meets another process's is retried later, so that watching never waits long.
    database.exec('PRAGMA busy_timeout = 250')
    return database
  } catch (error) {
    database.close()
    throw error
  }
}

/** For a file that can't be opened for writing. On a full disk SQLite can't make the side file that its readers share. */
export function readOnce(
  file: string,
  sql: string,
  values: Sqlite.SQLInputValue[],
): Record<string, Sqlite.SQLOutputValue>[] {
  for (const options of ['mode=ro', 'immutable=1']) {
    let database: Database | undefined
    try {
      database = new (loadSqlite().DatabaseSync)(new URL(`${pathToFileURL(file).href}?${options}`), { readOnly: true })
      return database.prepare(sql).all(...values)
    } catch {
      // The failure to open it for writing is already reported.
    } finally {
      database?.close()
    }
  }
  return []
}

function knownVersion(database: Database, file: string, newest: number): number {
  const version = Number(database.prepare('PRAGMA user_version').get()?.user_version)
  if (version <= newest) return version
  throw new NewerStoreError(
    `${file} was written by a newer Vantage (schema ${version}; this one knows ${newest}). ` +
      'Update Vantage, or set VANTAGE_HOME to another folder.',
  )
}

export function inTransaction(database: Database, work: () => void): void {
  database.exec('BEGIN IMMEDIATE')
  try {
    work()
    database.exec('COMMIT')
  } catch (error) {
    if (database.isTransaction) database.exec('ROLLBACK')
    throw error
  }
}
