/** The results of Verify now, by agent id. They are cached, since every look at a machine asks whether one is new. */
import { isDeepStrictEqual } from 'node:util'
import type { Shelf, Storage } from '../../shared/storage.ts'
import type { ClaimReceipt, ReceiptsOf } from '../../shared/verify.ts'
import { agentIdOf } from '../status/agent-view.ts'

const mostPerSession = 50

export class ClaimReceipts {
  readonly #shelf: Shelf<ClaimReceipt[]>
  readonly #known: Map<string, ClaimReceipt[]>

  constructor(storage: Storage) {
    this.#shelf = storage.shelf('claim-receipts')
    this.#known = this.#shelf.all()
  }

  /** Takes in what another process added, or a rename moved. */
  reload(): void {
    const stored = this.#shelf.all()
    for (const id of this.#known.keys()) if (!stored.has(id)) this.#known.delete(id)
    for (const [id, receipts] of stored)
      if (!isDeepStrictEqual(receipts, this.#known.get(id))) this.#known.set(id, receipts)
  }

  /** Newest first. */
  of(agentId: string): readonly ClaimReceipt[] | undefined {
    return this.#known.get(agentId)
  }

  on(machine: string): ReceiptsOf {
    return (kind, sessionId) => (this.#known.size > 0 ? this.of(agentIdOf(machine, { kind, sessionId })) : undefined)
  }

  add(agentId: string, receipt: ClaimReceipt): void {
    const receipts = [receipt, ...(this.#shelf.get(agentId) ?? [])].slice(0, mostPerSession)
    this.#known.set(agentId, receipts)
    this.#shelf.set(agentId, receipts)
  }
}
