/** The sessions of one kind of agent on one machine: which folders to watch, and what is in them. */
import { decodeText } from '../../shared/decode-text.ts'
import { minute, second } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import { excerpt } from '../../shared/excerpt.ts'
import { FileError, type FileInfo, type Files, type Gap, type Observation } from '../../shared/observation.ts'
import type { AuditSummary } from '../../shared/snapshot.ts'
import type { Agent, Note, Presence, Source, Survey } from '../agents/agent.ts'
import { familiesOf, type Family } from '../agents/families.ts'
import { copiesOf, headingsInMemory, withRelatives } from '../agents/locate.ts'
import { Peeks } from '../agents/peeks.ts'
import type { ObservedSession } from '../status/observed-session.ts'
import { isSame } from '../unchanged.ts'
import { yieldIfBusy } from './yield-if-busy.ts'
import { firstLook } from './first-look.ts'
import { FollowedSource, type FollowOptions, type SourceState } from './followed-source.ts'
import { lineageKey } from './lineage.ts'
import { LiveLineage } from './live-lineage.ts'
import type { LoadedSession } from './open.ts'

/** A session as it was after one read of its machine. It never changes, and is the same object until something does. */
export interface Session extends ObservedSession {
  agent: Agent
  root: SourceState | null
  children: SourceState[]
  /** Null until the session has been read whole. */
  audit: AuditSummary | null
  /** The whole of it as read by now, which may be further than this. Null while some of it is unread or unreadable. */
  loaded(): LoadedSession | null
}

const noteBytes = 64 * 1024

export class AgentSessions {
  readonly agent: Agent
  readonly folders: Set<string>
  /** Folders that a process pointed to. They stay watched after it has gone. */
  readonly moved: Set<string>
  gap: Gap | null = null
  readonly #options: FollowOptions
  readonly #recent: number
  #followed = new Map<string, FollowedSource>()
  #families: Family<FollowedSource>[] = []
  #lineages = new Map<string, LiveLineage>()
  #listed: FileInfo[] = []
  /** The listing that the sources were last found in. */
  #sourcesFrom: FileInfo[] | null = null
  readonly #notes = new Map<string, Note>()
  /** Files past the listings' age that still matter: sub-agents and copies of a long session, and sessions recalled from history. */
  readonly #older = new Map<string, FileInfo>()
  readonly #searched = new Set<string>()
  readonly #headings = headingsInMemory()
  #recalling = false
  readonly peeks = new Peeks()

  constructor(agent: Agent, folders: string[], moved: string[], recent: number, options: FollowOptions) {
    this.agent = agent
    this.folders = new Set([...folders, ...moved])
    this.moved = new Set(moved)
    this.#recent = recent
    this.#options = options
  }

