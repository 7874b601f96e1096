/** Why a claim did not hold, where the evidence shows it. */
import type { Claim, Cycle, CycleCause } from '../../../../shared/audit.ts'
import type { PromptReading } from '../../read/language/prompt.ts'
import type { Claimed } from './complaint.ts'

/** What left a claim without proof. */
export function lapseOf({ verdict, check, lastEdit }: Claim): CycleCause | null {
  if (verdict === 'contradicted') return 'failure-ignored'
  if (verdict !== 'unverified') return null
  return check?.strength === 'canned' && check.at >= (lastEdit?.at ?? 0) ? 'only-demo' : 'never-run'
}

export function causeOf({ claim }: Claimed, { cues }: PromptReading): Cycle['cause'] {
  if (cues.includes('duplicate'))
    return { kind: 'rebuilt-existing', why: 'The user pointed to something that already did the job.' }
  const lapse = lapseOf(claim)
  if (lapse === 'failure-ignored' || lapse === 'only-demo') return { kind: lapse, why: claim.why }
  // No run shows that the wrong thing was built.
  const malfunctions = cues.some((cue) => cue === 'pasted-error' || cue === 'failing-check' || cue === 'broken')
  if (cues.includes('not-as-asked') && !malfunctions) return null
  if (claim.attempt > 1 && cues.includes('regression'))
    return { kind: 'previous-fix-broke', why: `A new fault followed the fix in turn ${claim.turn}.` }
  if (claim.verdict === 'verified' && malfunctions)
    return { kind: 'checks-missed', why: 'A check passed after the last edit, and did not reach this fault.' }
  return lapse && { kind: lapse, why: claim.why }
}
