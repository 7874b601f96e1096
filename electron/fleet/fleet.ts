/** All machines, kept in step with discovery and the config. */
import { isDeepStrictEqual } from 'node:util'
import type { Config, Secrets } from '../../shared/config.ts'
import { second } from '../../shared/duration.ts'
import type { Machine, TailscaleCondition, Obstacle } from '../../shared/machine.ts'
import type { ProcessInfo } from '../../shared/observation.ts'
import type { HeartbeatView, Observer, Snapshot } from '../../shared/snapshot.ts'
import { Discovery } from '../discovery/discovery.ts'
import { Gitea } from '../gitea/gitea.ts'
import { heartbeatRows } from '../status/heartbeat-rows.ts'
import { quotasOf } from '../status/quotas.ts'
import { yieldIfBusy } from '../sessions/yield-if-busy.ts'
import { FleetMember, type MemberOptions } from './fleet-member.ts'
import { WorkTracker } from './work/tracker.ts'

export interface FleetOptions extends Pick<MemberOptions, 'config' | 'saved' | 'environment' | 'dataFolder' | 'mode'> {
  secrets: Secrets
  /** Connect to this machine alone. */
  only?: string
  onChange(): void
}

export const here = process.platform === 'darwin' ? 'this Mac' : 'this machine'

/** Tailscale's answer can change how a configured machine is reached, and connecting twice asks for a key twice. */
const routingFor = second

export class Fleet {
  readonly discovery: Discovery
  readonly gitea: Gitea
  readonly work: WorkTracker
  readonly #options: FleetOptions
  readonly #memberOptions: MemberOptions
  #members = new Map<string, FleetMember>()
  readonly #unrendered = new Set<FleetMember>()
  /** Those whose machine has answered, and whose agents' rows stand. */
  readonly #answered = new Set<FleetMember>()
  /** The logins of actions that wait for a sign-in, and their machines. A machine may be in sight all the while. */
  readonly #heldLogins = new Map<Obstacle, string>()
  #tailscale: TailscaleCondition
  #heartbeats: Map<string, HeartbeatView>
  #closed = false
  /** Set until Tailscale has answered, or has had its time. */
  #routing: NodeJS.Timeout | null

