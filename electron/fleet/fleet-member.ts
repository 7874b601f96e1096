/** One machine of the fleet: whether it is watched, and its rows for the snapshot. */
import { actionsAreOn } from '../../shared/actions.ts'
import type { Config } from '../../shared/config.ts'
import { minute } from '../../shared/duration.ts'
import type { Machine, Obstacle } from '../../shared/machine.ts'
import type { Gap, Observation, ProcessInfo } from '../../shared/observation.ts'
import type { AgentView, MachineView } from '../../shared/snapshot.ts'
import { counted } from '../../shared/wording.ts'
import { emptyClues } from '../gitea/clues.ts'
import { messageOf } from '../../shared/errors.ts'
import type { Gitea, SessionAnswer } from '../gitea/gitea.ts'
import type { Link, LinkQuery } from '../gitea/link.ts'
import { agentIdOf, unseenAgent, withNeighbours } from '../status/agent-view.ts'
import { heartbeatTarget } from '../status/heartbeat.ts'
import { isIgnored } from '../status/ignore.ts'
import { cwdOf } from '../status/observed-session.ts'
import { connecting, visibilityOf } from '../status/visibility.ts'
import type { Session } from '../sessions/agent-sessions.ts'
import { yieldIfBusy } from '../sessions/yield-if-busy.ts'
import type { FoldShelf, SavedFold } from '../sessions/fold.ts'
import { MachineSessions, unseenAgents } from '../sessions/machine-sessions.ts'
import { isSame, keptItems } from '../unchanged.ts'
import type { Mode } from './connection.ts'
import { MachineWatch } from './machine-watch.ts'
import { type Row, type RowInput, rowOf, sameNeighbour, viewOf } from './rows.ts'
import type { LastKnown, SavedState } from './saved-state.ts'

export interface MemberOptions {
  config: () => Config
  saved: SavedState
  gitea: Gitea
  environment: NodeJS.ProcessEnv
  dataFolder: string
  mode: Mode
  /** Whether another watched account on the same host reads this process's sessions. */
  seenElsewhere(bootId: string | null, process: ProcessInfo): boolean
  onChange(member: FleetMember): void
  /** Only its machine's own row has changed. */
  onAnswer(member: FleetMember): void
}

export class FleetMember {
  machine: Machine
  watch: MachineWatch | null = null
  view: MachineView
  agents: AgentView[] = []
  /** Goes up each time `agents` is made, changed or not. */
  renders = 0
  readonly #options: MemberOptions
  #known: LastKnown | null
  #savedSeenAt = 0
  #ignored = 0
  #launchesNotedAt = 0
  #savedNews: AgentView[] = []
  /** What `watch` was made from. */
  #route: unknown = null
  /** What its sessions were made from. */
  #rules: unknown = null
  /** Both by agent id. */
  #links = new Map<string, Link | Error>()
  #rows = new Map<string, Row>()
  readonly #answers = new WeakMap<Session, { query: LinkQuery; answer: SessionAnswer }>()
  /** Not connecting, because discovery says that it would be pointless. */
  #held = true

  constructor(machine: Machine, options: MemberOptions) {
    this.machine = machine
    this.#options = options
    this.#known = options.saved.lastKnown(machine.name)
    this.view = this.#machineView(null)
  }

  get heartbeats(): Config['heartbeats'] {
    const { name, local } = this.machine
    return this.#options.config().heartbeats.filter(({ machine }) => (machine === undefined ? local : machine === name))
  }

  get obstacle(): Obstacle | null {
    const obstacle = this.watch ? this.watch.obstacle : connecting
    return obstacle && this.#held ? (this.machine.obstacle ?? obstacle) : obstacle
  }

