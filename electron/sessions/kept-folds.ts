/** A session's folds, packed, from which it is judged again without its transcript. They are masked as they are read. */
import { crc32, deflateSync, inflateSync } from 'node:zlib'
import type { StoredFact } from '../../shared/correction.ts'
import type { AgentKind } from '../../shared/vocabulary.ts'
import type { Source } from '../agents/agent.ts'
import { agents } from '../agents/registry.ts'
import { judgingVersion } from './cache-version.ts'
import { Fold, type SavedFold } from './fold.ts'
import { type LoadedSession, proofsOf, type StoredProofs } from './open.ts'

export interface KeptFolds {
  value: Uint8Array
  /** What the session was judged under when they were taken. */
  judged: string
}

interface Packed {
  kind: AgentKind
  sessionId: string
  continues: string[]
  inherited: string[]
  source: Source
  checks: string[]
  /** The root's comes first. */
  folds: SavedFold[]
}

/** Names all that decides a verdict beside the folds. When it differs, the session is judged again. */
export function judgedUnder(proofs: readonly StoredFact[]): string {
  return proofs.length === 0 ? judgingVersion : `${judgingVersion} ${crc32(JSON.stringify(proofs))}`
}

/** Null for a session that gets no verdicts. */
export function keptFoldsOf(session: LoadedSession): KeptFolds | null {
  const { agent, sessionId, continues, source, root, children, problem } = session
  if (problem !== null) return null
  const packed: Packed = {
    kind: agent.kind,
    sessionId,
    continues,
    inherited: [...session.inherited],
    source,
    checks: root.checks,
    folds: [root, ...children].map((fold) => fold.saved()),
  }
  return { value: deflateSync(JSON.stringify(packed)), judged: judgedUnder(session.proofs) }
}

/** Null if they are damaged, or another version's readers made them. */
export function openKept(value: Uint8Array, proofs: StoredProofs): LoadedSession | null {
  const packed = unpacked(value)
  const agent = agents.find(({ kind }) => kind === packed?.kind)
  if (!packed || !agent) return null
  const { sessionId, continues, source, checks } = packed
  const [root, ...children] = packed.folds.flatMap((saved) => Fold.restored(agent, saved, checks) ?? [])
  if (!root) return null
  const stored = proofsOf(agent.kind, [sessionId, ...continues], proofs)
  const inherited = new Set(packed.inherited)
  return { agent, sessionId, continues, inherited, source, root, children, problem: null, proofs: stored }
}

/** The zlib format has a checksum, so garbled folds are never judged. */
function unpacked(value: Uint8Array): Packed | null {
  try {
    return JSON.parse(inflateSync(value).toString()) as Packed
  } catch {
    return null
  }
}
