/**
 * The one way by which past sessions get new verdicts, when the rules, their stored proofs or the user's corrections
 * have changed. It asks no machine for anything, so it also reaches sessions whose transcript is deleted or out of reach.
 */
import { messageOf } from '../../shared/errors.ts'
import { excerpt } from '../../shared/excerpt.ts'
import { counted } from '../../shared/wording.ts'
import { type Findings, findingsIn } from '../sessions/index-entry.ts'
import { judgedUnder, openKept } from '../sessions/kept-folds.ts'
import { auditOf, type LoadedSession, proofsOf, type StoredProofs } from '../sessions/open.ts'
import type { JudgedSession } from '../store/index/folds.ts'
import type { SessionIndex } from '../store/index/session-index.ts'
import { contributionsOf } from '../work/contribution.ts'
import type { WorkRecords } from './work/records.ts'

export interface JudgeAgainOptions {
  index: SessionIndex
  proofs: StoredProofs
  work: WorkRecords
  /** The id of the one session to look at. */
  only?: string
  /** Awaited before each session. What it throws ends the pass, and what was judged stays. */
  onProgress?(done: number, total: number): void | Promise<void>
}

/** Resolves to what could not be judged, in words. */
export async function judgeAgain(options: JudgeAgainOptions): Promise<string[]> {
  const { index, proofs, work, only } = options
  const groundsOf = ({ kind, sessionIds }: JudgedSession): string =>
    judgedUnder(proofsOf(kind, JSON.parse(sessionIds) as string[], proofs))
  const due = index
    .judgedSessions()
    .filter((session) => (only ?? session.id) === session.id && session.judged !== groundsOf(session))
  const faults: string[] = []
  for (const [done, session] of due.entries()) {
    await options.onProgress?.(done, due.length)
    const { id } = session
    const folds = index.foldsOf(id)
    let findings: Findings | null = null
    try {
      const loaded = folds && openKept(folds, proofs)
      if (loaded) findings = findingsIn(auditOf(loaded))
      if (loaded) judgeWorkAgain(work, id, loaded)
    } catch (error) {
      // One session that can't be judged must not hold up the others. It stays due.
      faults.push(`${id}: ${messageOf(error)}`)
      continue
    }
    index.noteJudged(id, groundsOf(session), findings)
  }
  const [first] = faults
  return first === undefined
    ? []
    : [`${counted(faults.length, 'session')} could not be judged again: ${excerpt(first, 300)}`]
}

/** Only the verdicts change. The rest of a contribution came from its row and from git. */
function judgeWorkAgain({ sessions }: WorkRecords, id: string, loaded: LoadedSession): void {
  const kept = sessions.get(id)
  const last = kept?.contributions.at(-1)
  if (!kept || !last) return
  const { sessionId, machine, machineId, repository, lastActivityAt } = last
  const unseen = { state: 'unknown', title: null, issue: null, attention: null, outcome: null } as const
  const view = { id, sessionId, machine, cwd: kept.cwd, lastActivityAt, ...unseen }
  const fresh = contributionsOf({ view, loaded, checkout: kept.checkout, machineId, repository })
  // Where the work has gone on since these folds were taken, the session is followed and is judged there.
  if (fresh.at(-1)?.until !== last.until) return
  const contributions = kept.contributions.map((old) => {
    const same = fresh.find(({ branch, until }) => branch === old.branch && until === old.until)
    if (!same) return old
    const { standing, claim, doneWhen, lastRuns, provenTrees } = same
    return { ...old, standing, claim, doneWhen, lastRuns, provenTrees }
  })
  sessions.set(id, { ...kept, contributions })
}
