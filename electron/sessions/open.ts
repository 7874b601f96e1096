/** The only way to a session and its verdicts: its files, sub-agents and copies, the user's settings, and its stored proofs and corrections. */
import type { Claim, Judgement, SessionAudit, TimelineItem } from '../../shared/audit.ts'
import type { StoredFact, TurnKey } from '../../shared/correction.ts'
import { messageOf } from '../../shared/errors.ts'
import { FileError, type Files } from '../../shared/observation.ts'
import type { Agent, Source } from '../agents/agent.ts'
import type { Family } from '../agents/families.ts'
import type { Identity } from '../agents/identify.ts'
import { illegibility } from '../agents/legibility.ts'
import { isOversize, isRefusal } from '../agents/limits.ts'
import { type Located, locateSessions } from '../agents/locate.ts'
import { agents } from '../agents/registry.ts'
import { promptTitle } from '../agents/situation.ts'
import { recordEvent } from '../audit/read/ledger.ts'
import { turnKeyOf } from '../audit/rules/corrections.ts'
import { historyOf } from '../audit/rules/history.ts'
import {
  type Bookmark,
  judge,
  judgeCode,
  judgeWork,
  type SessionLedgers,
  timelineOf as timelineOfLedgers,
} from '../audit/rules/judge.ts'
import { Fold, type FoldShelf } from './fold.ts'
import { type FoldedFamily, type Joined, joinLineage, lineageKey, successorOf } from './lineage.ts'
import { packFinished } from './packed-turns.ts'
import { refuse } from './refusal.ts'

/** By `proofKey`: the proofs of Verify now and CI, newest first, and then the user's corrections. */
export type StoredProofs = ReadonlyMap<string, readonly StoredFact[]>

/** All that decides a verdict beside the session's files. It is plain data, so that a thread can be given it. */
export interface Grounds {
  /** The user's own commands that count as tests. */
  checks: string[]
  proofs: StoredProofs
}

export interface LoadOptions extends Grounds {
  files: Files
  /** Reading goes on from the folds that are saved here, and saves how far it got, even if it ends in a throw. */
  shelf?: FoldShelf
  /** Awaited after each piece, with the bytes that it took. What it throws ends the load. */
  onPiece?(bytes: number): void | Promise<void>
  onWarning?(text: string): void
  /** Leaves out what only the index needs of each turn. */
  withoutNotes?: boolean
}

/** `root` and each of `children` hold the ledger, the situation and the clues of one source. */
interface ReadFamily extends FoldedFamily {
  agent: Agent
  source: Source
  /** Why it gets no verdicts. */
  problem: string | null
}

export type LoadedSession = Joined<ReadFamily> & { proofs: readonly StoredFact[]; bookmark?: Bookmark }

/** It names no machine, since a session is the same work wherever its transcript is read. */
export function proofKey(kind: string, sessionId: string): string {
  return `${kind}/${sessionId}`
}

export function proofsOf(kind: string, sessionIds: string[], proofs: StoredProofs): StoredFact[] {
  return sessionIds.flatMap((sessionId) => proofs.get(proofKey(kind, sessionId)) ?? [])
}

/** Takes one lineage whose sources are folded. A session that was handed over keeps the proofs of its earlier ids. */
export function openLineage(families: ReadFamily[], proofs: StoredProofs): LoadedSession[] {
  return joinLineage(families).map((session) => ({
    ...session,
    proofs: proofsOf(session.agent.kind, [session.sessionId, ...session.continues], proofs),
  }))
}

/** The sessions at or below these paths. */
export async function loadSessions(paths: string[], options: LoadOptions): Promise<LoadedSession[]> {
  const { found, faults } = await locateSessions(agents, options.files, paths)
  for (const fault of faults) options.onWarning?.(fault)
  const sessions: LoadedSession[] = []
  for (const lineage of lineagesOf(found)) sessions.push(...(await loadLineage(lineage, options)))
  return sessions
}

/** Sessions that open with the same prompt row are one session and its copies, and must be loaded together. */
export function lineagesOf(families: Located[]): Located[][] {
  const keyOf = (family: Located): unknown => {
    const key = lineageKey(family.root.situation)
    return key === null ? family : `${family.agent.kind}/${key}`
  }
  return [...Map.groupBy(families, keyOf).values()]
}

/** Oldest first. Copies that were not asked for are read too, since they decide whose each turn is. */
export async function loadLineage(lineage: Located[], options: LoadOptions): Promise<LoadedSession[]> {
  const agent = lineage[0]?.agent
  if (!agent) return []
  const everyone = new Map([...lineage.flatMap(({ kin }) => kin), ...lineage].map((each) => [each.sessionId, each]))
  const families = await foldLineage(agent, everyone, new Set(lineage.map(({ sessionId }) => sessionId)), options)
  const asked = families.filter(({ sessionId }) => lineage.some((family) => family.sessionId === sessionId))
  const wanted = new Set(asked.map((family) => successorOf(family, families).sessionId))
  return openLineage(families, options.proofs).filter(({ sessionId }) => wanted.has(sessionId))
}

export function ledgersOf({ agent, root, children, inherited, bookmark }: LoadedSession): SessionLedgers {
  return { kind: agent.kind, root: root.ledger, children: children.map(({ ledger }) => ledger), inherited, bookmark }
}

