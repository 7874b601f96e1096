/** Keeps the index filled while the fleet is watched: followed sessions from their folds, and the rest from their files. */
import { setTimeout as sleep } from 'node:timers/promises'
import type { Config } from '../../shared/config.ts'
import { hour, minute, second } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import type { IndexProgress } from '../../shared/history.ts'
import type { Storage } from '../../shared/storage.ts'
import { pacedThread, throttled } from '../probe/pace.ts'
import { yieldIfBusy } from '../sessions/yield-if-busy.ts'
import { agentIdOf } from '../status/agent-view.ts'
import { membersOf } from '../status/observed-session.ts'
import type { SessionIndex } from '../store/index/session-index.ts'
import { isSame } from '../unchanged.ts'
import type { FleetMember } from './fleet-member.ts'
import { FollowedEntries } from './index-followed.ts'
import { fillFrom, indexedMachine, unseenGap } from './index-round.ts'
import { judgeAgain } from './judge-again.ts'
import type { SavedState } from './saved-state.ts'

export interface FillerOptions {
  index: SessionIndex
  store: Storage
  saved: SavedState
  members: () => FleetMember[]
  /** Null while there is no good config, without which sessions might be judged by the wrong rules. */
  config: () => Config | null
  onChange(): void
}

interface Round {
  /** What it looked for. */
  scope: unknown[]
  nextAt: number
  gaps: string[]
}

const retryAfter = minute
const lastSaveWithin = 2 * second
const showEvery = second

export class IndexFiller {
  readonly #options: FillerOptions
  readonly #followed: FollowedEntries
  readonly #rounds = new Map<string, Round>()
  #running: { machine: string; done: number; total: number } | null = null
  #busy = false
  #judging = false
  /** The stored proofs at the last pass of judging again. Null while one is due. */
  #judgedWith: unknown[] | null = null
  #unjudged: string[] = []
  readonly #rest = pacedThread()
  #readAt = new Map<string, number>()
  #failure: string | null = null
  #losses: string[] = []
  #shownAt = 0
  #savedGaps: string[] | null = null
  #paused = false
  #stopped = false
  /** As last shown, so that filling makes no more snapshots than `showEvery` allows. */
  progress: IndexProgress = { state: 'filling', done: 0, total: 0, gaps: [], revision: 0 }

