/** Shows why a search found a session. */
import { passageKinds, type PastSession } from '../../../shared/history.ts'
import type { Tables } from './tables.ts'
import { isCommitId, queriesFor, shortId } from './terms.ts'
import { folded, plain, rowBits } from './words.ts'

export type Match = Pick<PastSession, 'match' | 'matchIn' | 'matchAt'>

export const noMatch: Match = { match: null, matchIn: null, matchAt: null }

/** In characters, around the first hit. */
const [before, after] = [40, 140]

/** For each session, the first of the passages that hold the most terms, or else a claim. */
export function matchesOf(
  tables: Tables,
  terms: string[],
  sessions: { n: number; source: string | null }[],
): Map<number, Match> {
  if (terms.length === 0) return new Map()
  const queries = terms.map((term, place) => queriesFor(term, `term${place}`))
  const hits = queries.map(({ inPassages }) => `SELECT id FROM (${inPassages})`).join(' UNION ALL ')
  const best = tables.all<{ n: number } & Record<'kind' | 'text' | 'place' | 'source', string>>(
    `WITH ranked AS MATERIALIZED (
       SELECT id, row_number() OVER (PARTITION BY id >> ${rowBits} ORDER BY count(*) DESC, id) AS standing FROM (${hits})
         WHERE id >> ${rowBits} IN (SELECT value FROM json_each(:shown)) GROUP BY id)
     SELECT id >> ${rowBits} AS n, kind, text, place, source FROM ranked CROSS JOIN passages ON passages.rowid = id
       WHERE standing = 1`,
    {
      ...Object.fromEntries(queries.flatMap(({ values }) => Object.entries(values))),
      shown: JSON.stringify(sessions.map(({ n }) => n)),
    },
  )
  const passages = new Map(best.map((row) => [row.n, row]))
  const pattern = patternOf(terms)
  const matchFor = (n: number, ownSource: string | null): Match => {
    const passage = passages.get(n)
    if (!passage) {
      const claims = tables.all<{ sentence: string }>('SELECT sentence FROM claims WHERE session = :n', { n })
      const claim = claims.find(({ sentence }) => folded(sentence).search(pattern) >= 0)
      return claim ? { match: snippetOf(claim.sentence, pattern), matchIn: 'reply', matchAt: null } : noMatch
    }
    const [offset, line] = passage.place.split(' ')
    const source = passage.source || ownSource
    return {
      match: snippetOf(plain(passage.text), pattern),
      matchIn: passageKinds.find((kind) => kind === passage.kind) ?? null,
      matchAt: offset && source ? { source, line: line ? Number(line) : null, offset: Number(offset) } : null,
    }
  }
  return new Map(sessions.map(({ n, source }) => [n, matchFor(n, source)]))
}

/** Finds any of the terms in folded text. */
function patternOf(terms: string[]): RegExp {
  const literals = terms
    .toSorted((a, b) => b.length - a.length)
    .map((term) => folded(term).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
  const ids = terms.filter(isCommitId).map((id) => `^${id.slice(0, shortId).toLowerCase()}[\\da-f]*`)
  return new RegExp([...literals, ...ids].join('|'), 'g')
}

function snippetOf(text: string, pattern: RegExp): PastSession['match'] {
  const found = [...folded(text).matchAll(pattern)]
  const startsPart = found.filter(
    ({ index }) => !/^(\p{L}\p{Ll})$/u.test(text.slice(Math.max(0, index - 1), index + 1)),
  )
  const hits = startsPart.length > 0 ? startsPart : found
  const first = hits[0]?.index ?? 0
  const start = first <= before ? 0 : first - before + text.slice(first - before, first).search(/(?<=[ /])|$/)
  const end = first + after + (hits[0]?.[0].length ?? 0)
  const parts = []
  let at = start
  for (const { index, 0: hit } of hits.filter((each) => each.index < end)) {
    parts.push({ text: (at === start && start > 0 ? '…' : '') + text.slice(at, index), hit: false })
    at = index + hit.length
    parts.push({ text: text.slice(index, at), hit: true })
  }
  parts.push({ text: text.slice(at, end).toWellFormed() + (end < text.length ? '…' : ''), hit: false })
  return parts.filter((part) => part.text !== '')
}
