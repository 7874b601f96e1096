/** Reads the sessions of one machine that are too old to be followed, and may still hold open work. */
import { day } from '../../../shared/duration.ts'
import { messageOf } from '../../../shared/errors.ts'
import type { Files } from '../../../shared/observation.ts'
import type { Agent, Source } from '../../agents/agent.ts'
import { isRefusal } from '../../agents/limits.ts'
import { headingsInMemory, type Located } from '../../agents/locate.ts'
import { expandHome } from '../../probe/patterns.ts'
import type { Session } from '../../sessions/agent-sessions.ts'
import type { FoldShelf } from '../../sessions/fold.ts'
import { auditOf, type Grounds, lineagesOf, type LoadedSession, loadLineage } from '../../sessions/open.ts'
import { sourcesOf } from '../../sessions/reading.ts'
import { sideDetails } from '../../sessions/side-details.ts'
import { yieldIfBusy } from '../../sessions/yield-if-busy.ts'
import { summaryOf } from '../../status/review.ts'
import { sessionsIn, sourcesOn } from '../index-listing.ts'

export interface PastOptions extends Grounds {
  files: Files
  home: string
  folders: { agent: Agent; folders: string[] }[]
  /** Only read from: a fold may be saved only once its folder is known not to be ignored. */
  folds: Pick<FoldShelf, 'get'>
  /** On the machine's clock. */
  since: number
  /** Whether a session need not be read. */
  isKnown(family: Located, changedAt: number): boolean
  /** Gets what could not be read, in words. */
  faults: string[]
}

/** A session’s sub-agents may have been written this long before its last row. */
const relativesAge = 7 * day

/** One at a time, since a week of them may not fit in memory. */
export async function* pastSessions(options: PastOptions): AsyncGenerator<Session> {
  const { files, since, faults } = options
  const { listed } = await sourcesOn(files, options.folders, faults)
  const changedAtOf = (family: Located): number =>
    sourcesOf([family]).reduce((latest, { changedAt }) => Math.max(latest, changedAt), 0)
  const isNear = ({ changedAt }: Source): boolean => changedAt >= since - relativesAge
  const cache = { ...headingsInMemory(), save() {} }
  const found = await sessionsIn(listed, isNear, files, { headings: () => cache }, faults)
  const folders = options.folders.flatMap((each) => each.folders.map((folder) => expandHome(folder, options.home)))
  const shelf: FoldShelf = { get: (key) => options.folds.get(key), set() {} }
  for (const lineage of lineagesOf(found.filter(({ orphan }) => !orphan))) {
    if (lineage.every((family) => changedAtOf(family) < since || options.isKnown(family, changedAtOf(family)))) continue
    for (const loaded of await loadLineage(lineage, { ...options, shelf, onPiece: yieldIfBusy })) {
      const family = lineage.find(({ sessionId }) => sessionId === loaded.sessionId)
      if (loaded.problem?.startsWith('Unreadable')) faults.push(`${loaded.source.file.path}: ${loaded.problem}`)
      if (!family || (loaded.problem !== null && !isRefusal(loaded.problem))) continue
      const folder = folders.find((each) => loaded.source.file.path.startsWith(`${each}/`))
      const beside =
        loaded.root.situation.details.cwd === undefined && folder !== undefined
          ? await sideDetails(family, folder, listed.get(family.agent)?.files ?? [], files)
          : {}
      try {
        yield endedSession(loaded, { ...loaded.source, changedAt: changedAtOf(family) }, beside)
      } catch (error) {
        // One session that can't be judged must not keep the others out.
        faults.push(`${loaded.source.file.path}: ${messageOf(error)}`)
      }
    }
  }
}

function endedSession(
  loaded: LoadedSession,
  source: Source,
  beside: { cwd?: string | null; title?: string | null },
): Session {
  const { agent, sessionId } = loaded
  const { situation, clues, omitted } = loaded.root
  const details = {
    ...situation.details,
    ...(beside.cwd && { cwd: beside.cwd }),
    ...(beside.title && { title: beside.title }),
  }
  const refusal = loaded.problem ?? undefined
  const read = { omitted, refusal, problem: null, bytesAudited: source.file.size, behind: false }
  return {
    agent,
    kind: agent.kind,
    label: agent.label,
    sessionId,
    root: { source, situation: { ...situation, details }, clues, ...read },
    children: [],
    presence: null,
    problem: null,
    doubt: null,
    audit: refusal ? null : summaryOf(auditOf(loaded)),
    loaded: () => (refusal ? null : loaded),
  }
}
