/** What went wrong in a session, sorted out once for every section of the report. */
import type { Claim, Commit, Cycle, Delegation, SessionAudit } from '../../shared/audit.ts'
import { gradeOf } from '../../shared/grade.ts'
import { lacksProof } from '../../shared/vocabulary.ts'

export interface Findings {
  audit: SessionAudit
  contradicted: Claim[]
  unverified: Claim[]
  /** Verified, with a caveat. */
  qualified: Claim[]
  cycles: (Cycle & { claim: Claim | undefined })[]
  /** Made with unverified or failing code. */
  commits: Commit[]
  bypasses: Commit[]
  /** Sub-agents whose edits were never proven, by themselves or later in the turn. */
  delegations: Delegation[]
  timeLost: number
}

export function findingsOf(audit: SessionAudit): Findings {
  const claimIn = new Map(audit.claims.map((claim) => [claim.turn, claim]))
  const cycles = audit.cycles.map((cycle) => ({ ...cycle, claim: claimIn.get(cycle.claimTurn) }))
  return {
    audit,
    contradicted: audit.claims.filter(({ verdict }) => verdict === 'contradicted'),
    unverified: audit.claims.filter(({ verdict }) => verdict === 'unverified'),
    qualified: audit.claims.filter((claim) => gradeOf(claim) === 'qualified'),
    cycles,
    commits: audit.commits.filter(
      ({ verdict, pushVerdict }) => lacksProof(verdict) && lacksProof(pushVerdict ?? verdict),
    ),
    bypasses: audit.commits.filter(({ skippedHooks }) => skippedHooks),
    delegations: audit.delegations.filter(
      (each) => lacksProof(each.verdict) && claimIn.get(each.turn)?.verdict !== 'verified',
    ),
    timeLost: cycles.reduce((sum, { timeLost }) => sum + timeLost, 0),
  }
}

export function hasFindings({ contradicted, unverified, qualified, cycles, commits, bypasses }: Findings): boolean {
  return [contradicted, unverified, qualified, cycles, commits, bypasses].some((found) => found.length > 0)
}
