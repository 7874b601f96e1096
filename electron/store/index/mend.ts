/** Puts a salvaged index in order. What one table lost of a session, the others can often tell. */
import { counted } from '../../../shared/wording.ts'
import type { Database } from '../database.ts'
import { partsOfId } from '../names/relabel.ts'
import type { Damage, Row } from '../recovery/salvage.ts'
import { indexable, plain, rowBits } from './words.ts'

const tableWords = {
  turns: 'turns, with their tokens and cost',
  claims: 'claims',
  cycles: 'correction cycles',
  commits: 'commits',
  passages: 'of the text that History searches',
  stops: 'stops by the gates',
}

export function mendIndex(salvaged: Database, damage: Damage): string[] {
  const remnants = [...damage.remnants('sessions')]
  const restored = remnants.filter(([n, remnant]) => restoreSession(salvaged, n, remnant)).length
  const garbled = salvaged.prepare('DELETE FROM claims WHERE NOT json_valid(caveats)').run().changes
  const unsearchable = restoreWords(salvaged)
  for (const table of ['turns', 'claims', 'cycles', 'commits', 'folds'])
    salvaged.exec(`DELETE FROM ${table} WHERE session NOT IN (SELECT n FROM sessions)`)
  // With no fingerprint, a session whose transcript is still there is saved whole again. Any other gets
  // its findings back from its folds.
  salvaged.exec(`DELETE FROM words WHERE rowid NOT IN (SELECT n FROM sessions);
    DELETE FROM passages WHERE rowid >> ${rowBits} NOT IN (SELECT n FROM sessions);
    UPDATE stops SET session = NULL WHERE session NOT IN (SELECT n FROM sessions);
    UPDATE turns SET usage = '[]' WHERE NOT json_valid(usage);
    UPDATE sessions SET fingerprint = NULL;
    UPDATE folds SET judged = ''`)

  const isDamaged = (table: string): boolean => damage.tables.has(table) || (table === 'claims' && garbled > 0)
  const gone = remnants.length - restored
  const isUncounted = isDamaged('sessions') && !damage.isCounted('sessions')
  return [
    gone === 0 && isUncounted && 'an unknown number of sessions',
    gone > 0 && `${isUncounted ? 'at least ' : ''}${counted(gone, 'session')}`,
    restored > 0 && `the state, model and issue of ${counted(restored, 'session')}`,
    unsearchable > 0 && `some words to search by of ${counted(unsearchable, 'session')}`,
    ...Object.entries(tableWords).map(([table, words]) => isDamaged(table) && `some ${words}`),
  ].filter((phrase) => phrase !== false)
}

function restoreSession(salvaged: Database, n: number, remnant: Row): boolean {
  const { id, repository = 'Unknown folder', branch = null, last_activity_at: at = null } = remnant
  const parts = partsOfId(String(id))
  if (typeof id !== 'string' || !parts) return false
  const words = salvaged.prepare('SELECT place, title FROM words WHERE rowid = ?').get(n)
  const [place = '', title = ''] = [words?.place, words?.title].map((text) => plain(String(text ?? '')))
  // A place starts with the id, the folder and the repository. The folder says whether the session is ignored.
  const cwd = /^\/.*/s.exec(place.slice(id.length + 1).split(` ${String(repository)} `)[0] ?? '')?.[0] ?? null
  const { changes } = salvaged
    .prepare(
      `INSERT OR IGNORE INTO sessions (n, id, machine, kind, session_id, source, path, cwd, repository, branch, title, state,
           gone, problem, started_at, last_activity_at, changed_at)
         SELECT :n, :id, :machine, :kind, :sessionId, '', '', :cwd, :repository, :branch, :title, 'unknown',
           1, 'Its record in the index was damaged, and some of it is lost.', min(started_at),
           coalesce(:at, max(at), 0), coalesce(:at, max(at), 0) FROM turns WHERE session = :n`,
    )
    .run({ n, id, ...parts, repository, branch, at, cwd, title: title || null })
  return changes > 0
}

/** Returns the number of sessions that had lost their words. */
function restoreWords(salvaged: Database): number {
  salvaged.function('indexable', (text) => indexable(String(text ?? '')))
  const restore = `INSERT INTO words (rowid, place, title, prompts, claims)
    SELECT n, indexable(concat_ws(' ', id, cwd, repository, branch, model, issue)), indexable(title), '',
      indexable((SELECT group_concat(sentence, char(10)) FROM claims WHERE session = n))
    FROM sessions WHERE n NOT IN (SELECT rowid FROM words)`
  return Number(salvaged.prepare(restore).run().changes)
}
