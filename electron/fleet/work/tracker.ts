/** Keeps the work items: puts what sessions contributed beside what git and the code host say, and notes what has left. */
import { day, hour, second } from '../../../shared/duration.ts'
import { excerpt } from '../../../shared/excerpt.ts'
import type { Repository } from '../../../shared/observation.ts'
import type { AgentView, Problem } from '../../../shared/snapshot.ts'
import { someOf } from '../../../shared/verify.ts'
import type { FileDiff, WorkItem } from '../../../shared/work.ts'
import type { Gitea } from '../../gitea/gitea.ts'
import { isSame, keptItems } from '../../unchanged.ts'
import { hasLeft, type Seen, workItemsOf } from '../../work/items.ts'
import { changedAtOf, type Piece, piecesOf, queryOf } from '../../work/pieces.ts'
import type { FleetMember } from '../fleet-member.ts'
import { abridged } from './abridged.ts'
import { hostFactsOf, linkIssue } from './host-answers.ts'
import type { IntakeOptions } from './intake.ts'
import { linkedRow, type Tie } from './linked-rows.ts'
import type { Wanted } from './looks.ts'
import { MachineWork } from './machine-work.ts'
import type { Closing, WorkRecords } from './records.ts'
import { forgetClosed, forgetIgnored } from './upkeep.ts'

export interface TrackerOptions extends IntakeOptions {
  members: () => FleetMember[]
  gitea: Gitea
  onChange(): void
}

/** Asking is what keeps the code host's answers fresh. */
const askHostEvery = 15 * second
/** Work that git can't find, or that has come to nothing, may be on a disk that is not mounted, or in a stash. */
const vanishedWorkWatched = 7 * day

export class WorkTracker {
  /** Newest first. An item that has not changed keeps its identity, and so does the list. */
  items: WorkItem[] = []
  /** The same, for the windows. */
  abridged: WorkItem[] = []
  readonly #options: TrackerOptions
  readonly #records: WorkRecords
  #machines = new Map<string, MachineWork>()
  /** Those that are neither merged nor dropped, by id. */
  #pieces = new Map<string, Piece>()
  #ties = new Map<string, Tie>()
  #closedTies = new Map<string, Tie>()
  /** The repositories in which git has seen a change, which may be a push, since the code host was last asked. */
  readonly #moved = new Map<string, Repository['remotes']>()
  #version = -1
  #isStale = true
  #sight = ''
  #ignore: string[] | null = null
  #madeAt = 0
  #tidiedAt = performance.now()

  constructor(options: TrackerOptions) {
    this.#options = options
    this.#records = options.saved.work
  }

  /** Names the sessions that could not be read. */
  get problems(): Problem[] {
    const faults = [...this.#machines].flatMap(([name, { intake }]) =>
      intake.faults.map((fault) => `${name}: ${excerpt(fault, 400)}`),
    )
    return faults.length > 0 ? [{ kind: 'work', text: `Work may be missing from Review. ${someOf(faults)}` }] : []
  }

  /** Call when the code host has answered, or the config has changed. */
  touch(): void {
    this.#isStale = true
  }

