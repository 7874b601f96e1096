/** The one way by which a session gets into the index, whether it was followed or read from its files. */
import type { Files } from '../../shared/observation.ts'
import type { IndexEntry } from '../sessions/index-entry.ts'
import type { KeptFolds } from '../sessions/kept-folds.ts'
import { repositoryAt, repositoryGuess } from '../sessions/repository-name.ts'
import { agentIdOf } from '../status/agent-view.ts'
import { isIgnored } from '../status/ignore.ts'
import type { NamedEntry, Origin } from '../store/index/entries.ts'
import type { SessionIndex } from '../store/index/session-index.ts'

export interface WriterOptions extends Origin {
  home: string
  ignore: string[]
  /** Null while the machine can't be reached. A repository is then named after its folder. */
  files: Files | null
}

export type EntryWithFolds = IndexEntry & { folds: KeptFolds | null }

/** `alongside` runs in the same transaction, and is told whether an `ignore` folder kept any entry out. */
export type IndexWriter = (entries: EntryWithFolds[], alongside?: (someIgnored: boolean) => void) => Promise<void>

export function indexWriter(index: SessionIndex, options: WriterOptions): IndexWriter {
  const { machine, home, ignore, files } = options
  const repositories = new Map<string, string | null>()
  async function named(entry: IndexEntry): Promise<NamedEntry> {
    const { cwd, branch, remote } = entry
    const place = JSON.stringify([cwd, branch])
    if (files && !repositories.has(place)) repositories.set(place, await repositoryAt(files, cwd ?? '', home, branch))
    const repository = repositories.get(place) ?? null
    return {
      ...entry,
      ...(repository === null ? repositoryGuess({ remote, cwd, branch }, home) : { repository }),
      guessed: repository === null,
    }
  }
  return async (entries, alongside) => {
    const wanted = entries.filter(({ cwd }) => cwd === null || !isIgnored(cwd, ignore, home))
    const someIgnored = wanted.length < entries.length
    const batch: [NamedEntry, KeptFolds | null][] = []
    // The folds of a fork hold the turns that it copied, which may be from an ignored folder.
    for (const { folds, ...entry } of wanted.filter(holdsWork))
      batch.push([await named(entry), someIgnored ? null : folds])
    index.atomically(() => {
      for (const [entry, folds] of batch) {
        index.save(options, entry, folds)
        for (const sessionId of entry.problem === null ? entry.continues : [])
          index.forget(agentIdOf(machine, { kind: entry.kind, sessionId }))
      }
      alongside?.(someIgnored)
    })
  }
}

/** Agents leave a file behind for a session that was opened and closed without a word. */
function holdsWork({ turns, claims, problem }: IndexEntry): boolean {
  return turns.length > 0 || claims.length > 0 || problem !== null
}
