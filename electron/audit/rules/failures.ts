/** Which failed checks still stand, and which a later run has answered. */
import type { Strength } from '../../../shared/audit.ts'
import type { Run } from './evidence.ts'

export const isTests = ({ check }: Run): boolean => check.strength === 'tests' || check.strength === 'clean-checkout'
export const hasPassed = ({ check }: Run): boolean => check.result === 'passed'

/** Whether the run is, or is known to hold, a check of this kind. */
export function isOfKind({ check, step }: Run, kind: Strength): boolean {
  // Clippy and `go vet` lint as they compile.
  if (kind === 'lint' && /\b(?:clippy|vet)\b/.test(check.command)) return true
  return check.strength === kind || !!step.includes?.includes(kind)
}

/** Newest first. */
export function standingFailures(runs: Run[]): Run[] {
  return runs
    .filter(
      (run, index) =>
        run.check.result === 'failed' &&
        run.check.strength !== 'canned' &&
        !runs.slice(index + 1).some((later) => later.step.order !== run.step.order && answers(later, run)),
    )
    .toReversed()
}

/** The last run of the whole suite, if it named failing tests and no later pass has picked any of them. */
export function unansweredSuite(runs: Run[]): Run | undefined {
  const whole = runs.findLast((run) => isTests(run) && !run.step.idle && run.step.selection === undefined)
  if (whole?.check.result !== 'failed' || !whole.step.counted || !whole.step.failing) return undefined
  const isAnswered = runs.some((run) => run.place > whole.place && answers(run, whole))
  return isAnswered ? undefined : whole
}

function answers(later: Run, failure: Run): boolean {
  const { strength, command } = failure.check
  if (later.check.command === command) return true
  if (strength === 'lint') return isOfKind(later, 'lint') || (hasPassed(later) && !!later.step.vague)
  if (!hasPassed(later) || later.check.strength === 'canned') return false
  if (!isTests(failure)) return later.check.strength !== 'lint'
  if (isTests(later) && failure.isStale && !failure.step.failing) return true
  return isTests(later) && covers(later.step, failure.step)
}

/** A narrow pass answers a wider failure only by running the very tests that failed. */
function covers(pass: Run['step'], failure: Run['step']): boolean {
  if (pass.language && failure.language && pass.language !== failure.language) return false
  if (pass.selection === undefined || failure.selection !== undefined || !failure.counted) return true
  // Either may be the longer: a folder picks the files in it, and a prefix the tests that start with it.
  const picks = pass.selection.split(/[ |]+/).map((word) => word.replace(/^\W+|\W+$/g, ''))
  return !!failure.failing?.some((name) =>
    picks.some((pick) => pick.length > 3 && (pick.includes(name) || name.includes(pick))),
  )
}