  /** Call after the fleet has made its rows. It starts whatever must be read or asked, and never waits. */
  update(): void {
    const { ignore, gitea } = this.#options.config()
    if (ignore !== this.#ignore) forgetIgnored(this.#records, (this.#ignore = ignore))
    this.#followMachines()
    const now = performance.now()
    if (gitea.length > 0 && this.#pieces.size > 0 && now - this.#madeAt > askHostEvery) this.#isStale = true
    if (now - this.#tidiedAt > hour) {
      this.#tidiedAt = now
      const open = [...this.#pieces.values()].flatMap(({ contributions }) =>
        contributions.map(({ agentId }) => agentId),
      )
      forgetClosed(this.#records, new Set(open), Date.now())
    }
    while (this.#isStale || this.#version !== this.#records.version) {
      this.#isStale = false
      this.#madeAt = now
      if (this.#version !== this.#records.version) this.#group()
      this.#make()
    }
  }

  /** Rows with their `workId`. What was to review of a session goes with its work. */
  linked(agents: AgentView[]): AgentView[] {
    if (this.#ties.size + this.#closedTies.size === 0) return agents
    return agents.map((view) => linkedRow(view, this.#ties.get(view.id) ?? this.#closedTies.get(view.id)))
  }

  /** Resolves once nothing is being read, and git and the code host have answered. The host gets `patience` for each answer. */
  async settled(patience: number): Promise<void> {
    const { gitea } = this.#options
    for (let round = 0; round < 10; round++) {
      this.update()
      await Promise.all([...this.#machines.values()].map((machine) => machine.settled()))
      this.update()
      await gitea.settled(patience)
      const isAnswered = !this.#isStale
      this.update()
      if (isAnswered && !this.#machines.values().some(({ isBusy }) => isBusy)) return
    }
  }

  /** By its id or the start of it. */
  item(wanted: string): WorkItem {
    const found = this.items.filter(({ id }) => wanted !== '' && id.startsWith(wanted))
    const [item] = found
    if (!item) throw new Error(`No open work has an id that starts with "${wanted}". It may be merged or dropped.`)
    if (found.length > 1)
      throw new Error(`"${wanted}" starts ${found.length} ids: ${found.map(({ id }) => id).join(', ')}.`)
    return item
  }

  placeOf(id: string): { member: FleetMember; folder: string; remotes: Repository['remotes'] } {
    const item = this.item(id)
    const member = this.#machines.get(item.machine)?.member
    const newest = this.#pieces.get(item.id)?.newest
    if (!member || !newest) throw new Error(`${item.machine} is not watched now.`)
    return { member, folder: item.git?.worktree ?? newest.folders.at(-1) ?? '', remotes: newest.remotes }
  }

  /** Asks git and the code host again, about one item or all. Resolves once git has answered. */
  async look(id?: string): Promise<void> {
    const piece = id === undefined ? undefined : this.#pieces.get(id)
    if (id !== undefined && !piece) return
    this.#options.gitea.lookAgain(piece?.newest.remotes)
    this.#changed()
    await Promise.all(
      [...this.#machines.values()].flatMap(({ looks }) => (piece ? looks?.again([piece.id]) : looks?.refresh()) ?? []),
    )
    this.update()
  }

  async diff(id: string, path: string): Promise<FileDiff> {
    const item = this.item(id)
    const probe = this.#machines.get(item.machine)?.looks?.probe
    const git = this.#records.facts.get(item.id)?.git
    if (!probe || !git) throw new Error(`Its changes can’t be read now. ${item.unseen ?? ''}`.trim())
    return probe.git.diff(git, path)
  }

  /** Dropped work comes back when a session changes something on it. */
  drop(id: string, on: boolean): void {
    const piece = this.#pieces.get(id)
    if (!on) this.#records.dropped.delete(id)
    else if (piece) this.#records.dropped.set(id, closingOf(piece))
    else if (!this.#records.dropped.get(id)) throw new Error('This work is no longer there.')
    this.#changed()
  }

  /** Has its machine follow a session of some work again, however old. Does nothing for one that is followed or unknown. */
  async recall(agentId: string): Promise<void> {
    const kept = this.#records.sessions.get(agentId)
    const member = this.#options.members().find(({ machine }) => machine.name === kept?.machine)
    if (!kept || !member?.watch || member.sessionOf(agentId)) return
    await member.watch.sessions.recall(kept.kind, kept.path, member.watch.files)
    await member.watch.read()
  }

  close(): void {
    for (const { looks } of this.#machines.values()) looks?.close()
  }

  #changed(): void {
    this.#isStale = true
    this.#options.onChange()
  }

  #followMachines(): void {
    const before = this.#machines
    this.#machines = new Map()
    for (const member of this.#options.members()) {
      const known = before.get(member.machine.name)
      const machine = known?.member === member ? known : this.#newMachine(member)
      this.#machines.set(member.machine.name, machine)
      machine.follow()
    }
    for (const [name, machine] of before) if (this.#machines.get(name) !== machine) machine.close()
    const sight = [...this.#machines.keys()].map((name) => `${name} ${this.#whyUnseen(name)}`).join('\n')
    if (sight !== this.#sight) this.#isStale = true
    this.#sight = sight
  }

  #newMachine(member: FleetMember): MachineWork {
    const { facts } = this.#records
    return new MachineWork(member, {
      ...this.#options,
      onFacts: (id, git) => {
        const before = facts.get(id)
        const { newest } = this.#pieces.get(id) ?? {}
        if (newest && before && !isSame(before.git, git, 'lookedAt'))
          this.#moved.set(newest.repository.key, newest.remotes)
        facts.set(id, { git, host: before?.host ?? null })
      },
      onChange: () => this.#changed(),
    })
  }

  #whyUnseen(name: string): string | null {
    const machine = this.#machines.get(name)
    if (!machine?.member.machine.watched) return `${name} is not watched now.`
    const { obstacle } = machine.member
    if (obstacle?.reason === 'connecting') return `Vantage is connecting to ${name}.`
    return obstacle ? `${name} can’t be seen. ${obstacle.detail}` : machine.failure
  }

  #group(): void {
    const { merged, dropped, bases, contributions, version } = this.#records
    this.#version = version
    const mergedUntil = new Map([...merged.all].map(([id, { updatedAt }]) => [id, updatedAt]))
    const pieces = piecesOf(contributions, { mergedUntil, bases: new Set(bases.all.keys()) })
    const isOpen = (piece: Piece): boolean =>
      [merged, dropped].every((shelf) => closingOf(piece).changedAt > (shelf.get(piece.id)?.changedAt ?? -Infinity))
    this.#pieces = new Map(pieces.filter(isOpen).map((piece) => [piece.id, piece]))
    this.#closedTies = new Map()
    for (const piece of piecesOf(contributions, { mergedUntil: new Map(), bases: new Set(bases.all.keys()) })) {
      const closing = dropped.get(piece.id) ?? merged.get(piece.id)
      if (!closing || closing.vanished) continue
      for (const { agentId, current } of piece.contributions)
        if (current) this.#closedTies.set(agentId, { closedAt: closing.updatedAt })
    }
  }

  #make(): void {
    for (const remotes of this.#moved.values()) this.#options.gitea.lookAgain(remotes)
    this.#moved.clear()
    const pieces = [...this.#pieces.values()]
    const hosts = new Map(pieces.map((piece) => [piece, this.#askHost(piece)]))
    const byMachine = Map.groupBy(pieces, ({ newest }) => newest.machine)
    for (const [name, { looks }] of this.#machines)
      looks?.want(new Map(byMachine.get(name)?.map((piece) => [piece.id, this.#wanted(piece)])))
    const open = [...hosts]
      .flatMap(([piece, host]) => this.#seen(piece, host) ?? [])
      // Sessions that only ran commands are no work until git has found a change.
      .filter(({ piece, git }) => git !== null || piece.newest.changedAt !== null)
    const items = keptItems(this.items, workItemsOf(open), ({ id }) => id)
    if (items !== this.items) this.abridged = items.map(abridged)
    this.items = items
    this.#ties = new Map()
    for (const { id, sessions } of this.items.toReversed())
      for (const { agentId } of sessions) this.#ties.set(agentId, { workId: id })
  }

  #askHost(piece: Piece): Pick<Seen, 'host' | 'unseen'> {
    const { gitea, saved, config } = this.#options
    if (config().gitea.length === 0) return { host: null, unseen: null }
    for (const { agentId, machine } of piece.contributions) {
      const rows = this.#machines.get(machine)?.member.agents
      if (!rows?.some(({ id }) => id === agentId))
        linkIssue(agentId, this.#records.facts.get(piece.id)?.git ?? null, gitea, saved)
    }
    return hostFactsOf(piece, gitea, saved)
  }

  #wanted(piece: Piece): Wanted {
    const { git = null, host = null } = this.#records.facts.get(piece.id) ?? {}
    const query = queryOf(piece, git, host)
    const turns = piece.contributions.map(({ sessionId, working, until }) => `${sessionId} ${working || until}`)
    return { key: turns.join(), query, gitFolder: git?.gitFolder, base: git?.base.name }
  }

  /** Null for work that is not to be listed. */
  #seen(piece: Piece, { host, unseen: hostUnseen }: Pick<Seen, 'host' | 'unseen'>): Seen | null {
    const { facts, merged, vanished, bases } = this.#records
    const { id, newest, contributions } = piece
    const git = facts.get(id)?.git ?? null
    const look = this.#machines.get(newest.machine)?.looks?.of(id)
    const isUnread = contributions.some(({ machine, agentId }) =>
      this.#machines.get(machine)?.intake.unread.has(agentId),
    )
    // A session that was last seen at work on a machine out of sight may have done anything since.
    const machines = [newest, ...contributions.filter(({ working }) => working)].map(({ machine }) => machine)
    const blind = machines.map((name) => this.#whyUnseen(name)).find(Boolean) ?? look?.failure ?? null
    // Each new commit leaves the host unanswered for a moment, and an agent is at work whatever the host says.
    const unseen = blind ?? (contributions.some(({ working }) => working) ? null : hostUnseen)
    const seen: Seen = { piece, git, gone: look?.gone ?? false, host, unseen }
    if (blind !== null || !look || isUnread) {
      if (vanished.get(id) === piece.updatedAt) return null
      return blind === null ? this.#untilAnswered(seen) : seen
    }
    const isOnBase = !look.gone && git !== null && git.branch === git.base.name && git.branch === piece.branch
    if (isOnBase && !piece.alone) {
      bases.set(id, true)
      return null
    }
    if (!hasLeft(seen)) {
      vanished.delete(id)
      return seen
    }
    const isMerged = !look.gone && (git?.merged === true || host?.pullRequest?.state === 'merged')
    if (isMerged || Date.now() - piece.updatedAt > vanishedWorkWatched) {
      merged.set(id, { ...closingOf(piece), ...(!isMerged && { vanished: true }) })
      facts.delete(id)
    } else vanished.set(id, piece.updatedAt)
    return null
  }

  /** Facts from before a turn must neither make it Ready nor send it away. */
  #untilAnswered(seen: Seen): Seen | null {
    const { piece, git } = seen
    if (!git) return null
    if (piece.contributions.some(({ working }) => working)) return seen
    if (this.items.some(({ id, state }) => id === piece.id && state === 'working')) {
      const contributions = piece.contributions.map((each) => ({ ...each, working: true }))
      return { ...seen, piece: { ...piece, contributions } }
    }
    return { ...seen, unseen: 'Vantage is reading its newest state.' }
  }
}

function closingOf({ updatedAt, newest }: Piece): Closing {
  return { updatedAt, changedAt: changedAtOf(newest) }
}
