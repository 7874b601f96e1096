/** Loads whole sessions from a machine's files: each with its sub-agents, and set against the sessions that share its turns. */
import type { SessionAudit } from '../../shared/audit.ts'
import { messageOf } from '../../shared/errors.ts'
import { FileError, type Files } from '../../shared/observation.ts'
import type { Proof } from '../../shared/proof.ts'
import type { ReceiptsOf } from '../../shared/verify.ts'
import type { Agent, Source } from '../agents/agent.ts'
import type { Family } from '../agents/families.ts'
import type { Identity } from '../agents/identify.ts'
import { illegibility } from '../agents/legibility.ts'
import { type Located, locateSessions } from '../agents/locate.ts'
import { agents } from '../agents/registry.ts'
import { judge, type SessionLedgers } from '../audit/rules/judge.ts'
import { Fold, type FoldShelf } from './fold.ts'
import { type FoldedFamily, type Joined, joinLineage, lineageKey, successorOf } from './lineage.ts'

export interface LoadOptions {
  files: Files
  /** The user's own commands that count as tests. */
  checks: string[]
  /** Reading goes on from the folds that are saved here, and saves how far it got, even if it ends in a throw. */
  shelf?: FoldShelf
  receiptsOf?: ReceiptsOf
  /** Awaited after each piece, with the bytes that it took. What it throws ends the load. */
  onPiece?(bytes: number): void | Promise<void>
  onWarning?(text: string): void
}

/** `root` and each of `children` hold the ledger, the situation and the clues of one source. */
export type LoadedSession = Joined<FoldedFamily> & {
  agent: Agent
  source: Source
  /** Why it gets no verdicts. */
  problem: string | null
  receipts?: readonly Proof[]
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
  const families: Omit<LoadedSession, 'inherited'>[] = []
  for (const family of everyone.values()) families.push(await foldFamily(agent, family, options))
  const asked = families.filter(({ sessionId }) => lineage.some((family) => family.sessionId === sessionId))
  const wanted = new Set(asked.map((family) => successorOf(family, families).sessionId))
  return joinLineage(families).filter(({ sessionId }) => wanted.has(sessionId))
}

export function ledgersOf({ agent, root, children, inherited }: LoadedSession): SessionLedgers {
  return { kind: agent.kind, root: root.ledger, children: children.map(({ ledger }) => ledger), inherited }
}

export function auditOf(session: LoadedSession): SessionAudit {
  const { sessionId, source, problem } = session
  const audit = { ...judge(ledgersOf(session), session.receipts ?? []), sessionId, source: source.key }
  return problem === null
    ? audit
    : { ...audit, problem, claims: [], cycles: [], delegations: [], commits: [], patterns: [] }
}

async function foldFamily(
  agent: Agent,
  family: Family<Identity>,
  options: LoadOptions,
): Promise<Omit<LoadedSession, 'inherited'>> {
  const { source } = family.root
  const { fold: root, problem } = await foldWhole(agent, source, options)
  const children: Fold[] = []
  for (const child of family.children) children.push((await foldWhole(agent, child.source, options)).fold)
  const { sessionId } = family
  return { agent, sessionId, source, root, children, problem, receipts: options.receiptsOf?.(agent.kind, sessionId) }
}

async function foldWhole(
  agent: Agent,
  source: Source,
  options: LoadOptions,
): Promise<{ fold: Fold; problem: string | null }> {
  const { checks, shelf } = options
  const fold =
    Fold.restored(agent, shelf?.get(source.key) ?? null, checks) ?? new Fold(agent, { from: 'start' }, checks)
  let problem: string | null
  try {
    if (fold.version !== source.version) await readRest(fold, source, options)
    problem = illegibility(agent.label, fold.situation, fold.reader.tally)
  } catch (error) {
    if (!(error instanceof FileError)) throw error
    problem = `Unreadable: ${messageOf(error)}`
  }
  const warning = problem ?? fold.omitted
  if (warning !== null) options.onWarning?.(`${source.key}: ${warning}`)
  return { fold, problem }
}

async function readRest(fold: Fold, source: Source, options: LoadOptions): Promise<void> {
  const save = (): void => options.shelf?.set(source.key, fold.saved())
  for (let ended = false; !ended;) {
    const before = fold.reader.bytesRead
    ended = await fold.readPiece(options.files, source)
    try {
      await options.onPiece?.(fold.reader.bytesRead - before)
    } catch (error) {
      save()
      throw error
    }
  }
  save()
}
