/** Puts followed sessions into the index from their folds, so that no transcript is read twice. */
import { minute } from '../../shared/duration.ts'
import type { AgentView, AuditSummary } from '../../shared/snapshot.ts'
import type { Session } from '../sessions/agent-sessions.ts'
import { entryOf, type IndexEntry } from '../sessions/index-entry.ts'
import { keptFoldsOf } from '../sessions/kept-folds.ts'
import { auditOf } from '../sessions/open.ts'
import { yieldIfBusy } from '../sessions/yield-if-busy.ts'
import { agentIdOf } from '../status/agent-view.ts'
import { isIgnored } from '../status/ignore.ts'
import { cwdOf } from '../status/observed-session.ts'
import type { SessionIndex } from '../store/index/session-index.ts'
import { isSame } from '../unchanged.ts'
import type { FleetMember } from './fleet-member.ts'
import { type EntryWithFolds, indexWriter } from './index-writer.ts'

interface Saved {
  audit: Session['audit']
  seen: Partial<IndexEntry>
  at: number
  /** It was saved without its folds while it still ran. */
  isToBePacked?: boolean
}

/** Saving a session rewrites all its rows, so a longer one is saved less often. */
const saveEvery = ({ turns }: AuditSummary): number => 2 * minute * Math.max(1, turns / 500)
/** The folds of a longer session are packed only once it is over, so that its turns don't cost more as it grows. */
const mostTurnsToPack = 100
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
    const options = { ...origin, home, ignore }
    const writeGuessing = indexWriter(this.#index, { ...options, files: null })
    const writeNamed = member.obstacle ? writeGuessing : indexWriter(this.#index, { ...options, files: watch.files })
    const batch: { id: string; mark: Saved; entry: EntryWithFolds }[] = []
    const write = async (): Promise<void> => {
      if (this.#stopped || batch.length === 0) return
      const entries = batch.map(({ entry }) => entry)
      // A lost link costs only the repository's proper name, which the next save brings.
      await writeNamed(entries).catch(() => (this.#stopped ? null : writeGuessing(entries)))
      for (const { id, mark } of batch.splice(0)) saved.set(id, mark)
    }
    let isSettled = true
    for (const [id, session] of sessions) {
      if (isIgnored(cwdOf(session), ignore, home)) continue
      const view = views.get(id)
      const mark: Saved = { audit: session.audit, seen: seenIn(view), at: performance.now() }
      const before = saved.get(id)
      const isUnchanged = before?.audit === mark.audit && isSame(before.seen, mark.seen)
      if (!session.audit || (isUnchanged && !(before.isToBePacked && isOver(view)))) continue
      const mayWait = before
        ? !isOver(view) && mark.at - before.at < saveEvery(session.audit)
        : view?.state === 'working'
      const whole = which === 'due' && mayWait ? null : entryFor(session, watch.found, isOver(view))
      if (!whole) {
        isSettled = false
        continue
      }
      mark.isToBePacked = whole.folds === null && !isOver(view)
      if (batch.push({ id, mark, entry: { ...whole, ...mark.seen } }) >= entriesPerWrite) await write()
      await yieldIfBusy()
    }
    await write()
    if (isSettled) this.#settled.set(member, agents)
  }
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

function entryFor(session: Session, all: Session[], hasEnded: boolean): EntryWithFolds | null {
  const loaded = session.loaded()
  if (!loaded) return null
  const { firstPromptId } = loaded.root.situation
  const isCopy = (other: Session): boolean => other !== session && other.root?.situation.firstPromptId === firstPromptId
  const lineage = loaded.inherited.size === 0 ? [] : all.filter(isCopy).flatMap((other) => other.loaded() ?? [])
  // A fork waits for a round, which sees whether the turns that it copied are from an ignored folder.
  const isPacked = loaded.inherited.size === 0 && (hasEnded || loaded.root.ledger.turns.length <= mostTurnsToPack)
  return { ...entryOf(loaded, auditOf(loaded), lineage), folds: isPacked ? keptFoldsOf(loaded) : null }
}
