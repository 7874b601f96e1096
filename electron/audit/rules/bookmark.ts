/** Keeps the review of a session's finished turns, so that a new turn costs only itself. */
import { isDeepStrictEqual } from 'node:util'
import type { TimelineItem } from '../../../shared/audit.ts'
import { isCorrection, isProof, type StoredFact } from '../../../shared/correction.ts'
import type { AgentKind } from '../../../shared/vocabulary.ts'
import type { Ledger } from '../read/ledger.ts'
import { delegationsOf, type Handovers, handoversBefore, handoversOf, hasDelegated, staysApart } from './delegations.ts'
import { askedRuns } from './done-when.ts'
import { Evidence } from './evidence.ts'
import { type Cut, cutBefore, historyOf, isAfter, sessionStart, withRelayed } from './history.ts'
import { storedProofs } from './proofs.ts'
import { type Findings, findingsOf, forkReview, type Review, reviewTurn, startReview } from './review.ts'

export interface SessionLedgers {
  kind: AgentKind
  root: Ledger
  /** All descendants, in any order. */
  children: readonly Ledger[]
  /** The prompt ids of turns that a fork copied. They keep their numbers and their evidence, and count for nothing. */
  inherited?: ReadonlySet<string>
  /** With one, only what is new since the last time is judged. */
  bookmark?: Bookmark
}

/** The turns before a cut, as they were judged. */
interface Settled {
  cut: Cut
  review: Review
  handovers: Handovers
  /** The turns with a call that was still open, whose result may yet change them. */
  awaiting: number[]
  basis: unknown[]
  inherited: SessionLedgers['inherited']
  /** For `codeBefore`, by the time that was asked about. */
  code: Map<number, CodeUpTo>
}

interface CodeUpTo {
  cut: Cut
  evidence: Evidence
}

/** Belongs to one session. It holds only while nothing before it changes, which each use checks. */
export interface Bookmark {
  settled?: Settled
}

/** A result or a sub-agent often comes back just after the next prompt. */
const openTurns = 2

/** Goes on from the session's bookmark, if it has one that holds, and moves it on. */
export function review(
  session: SessionLedgers,
  proofs: readonly StoredFact[],
  timeline: TimelineItem[] | null,
): Findings {
  const { root, children, inherited, bookmark } = session
  const settled = takeSettled(session, proofs)
  const from = settled?.cut ?? sessionStart
  const history = historyOf(root, children, from)
  const handovers = handoversOf(root, children, history, settled?.handovers)
  const cut = bookmark && nextCut(session, handovers, from)
  let state =
    settled?.review ??
    startReview(root, storedProofs(proofs.filter(isProof), history), proofs.filter(isCorrection), timeline)
  const { audit } = state
  audit.delegations = audit.delegations
    .slice(0, state.spawns)
    .concat(delegationsOf(root, children, history, handovers, from))
  state.doneWhens.expectRuns(children)
  for (const turn of history) {
    if (bookmark && turn.number === cut?.number) {
      const awaiting = [...new Set(root.calls.map((call) => call.turn))].filter((index) => index < cut.index)
      bookmark.settled = {
        cut,
        review: state,
        handovers: handoversBefore(handovers, cut),
        awaiting,
        basis: basisOf(session, proofs, cut, awaiting),
        inherited,
        code: settled?.code ?? new Map<number, CodeUpTo>(),
      }
      state = forkReview(state)
    }
    reviewTurn(state, turn, inherited)
  }
  return findingsOf(state)
}

/** The evidence of all that was done before `until`, whatever was said of it. */
export function codeBefore(session: SessionLedgers, proofs: readonly StoredFact[], until: number): Evidence {
  const { root, children, bookmark } = session
  const settled = takeSettled(session, proofs)
  const kept = settled?.code.get(until)
  const history = historyOf(root, children, kept?.cut)
  let evidence =
    kept?.evidence ??
    new Evidence(root.cwd, settled?.review.evidence.stored ?? storedProofs(proofs.filter(isProof), history))
  for (const { entries, number, own } of history) {
    if (settled && (number === settled.cut.number || (number < settled.cut.number && own.at >= until))) {
      settled.code.set(until, { cut: settled.cut, evidence })
      evidence = evidence.fork()
    }
    if (own.at >= until) break
    evidence.startTurn(number, own.prompt?.text ?? '')
    for (const entry of entries) if (entry.step.at < until) evidence.add(entry)
  }
  if (bookmark) bookmark.settled = settled
  return evidence
}

/** Empties the bookmark, so that a rule that throws leaves no half-judged turn in it. */
function takeSettled(session: SessionLedgers, proofs: readonly StoredFact[]): Settled | undefined {
  const settled = session.bookmark?.settled
  delete session.bookmark?.settled
  return settled && holds(settled, session, proofs) ? settled : undefined
}

function holds(settled: Settled, session: SessionLedgers, proofs: readonly StoredFact[]): boolean {
  const { root, children, inherited } = session
  const { cut, handovers: earlier } = settled
  const basis = basisOf(session, proofs, cut, settled.awaiting)
  if (basis.length !== settled.basis.length || basis.some((each, index) => each !== settled.basis[index])) return false
  if (!isDeepStrictEqual(inherited, settled.inherited)) return false
  const handovers = handoversOf(root, children, historyOf(root, children, cut), earlier)
  if (earlier.spawns.some((spawn) => handovers.childOf.get(spawn) !== earlier.childOf.get(spawn))) return false
  if (!staysApart(handovers, withRelayed(root, children), cut)) return false
  // A step that is read now can't be older than the cut, so it can move only a proof that reaches that far.
  return (
    proofs.filter(isProof).every(({ covers }) => !('editsUpTo' in covers) || covers.editsUpTo < cut.at) ||
    isDeepStrictEqual(storedProofs(proofs.filter(isProof), historyOf(root, children)), settled.review.evidence.stored)
  )
}

/** All that can change, and that the turns before the cut were judged from. Its items are compared by identity. */
function basisOf(
  { root, children }: SessionLedgers,
  proofs: readonly StoredFact[],
  cut: Cut,
  awaiting: number[],
): unknown[] {
  const order = root.turns[cut.index]?.order ?? 0
  const openCalls = new Set<string | null>(root.calls.map(({ callId }) => callId))
  return [
    root,
    JSON.stringify([
      root.cwd,
      root.asked,
      hasDelegated(root, children),
      proofs,
      awaiting.map((index) => root.turns[index]),
    ]),
    ...askedRuns(root, root).filter((ran) => ran.order < order),
    ...withRelayed(root, children).flatMap((child) =>
      isAfter(child, cut) ? [] : [child, child.events, child.stopped, openCalls.has(child.spawnCallId)],
    ),
  ]
}

/** The latest place up to which the session can be settled. */
function nextCut({ root, children }: SessionLedgers, handovers: Handovers, from: Cut): Cut {
  const all = withRelayed(root, children)
  const later = all.filter((child) => isAfter(child, from))
  for (let index = root.turns.length - openTurns; index > from.index; index--) {
    const cut = cutBefore(root, index)
    const isAtWork = (child: Ledger): boolean => child.at >= cut.at && !isAfter(child, cut)
    if (!later.some(isAtWork) && staysApart(handovers, all, cut)) return cut
  }
  return from
}
