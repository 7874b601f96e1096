/** A run of a project's checks in a clean checkout, and what it says about a session's claim. */
import type * as z from 'zod'
import type { VerifyProof } from './proof.ts'
import type { verifyPlanSchema, verifyRunSchema, verifyStepSchema } from './verify-schema.ts'

export type VerifyStep = z.infer<typeof verifyStepSchema>
export type VerifyPlan = z.infer<typeof verifyPlanSchema>
export type VerifyRun = z.infer<typeof verifyRunSchema>

/** How a run that the app started stands. It is `queued` while another has its machine. */
export type VerifyProgress = { output: string } & (
  | { state: 'queued' | 'running' | 'cancelled' }
  | { state: 'ended'; proof: VerifyProof }
  | { state: 'fell-short'; error: string }
)

export function isUnderWay(progress: VerifyProgress | null | undefined): boolean {
  return progress?.state === 'queued' || progress?.state === 'running'
}

export function stepWords({ folder, command }: VerifyStep): string {
  return folder === '.' ? command : `cd ${folder} && ${command}`
}

export function someOf(files: string[], most = 3): string {
  return files.slice(0, most).join(', ') + (files.length > most ? ` and ${files.length - most} more` : '')
}

export function changeWords(changed: string[]): string {
  return `The tree has changed since the claim${changed.length > 0 ? ` (${someOf(changed)})` : ''}.`
}

export function untrackedWords(untracked: string[]): string {
  return `Git does not track ${someOf(untracked)}, so the clean checkout lacks ${untracked.length > 1 ? 'them' : 'it'}.`
}