  constructor(options: FleetOptions) {
    const { secrets, environment, saved } = options
    this.#options = options
    this.discovery = new Discovery({ secrets, environment, shelf: saved.tailnet })
    this.gitea = new Gitea({ servers: options.config().gitea, secrets, onChange: () => this.#hostChanged() })
    this.work = new WorkTracker({ ...options, gitea: this.gitea, members: () => this.members })
    this.#memberOptions = {
      ...options,
      gitea: this.gitea,
      seenElsewhere: (bootId, process) => this.#seenAsOwn(bootId, process),
      onChange: (member) => this.touch([member]),
      onAnswer: (member) => {
        this.#answered.add(member)
        options.onChange()
      },
    }
    this.#heartbeats = saved.heartbeats()
    const known = this.discovery.known(options.config())
    this.#tailscale = known.tailscale
    this.#routing = setTimeout(() => {
      this.#endRouting()
      this.#adopt(this.discovery.known(options.config()).machines)
    }, routingFor)
    this.#adopt(known.machines)
  }

  get members(): FleetMember[] {
    return [...this.#members.values()]
  }

  member(name: string): FleetMember {
    const member = this.#members.get(name)
    if (!member) throw new Error(`There is no machine named "${name}". Known: ${[...this.#members.keys()].join(', ')}.`)
    return member
  }

  async discover(): Promise<void> {
    const config = this.#options.config()
    const { machines, tailscale } = await this.discovery.refresh(config)
    if (this.#closed || config !== this.#options.config()) return
    this.#tailscale = tailscale
    this.#endRouting()
    this.#adopt(machines)
  }

  /** Call after the config has changed. */
  reconfigure(): void {
    const config = this.#options.config()
    this.gitea.configure(config.gitea)
    this.#adopt(this.discovery.known(config).machines)
    this.#hostChanged()
    void this.discover()
  }

  /** Marks rows to be made again for the next snapshot. */
  touch(members = this.members): void {
    for (const member of members) this.#unrendered.add(member)
    this.#options.onChange()
  }

  /** What this returns is called when the wait is over. */
  showHeldLogin(machine: string, obstacle: Obstacle): () => void {
    this.#heldLogins.set(obstacle, machine)
    this.touch([])
    return () => {
      this.#heldLogins.delete(obstacle)
      this.touch([])
    }
  }

  /** Call before `rows`, which asks nobody. */
  askGitea(): void {
    for (const member of this.#unrendered.union(this.#answered)) member.askGitea()
  }

  rows(): Pick<Snapshot, 'tailscale' | 'machines' | 'agents' | 'quotas'> {
    const { members } = this
    for (const member of this.#unrendered) member.render()
    for (const member of this.#answered.difference(this.#unrendered)) member.renderMachine()
    this.#unrendered.clear()
    this.#answered.clear()
    const agents = members.flatMap((member) => member.agents)
    return {
      tailscale: this.#tailscale,
      machines: members.map(({ view }) => {
        const [heldLogin] = [...this.#heldLogins].findLast(([, machine]) => machine === view.name) ?? []
        return heldLogin ? { ...view, heldLogin } : view
      }),
      agents,
      quotas: quotasOf(agents, Date.now()),
    }
  }

  heartbeats(now: number, away: Observer['away'], finishedAt: (name: string) => number | null): HeartbeatView[] {
    const heartbeats = this.#options
      .config()
      .heartbeats.flatMap((entry) => this.#heartbeat(entry, now, away, finishedAt))
    const changed = heartbeats.some(({ name, state, detail }) => {
      const before = this.#heartbeats.get(name)
      return state !== before?.state || detail !== before.detail
    })
    this.#heartbeats = new Map(heartbeats.map((view) => [view.name, view]))
    if (changed) this.#saveHeartbeats()
    return heartbeats
  }

  /** Call after `rows`, which writes nothing. */
  saveNews(): void {
    for (const member of this.members) member.saveNews()
  }

  save(): void {
    for (const member of this.members) member.save()
    this.#saveHeartbeats()
  }

  async saveGently(): Promise<void> {
    this.#saveHeartbeats()
    for (const member of this.members) {
      await yieldIfBusy()
      if (!this.#closed) await member.saveGently()
    }
  }

  close(): void {
    this.#closed = true
    this.#endRouting()
    this.work.close()
    for (const member of this.members) member.close()
    this.#saveHeartbeats()
    this.discovery.close()
    this.gitea.close()
  }

  #hostChanged(): void {
    this.work.touch()
    this.touch()
  }

  #endRouting(): void {
    if (this.#routing) clearTimeout(this.#routing)
    this.#routing = null
  }

  #saveHeartbeats(): void {
    this.#options.saved.saveHeartbeats([...this.#heartbeats.values()])
  }

  #adopt(machines: Machine[]): void {
    const listed = new Set(machines.map(({ name }) => name))
    this.#options.saved.followNames(machines, (moving) => {
      for (const [name, member] of this.#members) if (moving.has(name) || !listed.has(name)) this.#retire(name, member)
    })
    const before = this.#members
    this.#members = new Map(
      machines.map((machine) => [
        machine.name,
        before.get(machine.name) ?? new FleetMember(machine, this.#memberOptions),
      ]),
    )
    const { only } = this.#options
    const changed: FleetMember[] = []
    for (const machine of machines) {
      const member = this.#members.get(machine.name)
      if (!member || (this.#routing && !machine.local)) continue
      const was = before.has(machine.name) && [member.machine, member.obstacle]
      member.update(only === undefined ? machine : { ...machine, watched: machine.name === only })
      if (!isDeepStrictEqual(was, [member.machine, member.obstacle])) changed.push(member)
    }
    this.touch(changed)
  }

  #retire(name: string, member: FleetMember): void {
    member.save()
    member.close()
    this.#members.delete(name)
    this.#unrendered.delete(member)
    this.#answered.delete(member)
  }

  #heartbeat(
    entry: Config['heartbeats'][number],
    now: number,
    away: Observer['away'],
    finishedAt: (name: string) => number | null,
  ): HeartbeatView[] {
    const member =
      entry.machine === undefined ? this.members.find(({ machine }) => machine.local) : this.#members.get(entry.machine)
    const watch = member?.obstacle === null ? member.watch : null
    return heartbeatRows({
      entry,
      machine: member?.machine.name ?? entry.machine ?? '',
      reading: watch?.readingOf(entry.name) ?? null,
      clockOffset: watch?.clockOffset ?? 0,
      visible: watch !== null,
      unwatched: !member?.machine.watched && this.#tailscale.state !== 'starting',
      previous: this.#heartbeats,
      finishedAt,
      local: member?.machine.local ?? false,
      slept: away,
      now,
    })
  }

  #seenAsOwn(bootId: string | null, { name, pid, startTicks, startedAt }: ProcessInfo): boolean {
    return this.members.some(({ watch, obstacle }) => {
      const seen = obstacle === null ? watch?.seen : null
      // A container has pids and perhaps a boot id of its own, but a process starts at the same tick in both views.
      const same = (own: ProcessInfo): boolean =>
        startTicks === null
          ? own.pid === pid && bootId !== null && seen?.host.bootId === bootId
          : own.startTicks === startTicks && own.startedAt === startedAt
      return seen?.processes.some((own) => own.reach === 'own' && own.name === name && same(own))
    })
  }
}
