/** What was typed into a search, as SQL. Whatever it holds is text, and never FTS5's syntax. */
import type { Values } from './tables.ts'
import { folded, indexable, rowBits } from './words.ts'

const letters = /[\p{L}\p{N}\p{M}]+/gu
const hasLetters = (text: string): boolean => /[\p{L}\p{N}]/u.test(text)

/** Git's shortest ids have this many digits. */
export const shortId = 7
/** A shorter piece is in the middle of too many paths. */
const shortestPathPiece = 4

/** Words, and phrases in double quotes. The quotes around a word and a sentence's punctuation after it are dropped. */
export function termsOf(text = ''): string[] {
  const typed = text.replaceAll(/[“”]/g, '"').toWellFormed().normalize()
  const terms = [...typed.matchAll(/"([^"]+)"(?!\S)|\S+/g)].map(([word, phrase]) => {
    const bare = phrase?.trim().replaceAll(/\s+/g, ' ') ?? word.replace(/^["'`]+|["'`,.:;?!]+$/g, '')
    return hasLetters(bare) || phrase?.trim() ? bare : word
  })
  return [...new Set(terms)]
}

export function isCommitId(term: string): boolean {
  return term.length > shortId && /^[\da-f]+$/i.test(term)
}

/** Queries for the ids of the rows that hold a term. They take their values under `name`, from `values`. */
export interface TermQueries {
  /** Rows of `words`, whose ids are the sessions' own. */
  inPlace: string
  inWords: string
  /** Rows of `passages`, as `id`. */
  inPassages: string
  values: Values
}

export function queriesFor(term: string, name: string): TermQueries {
  const tokens = hasLetters(term) ? (term.match(letters) ?? []) : []
  const phrases = tokens.map((token) => `"${indexable(token)}"`).join(' AND ')
  const endsInWord = term.endsWith(tokens.at(-1) ?? ' ')
  // SQLite's text functions stop at a NUL, which no stored text holds.
  const values = {
    [name]: JSON.stringify([folded(term).replaceAll('\0', '\u0001'), phrases + (endsInWord ? '*' : '')]),
  }
  const [literal, tokenQuery] = [`(:${name} ->> 0)`, `(:${name} ->> 1)`]
  // The full-text index holds no punctuation, so it only narrows the rows in which such a term is looked for.
  const holding = (table: string, columns: string, text: string): string => {
    if (tokens.length === 0) return `${table} WHERE instr(${text}, ${literal})`
    const indexed = `${table} WHERE ${table} MATCH '{${columns}} : (' || ${tokenQuery} || ')'`
    return tokens[0] === term ? indexed : `${indexed} AND instr(folded(${text}), ${literal})`
  }
  const inPassages = [
    holding('passages', 'text parts', 'text'),
    term.length >= shortestPathPiece &&
      `passages WHERE passages MATCH 'kind : file' AND instr(lower(text), ${literal})`,
    // A transcript mostly holds only the start of an id.
    isCommitId(term) &&
      `passages WHERE passages MATCH 'kind : commit AND text : ^"' || substr(${literal}, 1, ${shortId}) || '"*'
         AND instr(${literal}, substr(text, 1, instr(text || ' ', ' ') - 1)) = 1`,
  ]
  return {
    inPlace: `SELECT rowid FROM ${holding('words', 'place', 'place')}`,
    inWords: `SELECT rowid FROM ${holding('words', 'place title claims', `concat_ws(' ', place, title, claims)`)}`,
    inPassages: inPassages.flatMap((rows) => (rows ? `SELECT rowid AS id FROM ${rows}` : [])).join(' UNION '),
    values,
  }
}

/** A condition on a session's row. It adds what it needs to `values`. */
export function termCondition(term: string, name: string, values: Values, privacy: boolean): string {
  const issue = /^#(\d{1,9})$/.exec(term)?.[1]
  if (issue !== undefined) {
    values[name] = Number(issue)
    return `linked_issue = :${name}`
  }
  const { inPlace, inWords, inPassages, values: needed } = queriesFor(term, name)
  Object.assign(values, needed)
  return `n IN (${privacy ? inPlace : `${inWords} UNION SELECT id >> ${rowBits} FROM (${inPassages})`})`
}