  /** Takes discovery's latest word on the machine, and the latest config. */
  update(machine: Machine): void {
    this.machine = machine
    const config = this.#options.config()
    const folders = machine.local
      ? config.folders
      : (config.machines.find(({ name }) => name === machine.name)?.folders ?? {})
    const heartbeats = this.heartbeats.map((entry) => ({
      name: entry.name,
      target: heartbeatTarget(entry),
      every: entry.every,
      grace: entry.grace,
    }))
    const { recent, audit, ssh } = config
    // With no ssh target a probe runs here, which would show this machine's agents under another's name.
    const reachable = machine.local || machine.ssh !== null
    const route = machine.watched && reachable ? [machine.ssh, machine.ssh && ssh] : null
    const rules = [folders, recent, audit]
    if (!isSame(route, this.#route)) {
      this.save()
      this.close()
      this.watch = route && this.#newWatch(folders)
    } else if (!isSame(rules, this.#rules)) {
      this.save()
      this.watch?.replaceSessions(this.#newSessions(folders))
    }
    this.#route = route
    this.#rules = rules
    this.watch?.setHeartbeats(heartbeats)
    // A connection that works outranks discovery's word that it can't.
    const hold = machine.obstacle !== null && this.watch?.obstacle !== null
    if (hold) this.watch?.disconnect()
    else if (this.#held) this.watch?.connect()
    this.#held = hold
  }

  /** Starts a fresh connection. Unless the user asked, a failure that needs a person stays as it is. */
  reconnect(asked: boolean): void {
    if (!this.watch || (!asked && (this.#held || this.obstacle?.needsPerson))) return
    this.#held = false
    this.watch.connect()
  }

  sessionOf(agentId: string): Session | undefined {
    return this.watch?.found.find((session) => agentIdOf(this.machine.name, session) === agentId)
  }

  issueQuestion(session: Session): Parameters<Gitea['link']>[0] {
    const id = agentIdOf(this.machine.name, session)
    return {
      clues: session.root?.clues ?? emptyClues(),
      repository: this.watch?.checkouts.get(cwdOf(session)) ?? null,
      correction: this.#options.saved.correction(id),
      live: Boolean(session.presence?.owner),
    }
  }

  /** For a session that is not listed. */
  viewOf(session: Session): AgentView {
    return viewOf(this.#inputOf(agentIdOf(this.machine.name, session), session), this.machine.name, Date.now())
  }

  /** Takes what Gitea has answered, stores what CI proved, and asks again where that is old. It never waits. */
  askGitea(): void {
    const { gitea, config, saved } = this.#options
    const sessions = this.obstacle === null && config().gitea.length > 0 ? (this.watch?.found ?? []) : []
    const linkOf = (session: Session): Link | Error => {
      try {
        const query = this.issueQuestion(session)
        const known = this.#answers.get(session)
        if (known && isSame(known.query, query) && known.answer.holds()) return known.answer.link
        const answer = gitea.session(query)
        for (const proof of answer.proofs) saved.proofs.add(agentIdOf(this.machine.name, session), proof)
        this.#answers.set(session, { query, answer })
        return answer.link
      } catch (error) {
        return new Error(messageOf(error))
      }
    }
    this.#links = new Map(sessions.map((session) => [agentIdOf(this.machine.name, session), linkOf(session)]))
  }

  /** Makes `agents` and `view` of the newest result. Rows that did not change keep their identity. */
  render(): void {
    const { watch } = this
    this.renders++
    const agents = watch?.seen && this.obstacle === null ? this.#seenAgents(watch) : this.#unseenAgents()
    this.agents = keptItems(this.agents, agents, ({ id }) => id)
    this.renderMachine()
  }

  /** Makes `view` alone. */
  renderMachine(): void {
    const { watch } = this
    const seen = this.obstacle === null ? watch?.seen : null
    if (watch && seen) this.#known = this.#knownFrom(watch, seen)
    this.view = this.#machineView(this.view)
  }

  /** Saves at once the rows whose state or claims changed. The others can wait for `save`. */
  saveNews(): void {
    if (this.#launchesNotedAt !== this.renders) this.#noteLaunches()
    if (!this.#known || this.agents === this.#savedNews) return
    const before = new Map(this.#savedNews.map((agent) => [agent.id, agent]))
    this.#savedNews = this.agents
    const isNews = ({ id, state, audit }: AgentView): boolean =>
      state !== before.get(id)?.state || audit?.claims !== before.get(id)?.audit?.claims
    if (this.obstacle === null && this.agents.some(isNews))
      this.#options.saved.saveLastKnown(this.machine.name, this.#known)
  }

  #noteLaunches(): void {
    this.#launchesNotedAt = this.renders
    for (const [, { input }] of this.#rows) this.#options.saved.launches.note(input.session)
  }

  saveLastKnown(): void {
    this.#noteLaunches()
    if (!this.#known || !this.watch?.seen) return
    this.#options.saved.saveLastKnown(this.machine.name, this.#known)
    this.#savedSeenAt = this.#known.seenAt
  }

  save(): void {
    this.saveLastKnown()
    for (const source of this.watch?.sessions.sources ?? []) source.save()
  }

  /** Like `save`, without holding up the thread. A quiet machine's time of last sight is saved only now and then. */
  async saveGently(): Promise<void> {
    const sessions = this.watch?.sessions
    const unsaved = sessions?.sources.filter((source) => source.unsaved) ?? []
    if (unsaved.length > 0 || (this.#known?.seenAt ?? 0) - this.#savedSeenAt > 2 * minute) this.saveLastKnown()
    for (const source of unsaved) {
      await yieldIfBusy()
      if (this.watch?.sessions === sessions) source.saveIfWorthIt()
    }
  }

  close(): void {
    this.watch?.disconnect()
    this.#held = true
  }

  #newSessions(folders: Config['folders']): MachineSessions {
    const { recent, audit } = this.#options.config()
    const folds = this.#options.saved.folds(this.machine.name)
    const shelf: FoldShelf = {
      get: (key) => folds.get(key),
      set: (key, fold) => this.#mayKeep(key, fold) && folds.set(key, fold),
    }
    const proofs = this.#options.saved.proofs.all
    return new MachineSessions(folders, recent, { checks: audit.checks, shelf, proofs }, this.#known?.folders)
  }

  /** A fold holds prompts, so none is saved from an `ignore` folder. Some agents name the folder only beside the transcript. */
  #mayKeep(key: string, fold: SavedFold): boolean {
    const { ignore } = this.#options.config()
    if (ignore.length === 0) return true
    const session = this.watch?.found.find(({ root, children }) =>
      [root, ...children].some((each) => each?.source.key === key),
    )
    const cwd = (session && cwdOf(session)) || fold.situation.details.cwd
    return cwd !== undefined && !isIgnored(cwd, ignore, this.watch?.seen?.host.home ?? '')
  }

  #newWatch(folders: Config['folders']): MachineWatch {
    const { config, environment, dataFolder, mode } = this.#options
    const access = { ssh: this.machine.ssh, sshConfigFile: config().ssh.configFile, dataFolder, environment }
    const sessions = this.#newSessions(folders)
    const onChange = (): void => this.#options.onChange(this)
    // Time can turn any other row into an alert, which may be waiting for this answer.
    const rests = ({ state }: AgentView): boolean => state === 'idle' || state === 'ended' || state === 'died'
    const onAnswer = (): void => (this.agents.every(rests) ? this.#options.onAnswer(this) : onChange())
    return new MachineWatch({ ...access, mode, sessions, onChange, onAnswer })
  }

  #inputOf(id: string, session: Session): RowInput {
    return {
      session,
      checkout: this.watch?.checkouts.get(cwdOf(session)) ?? null,
      link: this.#links.get(id),
      dismissed: this.#options.saved.dismissed(id),
      sentBack: this.#options.saved.sentBack(id),
      config: this.#options.config(),
      clockOffset: this.watch?.clockOffset ?? 0,
    }
  }

  #seenAgents(watch: MachineWatch): AgentView[] {
    const { name } = this.machine
    const before = this.#rows
    const now = Date.now()
    const recent = watch.found.filter((session) => watch.sessions.isListed(session, now + watch.clockOffset))
    const { ignore } = this.#options.config()
    const listed = recent.filter((session) => !isIgnored(cwdOf(session), ignore, watch.seen?.host.home ?? ''))
    this.#ignored = recent.length - listed.length
    this.#rows = new Map()
    for (const session of listed) {
      const id = agentIdOf(name, session)
      this.#rows.set(id, rowOf(this.#inputOf(id, session), before.get(id), name, now))
    }
    const isNews = ([id, row]: [string, Row]): boolean => !sameNeighbour(row, before.get(id))
    if (before.size > 0 && this.#rows.size === before.size && !this.#rows.entries().some(isNews)) return this.agents
    return withNeighbours(
      Array.from(this.#rows.values(), ({ view, input: { session, checkout } }) => ({ view, session, checkout })),
    )
  }

  #unseenAgents(): AgentView[] {
    const known = this.#known
    this.#rows.clear()
    if (!known || !this.machine.watched) return []
    const { recent } = this.#options.config()
    const over = ({ state, lastActivityAt }: AgentView): boolean =>
      (state === 'ended' || state === 'died') && Date.now() - lastActivityAt > recent
    return known.agents.filter((agent) => !over(agent)).map((agent) => unseenAgent(agent, known.seenAt))
  }

  #knownFrom(watch: MachineWatch, { host, checkedAt }: Observation): LastKnown {
    const previous = this.#known
    const { user, os, bootId } = host
    const rebooted = previous?.bootId && bootId && previous.bootId !== bootId
    const rebootedAt = rebooted ? Date.now() : (previous?.rebootedAt ?? null)
    return {
      seenAt: checkedAt,
      agents: this.agents,
      folders: watch.sessions.movedFolders,
      user,
      os,
      bootId,
      rebootedAt,
    }
  }

  #machineView(previous: MachineView | null): MachineView {
    const { name, local, watchable, ssh, tailnet } = this.machine
    const seen = this.obstacle === null ? this.watch?.seen : null
    const unseen = unseenAgents(seen?.processes ?? []).filter(
      (process) => !this.#options.seenElsewhere(seen?.host.bootId ?? null, process),
    )
    const gaps = [
      ...(seen?.gaps ?? []),
      ...(this.watch?.result?.gaps ?? []),
      ...unseenGap(unseen),
      ...(this.watch?.checkouts.refusals.values() ?? []),
    ]
    const known = this.machine.watched ? this.#known : null
    return {
      name,
      local,
      watchable,
      visibility: visibilityOf(this.machine, this.obstacle ?? gaps, previous?.visibility ?? null, Date.now()),
      ssh: ssh?.destination ?? null,
      tailnet,
      user: known?.user ?? null,
      os: known?.os ?? tailnet?.os ?? null,
      checkedAt: known?.seenAt ?? null,
      checked:
        seen && this.watch
          ? [
              'Running processes',
              ...this.watch.sessions.places,
              ...this.heartbeats.map((entry) => `Heartbeat ${entry.name}`),
            ]
          : [],
      clockOffset: this.watch?.clockOffset ?? 0,
      actions: actionsAreOn(this.#options.config().actions, this.machine),
      unseenAgents: unseen.length,
      ignored: seen ? this.#ignored : 0,
      rebootedAt: known?.rebootedAt ?? null,
    }
  }
}

function unseenGap(unseen: ProcessInfo[]): Gap[] {
  if (unseen.length === 0) return []
  const where = new Set(unseen.map(({ reach, user }) => (reach === 'container' ? 'in a container' : `as ${user}`)))
  return [
    {
      reason: 'unseen-agents',
      detail: `${counted(unseen.length, 'agent')} running ${[...where].join(' or ')} can’t be read.`,
    },
  ]
}
