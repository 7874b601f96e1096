/** The one loop: turns the fleet's rows into snapshots, and hands each to the alerts and to whoever draws it. */
import { isDeepStrictEqual } from 'node:util'
import type { Config } from '../../shared/config.ts'
import { second } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import { excerpt } from '../../shared/excerpt.ts'
import type { Observer, Problem, Snapshot } from '../../shared/snapshot.ts'
import type { Alerts } from '../alerts/alerts.ts'
import { unseenAgent } from '../status/agent-view.ts'
import { heartbeatProblems } from '../status/heartbeat-rows.ts'
import { clockJumped, observerOf } from '../status/observer.ts'
import type { Log } from '../store/log.ts'
import { type Fleet, here } from '../fleet/fleet.ts'
import { networkSignature } from '../fleet/network.ts'
import type { SleepClock } from './sleep-clock.ts'

export interface LoopParts {
  fleet: Fleet
  alerts: Alerts
  sleepClock: SleepClock
  log: Log
  config: () => Config
  /** False while no sound config has been read, and so nobody knows which folders are to be ignored. */
  isConfigKnown: () => boolean
  problems: () => Problem[]
  indexProgress: () => Snapshot['index']
  /** Work to do every so many seconds. */
  chores: { every: number; run(): void }[]
  onSnapshot(snapshot: Snapshot): void
}

/** Changes that come together make one snapshot. */
const gather = 25
/** In ticks. */
const lookEvery = { restless: 5, quiet: 30 }
/** In ticks. A Mac wakes briefly with its lid shut; one that runs for this long has resumed, whatever it said. */
const longestDarkWake = 600

export class Loop {
  snapshot: Snapshot
  readonly #parts: LoopParts
  readonly #ticker: NodeJS.Timeout
  #soon: NodeJS.Timeout | null = null
  #ticks = 0
  #observer: Observer | null = null
  #lastAliveAt: number | null
  #network = networkSignature()
  #disturbed = false
  #networkChanged = false
  #suspended = false
  /** The tick of the latest suspend or clock jump. */
  #sleptAtTick = 0
  #published: Snapshot | null = null
  /** Those of `snapshot` before they were tied to their work. Null if it could not be made. */
  #rows: Snapshot['agents'] | null = null
  #stopped = false

  constructor(parts: LoopParts) {
    this.#parts = parts
    this.#lastAliveAt = parts.alerts.lastAliveAt
    this.snapshot = this.#assemble(Date.now())
    this.#ticker = setInterval(() => this.#guarded(() => this.#tick()), second)
    this.changed()
  }

