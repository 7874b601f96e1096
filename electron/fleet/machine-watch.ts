/** The loop for one watched machine: an observation comes, the new bytes are read, and `onChange` is called. */
import { setImmediate as yieldToOthers } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { second } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import type { Obstacle } from '../../shared/machine.ts'
import type { Files, Gap, Observation, TmuxPane, WatchPlan } from '../../shared/observation.ts'
import type { Probe } from '../probe/probe.ts'
import { cwdOf, lastActivityOf } from '../status/observed-session.ts'
import { connecting } from '../status/visibility.ts'
import type { Session } from '../sessions/agent-sessions.ts'
import { type Activity, Checkouts } from './checkouts.ts'
import { Connection, type ConnectionOptions } from './connection.ts'
import type { FollowedSource } from '../sessions/followed-source.ts'
import type { MachineSessions } from '../sessions/machine-sessions.ts'

/** What one read of a machine found. It never changes. */
export interface MachineResult {
  seen: Observation
  /** Also those too old to be listed. */
  sessions: Session[]
  gaps: Gap[]
}

export interface WatchOptions extends Omit<ConnectionOptions, 'plan' | 'blocking' | 'onObservation' | 'onLost'> {
  sessions: MachineSessions
  onChange(): void
  /** The machine answered, with nothing new of its sessions. */
  onAnswer(): void
}

/** A clock offset is measured over a round trip, so smaller changes are noise. */
const offsetNoise = 2 * second
/** Showing one more audit goes over all of the machine's sessions, so those that end together are shown together. */
const showAuditsEvery = second / 2
const mostLooks = 3
const settlesWithin = 15 * second

export class MachineWatch {
  sessions: MachineSessions
  readonly checkouts = new Checkouts()
  /** The newest. It stays after the machine is lost. */
  result: MachineResult | null = null
  clockOffset = 0
  readonly #options: WatchOptions
  readonly #connection: Connection
  #latest: Observation | null = null
  #plan: WatchPlan
  /** Why `seen` is out of date although the probe answers. */
  #unread: Obstacle | null = connecting
  #work: Promise<void> | null = null
  #asking: Promise<void> | null = null
  #pinging: Promise<void> | undefined
  #waiting: (() => void)[] = []
  /** Takes the place of `sessions` at the next read. */
  #replacement: MachineSessions | null = null
  #mustRead = false
  #reading = false
  #catchesUp: boolean
  #newsAt = 0
  #pace: 'normal' | 'slow' = 'normal'

