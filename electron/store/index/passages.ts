/** Puts what a session said and did into the full-text table `passages`, a row for each piece. */
import { passageKinds } from '../../../shared/history.ts'
import type { Passage } from '../../sessions/passages.ts'
import type { Tables } from './tables.ts'
import { indexable, partsOf, plain, rowBits } from './words.ts'

/** In characters, for a session with all its sub-agents. */
const mostText = 2_000_000

/** The rows are in the order of `passageKinds`, so that the first hit is the most telling one. */
export function savePassages(tables: Tables, n: number, ownSource: string, passages: Passage[]): void {
  let length = 0
  const seen = new Set<string>()
  const rows = passages
    .toSorted((a, b) => passageKinds.indexOf(a.kind) - passageKinds.indexOf(b.kind))
    .filter(({ text }) => text !== '' && !seen.has(text) && seen.add(text) && (length += text.length) <= mostText)
    .slice(0, 2 ** rowBits)
    .map(({ kind, text, place }) => {
      const source = place?.source === ownSource ? '' : (place?.source ?? '')
      return [kind, indexable(text), partsOf(text), place ? `${place.offset} ${place.line ?? ''}` : '', source]
    })
  tables.run(`DELETE FROM passages WHERE rowid >= :n << ${rowBits} AND rowid < (:n + 1) << ${rowBits}`, { n })
  tables.run(
    `INSERT INTO passages (rowid, kind, text, parts, place, source)
       SELECT (:n << ${rowBits}) + key, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4 FROM json_each(:rows)`,
    { n, rows: JSON.stringify(rows) },
  )
}

/** Format 2 kept a session's prompts in `words`, a line each, with no places. */
export function takeOverPrompts(tables: Tables): void {
  const due = `FROM words WHERE prompts <> ''`
  if (tables.all(`SELECT 1 ${due} LIMIT 1`).length === 0) return
  tables.atomically(() => {
    for (const { n } of tables.all<{ n: number }>(`SELECT rowid AS n ${due}`)) {
      const [row] = tables.all<Record<'prompt' | 'reply' | 'title', string | null>>(
        'SELECT prompts AS prompt, claims AS reply, title FROM words WHERE rowid = :n',
        { n },
      )
      const passages = (['prompt', 'reply', 'title'] as const).flatMap((kind) =>
        plain(row?.[kind] ?? '')
          .split('\n')
          .map((text) => ({ kind, text, place: null })),
      )
      savePassages(tables, n, '', passages)
      tables.run(`UPDATE words SET prompts = '' WHERE rowid = :n`, { n })
    }
  })
}
