/** The forms in which commands print a session's id, all of which they take back. */
import { shortSessionId } from '../../shared/wording.ts'
import { cutTo, usualWidth } from './columns.ts'

export interface Identified {
  /** `machine/kind/sessionId` */
  id: string
  sessionId: string
  title?: string | null
}

const mostListed = 10
const randomUuid = /^[\da-f]{8}-[\da-f]{4}-4/

/** An Amplifier worker's id opens with a row of zeros, which tells nothing. */
const withoutZeros = (sessionId: string): string => sessionId.replace(/^0{16}-/, '')

/** Shortens any of these ids, as far as it still differs from all the others. */
export function shortenerFor(sessionIds: string[]): (sessionId: string) => string {
  const sorted = [...new Set(sessionIds.map(withoutZeros))].sort()
  const shared = (id: string, other = ''): number => {
    let length = 0
    while (length < id.length && id[length] === other[length]) length++
    return length
  }
  const needed = new Map(
    sorted.map((id, place) => [id, Math.max(shared(id, sorted[place - 1]), shared(id, sorted[place + 1])) + 1]),
  )
  return (sessionId) => {
    const id = withoutZeros(sessionId)
    // Ids that begin with a time, as Codex's do, are alike in their first part.
    const least = randomUuid.test(id) ? 8 : shortSessionId(id).length
    return id.slice(0, Math.max(least, needed.get(id) ?? 0))
  }
}

/** A whole id wins over the longer ones that begin with it. */
export function sessionsNamed<Session extends Identified>(named: string, sessions: readonly Session[]): Session[] {
  if (named === '') return []
  const formsOf = ({ id, sessionId }: Session): string[] =>
    /\/.*\/./.test(named) ? [id] : [sessionId, withoutZeros(sessionId)]
  const like = sessions.filter((session) => formsOf(session).some((form) => form.startsWith(named)))
  const exact = like.filter((session) => formsOf(session).includes(named))
  return exact.length > 0 ? exact : like
}

export function listOfSessions(sessions: readonly Identified[]): string {
  const lines = sessions
    .slice(0, mostListed)
    .map(({ id, title }) => (title ? `${id}\n↳ ${cutTo(title, usualWidth - 2)}` : id))
  return [...lines, ...(sessions.length > mostListed ? [`and ${sessions.length - mostListed} more`] : [])].join('\n')
}

/** Throws if there are several, and lists them. */
export function onlySession<Session extends Identified>(named: string, like: readonly Session[]): Session | undefined {
  if (like.length > 1)
    throw new Error(`“${named}” matches ${like.length} sessions. Give one of these:\n${listOfSessions(like)}`)
  return like[0]
}

export function noSuchSession(named: string): Error {
  return new Error(`No session’s id starts with “${named}”.\n“vantage history” lists the sessions and their ids.`)
}
