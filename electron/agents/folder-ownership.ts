/** Pairs processes with sessions, for agents that keep no pid file and don't hold a session's own file open. */
import { second } from '../../shared/duration.ts'
import type { ProcessInfo } from '../../shared/observation.ts'
import type { Fact } from '../../shared/snapshot.ts'
import type { Presence, Signal } from './agent.ts'
import type { Member } from './families.ts'

export interface Launch {
  process: ProcessInfo
  /** A session id, or the start of one, from the command line. */
  names: string | null
  /** The command line asks to go on with an earlier session. */
  resumes: boolean
  /** Whether a session belongs to this process's working folder. */
  couldRun(session: Member): boolean
}

export type Owner = NonNullable<Presence['owner']>

/** Start times from `ps` are coarse, and drift when the clock is set. */
const slack = 10 * second

/** `switches` is for an agent in which one process can leave a session for a new one. */
export function ownersByFolder(
  launches: Launch[],
  roots: Member[],
  switches: boolean,
  now: number,
): Map<Member, Owner> {
  const owners = new Map<Member, Owner>()
  const waiting = new Set(launches.toSorted((a, b) => startOf(b.process) - startOf(a.process)))
  const newestFirst = roots.toSorted((a, b) => b.source.changedAt - a.source.changedAt)
  const oldestFirst = roots.toSorted((a, b) => beginningOf(a) - beginningOf(b))

  function pair(sessions: Member[], why: string, fits: (launch: Launch, session: Member) => boolean): void {
    for (const launch of waiting) {
      const session = sessions.find((each) => !owners.has(each) && fits(launch, each))
      if (!session) continue
      const { process } = launch
      const basis = isNamed(launch, session) ? 'observed' : 'inferred'
      owners.set(session, { process, fact: processFact(`Process ${process.pid} ${why}.`, basis, now) })
      waiting.delete(launch)
    }
  }
  const isOpen = (launch: Launch, session: Member): boolean =>
    session.digest.turn?.phase !== 'exited' && launch.couldRun(session)
  const beganSince = (launch: Launch, session: Member): boolean =>
    launch.process.startedAt !== null &&
    isOpen(launch, session) &&
    beginningOf(session) >= startOf(launch.process) - second
  const movedOn = (launch: Launch, session: Member): boolean =>
    switches &&
    roots.some((other) => beganSince(launch, other) && other.source.changedAt > session.source.changedAt) &&
    launches.every((other) => other === launch || !other.couldRun(session))

  pair(newestFirst, 'has this session on its command line', (launch, session) => {
    return isNamed(launch, session) && !movedOn(launch, session)
  })
  pair(switches ? newestFirst : oldestFirst, 'runs in this folder, and the session began after it started', beganSince)
  pair(newestFirst, 'runs in this folder, and the session was written while it ran', (launch, session) => {
    return isOpen(launch, session) && session.source.changedAt >= startOf(launch.process) - slack
  })
  pair(newestFirst, 'resumed a session in this folder, and this is the newest', (launch, session) => {
    return launch.resumes && launch.names === null && launch.couldRun(session)
  })
  return owners
}

/** A turn that an earlier process left open is not running in the one that resumed the session. */
export function resumedSignal({ source, digest }: Member, { process }: Owner, now: number): Signal | null {
  if (digest.turn?.phase !== 'running' || source.changedAt >= startOf(process) - slack) return null
  const text = `Nothing has been written to the session since process ${process.pid} resumed it.`
  return { state: 'idle', since: process.startedAt, fact: processFact(text, 'inferred', now) }
}

export function processFact(text: string, basis: Fact['basis'], at: number): Fact {
  return { text, basis, origin: { type: 'command', command: 'ps' }, at }
}

function isNamed({ names }: Launch, { digest }: Member): boolean {
  return names !== null && digest.sessionId?.startsWith(names) === true
}

function startOf(process: ProcessInfo): number {
  return process.startedAt ?? 0
}

function beginningOf({ source, digest }: Member): number {
  return digest.startedAt ?? source.changedAt
}
