/** In the order in which a user asks: what was the task, what came back, can I believe it, and what do I do now. */
import { type ReactNode, useRef } from 'react'
import { sentBackWords } from '../../shared/actions.ts'
import type { Claim } from '../../shared/audit.ts'
import type { Evidence } from '../../shared/evidence.ts'
import type { ReviewItem } from '../../shared/snapshot.ts'
import { lacksProof } from '../../shared/vocabulary.ts'
import { PostEvidence } from '../actions/PostEvidence.tsx'
import { SendBack, takesMessage } from '../actions/SendBack.tsx'
import { Stop } from '../actions/Stop.tsx'
import { send } from '../bridge/requests.ts'
import { Body, Section } from '../page/PageFrame.tsx'
import { VerifyNow } from '../verify/VerifyNow.tsx'
import { AgentBanners, AgentNotes } from './AgentBanners.tsx'
import { CommitCard } from './CommitCard.tsx'
import { LastReply, Task } from './Exchange.tsx'
import { IssueSection } from './IssueSection.tsx'
import { ClaimCard } from './JudgementCard.tsx'
import { WhyThisState } from './WhyThisState.tsx'

/** The audit's copy has all its times on one clock. The snapshot's stands in while the audit that was read is behind. */
export function latestClaim({ agent, audit }: Evidence): Claim | undefined {
  const open = agent.review.some(({ kind }) => kind === 'claim') ? agent.audit?.unproven : null
  const live = open ?? agent.audit?.claim
  const read = audit?.claims.findLast(({ turn }) => !open || turn === open.turn)
  return live && (live.turn !== read?.turn || live.verdict !== read.verdict) ? live : read
}

export function OverviewTab({ evidence }: { evidence: Evidence }): ReactNode {
  const { agent, audit } = evidence
  const dismissal = (...kinds: ReviewItem['kind'][]): (() => void) | undefined => {
    const items = agent.review.filter((item) => kinds.includes(item.kind))
    return items.length > 0 ? () => items.forEach(({ key }) => send('dismiss', { agentId: agent.id, key })) : undefined
  }
  const claim = latestClaim(evidence)
  const push = (audit ?? agent.audit)?.commits.findLast(
    ({ pushed, verdict, pushVerdict }) => pushed && (pushVerdict ?? verdict) !== 'verified',
  )
  // The verdict's card then speaks for the push too.
  const saysUnproven = claim !== undefined && lacksProof(claim.verdict)
  const replies = takesMessage(agent)
  const answerable = replies && claim?.turn === agent.audit?.claim?.turn
  const reply = useRef<HTMLDivElement>(null)
  const toReply = (): void => {
    reply.current?.scrollIntoView({ block: 'center' })
    reply.current?.querySelector('textarea')?.focus()
  }
  const turns = agent.audit?.turns ?? 0
  return (
    <Body>
      <AgentBanners agent={agent} />
      <Stop agent={agent} />
      <Task evidence={evidence} />
      <LastReply evidence={evidence} />
      {claim && (
        <Section title="Verdict" aside={claim.turn < turns && `On turn ${claim.turn} of ${turns}`}>
          <ClaimCard
            agentId={answerable ? undefined : agent.id}
            onSendBack={answerable && lacksProof(claim.verdict) ? toReply : undefined}
            claim={claim}
            onDismiss={saysUnproven ? dismissal('claim', 'push') : dismissal('claim')}
          />
        </Section>
      )}
      {push && !saysUnproven && dismissal('push') && (
        <Section title="Pushed without proof">
          <CommitCard commit={push} onDismiss={dismissal('push')} />
        </Section>
      )}
      <AgentNotes agent={agent} />
      <IssueSection agent={agent} onDismiss={dismissal('closed-unverified')} />
      <PostEvidence agent={agent} />
      {claim && <VerifyNow key={`verify ${agent.id}`} agent={agent} claim={claim} />}
      {replies && (
        <Section title="Reply" aside={agent.sentBack && sentBackWords[agent.sentBack.outcome]}>
          <div ref={reply}>
            <SendBack key={agent.id} agent={agent} />
          </div>
        </Section>
      )}
      <WhyThisState evidence={evidence} />
    </Body>
  )
}
