/** What the engine keeps in the store. The user's choices are cached, since every render asks for them. */
import type { Machine } from '../../shared/machine.ts'
import type { AgentView, HeartbeatView } from '../../shared/snapshot.ts'
import type { Shelf } from '../../shared/storage.ts'
import type { TailnetNode } from '../discovery/tailscale-status.ts'
import type { Store } from '../store/store.ts'
import type { FoldShelf, SavedFold } from '../sessions/fold.ts'
import type { Folders } from '../sessions/machine-sessions.ts'
import { isSame } from '../unchanged.ts'
import type { SendingBack } from './actable.ts'
import { fromFormat1 } from './format-1.ts'
import { Launches } from './launches.ts'
import { ProofStore } from './proof-store.ts'
import { WorkRecords } from './work/records.ts'

/** A machine as it was when it was last seen. */
export interface LastKnown {
  seenAt: number
  agents: AgentView[]
  /** Moved folders that hold sessions. */
  folders: Folders
  user: string
  os: string
  bootId: string | null
  rebootedAt: number | null
}

const dismissalsKept = 200

export class SavedState {
  readonly proofs: ProofStore
  readonly launches: Launches
  readonly work: WorkRecords
  readonly #store: Store
  readonly #dismissed: Map<string, string[]>
  readonly #corrections: Map<string, number | 'none'>
  #sentBack: Map<string, SendingBack>
  readonly #savedRows = new Map<string, Map<string, AgentView>>()

  constructor(store: Store) {
    this.#store = store
    this.proofs = new ProofStore(store)
    this.launches = new Launches(store.shelf('launches'))
    this.work = new WorkRecords(store)
    this.#dismissed = store.dismissed.all()
    this.#corrections = store.corrections.all()
    this.#sentBack = store.shelf<SendingBack>('sent-back').all()
  }

  /** Takes in what the app changed while this process, such as `vantage watch`, was running. */
  reload(): void {
    this.proofs.reload()
    this.work.dropped.reload()
    this.#dismissed.clear()
    for (const [id, keys] of this.#store.dismissed.all()) this.#dismissed.set(id, keys)
    this.#sentBack = this.#store.shelf<SendingBack>('sent-back').all()
    this.#corrections.clear()
    for (const [id, issue] of this.#store.corrections.all()) this.#corrections.set(id, issue)
  }

  /** Call with each new list of machines. `beforeMove` gets the names whose records are about to change hands. */
  followNames(machines: Machine[], beforeMove: (names: Set<string>) => void = () => {}): void {
    const { names } = this.#store
    beforeMove(names.affectedBy(machines))
    if (!names.follow(machines)) return
    this.#savedRows.clear()
    this.work.sessions.reload()
    this.work.machines.reload()
    this.reload()
  }

  get tailnet(): Shelf<TailnetNode[]> {
    return this.#store.shelf('tailnet')
  }

  folds(machine: string): FoldShelf {
    return this.#store.folds<SavedFold>(machine)
  }

  lastKnown(machine: string): LastKnown | null {
    const known = this.#store.lastKnown<LastKnown>().get(machine)
    const rows = this.#rowShelf(machine).all()
    this.#savedRows.set(machine, rows)
    // Format version 1 kept the rows in the machine's own record.
    return known && { ...known, agents: known.agents.length > 0 ? known.agents.map(fromFormat1) : [...rows.values()] }
  }

  /** A record for each row, so that one change among thousands costs one write. */
  #rowShelf(machine: string): Shelf<AgentView> {
    return this.#store.shelf(`last-known/${machine}`)
  }

  #saveRows(machine: string, agents: AgentView[]): void {
    const shelf = this.#rowShelf(machine)
    const before = this.#savedRows.get(machine) ?? shelf.all()
    const rows = new Map(agents.map((agent) => [agent.id, agent]))
    for (const [id, row] of rows) if (!isSame(row, before.get(id))) shelf.set(id, row)
    for (const id of before.keys()) if (!rows.has(id)) shelf.delete(id)
    this.#savedRows.set(machine, rows)
  }

  saveLastKnown(machine: string, known: LastKnown): void {
    this.#store.atomically(() => {
      this.#store.lastKnown<LastKnown>().set(machine, { ...known, agents: [] })
      this.#saveRows(machine, known.agents)
    })
  }

  heartbeats(): Map<string, HeartbeatView> {
    const views = this.#store.shelf<HeartbeatView[]>('heartbeats').get('all') ?? []
    return new Map(views.map((view) => [view.name, view]))
  }

  saveHeartbeats(views: HeartbeatView[]): void {
    if (views.length > 0) this.#store.shelf<HeartbeatView[]>('heartbeats').set('all', views)
  }

  dismissed(agentId: string): readonly string[] | undefined {
    return this.#dismissed.get(agentId)
  }

  dismiss(agentId: string, key: string): void {
    const keys = [...(this.#dismissed.get(agentId) ?? []), key].slice(-dismissalsKept)
    this.#dismissed.set(agentId, keys)
    this.#store.dismissed.set(agentId, keys)
  }

  undismiss(agentId: string, key: string): void {
    const keys = this.#dismissed.get(agentId)?.filter((each) => each !== key) ?? []
    this.#dismissed.set(agentId, keys)
    this.#store.dismissed.set(agentId, keys)
  }

  sentBack(agentId: string): SendingBack | null {
    return this.#sentBack.get(agentId) ?? null
  }

  noteSentBack(agentId: string, sent: SendingBack): void {
    this.#sentBack.set(agentId, sent)
    this.#store.shelf<SendingBack>('sent-back').set(agentId, sent)
  }

  correction(agentId: string): number | 'none' | null {
    return this.#corrections.get(agentId) ?? null
  }

  correct(agentId: string, issue: number | 'none' | 'auto'): void {
    if (issue === 'auto') this.#store.corrections.delete(agentId)
    else this.#store.corrections.set(agentId, issue)
    this.reload()
  }
}
