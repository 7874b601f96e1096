/** A followed session and its copies, judged again when one of their files or proofs changes. */
import { messageOf } from '../../shared/errors.ts'
import { excerpt } from '../../shared/excerpt.ts'
import type { StoredFact } from '../../shared/correction.ts'
import type { AuditSummary } from '../../shared/snapshot.ts'
import type { Agent } from '../agents/agent.ts'
import type { Family } from '../agents/families.ts'
import { summaryOf } from '../status/review.ts'
import { isSame } from '../unchanged.ts'
import type { Fold } from './fold.ts'
import type { FollowedSource, SourceState } from './followed-source.ts'
import { successorOf } from './lineage.ts'
import { auditOf, type LoadedSession, openLineage, proofsOf, type StoredProofs } from './open.ts'

/** A huge session that never rests may spend this share of the time on being judged. */
const timeShare = 0.02
/** A session with fewer events is judged in a few milliseconds, and a bookmark would only cost memory. */
const bookmarkFrom = 1000

export class LiveLineage {
  readonly #agent: Agent
  readonly #stored: StoredProofs
  #judgedProofs: StoredFact[] = []
  #families: Family<FollowedSource>[] = []
  #judged: SourceState[] = []
  #summaries = new Map<string, AuditSummary>()
  readonly #bookmarks = new WeakMap<Fold, LoadedSession['bookmark']>()
  #failure: string | null = null
  #notBefore = 0

  constructor(agent: Agent, stored: StoredProofs) {
    this.#stored = stored
    this.#agent = agent
  }

  get families(): Family<FollowedSource>[] {
    return this.#families
  }

  /** Those that have not been handed over to another. */
  get standing(): Family<FollowedSource>[] {
    return this.#families.filter((family) => successorOf(family, this.#families) === family)
  }

  /** Why it could not be judged. */
  get failure(): string | null {
    return this.#failure
  }

  adopt(families: Family<FollowedSource>[]): void {
    this.#families = families
  }

  summaryOf(sessionId: string): AuditSummary | null {
    return this.#summaries.get(sessionId) ?? null
  }

  /** Empty until every source has been folded whole, since a verdict on a part would pass for the whole story. */
  loaded(): LoadedSession[] {
    if (this.#isBehind) return []
    const agent = this.#agent
    return openLineage(
      this.#families.flatMap(({ sessionId, root: { whole, source, problem }, children }) => {
        const folds = children.flatMap((child) => child.whole ?? [])
        return whole && problem === null ? { agent, sessionId, source, problem, root: whole, children: folds } : []
      }),
      this.#stored,
    ).map((session) => ({ ...session, bookmark: this.#bookmarkOf(session) }))
  }

  /** Whether `judge` has work to do. */
  get isDue(): boolean {
    if (!isSame(this.#proofs, this.#judgedProofs)) return true
    const states = this.#sources.map(({ state }) => state)
    if (isSame(states, this.#judged)) return false
    const busy =
      this.#families.every(
        ({ root }) => root.situation.turn?.phase === 'running' || this.#judged.includes(root.state),
      ) && this.#families.some(({ root }) => root.situation.turn?.phase === 'running')
    return !busy || this.#isBehind || performance.now() >= this.#notBefore
  }

  judge(): void {
    const started = performance.now()
    this.#judged = this.#sources.map(({ state }) => state)
    this.#judgedProofs = this.#proofs
    this.#summaries = new Map()
    this.#failure = null
    try {
      for (const session of this.loaded()) this.#summaries.set(session.sessionId, summaryOf(auditOf(session)))
    } catch (error) {
      this.#failure = `Vantage could not judge this session: ${excerpt(messageOf(error), 300)}`
    }
    this.#notBefore = started + (performance.now() - started) / timeShare
  }

  #bookmarkOf({ root, children }: LoadedSession): LoadedSession['bookmark'] {
    const events = [root, ...children].reduce((sum, { ledger }) => sum + ledger.events, 0)
    if (events >= bookmarkFrom && !this.#bookmarks.has(root)) this.#bookmarks.set(root, {})
    return this.#bookmarks.get(root)
  }

  get #sources(): FollowedSource[] {
    return this.#families.flatMap(({ root, children }) => [root, ...children])
  }

  get #proofs(): StoredFact[] {
    return proofsOf(
      this.#agent.kind,
      this.#families.map(({ sessionId }) => sessionId),
      this.#stored,
    )
  }

  get #isBehind(): boolean {
    return this.#sources.some(({ behind, refusal }) => behind || refusal !== null)
  }
}
