/** The user's own check on a piece of work. Each session's stands until its commands pass, whatever else is proven. */
import { type DoneWhen, type DoneWhenResult, gravestStanding, isUnmet } from '../../shared/done-when.ts'
import { wantedOf } from '../audit/read/commands/identity.ts'
import { answersOf } from '../audit/rules/done-when-runs.ts'
import type { Contribution } from './contribution.ts'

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
  // Another run of the same files settles no doubt about them.
  if (own.standing === 'in-doubt' && newest.standing === 'met') return own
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
