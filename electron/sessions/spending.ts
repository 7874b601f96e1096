/** What a session spent in its own turns and their sub-agents. A turn that was rewound has still been paid for. */
import { addUsage, tokensIn, type Usage } from '../../shared/usage.ts'
import type { LoadedSession } from './open.ts'
import { added, type TurnNote } from './turn-notes.ts'

/** `usage` divides those of the tokens that the rows list. */
export type Spent = Pick<TurnNote, 'at' | 'usage' | 'cost'> & { tokens: number | null }

export function isInherited({ inherited }: LoadedSession, { promptId }: TurnNote): boolean {
  return promptId !== null && inherited.has(promptId)
}

/** `lineage` holds the sessions that it may have copied turns from. */
export function spendingOf(session: LoadedSession, lineage: LoadedSession[]): Spent[] {
  const unlisted = ownTurnsOf(session, lineage)
  const listed = listedOf(session).filter(({ during }) => !during || !isInherited(session, during))
  return [...listed, ...unlisted]
}

type Listed = Spent & { during: TurnNote | undefined }

/** What the rows list, and the root's turn in which it fell. A reply counts once, in whichever files it is repeated. */
function listedOf({ root, children }: LoadedSession): Listed[] {
  const { turns } = root.notes
  const counted = new Map<string, Usage>()
  const spentIn = (note: TurnNote): Pick<Spent, 'usage' | 'tokens'> => {
    const usage = structuredClone(note.usage)
    for (const [id, whole] of Object.entries(note.replies)) {
      const before = counted.get(id)
      if (before && tokensIn(before) >= tokensIn(whole)) continue
      counted.set(id, whole)
      // A reply that is repeated further on has grown only by its output.
      addUsage(usage, before ? [whole[0], whole[1], 0, 0, 0, 0, tokensIn(whole) - tokensIn(before)] : whole)
    }
    return { usage, tokens: usage.map(tokensIn).reduce<number | null>(added, null) }
  }
  const own = turns.map((note) => ({ at: note.at, ...spentIn(note), cost: null, during: note }))
  const delegated = children
    .flatMap(({ notes }) => notes.turns)
    .map((note) => ({ ...note, ...spentIn(note), during: turns.findLast(({ at }) => at <= note.at) }))
  return [...own, ...delegated]
}

/**
 * Each own turn's cost, and the tokens that the agent's total has beyond the rows. An agent that records a running total
 * starts a fork's from its parent's, and does not copy the rows that made it up.
 */
function ownTurnsOf(session: LoadedSession, lineage: LoadedSession[]): (TurnNote & Spent)[] {
  const { turns } = session.root.notes
  const ancestors = lineage.filter(({ inherited }) => inherited.size < session.inherited.size)
  const earlier = ancestors.flatMap((other) => ownTurnsOf(other, ancestors))
  const inheritedSum = (notes: (TurnNote & Partial<Spent>)[], figure: 'tokens' | 'cost'): number =>
    notes.reduce((sum, note) => sum + (isInherited(session, note) ? (note[figure] ?? 0) : 0), 0)
  const listed = Map.groupBy(listedOf(session), ({ during }) => during ?? turns[0])
  let carried = inheritedSum(earlier, 'cost') - inheritedSum(turns, 'cost')
  let beyond = -inheritedSum(earlier, 'tokens')
  return turns.flatMap((note) => {
    beyond += note.reported - (listed.get(note) ?? []).reduce((sum, { tokens }) => sum + (tokens ?? 0), 0)
    if (isInherited(session, note)) return []
    const tokens = added(null, beyond)
    beyond -= tokens ?? 0
    const part = Math.max(0, Math.min(carried, note.cost ?? 0))
    carried -= part
    return { ...note, tokens, usage: [], cost: note.cost === null ? null : note.cost - part }
  })
}
