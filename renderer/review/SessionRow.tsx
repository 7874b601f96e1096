import type { ReactNode } from 'react'
import { stateWords } from '../../shared/wording.ts'
import { usePrivacy } from '../bridge/view.ts'
import { Name } from '../controls/text.tsx'
import { standingWords } from '../fleet/AgentRow.tsx'
import { GradeBadge } from '../marks/GradeBadge.tsx'
import { IssueChip } from '../marks/IssueChip.tsx'
import { agentLook, Mark, stateLooks } from '../marks/Mark.tsx'
import type { SessionLine } from './queue.ts'

/** How the session stands now, or how it stood on the user's return if it is no longer listed. */
export function SessionRow({ line: { session, agent } }: { line: SessionLine }): ReactNode {
  const { project, machine, outcome } = session
  const title = usePrivacy() ? null : agent?.title
  const state = agent?.state ?? (outcome === 'unobserved' ? 'unknown' : outcome)
  const standing = state === 'unknown' ? 'Unobserved' : agent ? standingWords(agent) : stateWords[state]
  const [issue, claim] = [agent?.issue ?? session.issue, agent?.audit?.unproven ?? agent?.audit?.claim]
  return (
    <>
      <Mark {...(agent ? agentLook(agent) : stateLooks[state])} />
      <div className="queue-title">
        <Name text={title ?? project} className="row-title" />
        {issue && <IssueChip issue={issue} tabIndex={-1} />}
      </div>
      <div className="actions">{claim && <GradeBadge claim={claim} />}</div>
      <div className="queue-facts">
        <Name text={`${standing} · ${project} · ${machine}`} />
      </div>
    </>
  )
}
