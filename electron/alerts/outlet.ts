/** One audience's chain of stages: raise, follow, inhibit, mute, group, deliver once. */
import { day, second } from '../../shared/duration.ts'
import type { AwayDigest, Notice, Snooze } from '../../shared/notice.ts'
import type { Snapshot } from '../../shared/snapshot.ts'
import type { Shelf, Storage } from '../../shared/storage.ts'
import { type Absence, absenceNow, canRebuild } from './absence.ts'
import { Acquaintance } from './acquaintance.ts'
import { agentCauses } from './agent-causes.ts'
import { type Cause, type Episode, type Rules, type Topic, words } from './cause.ts'
import { digestOf, digestWords, filledIn } from './digest.ts'
import { begin, follow, isUntold } from './episodes.ts'
import { fleetCauses, recoveryWords } from './fleet-causes.ts'
import { announcements, firing, noticeId } from './group.ts'
import { Remembered } from './memory.ts'
import { isMuted } from './mute.ts'
import { rationed, recentOf } from './ration.ts'
import { isDue, type Sight, sightOf } from './sight.ts'

export interface Wishes {
  rules: Rules
  snoozes: Snooze[]
  /** When awaited agents finished, by id. */
  finished: ReadonlyMap<string, number>
}

interface Standing {
  aliveAt: number | null
  absence: Absence | null
  toldUpTo: number
  digest: AwayDigest | null
  digestAnnounced?: boolean
  /** When the latest routine banners went out. */
  routineAt?: number[]
  /** Saved together with the episodes that they announce, and removed once delivered. */
  undelivered: Notice[]
}

const saveAliveEvery = 15 * second
const digestTopic: Topic = { key: 'digest', kind: 'digest', subject: { type: 'digest' }, machine: null }

export class Outlet {
  readonly #storage: Storage
  readonly #deliver: (notice: Notice) => void
  readonly #episodes: Remembered<Episode>
  readonly #acquaintance: Acquaintance
  readonly #shelf: Shelf<Standing>
  #standing: Standing
  #dueSince = new Map<string, number>()
  #disturbedAt = -Infinity

