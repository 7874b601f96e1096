/** A run of Verify now as a proof: what its checks showed, and for which tree and packages. */
import { excerpt } from '../../../shared/excerpt.ts'
import { type CheckedTree, checkKinds, type VerifyProof } from '../../../shared/proof.ts'
import type { VerifyRun } from '../../../shared/verify.ts'

const named = (files: string[]): string[] => files.map((file) => excerpt(file))

/** `earlier` is what the last run for the same claim covered. */
export function proofOfRun(run: VerifyRun, claimAt: number, earlier: CheckedTree | undefined): VerifyProof {
  const { at, root, tree, checks, ran, result, failure, lacks } = run
  // A run ends at the check that did not pass.
  const telling = result === 'passed' ? ran : ran.slice(-1)
  const proves = checkKinds.filter((kind) => telling.some((check) => check.proves.includes(kind)))
  const [strongest] = proves
  const folders = telling.filter((check) => strongest && check.proves.includes(strongest)).map(({ folder }) => folder)
  // One package that fails is enough to fail the tree.
  const isPartial = result === 'passed' && folders.length > 0 && !folders.includes('.')
  const covers = {
    tree,
    root,
    editsUpTo: claimAt,
    untracked: named(run.untracked),
    changed: hasChanged(run, earlier) ? named(run.changed) : null,
    ...(isPartial && { packages: [...new Set(folders)] }),
    ...(lacks.length > 0 && { lacks: named(lacks) }),
  }
  return {
    proves,
    by: 'verify',
    covers,
    command: checks.join(' && '),
    result: result === 'unfinished' ? 'no-answer' : result,
    summary: failure ?? 'passed',
    at,
    ...(run.doneWhen && { ran: run.doneWhen }),
    ...(run.withoutChange && { withoutChange: run.withoutChange }),
  }
}

/** Adding a file to git changes the tree and no file's time, so only an earlier run shows it. */
function hasChanged({ changed, commit, tree }: VerifyRun, earlier: CheckedTree | undefined): boolean {
  if (changed.length > 0 || !earlier) return changed.length > 0
  return earlier.changed === null ? earlier.tree !== tree : commit === null
}
