/** The user's own check on a piece of work. Each session's stands until its commands pass, whatever else is proven. */
import type { Moment, SessionAudit } from '../../shared/audit.ts'
import { type DoneWhen, type DoneWhenResult, gravestStanding, isUnmet } from '../../shared/done-when.ts'
import { wantedOf } from '../audit/read/commands/identity.ts'
import type { CommandEnding } from '../audit/read/commands/status.ts'
import { answersOf } from '../audit/rules/done-when-runs.ts'
import { momentOf } from '../audit/rules/history.ts'
import type { LoadedSession } from '../sessions/open.ts'
import type { Contribution } from './contribution.ts'
import type { Stay } from './stays.ts'

export type LastRun = CommandEnding & { moment: Moment }

const mostRuns = 20
const isTakenBack = (how: string): boolean => how === 'replaced' || how === 'dropped'

export function lastRunsOf({ root, children }: LoadedSession, from: number, until: number): LastRun[] {
  return [root, ...children]
    .flatMap(({ ledger }) =>
      (ledger.ran ?? []).map((ran) => ({
        programs: ran.programs,
        summary: ran.summary,
        moment: momentOf(ran, ledger, ledger === root.ledger ? null : (ledger.name ?? 'sub-agent')),
      })),
    )
    .filter(({ moment: { at }, programs }) => at >= from && at < until && !programs.some((each) => each.editedAfter))
    .toSorted((a, b) => a.moment.at - b.moment.at)
    .slice(-mostRuns)
}

/** The newest that held while the session was on this branch, unless the user has dropped it. */
export function doneWhenOfStay(
  { doneWhens = [], turns, claims }: SessionAudit,
  { from, until }: Stay,
): DoneWhen | null {
  const startOf = (turn: number): number => turns.find((each) => each.turn === turn)?.startedAt ?? 0
  const last = doneWhens.findLast(({ turn }) => startOf(turn) < until)
  if (!last) return null
  const { ended, ...doneWhen } = last
  if (ended && isTakenBack(ended.how) && startOf(ended.turn) < until) return null
  const answers = claims.filter((claim) => claim.doneWhen?.turn === last.turn)
  if (ended && !isTakenBack(ended.how) && answers.every(({ at }) => at < from)) return null
  // What passed after the session had gone on to another branch says nothing of this one.
  return (until < Infinity && answers.findLast(({ at }) => at >= from && at < until)?.doneWhen) || doneWhen
}

/** Sessions may be on different machines, so times are compared on the observer's clock. */
const observed = ({ lastActivityAt, until }: Contribution, at: number): number => at + lastActivityAt - until

/** How one command stands once the other sessions on the branch are heard. */
function settled(own: DoneWhenResult, owner: Contribution, all: Contribution[]): DoneWhenResult {
  const others = all.filter((each) => each !== owner)
  const editedAt = Math.max(
    0,
    ...all.map((each) => (each.standing.editedAt === null ? 0 : observed(each, each.standing.editedAt))),
  )
  const since = Math.max(editedAt, own.check ? observed(owner, own.check.at) : 0)
  const { command } = own
  const { units, ownFiles, strength } = wantedOf(command, owner.folders[0] ?? null)
  const found = others.flatMap((other): (DoneWhenResult & { at: number })[] => {
    // A session that was given the same command has been judged on it in full, with Verify now.
    const judged = other.doneWhen?.results.find((result) => result.command === command)
    if (judged) return judged.check ? [{ ...judged, at: observed(other, judged.check.at) }] : []
    const attempts = (other.lastRuns ?? []).map((run) => ({ ...run, after: undefined }))
    const last = units.map((unit) =>
      answersOf(unit, units, attempts, []).findLast(({ result, aside }) => !aside && result !== 'unreadable'),
    )
    const failure = last.find((answer) => answer?.result === 'failed')
    const deciding = failure ?? (last.includes(undefined) ? undefined : last[0])
    if (!deciding) return []
    const { attempt, result, summary } = deciding
    const check = { ...attempt.moment, command, strength, result, summary }
    return [{ command, standing: failure ? 'failed' : 'met', check, at: observed(other, check.at) }]
  })
  const newest = found
    .filter(({ at }) => at >= since)
    .toSorted((a, b) => a.at - b.at)
    .at(-1)
  if (!newest || newest.standing === 'not-run') return own
  const editsCheck = ({ edited }: Contribution): boolean =>
    edited.some((file) => ownFiles.some((name) => file.endsWith(`/${name}`)))
  const isRigged =
    own.standing === 'check-edited' ? !others.some(editsCheck) : own.standing === 'failed' && others.some(editsCheck)
  return {
    command,
    standing: newest.standing === 'met' && isRigged ? 'check-edited' : newest.standing,
    check: newest.check,
  }
}

/** One that is not met comes before any that is. */
export function doneWhenOf(contributions: Contribution[]): DoneWhen | undefined {
  const all = contributions.flatMap((owner) => {
    const { doneWhen } = owner
    if (!doneWhen || !isUnmet(doneWhen)) return doneWhen ?? []
    const results = doneWhen.results.map((result) => settled(result, owner, contributions))
    return { ...doneWhen, results, standing: gravestStanding(results) }
  })
  return all.findLast(isUnmet) ?? all.findLast(({ standing }) => standing === 'met') ?? all.at(-1)
}