  constructor(name: string, storage: Storage, deliver: (notice: Notice) => void) {
    this.#storage = storage
    this.#deliver = deliver
    this.#episodes = new Remembered(storage.shelf(`alerts/${name}/episodes`))
    this.#acquaintance = new Acquaintance(storage, name)
    this.#shelf = storage.shelf(`alerts/${name}/standing`)
    this.#standing = this.#shelf.get('now') ?? {
      aliveAt: null,
      absence: null,
      toldUpTo: 0,
      digest: null,
      undelivered: [],
    }
  }

  get aliveAt(): number | null {
    return this.#standing.aliveAt
  }

  get digest(): AwayDigest | null {
    return this.#standing.digest
  }

  dismissDigest(): void {
    const { digest, digestAnnounced } = this.#standing
    if (!digest) return
    this.#save({ digest: null })
    if (digestAnnounced)
      this.#queue({ ...digestNotice(digest, this.aliveAt ?? digest.to), state: 'resolved', announce: false })
  }

  /** Throws what `deliver` throws. The notice is then offered again at the next update. */
  update(snapshot: Snapshot, wishes: Wishes): void {
    const { observer, at: now } = snapshot
    this.#disturbedAt = Math.min(observer.state === 'settling' ? observer.since : this.#disturbedAt, now)
    const sight = sightOf(snapshot, this.#disturbedAt)
    const muted = (topic: Topic): boolean => isMuted(topic, wishes.rules, wishes.snoozes, now)
    this.#storage.atomically(() => {
      this.#acquaintance.note(sight, this.aliveAt)
      const causes = this.#causes(sight, wishes)
      this.#follow(causes, sight, muted)
      const untold = [...causes.values()].filter((cause) => isUntold(cause, this.#episodes.values.get(cause.key), now))
      const left = this.#digest(untold, sight, wishes.rules, muted)
      const due = left.filter((cause) => isDue(cause, sight) && !muted(cause))
      this.#announce(rationed(due, this.#standing.routineAt ?? [], wishes.rules, now), now)
    })
    for (let notice; (notice = this.#standing.undelivered[0]);) {
      this.#deliver(notice)
      this.#save({ undelivered: this.#standing.undelivered.slice(1) })
    }
  }

  #causes(sight: Sight, { rules, finished }: Wishes): Map<string, Cause> {
    const { snapshot, machines, seen } = sight
    const ofAgents = snapshot.agents.flatMap((agent) => {
      const machine = machines.get(agent.machine)
      if (!machine || !seen.has(machine.name) || agent.state === 'unknown') return []
      const finishedAt = finished.get(agent.id) ?? null
      return agentCauses(agent, { snapshot, rules, machine, finishedAt, ...this.#acquaintance.with(agent) })
    })
    return new Map([...fleetCauses(sight, rules), ...ofAgents].map((cause) => [cause.key, cause]))
  }

  #follow(causes: Map<string, Cause>, sight: Sight, muted: (topic: Topic) => boolean): void {
    const now = sight.snapshot.at
    for (const [key, before] of this.#episodes.values) {
      const cause = causes.get(key)
      const episode = follow(before, cause, sight)
      this.#episodes.put(key, episode)
      if (!episode?.banner || before.closedAt !== null) continue
      const { banner, remindAt } = episode
      if (episode.closedAt !== null) {
        const shared = [...this.#episodes.values.values()].some(
          (other) => other.closedAt === null && other.banner?.id === banner.id,
        )
        if (!shared)
          this.#queue(resolution(episode, banner, muted(episode) ? null : recoveryWords(episode, sight), now))
      } else if (cause && remindAt !== null && isDue({ ...cause, dueAt: remindAt }, sight) && !muted(cause)) {
        this.#episodes.put(key, { ...episode, remindAt: null })
        this.#queue(firing(banner.id, cause, now))
      }
    }
  }

  /** Returns the causes that the digest neither replaces nor is waiting to replace. */
  #digest(untold: Cause[], sight: Sight, rules: Rules, muted: (topic: Topic) => boolean): Cause[] {
    const now = sight.snapshot.at
    const absence = this.#noteAbsence(sight)
    if (!absence) return untold
    const off = rules.off.includes('digest')
    const covered = ({ subject, kind }: Cause): boolean =>
      subject.type === 'agent' && (!off || kind === 'died' || kind === 'unverified-claim' || kind === 'failure-cycles')
    const rest = untold.filter((cause) => !covered(cause))
    if (!canRebuild(absence, sight) || (!off && muted(digestTopic))) return rest

    const replaced = untold.filter((cause) => covered(cause) && cause.dueAt <= now && cause.since <= absence.to)
    for (const cause of replaced) this.#episodes.put(cause.key, begin(cause, null, undefined, now))
    const troubled = new Set(replaced.flatMap(({ subject }) => ('id' in subject ? subject.id : [])))
    const digest = digestOf(absence, sight, troubled)
    this.#save({ absence: null, toldUpTo: absence.to })
    if (digest.sessions.length > 0) {
      this.dismissDigest()
      const news = troubled.size > 0 || digest.sessions.some(({ outcome }) => outcome === 'idle' || outcome === 'ended')
      this.#save({ digest, digestAnnounced: news && !off })
      if (news && !off) this.#queue(digestNotice(digest, now))
    }
    return untold.filter((cause) => !replaced.includes(cause))
  }

  #noteAbsence(sight: Sight): Absence | null {
    const now = sight.snapshot.at
    const { aliveAt, absence: pending, toldUpTo, digest } = this.#standing
    const absence = absenceNow(pending, this.#standing, sight)
    if (absence !== pending || aliveAt === null || now < aliveAt || now - aliveAt >= saveAliveEvery)
      this.#save({ absence, aliveAt: now, toldUpTo: Math.min(toldUpTo, now) })
    if (!digest) return absence
    if (now - digest.to > day) this.dismissDigest()
    else if (!absence) {
      const fuller = filledIn(digest, sight)
      if (fuller !== digest) this.#save({ digest: fuller })
    }
    return absence
  }

  #announce(due: Cause[], now: number): void {
    this.#dueSince = new Map(due.map(({ key }) => [key, Math.min(this.#dueSince.get(key) ?? now, now)]))
    const episodes = this.#episodes.values
    for (const { members, banner, notice } of announcements(due, this.#dueSince, episodes, now)) {
      for (const cause of members) this.#episodes.put(cause.key, begin(cause, banner, episodes.get(cause.key), now))
      if (notice) this.#queue(notice)
      if (members[0]?.routine) this.#save({ routineAt: [...recentOf(this.#standing.routineAt ?? [], now), now] })
    }
  }

  #queue(notice: Notice): void {
    this.#save({ undelivered: [...this.#standing.undelivered.slice(-999), notice] })
  }

  #save(changes: Partial<Standing>): void {
    this.#standing = { ...this.#standing, ...changes }
    this.#shelf.set('now', this.#standing)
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

function digestNotice(digest: AwayDigest, at: number): Notice {
  const { kind, subject } = digestTopic
  const id = noticeId(kind, String(digest.to))
  return { id, state: 'firing', kind, subject, ...digestWords(digest), announce: true, issueUrl: null, at }
}