  constructor(options: FillerOptions) {
    this.#options = options
    this.#followed = new FollowedEntries(options.index)
    this.attempt(() => (this.#readAt = options.index.readAt()))
    this.progress = this.#progressNow()
  }

  setPaused(paused: boolean): void {
    this.#paused = paused
    this.#show()
  }

  /** Call every few seconds. */
  tick(): void {
    // This tells a command that it need not read the other machines itself.
    this.#options.store.lead('index')
    this.attempt(() => this.#noteLosses())
    if (this.#stopped || this.#options.config() === null) return this.#show()
    void this.saveFollowed('due')
    if (!this.#judging) void this.#judgeAgain()
    if (this.#busy) return
    this.#busy = true
    void this.#runRounds().finally(() => (this.#busy = false))
  }

  /** With `all`, also the sessions that are in mid-turn or were saved a moment ago. */
  async saveFollowed(which: 'due' | 'all'): Promise<void> {
    const config = this.#options.config()
    if (config === null) return
    for (const member of this.#options.members()) {
      await this.#followed.save(member, which, config.ignore).catch((error: unknown) => this.#fail(error))
    }
    this.#show()
  }

  /** A fault becomes one of the gaps. */
  attempt(work: () => void): void {
    try {
      work()
    } catch (error) {
      this.#fail(error)
    }
  }

  async stop(): Promise<void> {
    this.#stopped = true
    await Promise.race([this.saveFollowed('all'), sleep(lastSaveWithin, null, { ref: false })])
    this.#followed.stop()
  }

  /** What damage took may still be in the transcripts, so they are all read again. */
  #noteLosses(): void {
    const { losses } = this.#options.index
    if (losses.length > this.#losses.length) {
      this.#rounds.clear()
      this.#judgedWith = null
      this.#followed.forgetSaved()
    }
    this.#losses = losses
  }

  #fail(error: unknown): void {
    this.#failure = `The index could not be written: ${messageOf(error)}`
  }

  #isDue({ machine, watch, obstacle }: FleetMember, config: Config): boolean {
    if (!watch || obstacle) return false
    const round = this.#rounds.get(machine.name)
    return !round || Date.now() >= round.nextAt || !isSame(round.scope, scopeOf(watch, config))
  }

  /** It runs beside the rounds, since one of those can take an hour. */
  async #judgeAgain(): Promise<void> {
    const { index, saved } = this.#options
    const proofs = [...saved.proofs.all.values()]
    if (isSame(proofs, this.#judgedWith)) return
    this.#judgedWith = proofs
    this.#judging = true
    const { version } = saved.work
    const onProgress = async (): Promise<void> => {
      await yieldIfBusy()
      await this.#rest()
      if (this.#stopped) throw new Superseded()
    }
    try {
      this.#unjudged = await judgeAgain({ index, proofs: saved.proofs.all, work: saved.work, onProgress })
    } catch (error) {
      if (!this.#stopped) this.#fail(error)
    }
    this.#judging = false
    this.#show()
    if (!this.#stopped && saved.work.version !== version) this.#options.onChange()
  }

  async #runRounds(): Promise<void> {
    const { members, config, index } = this.#options
    for (const member of members()) {
      const settings = config()
      if (this.#stopped || this.#paused || !settings) break
      if (!this.#isDue(member, settings) || member.watch?.sessions.sources.some(({ behind }) => behind)) continue
      await this.#runRound(member, settings)
      if (!this.#stopped) this.attempt(() => index.dropRenamed(members().map(({ machine }) => machine.name)))
    }
    this.#show()
  }

  async #runRound(member: FleetMember, config: Config): Promise<void> {
    const { index, saved } = this.#options
    const { watch } = member
    const { name } = member.machine
    if (!watch) return
    const scope = scopeOf(watch, config)
    const running = (this.#running = { machine: name, done: 0, total: 0 })
    const giveWay = async (): Promise<void> => {
      await yieldIfBusy()
      while (!this.#stopped && (this.#paused || watch.reading))
        await sleep(this.#paused ? second : 20, null, { ref: false })
      if (this.#stopped || this.#options.config() !== config || member.watch !== watch) throw new Superseded()
      if (member.obstacle) throw new Superseded()
    }
    try {
      const from = indexedMachine(member, saved)
      const followed = new Set(
        watch.found.flatMap((session) =>
          session.problem === null && !membersOf(session).some(({ refusal }) => refusal)
            ? agentIdOf(name, session)
            : [],
        ),
      )
      const gaps = await fillFrom(
        { ...from, files: throttled(from.files, giveWay) },
        {
          index,
          config,
          isFollowed: (id) => followed.has(id),
          onProgress: (done, total) => {
            Object.assign(running, { done, total })
            if (performance.now() - this.#shownAt > showEvery) this.#show()
            return giveWay()
          },
        },
      )
      this.#failure = null
      await this.#followed.save(member, 'all', config.ignore)
      this.#readAt.set(name, Date.now())
      // A session that is listed for less than an hour can come and go while nothing watches.
      this.#rounds.set(name, { scope, gaps, nextAt: Date.now() + Math.max(minute, Math.min(hour, config.recent)) })
    } catch (error) {
      const gaps = [`The past sessions on ${name} were not all read: ${messageOf(error)}`]
      if (!(error instanceof Superseded)) this.#rounds.set(name, { scope, gaps, nextAt: Date.now() + retryAfter })
    } finally {
      this.#running = null
      // A proof may have come while a session was being read.
      this.#judgedWith = null
    }
  }

  #progressNow(): IndexProgress {
    const { members, index } = this.#options
    const config = this.#options.config()
    const watched = members().filter(({ machine }) => machine.watched)
    const isWaiting = ({ machine, obstacle }: FleetMember): boolean =>
      (this.#running?.machine === machine.name && this.#running.total > 0) ||
      (!this.#rounds.has(machine.name) && (obstacle === null || obstacle.reason === 'connecting'))
    const waiting = config ? watched.filter(isWaiting).map(({ machine }) => machine.name) : []
    const how = this.#paused ? 'will be read once this machine is on mains power' : 'are still being read'
    const gaps = [
      ...(config ? [] : ['Nothing is added while the config has a mistake.']),
      ...(waiting.length > 0 ? [`The past sessions on ${waiting.join(', ')} ${how}.`] : []),
      ...watched.flatMap(({ machine: { name }, obstacle }) =>
        obstacle && !waiting.includes(name)
          ? unseenGap(name, this.#readAt.get(name))
          : (this.#rounds.get(name)?.gaps ?? []),
      ),
      ...this.#unjudged,
      ...(this.#failure === null ? [] : [this.#failure]),
    ]
    const { done = 0, total = 0 } = this.#running ?? {}
    const state = waiting.length === 0 ? 'idle' : this.#paused ? 'paused' : 'filling'
    return { state, done, total, gaps, revision: index.writes }
  }

  #show(): void {
    if (this.#stopped) return
    const { gaps } = this.#progressNow()
    if (!isSame(gaps, this.#savedGaps)) this.attempt(() => (this.#options.index.gaps = gaps))
    this.#savedGaps = gaps
    this.#shownAt = performance.now()
    const filling = this.#progressNow()
    const progress = { ...filling, gaps: [...filling.gaps, ...this.#losses] }
    if (isSame(progress, this.progress)) return
    this.progress = progress
    this.#options.onChange()
  }
}

/** The round starts again when it can. */
class Superseded extends Error {}

function scopeOf({ sessions }: NonNullable<FleetMember['watch']>, { history, ignore, audit }: Config): unknown[] {
  return [history, ignore, audit, sessions.places]
}
