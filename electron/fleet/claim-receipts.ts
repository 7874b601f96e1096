/** The results of Verify now, by agent id. They are cached, since every look at a machine asks whether one is new. */
import { isDeepStrictEqual } from 'node:util'
import type { Shelf, Storage } from '../../shared/storage.ts'
import type { Proof } from '../../shared/proof.ts'
import type { ReceiptsOf } from '../../shared/verify.ts'
import { agentIdOf } from '../status/agent-view.ts'
import { verifyProofOf, type VerifyResult } from './verify-proof.ts'

const mostPerSession = 50

/** Format 2 stored the run itself, with the claim that it was for. */
type Stored = Proof | (VerifyResult & { claim: { at: number } })

const opened = (stored: Stored[]): Proof[] =>
  stored.map((each) => ('claim' in each ? verifyProofOf(each, each.claim.at) : each))

export class ClaimReceipts {
  readonly #shelf: Shelf<Stored[]>
  readonly #known = new Map<string, Proof[]>()

  constructor(storage: Storage) {
    this.#shelf = storage.shelf('claim-receipts')
    this.reload()
  }

  /** Takes in what another process added, or a rename moved. */
  reload(): void {
    const stored = this.#shelf.all()
    for (const id of this.#known.keys()) if (!stored.has(id)) this.#known.delete(id)
    for (const [id, list] of stored) {
      const proofs = opened(list)
      if (!isDeepStrictEqual(proofs, this.#known.get(id))) this.#known.set(id, proofs)
    }
  }

  /** Newest first. */
  of(agentId: string): readonly Proof[] | undefined {
    return this.#known.get(agentId)
  }

  on(machine: string): ReceiptsOf {
    return (kind, sessionId) => (this.#known.size > 0 ? this.of(agentIdOf(machine, { kind, sessionId })) : undefined)
  }

  add(agentId: string, proof: Proof): void {
    const stored = [proof, ...(this.#shelf.get(agentId) ?? [])].slice(0, mostPerSession)
    this.#known.set(agentId, opened(stored))
    this.#shelf.set(agentId, stored)
  }
}
