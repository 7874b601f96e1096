/** Which open pieces of work change the same files. */
import type { GitFacts, WorkItem } from '../../shared/work.ts'
import type { Piece } from './pieces.ts'

/** By the id of each piece. */
export function overlapsOf(open: { piece: Piece; git: GitFacts | null }[]): Map<string, WorkItem['overlaps']> {
  const changes = open.map(({ piece, git }) => ({
    id: piece.id,
    repository: piece.newest.repository.key,
    paths: new Set(git?.files.flatMap(({ path, from }) => (from === undefined ? path : [path, from]))),
  }))
  const overlaps = new Map<string, WorkItem['overlaps']>()
  for (const neighbours of Map.groupBy(changes, ({ repository }) => repository).values())
    for (const { id, paths } of neighbours)
      overlaps.set(
        id,
        neighbours
          .filter((other) => other.id !== id)
          .map((other) => ({ work: other.id, files: [...paths].filter((path) => other.paths.has(path)) }))
          .filter(({ files }) => files.length > 0),
      )
  return overlaps
}
