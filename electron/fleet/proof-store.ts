/**
 * What decides a verdict and is in no transcript: the proofs of Verify now and of CI, and the user's corrections. They
 * are cached, since every look at a machine asks for them.
 */
import fs from 'node:fs'
import path from 'node:path'
import {
  type Correction,
  findingOf,
  isProof,
  isSameTurn,
  type Mark,
  type StoredFact,
  type TurnKey,
} from '../../shared/correction.ts'
import { messageOf } from '../../shared/errors.ts'
import type { Proof } from '../../shared/proof.ts'
import type { Shelf, Storage } from '../../shared/storage.ts'
import { type LoadedSession, proofKey, type StoredProofs } from '../sessions/open.ts'
import { partsOfId } from '../store/names/relabel.ts'
import { merged } from '../store/names/session-shelf.ts'
import { openStoreAsIs } from '../store/store.ts'
import { isSame, kept } from '../unchanged.ts'
import { proofOfStoredRun, type StoredRun } from './format-2.ts'

/** Of each origin, so that CI never pushes out a result of Verify now. */
const mostPerSession = 50

type Stored = Proof | StoredRun
type SessionNames = Pick<LoadedSession, 'agent' | 'sessionId' | 'continues'>

const none: readonly StoredFact[] = []

const opened = (stored: Stored[]): Proof[] => stored.map((each) => ('claim' in each ? proofOfStoredRun(each) : each))

function keyOf(agentId: string): string {
  const parts = partsOfId(agentId)
  return parts ? proofKey(parts.kind, parts.sessionId) : agentId
}

export class ProofStore {
  readonly #shelf: Shelf<Stored[]>
  /** By `proofKey`, which names no machine, so a rename has nothing to move. */
  readonly #correctionShelf: Shelf<Correction[]>
  #corrections = new Map<string, Correction[]>()
  readonly #known = new Map<string, StoredFact[]>()
  /** What `#known` is merged from: by its key, the list of each machine's copy of the session. */
  #lists = new Map<string, Map<string, Proof[]>>()
  /** Always the same map, which follows every change. */
  readonly all: StoredProofs = this.#known

  constructor(storage: Storage) {
    this.#shelf = storage.shelf('claim-receipts')
    this.#correctionShelf = storage.shelf('corrected-findings')
    this.reload()
  }

  /** Takes in what another process added. */
  reload(): void {
    this.#lists = new Map()
    for (const [id, list] of this.#shelf.all()) this.#take(id, opened(list))
    this.#corrections = this.#correctionShelf.all()
    const keys = new Set([...this.#lists.keys(), ...this.#corrections.keys()])
    for (const key of this.#known.keys()) if (!keys.has(key)) this.#known.delete(key)
    for (const key of keys) this.#merge(key)
  }

  /** Newest first. */
  of(agentId: string): readonly Proof[] {
    return this.factsOf(agentId).filter(isProof)
  }

  /** Its proofs and corrections. The list keeps its identity until it changes. */
  factsOf(agentId: string): readonly StoredFact[] {
    return this.#known.get(keyOf(agentId)) ?? none
  }

  /** It replaces an earlier mark on the same finding. */
  correct(session: SessionNames, correction: Correction): void {
    this.uncorrect(session, correction.turn, correction.mark)
    this.#change(proofKey(session.agent.kind, session.sessionId), (list) => [...list, correction])
  }

  /** The mark may have been made under an id that the session has since left behind. */
  uncorrect({ agent, sessionId, continues }: SessionNames, turn: TurnKey, mark: Mark): void {
    const isOther = (each: Correction): boolean =>
      findingOf(each.mark) !== findingOf(mark) || !isSameTurn(each.turn, turn)
    for (const id of [sessionId, ...continues]) this.#change(proofKey(agent.kind, id), (list) => list.filter(isOther))
  }

  #change(key: string, change: (list: Correction[]) => Correction[]): void {
    const list = change(this.#correctionShelf.get(key) ?? [])
    if (list.length > 0) this.#correctionShelf.set(key, list)
    else this.#correctionShelf.delete(key)
    this.#corrections.set(key, list)
    this.#merge(key)
  }

  /** CI's word replaces what it said before of the same check and work, but a cancelled run takes no answer back. A proof that is already stored costs no write. */
  add(agentId: string, proof: Proof): void {
    if (this.of(agentId).some((each) => isSame(each, proof))) return
    const isReplaced = ({ by, command, covers, result }: Proof): boolean =>
      by === 'ci' &&
      proof.by === 'ci' &&
      command === proof.command &&
      isSame(covers, proof.covers) &&
      (proof.result !== 'no-answer' || result === 'no-answer')
    const proofs = [proof, ...opened(this.#shelf.get(agentId) ?? []).filter((each) => !isReplaced(each))]
    const surplus = proofs.filter(({ by }) => by === proof.by).slice(mostPerSession)
    const left = proofs.filter((each) => !surplus.includes(each))
    this.#shelf.set(agentId, left)
    this.#take(agentId, left)
    this.#merge(keyOf(agentId))
  }

  #take(agentId: string, proofs: Proof[]): void {
    const key = keyOf(agentId)
    this.#lists.set(key, (this.#lists.get(key) ?? new Map<string, Proof[]>()).set(agentId, proofs))
  }

  #merge(key: string): void {
    const lists = [...(this.#lists.get(key)?.values() ?? [])]
    this.#known.set(
      key,
      kept(this.#known.get(key), [
        ...lists.reduce((all, list) => merged(all, list), []),
        ...(this.#corrections.get(key) ?? []),
      ]),
    )
  }
}

/** For a command that has no other use for the database, and so must neither make it nor fail on it. */
export function proofsIn(dataFolder: string, warn: (text: string) => void): StoredProofs {
  if (!fs.existsSync(path.join(dataFolder, 'vantage.db'))) return new Map()
  const lacking = (why: string): void => warn(`Results of Verify now and CI may be missing. ${why}`)
  try {
    const store = openStoreAsIs(dataFolder)
    const { all } = new ProofStore(store)
    for (const { text } of store.problems()) lacking(text)
    store.close()
    return all
  } catch (error) {
    lacking(messageOf(error))
    return new Map()
  }
}
