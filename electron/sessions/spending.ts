/** What a session spent in its own turns and their sub-agents. A turn that was rewound has still been paid for. */
import type { LoadedSession } from './open.ts'
import { added, type TurnNote } from './turn-notes.ts'

export type Spent = Pick<TurnNote, 'at' | 'tokens' | 'cost'>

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
  const counted = new Map<string, number>()
  const tokensOf = ({ tokens, replies }: TurnNote): number | null =>
    Object.entries(replies).reduce((sum, [id, whole]) => {
      const before = counted.get(id) ?? 0
      counted.set(id, Math.max(before, whole))
      return added(sum, whole - before)
    }, tokens)
  const own = turns.map((note) => ({ at: note.at, tokens: tokensOf(note), cost: null, during: note }))
  const delegated = children
    .flatMap(({ notes }) => notes.turns)
    .map((note) => ({ ...note, tokens: tokensOf(note), during: turns.findLast(({ at }) => at <= note.at) }))
  return [...own, ...delegated]
}

/**
 * Each own turn's cost, and the tokens that the agent's total has beyond the rows. An agent that records a running total
 * starts a fork's from its parent's, and does not copy the rows that made it up.
 */
function ownTurnsOf(session: LoadedSession, lineage: LoadedSession[]): TurnNote[] {
  const { turns } = session.root.notes
  const ancestors = lineage.filter(({ inherited }) => inherited.size < session.inherited.size)
  const earlier = ancestors.flatMap((other) => ownTurnsOf(other, ancestors))
  const inheritedSum = (notes: TurnNote[], figure: 'tokens' | 'cost'): number =>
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
    return { ...note, tokens, cost: note.cost === null ? null : note.cost - part }
  })
}