  get sources(): FollowedSource[] {
    return [...this.#followed.values()]
  }

  async update(seen: Observation, files: Files): Promise<void> {
    const { home, environment } = seen.host
    const own = seen.processes.filter((process) => process.reach === 'own' && this.agent.isAgent(process))
    for (const each of [environment, ...own.map((process) => process.environment)]) {
      const named = this.agent.folder('~', each).replace(/\/+$/, '')
      const folder = named.startsWith(`${home}/`) ? `~${named.slice(home.length)}` : named
      if (!/^[~/]/.test(folder) || this.folders.has(folder)) continue
      this.folders.add(folder)
      if (each !== environment) this.moved.add(folder)
    }
    this.#keepAgingRelatives(seen)
    await this.#list(seen, files)
    if (await this.#findOlderRelatives(seen, files)) await this.#list(seen, files)
    await this.#readNotes(home, files)
  }

  /** Brings the audits up to date, pausing for other work between sessions. */
  async judge(): Promise<void> {
    for (const lineage of this.#lineages.values()) {
      if (!lineage.isDue) continue
      lineage.judge()
      await yieldIfBusy()
    }
  }

  get needsJudging(): boolean {
    return this.#lineages.values().some(({ isDue }) => isDue)
  }

  get #states(): SourceState[] {
    return this.sources.map(({ state }) => state)
  }

  async recall(path: string, files: Files): Promise<void> {
    const file = await files.stat(path)
    if (!file) throw new Error(`Its transcript is gone: ${path}`)
    this.#older.set(path, file)
    this.#recalling = true
    this.#sourcesFrom = null
  }

  sessions(seen: Observation, now: number): Session[] {
    const { agent } = this
    const presences = new Map<string, Presence>()
    for (const presence of this.#surveys(seen, now).flatMap((survey) => agent.presences(survey))) {
      if (!presences.get(presence.sessionId)?.owner) presences.set(presence.sessionId, presence)
    }
    this.peeks.wanted = [...presences.values()].flatMap(({ peeks = [] }) => peeks)
    const sessions = new Map<string, Session>()
    const add = (
      sessionId: string,
      family?: Pick<Family<FollowedSource>, 'root' | 'children'>,
      lineage?: LiveLineage,
    ): void => {
      const presence = presences.get(sessionId) ?? null
      const root = family?.root.state ?? null
      const problem = root?.problem ?? lineage?.failure ?? null
      if (sessions.has(sessionId) || (!presence?.owner && !root?.situation.turn && problem === null)) return
      sessions.set(sessionId, {
        agent,
        kind: agent.kind,
        label: agent.label,
        sessionId,
        root,
        children: family?.children.map(({ state }) => state) ?? [],
        presence,
        problem,
        doubt: null,
        audit: lineage?.summaryOf(sessionId) ?? null,
        loaded: () => lineage?.loaded().find((each) => each.sessionId === sessionId) ?? null,
      })
    }
    for (const lineage of this.#lineages.values())
      for (const family of lineage.standing) add(family.sessionId, family, lineage)
    for (const root of this.#followed.values())
      if (root.situation.sessionId === null) add(idInName(root.source), { root, children: [] })
    for (const { sessionId, root } of this.#families)
      if (root.situation.continuedIn !== null) presences.delete(sessionId)
    for (const sessionId of presences.keys()) add(sessionId)
    return [...sessions.values()]
  }

  /** What the probe should check on every tick. */
  liveFiles(seen: Observation, now: number, sessions: Session[]): string[] {
    const sources = sessions.flatMap((session) => {
      const { presence, root } = session
      if (presence?.owner) return activeSources(session)
      return root && now - root.source.changedAt < 2 * minute ? [root] : []
    })
    const pointedTo = this.#surveys(seen, now).flatMap((survey) => this.agent.liveFiles(survey))
    return [...pointedTo, ...sources.map(({ source }) => source.file.path)]
  }

  #foldersOn(home: string): string[] {
    return [...new Set([...this.folders].map((folder) => folder.replace(/^~(?=\/|$)/, () => home)))]
  }

  #inside(folder: string): (file: FileInfo) => boolean {
    const prefixes = [folder, this.agent.annex?.(folder) ?? []].flat().map((each) => `${each}/`)
    return ({ path }) => prefixes.some((prefix) => path.startsWith(prefix))
  }

  #surveys(seen: Observation, now: number): Survey[] {
    const processes = seen.processes.filter(({ reach }) => reach === 'own')
    return this.#foldersOn(seen.host.home).map((folder) => {
      const inside = this.#inside(folder)
      const notes = [...this.#notes.values()].filter(({ file }) => inside(file))
      return {
        folder,
        now,
        processes,
        files: this.#listed.filter(inside),
        notes,
        peeked: (peek) => this.peeks.textOf(peek),
        sessions: this.#states.filter(({ source }) => inside(source.file)),
      }
    })
  }

