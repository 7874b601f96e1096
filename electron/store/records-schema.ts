/** The one table of `vantage.db`, and the words for what damage took from it. */
import { counted } from '../../shared/wording.ts'
import type { Schema } from './recovery/recover.ts'
import { isCache } from './retention.ts'

const shelfWords: Record<string, (count: number) => string> = {
  corrections: (count) => counted(count, 'corrected issue'),
  'corrected-findings': (count) => `the corrected findings of ${counted(count, 'session')}`,
  dismissed: (count) => `the dismissals of ${counted(count, 'session')}`,
  'claim-receipts': (count) => `the Verify now results of ${counted(count, 'session')}`,
  'actions/log': (count) => `${counted(count, 'entry', 'entries')} of the action log`,
  'alerts/snoozes': (count) => counted(count, 'snooze'),
}

export const recordsSchema: Schema = {
  // Append only: a database's `user_version` is the number of these that it has had. An installed gate keeps a spare
  // copy of the command, which refuses a later schema than its own.
  migrations: [
    `CREATE TABLE records (
     shelf TEXT NOT NULL,
     key TEXT NOT NULL,
     saved_at INTEGER NOT NULL,
     value TEXT NOT NULL,
     PRIMARY KEY (shelf, key)
   ) STRICT;
   CREATE INDEX records_by_age ON records (shelf, saved_at);`,
  ],
  caches: [],
  mend(salvaged, damage) {
    const garbled = salvaged.prepare('DELETE FROM records WHERE NOT json_valid(value) RETURNING shelf').all()
    const missing = [...damage.remnants('records').values()]
    const shelves = [...garbled, ...missing].map(({ shelf }) => String(shelf)).filter((shelf) => !isCache(shelf))
    const byWords = Map.groupBy(shelves, (shelf) => shelfWords[shelf] ?? otherWords)
    const lost = Array.from(byWords, ([words, { length }]) => words(length))
    const uncounted = damage.tables.has('records') && !damage.isCounted('records')
    return uncounted ? [...lost, 'an unknown number of corrections, dismissals and other records'] : lost
  },
}

function otherWords(count: number): string {
  return `${counted(count, 'record')} of alerts, gates or what was last seen`
}
