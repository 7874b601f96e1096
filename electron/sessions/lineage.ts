/** A session and its forks hold copies of the same turns. This decides whose each turn is, and which sub-agents it had. */
import type { Situation } from '../agents/situation.ts'
import type { Fold } from './fold.ts'

export interface FoldedFamily {
  sessionId: string
  root: Fold
  children: Fold[]
}

export type Joined<Family> = Family & {
  /** The prompt ids of turns that count for another session. */
  inherited: ReadonlySet<string>
  /** The ids that it had before it was handed over. */
  continues: string[]
}

/** Equal in a session and in all that copied it. Null where nothing can have. */
export function lineageKey({ firstPromptId, parentId }: Pick<Situation, 'firstPromptId' | 'parentId'>): string | null {
  return parentId === null ? firstPromptId : null
}

/** Takes one lineage. A session that goes on under a new id is left out: its successor stands for it. */
export function joinLineage<Family extends FoldedFamily>(lineage: Family[]): Joined<Family>[] {
  if (lineage.length === 1)
    return lineage.map((family) => ({ ...family, inherited: new Set(family.root.borrowed), continues: [] }))
  const ids = new Map(
    lineage.map((family) => [family, new Set(family.root.ledger.turns.flatMap(({ promptId }) => promptId ?? []))]),
  )
  const earlier = new Set<string>()
  const standing = new Set(oldestFirst(lineage, ids).map((family) => successorOf(family, lineage)))
  return [...standing].map((family) => {
    const own = ids.get(family) ?? new Set()
    const inherited = new Set([...family.root.borrowed, ...[...own].filter((id) => earlier.has(id))])
    for (const id of own) earlier.add(id)
    const children = new Map(family.children.map((child) => [child.situation.sessionId, child]))
    for (const other of lineage)
      for (const child of other === family ? [] : startedIn(own, other))
        if (!children.has(child.situation.sessionId)) children.set(child.situation.sessionId, child)
    const continues = lineage.flatMap((other) =>
      other !== family && successorOf(other, lineage) === family ? other.sessionId : [],
    )
    return { ...family, children: [...children.values()], inherited, continues }
  })
}

/** The session itself, unless it was handed over to another of its lineage. */
export function successorOf<Family extends { sessionId: string; root: { situation: Situation } }>(
  family: Family,
  lineage: Family[],
): Family {
  const passed = new Set([family])
  for (let last = family; ;) {
    const { continuedIn } = last.root.situation
    const next = continuedIn === null ? undefined : lineage.find(({ sessionId }) => sessionId === continuedIn)
    if (!next) return last
    if (passed.has(next)) return family
    passed.add((last = next))
  }
}

/** By what the files say of their origin, and where they say nothing, by the first prompt that each has to itself. */
function oldestFirst<Family extends FoldedFamily>(lineage: Family[], ids: Map<Family, Set<string>>): Family[] {
  const copies = Map.groupBy(
    [...ids.values()].flatMap((each) => [...each]),
    (id) => id,
  )
  const generation = ({ root }: Family, left: number): number => {
    const { forkedFrom, copied } = root.situation
    const parent = left > 0 && lineage.find(({ sessionId }) => sessionId === forkedFrom)
    return parent ? 1 + generation(parent, left - 1) : Number(copied)
  }
  const partedAt = ({ root }: Family): number =>
    root.ledger.turns.find(({ promptId }) => promptId !== null && copies.get(promptId)?.length === 1)?.at ?? 0
  return lineage
    .map((family) => ({ family, generation: generation(family, lineage.length), partedAt: partedAt(family) }))
    .sort(
      (a, b) =>
        a.generation - b.generation || a.partedAt - b.partedAt || (a.family.sessionId < b.family.sessionId ? -1 : 1),
    )
    .map(({ family }) => family)
}

/** Sub-agents' files are not copied, so a copy finds them with the session in which they ran. */
function startedIn(turns: Set<string>, { root, children }: FoldedFamily): Fold[] {
  return children.filter(({ ledger }) =>
    turns.has(root.ledger.turns.findLast(({ at }) => at <= (ledger.startedAt ?? 0))?.promptId ?? ''),
  )
}