  async #list(seen: Observation, files: Files): Promise<void> {
    const folders = this.#foldersOn(seen.host.home).map((folder) => this.#inside(folder))
    const listed = new Map(this.#older)
    for (const file of seen.files) if (folders.some((inside) => inside(file))) listed.set(file.path, file)
    this.#listed = [...listed.values()]
    const relisted = !isSame(this.#listed, this.#sourcesFrom)
    if (relisted) await this.#findSources(files)

    const stale = this.sources.filter((source) => source.stale)
    if (stale.length === 0 && !relisted) return
    await firstLook(stale, files)
    this.#group()
  }

  #group(): void {
    this.#families = familiesOf(this.sources)
    const before = this.#lineages
    this.#lineages = new Map()
    const keyOf = ({ root }: Family<FollowedSource>): string => lineageKey(root.situation) ?? root.source.key
    for (const [key, families] of Map.groupBy(
      this.#families.filter(({ orphan }) => !orphan),
      keyOf,
    )) {
      const lineage = before.get(key) ?? new LiveLineage(this.agent, this.#options.proofs)
      lineage.adopt(families)
      this.#lineages.set(key, lineage)
    }
  }

  async #findSources(files: Files): Promise<void> {
    const listed = this.#listed
    let sources: Source[] = []
    try {
      sources = await this.agent.sources(listed, files, this.#recalling ? undefined : this.#recent)
      this.gap = null
      this.#sourcesFrom = listed
    } catch (error) {
      if (!(error instanceof FileError)) throw error
      const detail = `${this.agent.label} sessions can't be read: ${excerpt(messageOf(error), 300)}`
      this.gap = { reason: error.reason === 'no-tool' ? 'tool-missing' : 'folder-unreadable', detail }
      if (error.reason === 'no-tool') this.#sourcesFrom = listed
      return
    }
    const all = new Map<string, FollowedSource>()
    for (const source of sources) {
      // A new one loads its saved fold.
      if (!this.#followed.has(source.key)) await yieldIfBusy()
      const followed = this.#followed.get(source.key) ?? new FollowedSource(this.agent, source, this.#options)
      followed.source = source
      all.set(source.key, followed)
    }
    this.#followed = all
  }

  /** The files of sub-agents and of copies grow too old for the listings while a session goes on. They stay as long as it does. */
  #keepAgingRelatives({ checkedAt, clockOffset }: Observation): void {
    const edge = checkedAt + clockOffset - this.#recent + minute
    const isAging = ({ source }: FollowedSource): boolean => source.file.modifiedAt < edge
    const keep = ({ source }: FollowedSource): void => void this.#older.set(source.file.path, source.file)
    const drop = ({ source }: FollowedSource): void => void this.#older.delete(source.file.path)
    for (const { root, children, orphan } of this.#families) {
      if (orphan) [root, ...children].forEach(drop)
      else children.filter(isAging).forEach(keep)
    }
    for (const { families } of this.#lineages.values()) {
      if (families.length === 1) continue
      const roots = families.map(({ root }) => root)
      if (!roots.every(isAging)) roots.filter(isAging).forEach(keep)
      else if (!this.#recalling) roots.forEach(drop)
    }
  }

  /** A session that began before the listings' age may have sub-agents and copies that are not listed. */
  async #findOlderRelatives(seen: Observation, files: Files): Promise<boolean> {
    const listedSince = seen.checkedAt + seen.clockOffset - this.#recent
    const before = this.#older.size
    for (const { root, orphan } of this.#families) {
      const { startedAt } = root.situation
      // Only the audit needs them, so they can wait until the session itself has been read.
      if (orphan || startedAt === null || startedAt > listedSince || root.behind || this.#searched.has(root.source.key))
        continue
      this.#searched.add(root.source.key)
      const isUnlisted = ({ modifiedAt }: FileInfo): boolean =>
        modifiedAt >= startedAt - second && modifiedAt < listedSince + minute
      const copies = await copiesOf(this.agent, [root], isUnlisted, {
        files,
        cache: this.#headings,
        onFault: () => null,
      })
      for (const file of (await withRelatives(this.agent, files, [root.source.file, ...copies])).slice(1))
        if (isUnlisted(file)) this.#older.set(file.path, file)
    }
    return this.#older.size > before
  }

  async #readNotes(home: string, files: Files): Promise<void> {
    const listed = new Map(this.#listed.map((file) => [file.path, file]))
    const requests = this.#foldersOn(home).flatMap((folder) =>
      this.agent.notes(folder, this.#listed.filter(this.#inside(folder))),
    )
    for (const path of this.#notes.keys()) if (!listed.has(path)) this.#notes.delete(path)
    for (const { path, pattern } of requests) {
      const file = listed.get(path)
      const known = this.#notes.get(path)
      if (!file || isSame(known?.file, file)) continue
      const reading = pattern
        ? files.extract(path, pattern)
        : files.read(path, 0, noteBytes).then(({ bytes }) => decodeText(bytes))
      const text = await reading.catch(() => null)
      // A file that is rewritten in place is empty for a moment, and what it said before is then the better guess.
      if (text !== null && (text !== '' || pattern || !known)) this.#notes.set(path, { file, text })
    }
  }
}

function activeSources({ root, children }: Session): SourceState[] {
  return [...(root ? [root] : []), ...children.filter(({ situation }) => situation.turn?.phase === 'running')]
}

/** For a source whose rows gave no id. */
function idInName({ key }: Source): string {
  return key.match(/[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi)?.at(-1) ?? key.slice(key.lastIndexOf('/') + 1)
}
