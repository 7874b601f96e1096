/** Evidence is one type, whoever produced it. What it proves is apart from where it ran. */
import type { WithoutChange } from './without-change.ts'

/** Strongest first. */
export const checkKinds = ['tests', 'run', 'build', 'lint'] as const
export type CheckKind = (typeof checkKinds)[number]

/** A tree that Verify now checked out. */
export interface CheckedTree {
  tree: string
  root: string
  /** The time of the claim that it was run for. */
  editsUpTo: number
  /** Source files that git does not track. A pass without them proves nothing, while a failure shows that they are missed. */
  untracked: string[]
  /** Null if this is the tree that the claim was about. Otherwise the files that differ, as far as they are known. */
  changed: string[] | null
}

export type Coverage = ({ editsUpTo: number } | CheckedTree | { commit: string }) & {
  /** The folders that it ran in. Absent if it ran for the whole project. */
  packages?: string[]
  /** Edited files that it ran without. Such a proof settles nothing. */
  lacks?: string[]
}

export interface Proof {
  /** Strongest first. Empty for a script with canned output. */
  proves: CheckKind[]
  by: 'agent' | 'verify' | 'ci'
  covers: Coverage
  command: string
  /** `no-answer` if it was killed, ran out of time or disk, or left no readable result. */
  result: 'passed' | 'failed' | 'no-answer'
  /** The line of output, or the exit status, that decided the result. */
  summary: string
  /** The commands of a Done when that it ran, and that gave an answer. */
  ran?: { command: string; result: 'passed' | 'failed' }[]
  /** Times are on the clock of the session's machine. */
  at: number
  /** Where the checks were also run without the change. It has no bearing on `result`. */
  withoutChange?: WithoutChange
}

export type VerifyProof = Proof & { covers: CheckedTree }

export const isVerifyProof = (proof: Proof): proof is VerifyProof => 'tree' in proof.covers