  changed(): void {
    if (!this.#stopped) this.#soon ??= setTimeout(() => this.#guarded(() => this.#publish()), gather)
  }

  suspend(): void {
    this.#suspended = true
    this.#sleptAtTick = this.#ticks
    this.#parts.fleet.save()
  }

  resume(): void {
    this.#suspended = false
    this.#lookAfresh()
    this.#publish(true)
  }

  /** The system can fail to announce a resume, and nothing is judged until one. */
  noteAwake(): void {
    if (this.#suspended) this.resume()
  }

  stop(): void {
    this.#stopped = true
    clearInterval(this.#ticker)
    if (this.#soon) clearTimeout(this.#soon)
  }

  /** A link that slept can look alive and be dead, so nothing is believed until it has been made again. */
  #lookAfresh(): void {
    const { fleet } = this.#parts
    this.#disturbed = true
    this.#sleptAtTick = this.#ticks
    for (const member of fleet.members) member.reconnect(false)
    fleet.touch()
    void fleet.discover()
  }

  #tick(): void {
    const { fleet, alerts, chores } = this.#parts
    this.#ticks++
    if (this.#ticks - this.#sleptAtTick > longestDarkWake) this.noteAwake()
    if (this.#ticks % 5 === 0 && !this.#suspended) this.#checkNetwork()
    for (const chore of chores) if (this.#ticks % chore.every === 0) chore.run()
    const restless = fleet.members.map(({ watch }) => watch?.restless ?? false)
    const now = Date.now()
    const overdue = new Set(alerts.overdue(now).map(({ machine }) => machine))
    // A quiet machine would otherwise answer only at its next ping, and an alert waits for that answer.
    for (const { machine, watch } of fleet.members) if (!machine.local && overdue.has(machine.name)) watch?.ping()
    if (
      this.#ticks % lookEvery.restless !== 0 &&
      !restless.includes(true) &&
      overdue.size === 0 &&
      this.#isAtRest(now)
    ) {
      this.#lastAliveAt = now
      return
    }
    // Spread over the ticks, so that a large fleet never holds up the thread.
    const due = fleet.members.filter(({ watch }, index) => {
      const isTurn = restless[index]
        ? (this.#ticks + index) % lookEvery.restless === 0
        : (this.#ticks + index * lookEvery.restless) % lookEvery.quiet === 0
      return watch && isTurn
    })
    for (const { watch } of due) watch?.lookAgain()
    fleet.touch(due)
    this.#publish()
  }

  /** Whether nothing but the machines' own news can matter to the second. */
  #isAtRest(now: number): boolean {
    const { observer, heartbeats } = this.snapshot
    const steady = !this.#suspended && this.#lastAliveAt !== null && !clockJumped(this.#lastAliveAt, now)
    return steady && observer.state === 'seeing' && heartbeats.length === 0
  }

  #checkNetwork(): void {
    const { fleet } = this.#parts
    const before = this.#network
    this.#network = networkSignature()
    if (this.#network === before) return
    this.#networkChanged = true
    // A link that survived the change is kept, since a new one can cost a touch of a hardware key.
    for (const member of fleet.members) {
      if (member.obstacle === null) member.watch?.ping()
      else if (member.obstacle.reason !== 'connecting') member.reconnect(false)
    }
    void fleet.discover()
  }

  #publish(lookedAfresh = false): void {
    const now = Date.now()
    if (!lookedAfresh && this.#lastAliveAt !== null && clockJumped(this.#lastAliveAt, now)) this.#lookAfresh()
    const { alerts, config } = this.#parts
    const assembled = this.#assembleOrAdmit(now)
    if (this.#soon) clearTimeout(this.#soon)
    this.#soon = null
    this.snapshot = assembled
    const previous = this.#published
    if (!previous || !isDeepStrictEqual({ ...previous, at: now }, assembled)) {
      this.#logChanges(previous, assembled)
      this.#published = assembled
      this.#parts.onSnapshot(assembled)
    }
    // An agent that merges its own unproven work must not silence the notice of it.
    alerts.update({ ...assembled, agents: this.#rows ?? assembled.agents }, config())
  }

  /** If no snapshot can be made, the last one must not go on passing for the present. */
  #assembleOrAdmit(now: number): Snapshot {
    try {
      return this.#assemble(now)
    } catch (error) {
      this.#logFault(error)
      this.#lastAliveAt = now
      this.#rows = null
      const last = this.snapshot
      const reason = `Vantage can’t work out the present state: ${excerpt(messageOf(error))}`
      if (last.observer.reason === reason) return { ...last, at: now }
      return {
        ...last,
        at: now,
        observer: { ...last.observer, state: 'blind', since: now, reason },
        agents: last.agents.map((agent) => unseenAgent(agent, last.at)),
        work: last.work.map((item) => ({ ...item, state: 'unknown', unseen: reason })),
        heartbeats: last.heartbeats.map((heartbeat) => ({ ...heartbeat, state: 'unknown', since: now })),
        problems: [{ kind: 'internal', text: reason }],
      }
    }
  }

  #logFault(error: unknown): void {
    this.#parts.log.write('error', (error instanceof Error && error.stack) || messageOf(error))
  }

  #assemble(now: number): Snapshot {
    const { fleet, alerts, config, problems } = this.#parts
    const { tailscale: settings } = config()
    fleet.askGitea()
    const rows = fleet.rows()
    fleet.saveNews()
    this.#rows = rows.agents
    if (this.#parts.isConfigKnown()) fleet.work.update()
    const from = this.#lastAliveAt ?? now
    const observer = observerOf({
      ...rows,
      previous: this.#observer,
      watchesTailnet: settings.enabled && settings.watch.length > 0,
      lastAliveAt: this.#lastAliveAt,
      sleptFor: !this.#observer || Math.abs(now - from) > 3 * second ? this.#parts.sleepClock.sleptSince(from, now) : 0,
      disturbed: this.#disturbed,
      networkChanged: this.#networkChanged,
      suspended: this.#suspended,
      now,
    })
    this.#observer = observer
    this.#lastAliveAt = now
    this.#disturbed = this.#networkChanged = false
    const heartbeats = fleet.heartbeats(now, observer.asleep ?? null, (name) => alerts.finishedAt(name))
    const alerting = alerts.view(now)
    return {
      at: now,
      here,
      observer,
      ...rows,
      agents: fleet.work.linked(rows.agents),
      work: fleet.work.abridged,
      heartbeats,
      ...alerting,
      index: this.#parts.indexProgress(),
      problems: [...problems(), ...alerting.problems, ...fleet.work.problems, ...heartbeatProblems(heartbeats)],
    }
  }

  #logChanges(previous: Snapshot | null, { machines, problems }: Snapshot): void {
    const { log } = this.#parts
    const wordsOf = ({ name, visibility }: Snapshot['machines'][number]): string =>
      `${name}: ${visibility.state === 'not-visible' ? `${visibility.reason}. ${visibility.detail}` : visibility.state}`
    const before = new Set([
      ...(previous?.machines.map(wordsOf) ?? []),
      ...(previous?.problems.map(({ text }) => text) ?? []),
    ])
    for (const machine of machines) {
      if (machine.visibility.state !== 'not-watched' && !before.has(wordsOf(machine)))
        log.write('info', wordsOf(machine))
    }
    for (const { text } of problems) if (!before.has(text)) log.write('warning', text)
  }

  /** One fault must not end the watching. */
  #guarded(work: () => void): void {
    try {
      work()
    } catch (error) {
      this.#soon = null
      this.#logFault(error)
    }
  }
}
