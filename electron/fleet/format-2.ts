/** Format version 2 stored a run of Verify now itself, without its output. This reads one as a proof. */
import { checkKinds, type CheckKind, type VerifyProof } from '../../shared/proof.ts'
import type { VerifyRun } from '../../shared/verify.ts'
import { actionsOf } from '../audit/read/commands/actions.ts'

export type StoredRun = Pick<
  VerifyRun,
  'at' | 'root' | 'tree' | 'checks' | 'result' | 'failure' | 'changed' | 'untracked'
> & {
  claim: { at: number }
  /** The tree is not the one that the claim was about. */
  treeChanged: boolean
}

/** The project names these as its checks, so each counts as tests unless it is known only to build or to lint. */
function kindsOf(commands: string[]): CheckKind[] {
  const kinds = commands.flatMap((command): CheckKind[] => {
    const known = actionsOf(command, []).flatMap((action) => (action.kind === 'check' ? [action] : []))
    if (known.length === 0) return ['tests']
    return known.map(({ strength, vague }) =>
      !vague && (strength === 'build' || strength === 'lint') ? strength : 'tests',
    )
  })
  return checkKinds.filter((kind) => kinds.includes(kind))
}

export function proofOfStoredRun(run: StoredRun): VerifyProof {
  const { at, root, tree, checks, result, failure, changed, untracked, treeChanged, claim } = run
  return {
    proves: kindsOf(checks),
    by: 'verify',
    covers: { tree, root, editsUpTo: claim.at, untracked, changed: treeChanged ? changed : null },
    command: checks.join(' && '),
    result: result === 'unfinished' ? 'no-answer' : result,
    summary: failure ?? 'passed',
    at,
  }
}
