/** Every agent's sessions on one machine, and the plan that its probe needs in order to see them. */
import type { Config } from '../../shared/config.ts'
import { hour, minute } from '../../shared/duration.ts'
import type { Files, Gap, Listing, Observation, ProcessInfo, WatchPlan } from '../../shared/observation.ts'
import type { AgentKind } from '../../shared/vocabulary.ts'
import type { Agent } from '../agents/agent.ts'
import { descendantsOf, outermost, type Start, startOf } from '../agents/launch.ts'
import type { PeekSource } from '../agents/peeks.ts'
import { agents } from '../agents/registry.ts'
import { cwdOf, lastActivityOf, lastWriteOf, membersOf } from '../status/observed-session.ts'
import { isSame } from '../unchanged.ts'
import { AgentSessions, type Session } from './agent-sessions.ts'
import type { FollowedSource, FollowOptions } from './followed-source.ts'

export type Folders = Config['folders']

/** How long a transcript that grew with no process in sight is taken to have a writer that can't be seen. */
const unseenWriterFor = { grewOnce: 2 * minute, keptGrowing: 30 * minute }

interface Ownerless {
  /** How far its transcript went. */
  version: string
  /** Set once it has grown with no process: until when a writer is supposed. */
  writerUntil: number | null
}

interface Look {
  seen: Observation
  now: number
  sessions: Session[]
}

export class MachineSessions {
  readonly #kinds: AgentSessions[]
  readonly #recent: number
  #ownerless = new Map<string, Ownerless>()
  readonly #advances = new Map<string, { version: string; at: number }>()
  /** The processes whose sessions have been looked for, in older files too. */
  #searched = new Set<string>()
  #starts = new Map<string, Start | undefined>()
  #confirmed = false
  #concluded = new Map<string, Session>()