  constructor(options: WatchOptions) {
    this.#options = options
    this.#catchesUp = options.mode === 'watching'
    this.sessions = options.sessions
    this.#plan = this.sessions.plan([])
    this.#connection = new Connection({
      ...options,
      plan: () => this.#plan,
      onObservation: (seen) => this.#observed(seen),
      onLost: () => {
        this.#unread = connecting
        if (options.mode === 'watching') this.#connection.retryLater()
        options.onChange()
      },
    })
  }

  /** Null while the machine is visible. */
  get obstacle(): Obstacle | null {
    return this.#connection.obstacle ?? this.#unread
  }

  /** On the machine's clock. */
  get now(): number {
    return Date.now() + this.clockOffset
  }

  get seen(): Observation | null {
    return this.result?.seen ?? null
  }

  get found(): Session[] {
    return this.result?.sessions ?? []
  }

  get reading(): boolean {
    return this.#reading
  }

  /** Null while the machine can't be read. */
  get probe(): Probe | null {
    return this.#connection.obstacle ? null : this.#connection.probe
  }

  get files(): Files {
    const { probe, obstacle } = this.#connection
    if (!probe || obstacle) throw new Error(`Its machine can’t be read now. ${obstacle?.detail ?? ''}`.trim())
    return probe.files
  }

  async screen(pane: TmuxPane): Promise<string | null> {
    return (await this.#connection.probe?.screen(pane)) ?? null
  }

  connect(): void {
    this.#unread = connecting
    this.#connection.reopen()
  }

  disconnect(): void {
    this.#connection.close()
    this.#unread = connecting
  }

  giveUp(obstacle: Obstacle): void {
    this.#connection.close()
    this.#connection.obstacle = obstacle
    this.#options.onChange()
  }

  /** From the newest observation, since a heartbeat need not wait for transcripts to be read. */
  readingOf(heartbeat: string): Observation['heartbeats'][string] | null {
    const readings = this.#latest?.heartbeats ?? {}
    return Object.hasOwn(readings, heartbeat) ? (readings[heartbeat] ?? null) : null
  }

  setHeartbeats(heartbeats: WatchPlan['heartbeats']): void {
    this.#adopt({ ...this.#plan, heartbeats })
  }

  /** For other folders or rules. The connection stays, since a new one can cost a touch of a hardware key. */
  replaceSessions(sessions: MachineSessions): void {
    this.#replacement = sessions
    if (this.#latest) void this.read()
  }

  setPace(pace: 'normal' | 'slow'): void {
    if (pace === this.#pace) return
    this.#pace = pace
    this.#connection.probe?.setPace(pace)
  }

  ping(): void {
    if (this.obstacle === null && !this.#pinging)
      this.#pinging = this.#connection.probe?.ping().finally(() => (this.#pinging = undefined))
  }

  /** Whether the next seconds can change what is inferred: there was news lately, or a turn is open. */
  get restless(): boolean {
    const mayMove = ({ presence, doubt, root, children }: Session): boolean =>
      doubt !== null ||
      (Boolean(presence?.owner) &&
        (presence?.signal?.state === 'busy' ||
          [root, ...children].some((each) => each?.situation.turn?.phase === 'running')))
    return performance.now() - this.#newsAt < settlesWithin || this.found.some(mayMove)
  }

  /** Time alone changes what is inferred, so this is called every few seconds. */
  lookAgain(): void {
    if (!this.seen || this.obstacle || this.#reading) return
    if (this.sessions.hasWork) void this.read()
    else if (this.seen.processes.length > 0 || this.found.some(({ doubt }) => doubt !== null))
      this.#reconsider(this.seen)
    // With no agent running, time changes only which files are worth a check on every tick.
    else this.#replan(this.seen, this.found)
    const { probe } = this.#connection
    // It rejects only when the connection has ended, which the connection reports.
    if (probe)
      this.sessions.peek(probe).then(
        (changed) => (changed ? this.read() : undefined),
        () => {},
      )
  }

  /** Resolves once the newest observation has been read. */
  read(): Promise<void> {
    this.#mustRead = true
    const read = new Promise<void>((resolve) => this.#waiting.push(resolve))
    this.#work ??= this.#run()
    return read
  }

  /** Takes a new look, and reads it. A lost connection shows in `obstacle`. */
  async refresh(): Promise<void> {
    await this.#connection.probe?.refresh().catch(() => null)
    await this.read()
  }

  /** For a single pass that needs every audit. */
  async catchUp(): Promise<void> {
    this.#catchesUp = true
    if (this.obstacle === null && this.#mostUrgentBacklog()) await this.read()
    await this.settled()
  }

  async settled(): Promise<void> {
    await this.#work
    await this.#asking
  }

  #observed(seen: Observation): void {
    const before = this.#latest
    this.#latest = seen
    const isClockSet = Math.abs(seen.clockOffset - this.clockOffset) > offsetNoise
    if (isClockSet) this.clockOffset = seen.clockOffset
    // A single pass keeps its first whole look. On a busy machine there would always be another to read.
    if (this.#options.mode === 'once' && !this.#unread) return
    if (this.#unread || before?.files !== seen.files || before.processes !== seen.processes) void this.read()
    else if (this.result && !this.#reading && !this.#mustRead) {
      this.result = { ...this.result, seen }
      if (isClockSet) this.#options.onChange()
      else this.#options.onAnswer()
    }
  }

  /** Status always goes first: the backlog gets one piece at a time, and only when nothing new is waiting. */
  async #run(): Promise<void> {
    let unshown = false
    for (;;) {
      await yieldToOthers()
      const { probe } = this.#connection
      const waiting = this.#waiting.splice(0)
      const mustRead = this.#mustRead
      this.#mustRead = false
      const backlog = this.#catchesUp && !this.#unread ? this.#mostUrgentBacklog() : undefined
      const live = probe !== null && this.#connection.obstacle === null
      if (live && mustRead) await this.#readNews(probe)
      else if (live && backlog) {
        // It rejects only when the connection has ended, which the connection reports.
        await backlog.catchUp(probe.files).catch(() => {})
        unshown ||= !backlog.behind
        const isDue = performance.now() - this.#newsAt > showAuditsEvery || !this.#mostUrgentBacklog()
        if (unshown && isDue) [this.#mustRead, unshown] = [true, false]
      }
      for (const resolve of waiting) resolve()
      if (!this.#mustRead && !(live && (mustRead || backlog))) break
    }
    this.#work = null
  }

  #mostUrgentBacklog(): FollowedSource | undefined {
    const behind = this.sessions.sources.filter((source) => source.behind)
    return behind.sort((a, b) => b.source.changedAt - a.source.changedAt)[0]
  }

  async #readNews(probe: Probe): Promise<void> {
    if (this.#unread && this.#pace !== 'normal') probe.setPace(this.#pace)
    this.#reading = true
    this.#newsAt = performance.now()
    try {
      this.sessions = this.#replacement ?? this.sessions
      this.#replacement = null
      const look = await this.#readUntilSure(probe)
      if (!look || this.#connection.probe !== probe) return
      this.#conclude(look.seen, look.found)
      this.#unread = null
    } catch (error) {
      if (this.#connection.probe !== probe) return
      const fix = 'Retry. If it happens again, export the diagnostics and report it.'
      this.#unread = { reason: 'probe-failed', detail: messageOf(error), fix, needsPerson: false }
    } finally {
      this.#reading = false
    }
    this.#options.onChange()
  }

  /** Looks again when what was read points at files that were not listed, or at a session with no process. */
  async #readUntilSure(probe: Probe): Promise<{ seen: Observation; found: Session[] } | null> {
    let seen = this.#latest
    for (let look = 1; seen; look++) {
      await this.sessions.update(seen, probe.files)
      await this.sessions.judge()
      let found = this.sessions.sessions(seen, this.now)
      if (await this.sessions.peek(probe)) found = this.sessions.sessions(seen, this.now)
      const before = this.#plan
      this.#replan(seen, found)
      const listed = new Set([...seen.files.map(({ path }) => path), ...before.liveFiles])
      const unlisted =
        !isDeepStrictEqual(this.#plan.listings, before.listings) ||
        this.#plan.liveFiles.some((path) => !listed.has(path))
      const unsure = look === 1 && this.sessions.hasNewlyOwnerless(found)
      if (look === mostLooks || !(unlisted || unsure)) return { seen, found }
      const again = await probe.refresh()
      if (again.files === seen.files && again.processes === seen.processes) return { seen: again, found }
      seen = again
    }
    return null
  }

  #replan(seen: Observation, sessions: Session[]): void {
    this.#adopt(this.sessions.plan(this.#plan.heartbeats, { seen, now: this.now, sessions }))
  }

  #adopt(plan: WatchPlan): void {
    if (isDeepStrictEqual(plan, this.#plan)) return
    this.#plan = plan
    this.#connection.probe?.setPlan(plan)
  }

  /** A new wait goes through a whole read, so that its terminal has said which request it is before that is shown. */
  #reconsider(seen: Observation): void {
    const waits = ({ presence }: Session): boolean => presence?.signal?.state === 'waiting'
    const found = this.sessions.sessions(seen, this.now)
    if (found.filter(waits).length > this.found.filter(waits).length) void this.read()
    else this.#conclude(seen, found)
  }

  #conclude(seen: Observation, found: Session[]): void {
    const sessions = this.sessions.conclude(found, seen, this.now)
    this.result = { seen, sessions, gaps: this.sessions.gaps }
    this.#replan(seen, sessions)
    this.#asking ??= this.#askForCheckouts().finally(() => (this.#asking = null))
  }

  /** Goes on for sessions that were found meanwhile, since a quiet machine may not be read again. */
  async #askForCheckouts(): Promise<void> {
    for (let asked: Session[] | null = null; asked !== this.found;) await this.#askFor((asked = this.found))
  }

  async #askFor(sessions: Session[]): Promise<void> {
    const wanted = new Map<string, Activity>()
    for (const session of sessions) {
      const [cwd, activityAt] = [cwdOf(session), lastActivityOf(session)]
      if (cwd.startsWith('/') && activityAt >= (wanted.get(cwd)?.activityAt ?? 0))
        wanted.set(cwd, { activityAt, branch: session.root?.situation.details.branch ?? null })
    }
    const { probe } = this.#connection
    const home = this.seen?.host.home
    if (probe && home !== undefined && (await this.checkouts.refresh(probe, wanted, home))) this.#options.onChange()
  }
}
