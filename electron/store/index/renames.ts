/** Keeps the index's rows with their machine when its name changes. */
import { minute } from '../../../shared/duration.ts'
import type { PastRename } from '../names/machine-names.ts'
import type { Tables } from './tables.ts'
import { indexable } from './words.ts'

export function followRenames(tables: Tables, renames: PastRename[]): void {
  const due = (): PastRename[] => {
    const [mark] = tables.all<{ value: string }>(`SELECT value FROM marks WHERE name = 'renamed'`)
    return renames.slice(renames.findIndex(({ id }) => id === mark?.value) + 1)
  }
  if (renames.length === 0 || due().length === 0) return
  tables.atomically(() => {
    for (const { id, names } of due()) {
      // Two machines can swap names, so each first takes one that none has.
      for (const [from, to] of names) {
        renameInWords(tables, from, to)
        move(tables, from, id + to)
      }
      for (const [, to] of names) move(tables, id + to, to)
      tables.run(`INSERT OR REPLACE INTO marks VALUES ('renamed', :id)`, { id })
    }
  })
}

/** Where a rename was not seen, a session is there twice: also under a name that no machine has. */
export function dropStrayTwins(tables: Tables, names: string[]): void {
  // A machine that was taken out of the config may have had more of a session than one with an earlier copy.
  const twins = `SELECT stray.n AS dropped, twin.n AS kept FROM sessions stray, json_each(:names)
    JOIN sessions twin ON twin.id = value || '/' || stray.kind || '/' || stray.session_id
    WHERE stray.machine NOT IN (SELECT value FROM json_each(:names))
      AND twin.last_activity_at >= stray.last_activity_at - ${minute}`
  dropTwins(tables, twins, { names: JSON.stringify(names) })
}

function renameInWords(tables: Tables, from: string, to: string): void {
  tables.run(
    `UPDATE words SET place = :toWord || substr(place, length(:fromWord) + 1)
       WHERE rowid IN (SELECT n FROM sessions WHERE machine = :from) AND instr(place, :fromWord) = 1`,
    { from, fromWord: indexable(from), toWord: indexable(to) },
  )
}

function move(tables: Tables, from: string, to: string): void {
  const movedId = `:to || substr(moved.id, length(:from) + 1)`
  const isNewer = 'moved.changed_at >= twin.changed_at'
  const twins = `SELECT iif(${isNewer}, twin.n, moved.n) AS dropped, iif(${isNewer}, moved.n, twin.n) AS kept
    FROM sessions moved JOIN sessions twin ON twin.id = ${movedId} WHERE moved.machine = :from`
  dropTwins(tables, twins, { from, to })
  tables.run(`UPDATE sessions AS moved SET machine = :to, id = ${movedId} WHERE machine = :from`, { from, to })
  for (const table of ['stops', 'headings', 'readings', 'unread'])
    tables.run(`UPDATE OR REPLACE ${table} SET machine = :to WHERE machine = :from`, { from, to })
  tables.run('UPDATE OR REPLACE machines SET name = :to WHERE name = :from', { from, to })
}

function dropTwins(tables: Tables, twins: string, values: Record<string, string>): void {
  const pairs = tables.all<{ dropped: number; kept: number }>(twins, values)
  if (pairs.length === 0) return
  tables.atomically(() => {
    for (const pair of pairs) {
      tables.run('UPDATE stops SET session = :kept WHERE session = :dropped', pair)
      tables.run('DELETE FROM sessions WHERE n = :dropped', pair)
    }
  })
}
