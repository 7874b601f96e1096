/** Puts followed sessions into the index from their folds, so that no transcript is read twice. */
import { isDeepStrictEqual } from 'node:util'
import { minute } from '../../shared/duration.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import type { Session } from '../sessions/agent-sessions.ts'
import { entryOf, type IndexEntry } from '../sessions/index-entry.ts'
import { auditOf } from '../sessions/loader.ts'
import { yieldIfBusy } from '../sessions/yield-if-busy.ts'
import { agentIdOf } from '../status/agent-view.ts'
import { isIgnored } from '../status/ignore.ts'
import { cwdOf } from '../status/observed-session.ts'
import type { NamedEntry } from '../store/index/entries.ts'
import type { SessionIndex } from '../store/index/session-index.ts'
import type { FleetMember } from './fleet-member.ts'
import { holdsWork, namedEntry, namer } from './index-round.ts'

interface Saved {
  audit: Session['audit']
  view: AgentView | undefined
  at: number
}

/** Saving a session rewrites all its rows. */
const saveEvery = 2 * minute
const entriesPerWrite = 25

export class FollowedEntries {
  readonly #index: SessionIndex
  #saved = new WeakMap<FleetMember, Map<string, Saved>>()
  /** The rows of each machine at which nothing was left to save. */
  #settled = new WeakMap<FleetMember, AgentView[]>()
  #turn: Promise<void> = Promise.resolve()
  #stopped = false

  constructor(index: SessionIndex) {
    this.#index = index
  }

  save(member: FleetMember, which: 'due' | 'all', ignore: string[]): Promise<void> {
    const done = this.#turn.then(() => this.#save(member, which, ignore))
    this.#turn = done.catch(() => {})
    return done
  }

  forgetSaved(): void {
    this.#saved = new WeakMap()
    this.#settled = new WeakMap()
  }

  stop(): void {
    this.#stopped = true
  }

  async #save(member: FleetMember, which: 'due' | 'all', ignore: string[]): Promise<void> {
    const { watch, agents } = member
    if (this.#stopped || !watch?.seen || (which === 'due' && this.#settled.get(member) === agents)) return
    const origin = { machine: member.machine.name, clockOffset: watch.clockOffset }
    const views = new Map(agents.map((view) => [view.id, view]))
    const sessions = new Map(watch.found.map((session) => [agentIdOf(origin.machine, session), session]))
    const saved = this.#saved.get(member) ?? new Map<string, Saved>()
    this.#saved.set(member, saved)
    for (const id of saved.keys()) if (!sessions.has(id)) saved.delete(id)
    const { home } = watch.seen.host
    const lookUp = member.obstacle === null ? namer({ files: watch.files, home }) : null
    const batch: { id: string; mark: Saved; entry: NamedEntry | null }[] = []
    const write = (): void => {
      if (this.#stopped || batch.length === 0) return
      this.#index.atomically(() => batch.forEach(({ entry }) => entry && this.#index.save(origin, entry)))
      for (const { id, mark } of batch.splice(0)) saved.set(id, mark)
    }
    let isSettled = true
    for (const [id, session] of sessions) {
      if (isIgnored(cwdOf(session), ignore, home)) continue
      const view = views.get(id)
      const mark = { audit: session.audit, view, at: performance.now() }
      const before = saved.get(id)
      if (!session.audit || (before && isSame(before, mark))) continue
      const mayWait = before ? !isOver(view) && mark.at - before.at < saveEvery : view?.state === 'working'
      const whole = which === 'due' && mayWait ? null : entryFor(session, watch.found)
      if (!whole) {
        isSettled = false
        continue
      }
      const entry = { ...whole, ...seenIn(view) }
      // A lost link costs only the repository's proper name, which the next save brings.
      const named = (await lookUp?.(entry).catch(() => null)) ?? namedEntry(entry, null)
      if (batch.push({ id, mark, entry: holdsWork(entry) ? named : null }) >= entriesPerWrite) write()
      await yieldIfBusy()
    }
    write()
    if (isSettled) this.#settled.set(member, agents)
  }
}

function isSame(one: Saved, other: Saved): boolean {
  return (
    one.audit === other.audit && (one.view === other.view || isDeepStrictEqual(seenIn(one.view), seenIn(other.view)))
  )
}

function isOver(view: AgentView | undefined): boolean {
  return !view || view.state === 'ended' || view.state === 'died'
}

/** What watching knows and the transcript doesn't. */
function seenIn(view: AgentView | undefined): Partial<IndexEntry> {
  return {
    ...(view?.state === 'died' && { state: view.state }),
    ...(view?.title && { title: view.title }),
    ...(view?.branch && { branch: view.branch }),
    ...(view?.cwd && { cwd: view.cwd }),
    ...(view?.issue?.certain && view.issue.via !== 'user' && { issue: view.issue.number }),
  }
}

function entryFor(session: Session, all: Session[]): IndexEntry | null {
  const loaded = session.loaded()
  if (!loaded) return null
  const { firstPromptId } = loaded.root.situation
  const isCopy = (other: Session): boolean => other !== session && other.root?.situation.firstPromptId === firstPromptId
  const lineage = loaded.inherited.size === 0 ? [] : all.filter(isCopy).flatMap((other) => other.loaded() ?? [])
  return entryOf(loaded, auditOf(loaded), lineage)
}
