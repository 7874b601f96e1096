/** One audience's chain of stages: raise, follow, inhibit, mute, group, deliver once. */
import { batchesIn } from '../../shared/batches.ts'
import { day, minute, second } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import { excerpt } from '../../shared/excerpt.ts'
import type { AwaySummary, Notice, Snooze } from '../../shared/notice.ts'
import type { Snapshot } from '../../shared/snapshot.ts'
import type { Shelf, Storage } from '../../shared/storage.ts'
import { type Absence, absenceNow, canRebuild } from './absence.ts'
import { Baselines } from './baselines.ts'
import { failuresNotice, withFellowFailures } from './batches.ts'
import { agentCauses } from './agent-causes.ts'
import { type Cause, type Episode, type Rules, type Topic, words } from './cause.ts'
import { summarize, summaryWords, filledIn } from './away-summary.ts'
import { workCiCause } from './ci-causes.ts'
import { begin, follow, isUntold } from './episodes.ts'
import { fleetCauses, recoveryWords } from './fleet-causes.ts'
import { announcements, firing, noticeId } from './group.ts'
import { CachedShelf } from './cached-shelf.ts'
import { isMuted } from './mute.ts'
import { quotaCauses } from './quota-causes.ts'
import { rateLimited, recentOf } from './rate-limit.ts'
import { isDue, type SnapshotIndex, indexSnapshot } from './snapshot-index.ts'

export interface Preferences {
  rules: Rules
  snoozes: Snooze[]
  /** When awaited agents finished, by id. */
  finished: ReadonlyMap<string, number>
}

/** When a notice falls due, and the machine that must have answered since then, if any. */
export interface Deadline {
  at: number
  machine: string | null
}

interface PipelineState {
  aliveAt: number | null
  absence: Absence | null
  toldUpTo: number
  digest: AwaySummary | null
  digestAnnounced?: boolean
  /** When the latest routine banners went out. */
  routineAt?: number[]
  /** Saved together with the episodes that they announce, and removed once delivered. */
  undelivered: Notice[]
  /** Why some are still undelivered. */
  fault?: string
}

const saveAliveEvery = 15 * second
const summaryTopic: Topic = { key: 'digest', kind: 'digest', subject: { type: 'digest' }, machine: null }

function stateShelf(storage: Storage, receiver: string): Shelf<PipelineState> {
  return storage.shelf(`alerts/${receiver}/standing`)
}

/** When a receiver's pipeline last ran, in any process. */
export function aliveAtOf(storage: Storage, receiver: string): number | null {
  return stateShelf(storage, receiver).get('now')?.aliveAt ?? null
}

/** Why a receiver that is running holds notices back, for another process to report. */
export function faultOf(storage: Storage, receiver: string, now: number): string | null {
  const state = stateShelf(storage, receiver).get('now')
  return now - (state?.aliveAt ?? 0) < minute ? (state?.fault ?? null) : null
}

export class Pipeline {
  /** Of the notices that the latest update left waiting. */
  deadlines: Deadline[] = []
  readonly #storage: Storage
  readonly #deliver: (notice: Notice) => void
  readonly #episodes: CachedShelf<Episode>
  readonly #baselines: Baselines
  readonly #shelf: Shelf<PipelineState>
  readonly #lastRunAt: number
  #state: PipelineState
  #dueSince = new Map<string, number>()
  #disturbedAt = -Infinity

