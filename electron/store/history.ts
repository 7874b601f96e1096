/** Past sessions, and the search over them. */
import type { PastSession } from '../../shared/evidence.ts'
import type { Request } from '../../shared/ipc.ts'
import type { Shelf } from '../../shared/storage.ts'

export interface History {
  /** Writes only if something changed. */
  save(session: PastSession): void
  get(id: string): PastSession | null
  /** The sessions that hold every word of `text`, newest first. Titles are transcript text, which privacy mode hides. */
  search(query: Request<'searchHistory'>, within?: { titles: boolean }): PastSession[]
}

const mostResults = 500

export function historyOn(shelf: Shelf<PastSession>): History {
  return {
    save(session) {
      if (JSON.stringify(shelf.get(session.id)) !== JSON.stringify(session)) shelf.set(session.id, session)
    },
    get: (id) => shelf.get(id),
    search({ text, machine, verdict }, { titles } = { titles: true }) {
      const words = folded(text).split(/\s+/)
      return [...shelf.all().values()]
        .filter((session) => (machine ?? session.machine) === session.machine)
        .filter((session) => (verdict ?? session.verdict) === session.verdict)
        .filter((session) => {
          const known = folded(
            [session.id, session.project, session.branch, titles ? session.title : '', session.state].join(' '),
          )
          return words.every((word) => known.includes(word))
        })
        .sort((one, other) => other.lastActivityAt - one.lastActivityAt)
        .slice(0, mostResults)
    },
  }
}

function folded(text: string): string {
  return text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase()
}