  constructor(folders: Folders, recent: number, options: FollowOptions, moved: Folders = {}) {
    this.#recent = recent
    this.#kinds = agents.map(
      (agent) =>
        new AgentSessions(
          agent,
          [agent.folder('~', {}), ...(folders[agent.kind] ?? [])].map((folder) => folder.replace(/\/+$/, '')),
          moved[agent.kind] ?? [],
          recent,
          options,
        ),
    )
  }

  /** Those worth watching again after a restart. */
  get movedFolders(): Folders {
    return Object.fromEntries(
      this.#kinds.map((kind) => [kind.agent.kind, kind.sources.length > 0 ? [...kind.moved] : []]),
    )
  }

  /** Each agent's listings, with no limit of age. */
  get everything(): { agent: Agent; listings: Listing[] }[] {
    return this.#kinds.map(({ agent, folders }) => ({
      agent,
      listings: [...folders]
        .flatMap((folder) => agent.listings(folder, this.#recent))
        .map((listing) => ({ ...listing, maxAge: undefined })),
    }))
  }

  get folders(): { agent: Agent; folders: string[] }[] {
    return this.#kinds.map(({ agent, folders }) => ({ agent, folders: [...folders] }))
  }

  get places(): string[] {
    return this.#kinds.map(({ agent, folders }) => `${agent.label} sessions in ${[...folders].join(', ')}`)
  }

  get sources(): FollowedSource[] {
    return this.#kinds.flatMap((kind) => kind.sources)
  }

  get gaps(): Gap[] {
    return this.#kinds.flatMap(({ gap }) => gap ?? [])
  }

  async update(seen: Observation, files: Files): Promise<void> {
    for (const kind of this.#kinds) await kind.update(seen, files)
  }

  async judge(): Promise<void> {
    for (const kind of this.#kinds) await kind.judge()
  }

  /** Whether there is something to read again or to judge, though no file has changed. */
  get hasWork(): boolean {
    return this.#kinds.some((kind) => kind.needsJudging || kind.sources.some(({ stale }) => stale))
  }

  /** Takes the peeks that the sessions last asked for. Resolves to whether they show anything new. */
  async peek(source: PeekSource): Promise<boolean> {
    return (await Promise.all(this.#kinds.map(({ peeks }) => peeks.take(source)))).includes(true)
  }

  async recall(kind: AgentKind, path: string, files: Files): Promise<void> {
    await this.#kinds.find(({ agent }) => agent.kind === kind)?.recall(path, files)
  }

  /** Also those too old to be listed. `now` is on the machine's clock. */
  sessions(seen: Observation, now: number): Session[] {
    const sessions = this.#kinds.flatMap((kind) => kind.sessions(seen, now))
    for (const session of sessions) if (session.presence?.owner) session.advancedAt = this.#advancedAt(session)
    const starts = this.#starts
    for (const each of sessions) each.started = startOf(each.presence, starts.get(keyOf(each)))
    this.#starts = new Map(sessions.map((each) => [keyOf(each), each.started]))
    return sessions
  }

  isListed(session: Session, now: number): boolean {
    const changedAt = Math.max(lastActivityOf(session), session.root?.source.changedAt ?? 0)
    return Boolean(session.presence?.owner) || now - changedAt <= this.#recent
  }

  /**
   * Whether a session is newly without a process. Files and processes are seen at different moments, so that is believed
   * only after another look.
   */
  hasNewlyOwnerless(sessions: Session[]): boolean {
    return sessions.some((session) => {
      const known = this.#ownerless.get(keyOf(session))
      if (session.presence?.owner || (!this.#confirmed && session.root?.situation.turn?.phase !== 'running'))
        return false
      return !known || (known.writerUntil === null && known.version !== progressOf(session))
    })
  }

  /** Takes what `sessions` gave as final. One that has not changed since the last time is given as the same object. */
  conclude(sessions: Session[], seen: Observation, now: number): Session[] {
    this.#confirmOwnerless(sessions, seen, now)
    const before = this.#concluded
    this.#concluded = new Map()
    for (const session of sessions) {
      const key = keyOf(session)
      const last = before.get(key)
      this.#concluded.set(key, last && isSameSession(last, session) ? last : session)
    }
    for (const key of this.#advances.keys()) if (!this.#concluded.has(key)) this.#advances.delete(key)
    return [...this.#concluded.values()]
  }

  /** Also gives each such session its `doubt`. */
  #confirmOwnerless(sessions: Session[], seen: Observation, now: number): void {
    this.#confirmed = true
    this.#searched = new Set(seen.processes.map(identityOf))
    const placed = placedPids(sessions)
    const unplaced = seen.processes.filter(({ pid }) => !placed.has(pid))
    const known = this.#ownerless
    this.#ownerless = new Map()
    for (const session of sessions.filter(({ presence }) => !presence?.owner)) {
      const before = known.get(keyOf(session))
      const version = progressOf(session)
      const supposed = before?.writerUntil && before.writerUntil > now ? before.writerUntil : null
      const grew = before !== undefined && before.version !== version
      const writerUntil = grew ? now + unseenWriterFor[supposed ? 'keptGrowing' : 'grewOnce'] : supposed
      this.#ownerless.set(keyOf(session), { version, writerUntil })
      session.doubt = doubtOf(session, seen.gaps, unplaced, writerUntil !== null)
    }
  }

  plan(heartbeats: WatchPlan['heartbeats'], look?: Look): WatchPlan {
    const all = (list: (kind: AgentSessions) => string[]): string[] => [...new Set(this.#kinds.flatMap(list))].sort()
    return {
      programs: all(({ agent }) => agent.programs),
      variables: all(({ agent }) => agent.variables),
      openFiles: all(({ agent }) => agent.openFiles),
      listings: this.#kinds.flatMap(({ agent, folders }) => {
        const age = Math.max(this.#recent, look ? this.#ageOfStrays(agent, look) : 0)
        return [...folders].flatMap((folder) => agent.listings(folder, age))
      }),
      liveFiles: all((kind) =>
        look
          ? kind.liveFiles(
              look.seen,
              look.now,
              look.sessions.filter(({ agent }) => agent === kind.agent),
            )
          : [],
      ),
      heartbeats,
    }
  }

  /** A session can wait on its user for longer than `recent`. Its process is then found first, with no session. */
  #ageOfStrays(agent: Agent, { seen, now, sessions }: Look): number {
    const unsearched = seen.processes.filter(
      (process) => process.reach === 'own' && !this.#searched.has(identityOf(process)) && agent.isAgent(process),
    )
    if (unsearched.length === 0) return 0
    const placed = placedPids(sessions)
    const ages = outermost(unsearched)
      .filter((process) => ![process, ...descendantsOf(process, seen.processes)].some(({ pid }) => placed.has(pid)))
      .map(({ startedAt }) => now - (startedAt ?? now))
    const age = Math.max(0, ...ages)
    return age > this.#recent ? Math.ceil(age / hour) * hour : 0
  }

  #advancedAt(session: Session): number | undefined {
    if (!session.root) return undefined
    const version = membersOf(session)
      .map(({ situation: { last } }) => `${last?.at}:${last?.position.offset}`)
      .join()
    const known = this.#advances.get(keyOf(session))
    const at = Math.min(known?.version === version ? known.at : Infinity, lastWriteOf(session))
    this.#advances.set(keyOf(session), { version, at })
    return at
  }
}

function isSameSession(a: Session, b: Session): boolean {
  return a.root === b.root && isSame(a.presence, b.presence, 'peeks') && isSame(a, b, 'presence', 'loaded')
}

function placedPids(sessions: Session[]): Set<number | undefined> {
  return new Set(sessions.flatMap(({ presence }) => [presence?.owner?.process.pid, presence?.terminal?.pid]))
}

/** `unplaced` are the processes that run no known session. */
function doubtOf(session: Session, gaps: Gap[], unplaced: ProcessInfo[], growing: boolean): string | null {
  if (gaps.some(({ reason }) => reason === 'no-process-list')) return 'Processes can’t be listed on its machine'
  if (session.root?.situation.turn?.phase !== 'running' && session.presence?.left?.how !== 'died') return null
  if (growing) return 'Its transcript is growing, but the process that writes it can’t be seen'
  const cwd = cwdOf(session)
  const left = session.presence?.left
  const couldRunIt = (process: ProcessInfo): boolean =>
    process.reach === 'own' ? !left && process.cwd === null : process.cwd === cwd || process.pid === left?.pid
  const suspect = unplaced.find((process) => couldRunIt(process) && session.agent.isAgent(process))
  if (!suspect) return null
  return {
    own: `It may belong to process ${suspect.pid}, whose working folder can’t be read`,
    'other-user': `It may be running as ${suspect.user}, where its process can’t be matched to it`,
    container: 'It may be running in a container, where its process can’t be matched to it',
  }[suspect.reach]
}

function identityOf({ pid, startTicks, startedAt }: ProcessInfo): string {
  return `${pid}:${startTicks ?? startedAt}`
}

function keyOf({ kind, sessionId }: Session): string {
  return `${kind}/${sessionId}`
}

function progressOf({ root }: Session): string {
  return `${root?.situation.last?.position.offset}`
}

/** Agents whose sessions the probe can't read, each counted once however many processes it has. */
export function unseenAgents(processes: ProcessInfo[]): ProcessInfo[] {
  const unseen = processes.filter(
    (process) => process.reach !== 'own' && agents.some((agent) => agent.isAgent(process)),
  )
  const pids = new Set(unseen.map(({ pid }) => pid))
  return unseen.filter(({ parentPid }) => !pids.has(parentPid))
}
