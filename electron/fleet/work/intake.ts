/** Takes in what the sessions of one machine contributed: those that are followed, and those that ran while nothing watched. */
import type { Config } from '../../../shared/config.ts'
import { day, hour, minute, second } from '../../../shared/duration.ts'
import type { Repository } from '../../../shared/observation.ts'
import type { AgentView } from '../../../shared/snapshot.ts'
import type { Probe } from '../../probe/probe.ts'
import type { Session } from '../../sessions/agent-sessions.ts'
import { judgingVersion } from '../../sessions/cache-version.ts'
import { yieldIfBusy } from '../../sessions/yield-if-busy.ts'
import { agentIdOf } from '../../status/agent-view.ts'
import { isIgnored } from '../../status/ignore.ts'
import { cwdOf, lastActivityOf, lastWriteOf, membersOf } from '../../status/observed-session.ts'
import { refusedContributions } from '../../work/refused.ts'
import { type Contribution, contributionsOf, withView } from '../../work/contribution.ts'
import { apartFrom, repositoryOf } from '../../work/repository.ts'
import { shortHash } from '../actable.ts'
import { type Activity, Checkouts } from '../checkouts.ts'
import type { FleetMember } from '../fleet-member.ts'
import type { MachineWatch } from '../machine-watch.ts'
import type { SavedState } from '../saved-state.ts'
import { withoutIssue } from './host-answers.ts'
import { pastSessions } from './past-sessions.ts'
import type { KeptMachine, KeptSession } from './records.ts'
import { closedWorkKept } from './upkeep.ts'

export interface IntakeOptions {
  config: () => Config
  saved: SavedState
}

/** What the past was last read through and under, and whether all of it could be. */
interface Past {
  probe: Probe
  ignore: string[]
  isWhole: boolean
}

const firstStartGoesBack = 7 * day
/** A session in mid-turn changes with every row, and is judged whole each time. */
const inMidTurnEvery = 15 * second
const noteProgressEvery = 10 * minute

export class Intake {
  /** By agent id: the kept sessions that have gone on since, and are not read that far yet. */
  unread: ReadonlySet<string> = new Set()
  /** The agent ids of those that the machine follows. */
  followed: ReadonlySet<string> = new Set()
  /** What could not be read, in words. */
  #faults = { followed: [] as string[], past: [] as string[] }
  readonly #member: FleetMember
  readonly #options: IntakeOptions
  /** All that went into the last taking of each followed session. */
  #taken = new Map<string, unknown[]>()
  readonly #judgedAt = new Map<string, number>()
  #past: Past | null = null

  constructor(member: FleetMember, options: IntakeOptions) {
    this.#member = member
    this.#options = options
  }

