/** What went wrong in a session, sorted out once for every section of the report. */
import type { Claim, Commit, Cycle, Delegation, SessionAudit } from '../../../shared/audit.ts'
import { lacksProof } from '../../../shared/vocabulary.ts'

export interface Findings {
  audit: SessionAudit
  contradicted: Claim[]
  unverified: Claim[]
  cycles: (Cycle & { claim: Claim | undefined })[]
  /** Made with unverified or failing code. */
  commits: Commit[]
  bypasses: Commit[]
  /** Sub-agents whose edits were never proven, by themselves or later in the turn. */
  delegations: Delegation[]
  /** Overlapping cycles count once. */
  timeLost: number
}

export function findingsOf(audit: SessionAudit): Findings {
  const claimIn = new Map(audit.claims.map((claim) => [claim.turn, claim]))
  const cycles = audit.cycles.map((cycle) => ({ ...cycle, claim: claimIn.get(cycle.claimTurn) }))
  return {
    audit,
    contradicted: audit.claims.filter(({ verdict }) => verdict === 'contradicted'),
    unverified: audit.claims.filter(({ verdict }) => verdict === 'unverified'),
    cycles,
    commits: audit.commits.filter(({ verdict }) => lacksProof(verdict)),
    bypasses: audit.commits.filter(({ skippedHooks }) => skippedHooks),
    delegations: audit.delegations.filter(
      (each) => lacksProof(each.verdict) && claimIn.get(each.turn)?.verdict !== 'verified',
    ),
    timeLost: timeLostTo(cycles),
  }
}

export function hasFindings({ contradicted, unverified, cycles, commits, bypasses }: Findings): boolean {
  return [contradicted, unverified, cycles, commits, bypasses].some((found) => found.length > 0)
}

function timeLostTo(cycles: Findings['cycles']): number {
  const spans = cycles
    .map(({ claim, complaint, timeLost }) => ({ from: claim?.at ?? complaint.at, timeLost }))
    .sort((a, b) => a.from - b.from)
  let total = 0
  let covered = -Infinity
  for (const { from, timeLost } of spans) {
    total += Math.max(0, from + timeLost - Math.max(from, covered))
    covered = Math.max(covered, from + timeLost)
  }
  return total
}
