import { FileQuestion, ScanSearch } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Evidence } from '../../shared/evidence.ts'
import { formatShare } from '../../shared/wording.ts'
import { Empty } from '../controls/Empty.tsx'

/** Why there is no audit to show. */
export function AuditPending({ evidence: { agent, audit, refusal, progress } }: { evidence: Evidence }): ReactNode {
  const problem = audit?.problem ?? agent.problem ?? refusal
  if (problem)
    return (
      <Empty icon={FileQuestion} title="This session gets no verdicts">
        {problem}
      </Empty>
    )
  if (agent.lastKnown)
    return (
      <Empty icon={FileQuestion} title="This session can’t be read now">
        It is read when its machine is visible again.
      </Empty>
    )
  return (
    <Empty icon={ScanSearch} title={`Reading the session: ${formatShare(progress)}`}>
      Findings appear here when all of it has been read.
    </Empty>
  )
}
