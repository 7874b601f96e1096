/** What the audit adds to an agent's row, and what goes under "To review". */
import type { SessionAudit } from '../../shared/audit.ts'
import { isCheckedByHand } from '../../shared/correction.ts'
import type { AgentView, AuditSummary, ReviewItem } from '../../shared/snapshot.ts'
import { cycleCounts } from '../../shared/stories.ts'
import { lacksProof } from '../../shared/vocabulary.ts'

const commitsKept = 20

export function summaryOf({
  claims,
  cycles,
  commits,
  figures,
  turns,
  provenInTurn = 0,
  doneWhen,
}: SessionAudit): AuditSummary {
  const decisive = claims.findLast((each) => each.verdict !== 'unclear' || isCheckedByHand(each))
  const claim = claims.at(-1)
  return {
    claim: claim ? { ...claim, answered: claim.turn < (turns.at(-1)?.turn ?? 0) } : null,
    unproven: decisive && lacksProof(decisive.verdict) && provenInTurn <= decisive.turn ? decisive : null,
    ...(doneWhen && { doneWhen }),
    turns: figures.turns,
    claims: claims.length,
    ...cycleCounts(cycles),
    lastCycleAt: cycles.at(-1)?.complaint.at ?? null,
    commits: commits.slice(-commitsKept),
  }
}

/** Keys name a turn and never a time, so that a dismissal outlasts a change of clock. */
export function reviewOf({
  state,
  since,
  audit,
  issue,
}: Pick<AgentView, 'state' | 'since' | 'audit' | 'issue'>): ReviewItem[] {
  if (!audit) return []
  const items: ReviewItem[] = []
  const { unproven: claim } = audit
  if (claim) {
    items.push({ key: `claim:${claim.turn}`, kind: 'claim', at: claim.at })
    if (issue?.state === 'closed' && issue.certain)
      items.push({ key: `closed:${issue.number}`, kind: 'closed-unverified', at: claim.at })
  }
  const push = audit.commits.findLast(({ pushed }) => pushed)
  if (push && lacksProof(push.pushVerdict ?? push.verdict))
    items.push({ key: `push:${push.turn}`, kind: 'push', at: push.at })
  const unproven = claim && claim.turn >= audit.turns
  if (state === 'idle' && audit.turns > 0 && !unproven)
    items.push({ key: `finished:${audit.turns}`, kind: 'finished', at: since })
  return items
}