  get faults(): string[] {
    return [...new Set([...this.#faults.followed, ...this.#faults.past])]
  }

  /** Resolves to whether every followed session is taken in. */
  async takeFollowed(watch: MachineWatch): Promise<boolean> {
    const { saved, config } = this.#options
    const { name } = this.#member.machine
    const { sessions } = saved.work
    const { from } = this.#machine(watch)
    const views = new Map(this.#member.agents.map((view) => [view.id, view]))
    const found = new Map(watch.found.map((session) => [agentIdOf(name, session), session]))
    const [taken, unread] = [new Map<string, unknown[]>(), new Set<string>()]
    const faults: string[] = []
    let isWhole = true
    for (const [id, session] of found) {
      const cwd = cwdOf(session)
      const checkout = watch.checkouts.get(cwd)
      const inputs = [session, views.get(id), checkout, saved.proofs.factsOf(id), config()]
      if (this.#taken.get(id)?.every((each, index) => each === inputs[index])) {
        taken.set(id, inputs)
        continue
      }
      await yieldIfBusy()
      if (!this.#isCurrent(watch)) return false
      // The history can bring back a session of any age.
      const isOld = lastActivityOf(session) < Math.max(from, watch.now - closedWorkKept) && !sessions.get(id)
      const isKnown = !cwd.startsWith('/') || watch.checkouts.has(cwd)
      const outcome = isOld ? 'taken' : isKnown ? this.#take(watch, session, checkout, views.get(id)) : 'unread'
      if (!isOld && session.root && session.problem !== null && views.has(id))
        faults.push(`${session.root.source.file.path}: ${session.problem}`)
      const isRead = outcome !== 'unread' && session.problem === null
      if (outcome === 'taken' && isRead) taken.set(id, inputs)
      if (outcome === 'unread') isWhole = false
      if (!isRead && (sessions.get(id)?.writtenAt ?? lastWriteOf(session)) !== lastWriteOf(session)) unread.add(id)
    }
    for (const [id, kept] of sessions.all) {
      if (kept.machine !== name || found.has(id) || !kept.contributions.some(({ working }) => working)) continue
      sessions.set(id, { ...kept, contributions: kept.contributions.map((each) => withView(each, null)) })
    }
    for (const id of this.#judgedAt.keys()) if (!found.has(id)) this.#judgedAt.delete(id)
    this.#taken = taken
    this.unread = unread
    this.#faults.followed = faults
    this.followed = new Set(found.keys())
    return isWhole
  }

  /** Call once the followed sessions are taken in. It reads the past at most once for each connection. */
  async takePast(watch: MachineWatch): Promise<void> {
    const { probe, now } = watch
    const { ignore, recent } = this.#options.config()
    const machine = this.#machine(watch)
    if (!probe) return
    const isIgnoreNew = ignore.join('\n') !== machine.ignore.join('\n')
    if (this.#past?.probe !== probe || (isIgnoreNew && this.#past.ignore !== ignore)) {
      const past: Past = { probe, ignore, isWhole: false }
      this.#past = past
      const since = isIgnoreNew ? Math.min(machine.readUntil, now - closedWorkKept) : machine.readUntil - hour
      const edge = Math.max(machine.from, since)
      past.isWhole = now - edge < recent || (await this.#readPast(watch, probe, edge))
      if (!this.#isCurrent(watch) || watch.probe !== probe) return
    }
    // What could not be read is tried again at the next start, for as long as a first start would.
    const readUntil = this.#past.isWhole ? now : Math.max(machine.readUntil, now - firstStartGoesBack)
    if (isIgnoreNew || Math.abs(readUntil - machine.readUntil) > noteProgressEvery)
      this.#options.saved.work.machines.set(this.#machineId, { ...machine, readUntil, ignore })
  }

  get #machineId(): string {
    return this.#options.saved.work.machineId(this.#member.machine.name)
  }

  #machine(watch: MachineWatch): KeptMachine {
    const { machines } = this.#options.saved.work
    const from = watch.now - firstStartGoesBack
    const known = machines.get(this.#machineId) ?? { from, readUntil: from, ignore: this.#options.config().ignore }
    const machine = { ...known, machine: this.#member.machine.name, home: watch.seen?.host.home ?? '' }
    machines.set(this.#machineId, machine)
    return machine
  }

  /** A rename or a stop closes the member, and nothing may be filed under its name after that. */
  #isCurrent(watch: MachineWatch): boolean {
    return this.#member.watch === watch && watch.obstacle === null
  }

  async #readPast(watch: MachineWatch, probe: Probe, since: number): Promise<boolean> {
    const { saved, config } = this.#options
    const { name } = this.#member.machine
    const home = watch.seen?.host.home ?? ''
    const faults: string[] = []
    const checkouts = new Checkouts()
    // Other repositories of the machine help to place a worktree that is gone.
    const folders = new Map<string, Activity>()
    const sessions = pastSessions({
      files: probe.background,
      home,
      folders: watch.sessions.folders,
      folds: saved.folds(name),
      checks: config().audit.checks,
      proofs: saved.proofs.all,
      since,
      faults,
      isKnown: ({ agent, sessionId }, writtenAt) => {
        const id = agentIdOf(name, { kind: agent.kind, sessionId })
        return this.followed.has(id) || (saved.work.sessions.get(id)?.writtenAt ?? 0) >= writtenAt
      },
    })
    for await (const session of sessions) {
      const cwd = cwdOf(session)
      if (!cwd.startsWith('/') || this.followed.has(agentIdOf(name, session))) continue
      if (isIgnored(cwd, config().ignore, home)) continue
      if (!folders.has(cwd)) folders.set(cwd, { activityAt: 0, branch: session.root?.situation.details.branch ?? null })
      await checkouts.refresh(probe, folders, home)
      if (!this.#isCurrent(watch)) return false
      this.#take(watch, session, checkouts.get(cwd))
    }
    this.#faults.past = faults
    return faults.length === 0
  }

  #take(
    watch: MachineWatch,
    session: Session,
    found: Repository | null,
    row?: AgentView,
  ): 'taken' | 'later' | 'unread' {
    const { saved, config } = this.#options
    const id = agentIdOf(this.#member.machine.name, session)
    const [cwd, { root }, before] = [cwdOf(session), session, saved.work.sessions.get(id)]
    const writtenAt = lastWriteOf(session)
    // The checkout may have moved on, or gone, since a finished session used it.
    const checkout = before?.writtenAt === writtenAt ? before.checkout : (found ?? before?.checkout)
    if (!root || !checkout || isIgnored(cwd, config().ignore, watch.seen?.host.home ?? '')) return 'taken'
    const view = row ?? this.#member.viewOf(session)
    const named = (all: Contribution[]): Contribution[] =>
      (saved.correction(id) === 'none' ? withoutIssue(all) : all).map((each) => withView(each, view))
    const versions = membersOf(session).map(({ source }) => source.version)
    const stamp = shortHash(judgingVersion, config().audit.checks, versions, saved.proofs.factsOf(id))
    const isTooSoon =
      view.state === 'working' && performance.now() < (this.#judgedAt.get(id) ?? -Infinity) + inMidTurnEvery
    if (before && (before.stamp === stamp || isTooSoon || session.problem !== null)) {
      saved.work.sessions.set(id, { ...before, contributions: named(before.contributions) })
      return isTooSoon && before.stamp !== stamp ? 'later' : 'taken'
    }
    if (session.problem !== null) return 'taken'
    const loaded = session.loaded()
    const refusal = membersOf(session).find((member) => member.refusal)?.refusal
    if (!loaded && !refusal) return membersOf(session).some(({ behind }) => behind) ? 'unread' : 'taken'
    this.#judgedAt.set(id, performance.now())
    for (const sessionId of loaded?.continues ?? [])
      saved.work.sessions.delete(agentIdOf(view.machine, { ...session, sessionId }))
    const machineId = this.#machineId
    const known = saved.work.contributions.map(({ repository }) => repository)
    const repository = apartFrom(known, repositoryOf(checkout, machineId, config().gitea))
    const input = { view, checkout, machineId, repository }
    const branch = root.situation.details.branch ?? checkout.branch
    const times = { until: writtenAt, lastActivityAt: writtenAt - watch.clockOffset }
    const fresh = loaded
      ? contributionsOf({ ...input, loaded })
      : refusedContributions({ ...input, ...times, branch, refusal: refusal ?? '' }, before?.contributions ?? [])
    saved.work.sessions.set(id, {
      machine: view.machine,
      kind: session.kind,
      path: root.source.file.path,
      cwd,
      writtenAt,
      stamp,
      checkout: { ...checkout, head: null, commits: [] },
      clues: root.clues,
      contributions: named(fresh.map((each) => carriedOver(each, before))),
    })
    return 'taken'
  }
}

/** Gitea may not have answered yet, and a clock offset that is measured again must not pass for new work. */
function carriedOver(fresh: Contribution, before: KeptSession | undefined): Contribution {
  const old = before?.contributions.find(({ branch }) => branch === fresh.branch)
  if (!old) return fresh
  const isOffsetSame = Math.abs(old.lastActivityAt - old.until - (fresh.lastActivityAt - fresh.until)) < minute
  const isSteady = isOffsetSame || old.until === fresh.until
  const lastActivityAt = isSteady ? old.lastActivityAt + (fresh.until - old.until) : fresh.lastActivityAt
  return { ...fresh, issue: old.issue, lastActivityAt }
}
