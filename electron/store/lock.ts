/** Picks one process for a role. The system drops a file lock when its holder dies, so none is ever left stale. */
import { connect, type Database, failedWith } from './database.ts'

/** Returns the function that gives the lock up, or null if another process has it. */
export function takeLock(file: string, { waitFor = 0 } = {}): (() => void) | null {
  let database: Database | undefined
  try {
    // Node has no flock, but an open SQLite transaction holds the same kind of lock.
    database = connect(file)
    database.exec(`PRAGMA busy_timeout = ${waitFor}; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE`)
    return () => database?.close()
  } catch (error) {
    database?.close()
    // Where no lock can be made at all, doing the work twice is better than not doing it.
    return failedWith(error, 'busy') ? null : () => {}
  }
}
