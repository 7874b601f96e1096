/** Makes runs of a transcript's checks and of stored proofs, so that the rules weigh them alike. */
import type { Check, Moment } from '../../../shared/audit.ts'
import { excerpt } from '../../../shared/excerpt.ts'
import { type CheckKind, isVerifyProof, type Proof } from '../../../shared/proof.ts'
import { someOf } from '../../../shared/verify.ts'
import type { CheckBody, Mark } from '../read/steps.ts'
import type { HistoryTurn } from './history.ts'
import { Unpushed } from './unpushed.ts'

/** A proof, with what the transcript adds to it. `place` orders edits and runs across a session and its sub-agents. */
export interface Run extends Proof {
  place: number
  turn: number
  moment: Moment
  /** How its command and its output were read. Empty for a stored proof. */
  step: Partial<Omit<CheckBody, 'strength' | 'command' | 'summary'> & Mark>
  isStored?: boolean
  /** What the agent made of its failure: it put it down to something else, or at least spoke of it. */
  owned?: 'excused' | 'admitted'
}

/** It speaks of the work from the last edit that it covers until the next one. */
export interface StoredProof {
  proof: Proof
  from: number
  until: number
}

export function proofOf(step: Omit<CheckBody, 'kind'> & Pick<Mark, 'at'>): Proof {
  const { strength, command, result, summary, at, folders } = step
  // Clippy and `go vet` lint as they compile.
  const kinds = [
    step.only ?? strength,
    ...(step.includes ?? []),
    ...(/\b(?:clippy|vet)\b/.test(command) ? ['lint' as const] : []),
  ]
  const proves = kinds.flatMap((kind): CheckKind[] =>
    kind === 'canned' ? [] : [kind === 'clean-checkout' ? 'tests' : kind],
  )
  const by = strength === 'clean-checkout' ? 'verify' : step.remote ? 'ci' : 'agent'
  const covers = { editsUpTo: at, packages: folders }
  return { proves, by, covers, command, result: result === 'unreadable' ? 'no-answer' : result, summary, at }
}

/** Oldest first. */
export function storedProofs(proofs: readonly Proof[], history: Iterable<HistoryTurn>): StoredProof[] {
  if (proofs.length === 0) return []
  const edits: number[] = []
  const unpushed = new Unpushed()
  /** The times of the commits that hold all the work before them. */
  const whole = new Set<number>()
  for (const { entries, number } of history)
    for (const { step } of entries) {
      unpushed.follow(step, number)
      if (step.kind === 'edit' && step.files.length > 0) edits.push(step.at)
      if (step.kind === 'commit' && unpushed.uncommitted.length === 0) whole.add(step.at)
    }
  return proofs
    .toSorted((a, b) => a.at - b.at)
    .flatMap((proof) => {
      if (!('editsUpTo' in proof.covers)) return []
      const until = proof.covers.editsUpTo
      if ('commit' in proof.covers && !whole.has(until)) return []
      return { proof, from: edits.findLast((at) => at <= until) ?? 0, until }
    })
}

/** On a tree that has changed since the claim, the change may be what failed. */
export const accuses = (proof: Proof): boolean =>
  proof.result === 'failed' && !(isVerifyProof(proof) && proof.covers.changed)

/** Those that gave an answer about the whole work, and that no newer answer about the same packages has replaced. */
export function settling(proofs: Proof[]): Proof[] {
  const answers = proofs.filter(
    ({ result, covers }) =>
      result !== 'no-answer' &&
      !covers.lacks?.length &&
      !(result === 'passed' && 'tree' in covers && covers.untracked.length > 0),
  )
  const overlap = ({ covers: a }: Proof, { covers: b }: Proof): boolean =>
    !a.packages || !b.packages || a.packages.some((folder) => b.packages?.includes(folder))
  const outweighs = (each: Proof, { proves: [kind] }: Proof): boolean =>
    each.result === 'passed' ? each.proves[0] === 'tests' || each.proves[0] === kind : accuses(each)
  return answers.filter(
    (old) =>
      !answers.some((each) => each.at > old.at && each.by === old.by && overlap(each, old) && outweighs(each, old)),
  )
}

export function checkOf(run: Run): Check {
  const { moment, command, summary, by, proves } = run
  const result = run.result === 'no-answer' ? 'unreadable' : run.result
  const strength = by === 'verify' ? 'clean-checkout' : (proves[0] ?? 'canned')
  if (!isVerifyProof(run)) return { ...moment, command, strength, result, summary }
  const [, failing = command, ending = summary] = /^`(.*)` ended with (.*)/.exec(summary) ?? []
  const { untracked } = run.covers
  const lacking = untracked.length > 0 ? `, which lacks the untracked ${someOf(untracked)}` : ''
  return {
    ...moment,
    command: excerpt(failing),
    strength,
    result,
    summary: excerpt(`${ending} in a clean checkout${lacking}`),
  }
}
