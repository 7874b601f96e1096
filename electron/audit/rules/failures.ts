/** Which failed checks still stand, and which a later run has answered. */
import { packageOf } from '../read/reach.ts'
import type { Run } from './proofs.ts'

export const isTests = ({ proves }: Run): boolean => proves[0] === 'tests'
export const hasPassed = ({ result }: Run): boolean => result === 'passed'
/** Tests, a run or a build, as opposed to lint or canned output. */
export const exercises = ({ proves }: Run): boolean => proves.length > 0 && proves[0] !== 'lint'

/** Newest first. */
export function standingFailures(runs: Run[]): Run[] {
  return runs
    .filter(
      (run, index) =>
        run.result === 'failed' &&
        run.proves.length > 0 &&
        !runs.slice(index + 1).some((later) => later.step.order !== run.step.order && answers(later, run)),
    )
    .toReversed()
}

/** Both are bounded, to parts of the project that have nothing in common. */
const areApart = (a: string[] = [], b: string[] = []): boolean =>
  a.length * b.length > 0 && !a.some((x) => b.some((y) => `/${x}/`.includes(`/${y}/`) || `/${y}/`.includes(`/${x}/`)))

function answers(later: Run, failure: Run): boolean {
  const { counted, failing, names, folders = failing?.map(packageOf).filter(Boolean) } = failure.step
  if (counted && (areApart(names, later.step.names) || areApart(folders, later.step.folders))) return false
  if (later.command === failure.command) return true
  if (failure.proves[0] === 'lint') return later.proves.includes('lint') || (hasPassed(later) && !!later.step.vague)
  if (!hasPassed(later) || !exercises(later)) return false
  if (!isTests(failure)) return true
  return isTests(later) && covers(later.step, failure.step)
}

/** A narrow pass answers a wider failure only by running the very tests that failed. */
function covers(pass: Run['step'], failure: Run['step']): boolean {
  if (pass.language && failure.language && pass.language !== failure.language) return false
  if (pass.selection === undefined || failure.selection !== undefined || !failure.counted) return true
  // Either may be the longer: a folder picks the files in it, and a prefix the tests that start with it.
  const picks = pass.selection.split(/[ |]+/).map((word) => word.replace(/^\W+|\W+$/g, ''))
  return picks.some((pick) => pick.length > 3 && failure.failing?.some((id) => pick.includes(id) || id.includes(pick)))
}