  constructor(name: string, storage: Storage, deliver: (notice: Notice) => void) {
    this.#storage = storage
    this.#deliver = deliver
    this.#episodes = new CachedShelf(storage.shelf(`alerts/${name}/episodes`))
    this.#baselines = new Baselines(storage, name)
    this.#shelf = stateShelf(storage, name)
    this.#state = this.#shelf.get('now') ?? {
      aliveAt: null,
      absence: null,
      toldUpTo: 0,
      digest: null,
      undelivered: [],
    }
    this.#lastRunAt = this.#state.aliveAt ?? 0
  }

  get aliveAt(): number | null {
    return this.#state.aliveAt
  }

  get digest(): AwaySummary | null {
    return this.#state.digest
  }

  get fault(): string | null {
    return this.#state.fault ?? null
  }

  dismissDigest(): void {
    const { digest, digestAnnounced } = this.#state
    if (!digest) return
    this.#save({ digest: null })
    if (digestAnnounced)
      this.#queue({ ...summaryNotice(digest, this.aliveAt ?? digest.to), state: 'resolved', announce: false })
  }

  update(snapshot: Snapshot, preferences: Preferences): void {
    const { observer, at: now } = snapshot
    this.#disturbedAt = Math.min(observer.state === 'settling' ? observer.since : this.#disturbedAt, now)
    const index = indexSnapshot(snapshot, this.#disturbedAt)
    const muted = (topic: Topic): boolean => isMuted(topic, preferences.rules, preferences.snoozes, now)
    this.#storage.atomically(() => {
      this.deadlines = []
      this.#baselines.note(index, this.aliveAt)
      const causes = this.#causes(index, preferences)
      this.#follow(causes, index, muted)
      const untold = [...causes.values()].filter((cause) => isUntold(cause, this.#episodes.values.get(cause.key), now))
      const left = this.#summarize(untold, index, preferences.rules, muted).filter((cause) => !muted(cause))
      const due = withFellowFailures(
        left.filter((cause) => this.#isDue(cause, index)),
        left,
      )
      this.#announce(rateLimited(due, this.#state.routineAt ?? [], preferences.rules, now), causes, now)
    })
    this.#flush()
  }

  /** Notes the deadline of a cause that is not due yet. */
  #isDue(cause: Cause, index: SnapshotIndex): boolean {
    const due = isDue(cause, index)
    if (!due && cause.dueAt < Infinity)
      this.deadlines.push({ at: cause.dueAt, machine: cause.bySilence ? cause.machine : null })
    return due
  }

  /** A notice for which `deliver` throws is offered again at the next update, and holds up no other alert. */
  #flush(): void {
    const held = new Set<string>()
    let fault: string | undefined
    for (const notice of this.#state.undelivered) {
      if (held.has(notice.id)) continue
      try {
        this.#deliver(notice)
        this.#save({ undelivered: this.#state.undelivered.filter((other) => other !== notice) })
      } catch (error) {
        held.add(notice.id)
        fault = `A notification could not be delivered: ${excerpt(messageOf(error))}`
      }
    }
    if (fault !== this.#state.fault) this.#save({ fault })
  }

  #causes(index: SnapshotIndex, { rules, finished }: Preferences): Map<string, Cause> {
    const { snapshot, machines, seen } = index
    const lastRunAt = Math.min(this.#lastRunAt, snapshot.at)
    const batches = batchesIn(snapshot.agents)
    const ofAgents = snapshot.agents.flatMap((agent) => {
      const machine = machines.get(agent.machine)
      if (!machine || !seen.has(machine.name) || agent.state === 'unknown') return []
      const finishedAt = finished.get(agent.id) ?? null
      const batch = batches.get(agent.batch?.id ?? '')
      return agentCauses(agent, {
        snapshot,
        rules,
        machine,
        batch,
        finishedAt,
        lastRunAt,
        ...this.#baselines.with(agent),
      })
    })
    const ofWork = snapshot.work.flatMap((item) => workCiCause(item, this.#baselines.watchedSince(item.machine)) ?? [])
    return new Map(
      [...fleetCauses(index, rules), ...quotaCauses(snapshot, rules), ...ofAgents, ...ofWork].map((cause) => [
        cause.key,
        cause,
      ]),
    )
  }

  #follow(causes: Map<string, Cause>, index: SnapshotIndex, muted: (topic: Topic) => boolean): void {
    const now = index.snapshot.at
    const lessened = new Set<string>()
    for (const [key, before] of this.#episodes.values) {
      const cause = causes.get(key)
      const episode = follow(before, cause, index)
      this.#episodes.put(key, episode)
      if (!episode?.banner || before.closedAt !== null) continue
      const { banner, remindAt } = episode
      if (episode.closedAt !== null) {
        const shared = [...this.#episodes.values.values()].some(
          (other) => other.closedAt === null && other.banner?.id === banner.id,
        )
        if (shared) lessened.add(banner.id)
        else this.#queue(resolution(episode, banner, muted(episode) ? null : recoveryWords(episode, index), now))
      } else if (cause && remindAt !== null && !muted(cause) && this.#isDue({ ...cause, dueAt: remindAt }, index)) {
        this.#episodes.put(key, { ...episode, remindAt: null })
        this.#queue(firing(banner.id, cause, now))
      }
    }
    for (const id of lessened) this.#correct(id, causes, now)
  }

  /** Takes the failures that were retried or dismissed off a batch's banner. */
  #correct(id: string, causes: Map<string, Cause>, now: number): void {
    const left = this.#told(causes).filter(({ key }) => this.#episodes.values.get(key)?.banner?.id === id)
    const failures = failuresNotice(left)
    const announce = this.#state.undelivered.some((notice) => notice.id === id && notice.announce)
    if (left[0] && failures) this.#queue(firing(id, left[0], now, { ...failures, announce }))
  }

  #told(causes: Map<string, Cause>): Cause[] {
    return [...causes.values()].filter(({ key }) => this.#episodes.values.get(key)?.closedAt === null)
  }

  /** Returns the causes that the summary neither replaces nor is waiting to replace. */
  #summarize(untold: Cause[], index: SnapshotIndex, rules: Rules, muted: (topic: Topic) => boolean): Cause[] {
    const now = index.snapshot.at
    const absence = this.#noteAbsence(index)
    if (!absence) return untold
    const off = rules.off.includes('digest')
    const covered = ({ subject, kind }: Cause): boolean =>
      subject.type === 'agent' && (!off || kind === 'died' || kind === 'unverified-claim' || kind === 'failure-cycles')
    const rest = untold.filter((cause) => !covered(cause))
    if (!canRebuild(absence, index) || (!off && muted(summaryTopic))) return rest

    const replaced = untold.filter((cause) => covered(cause) && cause.dueAt <= now && cause.since <= absence.to)
    for (const cause of replaced) this.#episodes.put(cause.key, begin(cause, null, undefined, now))
    const troubled = new Set(replaced.flatMap(({ subject }) => ('id' in subject ? subject.id : [])))
    const digest = summarize(absence, index, troubled)
    this.#save({ absence: null, toldUpTo: absence.to })
    if (digest.sessions.length > 0) {
      this.dismissDigest()
      const news = troubled.size > 0 || digest.sessions.some(({ outcome }) => outcome === 'idle' || outcome === 'ended')
      this.#save({ digest, digestAnnounced: news && !off })
      if (news && !off) this.#queue(summaryNotice(digest, now))
    }
    return untold.filter((cause) => !replaced.includes(cause))
  }

  #noteAbsence(index: SnapshotIndex): Absence | null {
    const now = index.snapshot.at
    const { aliveAt, absence: pending, toldUpTo, digest } = this.#state
    const absence = absenceNow(pending, this.#state, index)
    if (absence !== pending || aliveAt === null || now < aliveAt || now - aliveAt >= saveAliveEvery)
      this.#save({ absence, aliveAt: now, toldUpTo: Math.min(toldUpTo, now) })
    if (!digest) return absence
    if (now - digest.to > day) this.dismissDigest()
    else if (!absence) {
      const fuller = filledIn(digest, index)
      if (fuller !== digest) this.#save({ digest: fuller })
    }
    return absence
  }

  #announce(due: Cause[], causes: Map<string, Cause>, now: number): void {
    this.#dueSince = new Map(due.map(({ key }) => [key, Math.min(this.#dueSince.get(key) ?? now, now)]))
    const episodes = this.#episodes.values
    for (const { members, banner, notice } of announcements(due, this.#told(causes), this.#dueSince, episodes, now)) {
      for (const cause of members) this.#episodes.put(cause.key, begin(cause, banner, episodes.get(cause.key), now))
      if (notice) this.#queue(notice)
      if (members[0]?.routine) this.#save({ routineAt: [...recentOf(this.#state.routineAt ?? [], now), now] })
    }
  }

  #queue(notice: Notice): void {
    // A later word on an alert outdates one that has not gone out.
    const others = this.#state.undelivered.filter(({ id }) => id !== notice.id)
    this.#save({ undelivered: [...others.slice(-999), notice] })
  }

  #save(changes: Partial<PipelineState>): void {
    this.#state = { ...this.#state, ...changes }
    this.#shelf.set('now', this.#state)
  }
}

function resolution(
  episode: Episode,
  banner: NonNullable<Episode['banner']>,
  recovery: string | null,
  at: number,
): Notice {
  const { id, subject, title } = banner
  const text = words(recovery ?? title, '')
  return {
    id,
    state: 'resolved',
    kind: episode.kind,
    subject,
    ...text,
    announce: recovery !== null,
    issueUrl: null,
    at,
  }
}

function summaryNotice(digest: AwaySummary, at: number): Notice {
  const { kind, subject } = summaryTopic
  const id = noticeId(kind, String(digest.to))
  return { id, state: 'firing', kind, subject, ...summaryWords(digest), announce: true, issueUrl: null, at }
}