export function auditOf(session: LoadedSession): SessionAudit {
  const { sessionId, source, problem } = session
  const judged = judge(ledgersOf(session), session.proofs)
  const { foremanId, details } = session.root.situation
  const title =
    (foremanId !== null || judged.cwd === null) && (details.title ?? promptTitle(judged.turns[0]?.prompt ?? ''))
  const audit = { ...judged, sessionId, source: source.key, ...(title && { title }) }
  return problem === null
    ? audit
    : { ...audit, problem, claims: [], cycles: [], delegations: [], commits: [], patterns: [] }
}

export function timelineOf(session: LoadedSession): TimelineItem[] {
  return timelineOfLedgers(ledgersOf(session), session.proofs)
}

export function turnKeyAt({ root, children }: LoadedSession, turn: number): TurnKey | null {
  const ledgers = children.map(({ ledger }) => ledger)
  for (const { number, own } of historyOf(root.ledger, ledgers)) if (number === turn) return turnKeyOf(own)
  return null
}

export function workOf(session: LoadedSession): Judgement | null {
  return session.problem === null ? judgeWork(ledgersOf(session)) : null
}

export function codeOf(session: LoadedSession, until: number): Judgement {
  return judgeCode(ledgersOf(session), session.proofs, until)
}

/** The claim of the turn that is ending. Its final message may not be on disk yet, so it is added to a copy of the ledger. */
export function closingClaim(session: LoadedSession, finalMessage: string | null, checks: string[]): Claim | null {
  const ledgers = ledgersOf(session)
  const { turns } = ledgers.root
  const root = { ...ledgers.root, turns: [...turns.slice(0, -1), ...structuredClone(turns.slice(-1))] }
  const at = ledgers.children.reduce((latest, child) => Math.max(latest, child.at), root.at)
  const place = { at, position: { source: root.source, line: null, offset: 0 } }
  if (finalMessage !== null) recordEvent(root, { type: 'text', text: finalMessage, ...place }, { checks })
  recordEvent(root, { type: 'turn-end', reason: 'finished', ...place }, { checks })
  // With no turn left out, the number of turns is the last one's number.
  const { claims, figures } = judge({ ...ledgers, root, inherited: undefined, bookmark: undefined }, session.proofs)
  const claim = claims.at(-1)
  return claim?.turn === figures.turns ? claim : null
}

/** Those that are `asked` for, and those in which they go on, are read whole. Of any other, the outline is enough. */
async function foldLineage(
  agent: Agent,
  everyone: Map<string, Family<Identity>>,
  asked: Set<string>,
  options: LoadOptions,
): Promise<ReadFamily[]> {
  const whole = new Map<string, ReadFamily>()
  for (const sessionId of asked) {
    const family = everyone.get(sessionId)
    if (!family) continue
    const folded = await foldFamily(agent, family, options)
    whole.set(sessionId, folded)
    const { continuedIn } = folded.root.situation
    if (continuedIn !== null) asked.add(continuedIn)
  }
  // A shelf holds only whole folds, and going on from one is quicker still.
  const outlining = agent.openOutline && !options.shelf ? { ...agent, open: agent.openOutline } : agent
  const families: ReadFamily[] = []
  for (const [sessionId, family] of everyone)
    families.push(whole.get(sessionId) ?? (await foldFamily(agent, family, options, outlining)))
  return families
}

async function foldFamily(
  agent: Agent,
  family: Family<Identity>,
  options: LoadOptions,
  rootReader = agent,
): Promise<ReadFamily> {
  const { source } = family.root
  const { fold: root, problem } = await foldWhole(rootReader, source, options)
  const children: Fold[] = []
  const { sessionId } = family
  for (const child of isRefusal(problem) ? [] : family.children) {
    const read = await foldWhole(agent, child.source, options)
    // A sub-agent's edits can undo the evidence of the whole session.
    if (isRefusal(read.problem)) return { agent, sessionId, source, root, children, problem: read.problem }
    children.push(read.fold)
  }
  return { agent, sessionId, source, root, children, problem }
}

async function foldWhole(
  agent: Agent,
  source: Source,
  options: LoadOptions,
): Promise<{ fold: Fold; problem: string | null }> {
  const { checks } = options
  const shelf = isOversize(source) ? undefined : options.shelf
  const fold =
    Fold.restored(agent, shelf?.get(source.key) ?? null, checks) ?? new Fold(agent, { from: 'start' }, checks)
  fold.takesNotes = !options.withoutNotes
  let problem: string | null
  try {
    const refusal = fold.version === source.version ? null : await readRest(fold, source, { ...options, shelf })
    problem = refusal ?? illegibility(agent.label, fold.situation, fold.reader.tally)
  } catch (error) {
    if (!(error instanceof FileError)) throw error
    problem = `Unreadable: ${messageOf(error)}`
  }
  const warning = problem ?? fold.omitted
  if (warning !== null) options.onWarning?.(`${source.key}: ${warning}`)
  return { fold, problem }
}

/** Resolves to why it was refused, or null. One piece is always read, which names the session or shows a replaced file. */
async function readRest(fold: Fold, source: Source, options: LoadOptions): Promise<string | null> {
  const save = (): void => options.shelf?.set(source.key, fold.saved())
  let refusal: string | null = null
  for (let ended = false; !ended;) {
    const before = fold.reader.bytesRead
    ended = await fold.readPiece(options.files, source)
    refusal = refuse(fold, source)
    if (refusal !== null) break
    packFinished(fold)
    try {
      await options.onPiece?.(fold.reader.bytesRead - before)
    } catch (error) {
      save()
      throw error
    }
  }
  save()
  return refusal
}
