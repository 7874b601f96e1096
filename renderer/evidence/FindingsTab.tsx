import { CircleCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Delegation, PromptPattern } from '../../shared/audit.ts'
import type { Evidence } from '../../shared/evidence.ts'
import { storiesOf } from '../../shared/stories.ts'
import { Empty } from '../controls/Empty.tsx'
import { Quote } from '../controls/text.tsx'
import { diagnosisLooks, Mark, verdictLooks } from '../marks/Mark.tsx'
import { Body, Section } from '../page/PageFrame.tsx'
import { Row, Rows } from '../page/Rows.tsx'
import { AuditPending } from './AuditPending.tsx'
import { CommitCard } from './CommitCard.tsx'
import { ClaimCard, JudgementCard, Step } from './JudgementCard.tsx'
import { SourceLink } from './SourceLink.tsx'
import { StoryCard } from './StoryCard.tsx'

const patternWords: Record<PromptPattern['kind'], { words: string; helps: boolean }> = {
  'blind-approval': { words: 'Approved with no proof on screen', helps: false },
  'no-criteria': { words: 'Asked with no criteria', helps: false },
  'pasted-error': { words: 'Pasted the error', helps: true },
  'gave-criteria': { words: 'Gave criteria', helps: true },
  'asked-for-proof': { words: 'Asked for proof', helps: true },
}

function Group<Item>({
  title,
  items,
  className = 'cards',
  children,
}: {
  title: string
  items: Item[]
  className?: string
  children: (item: Item) => ReactNode
}): ReactNode {
  if (items.length === 0) return null
  return (
    <Section title={title} aside={items.length > 1 && `${items.length}, newest first`}>
      <Rows className={className} first={3} items={items.toReversed()}>
        {children}
      </Rows>
    </Section>
  )
}

export function FindingsTab({ evidence }: { evidence: Evidence }): ReactNode {
  const { agent, audit } = evidence
  if (!audit || audit.problem) return <AuditPending evidence={evidence} />
  const { claims, cycles, commits, delegations, patterns } = audit
  if ([claims, cycles, commits, delegations, patterns].every((found) => found.length === 0)) {
    return (
      <Empty icon={CircleCheck} title="Nothing to check yet">
        When the agent says that work is done, commits or delegates, it appears here beside its evidence.
      </Empty>
    )
  }
  return (
    <Body>
      <Group title="Failure cycles" items={storiesOf(cycles)}>
        {(story) => <StoryCard story={story} claims={claims} />}
      </Group>
      <Group title="Claims" items={claims}>
        {(claim) => <ClaimCard agentId={agent.id} claim={claim} />}
      </Group>
      <Group title="Commits and pushes" items={commits}>
        {(commit) => <CommitCard commit={commit} />}
      </Group>
      <Group title="Sub-agents" items={delegations}>
        {(delegation) => <DelegationCard delegation={delegation} />}
      </Group>
      <Group title="Your prompts" items={patterns} className="card rows">
        {({ kind, turn, quote, position }) => (
          <Row
            mark={<Mark {...(patternWords[kind].helps ? diagnosisLooks.ok : verdictLooks.unverified)} />}
            title={patternWords[kind].words}
            end={
              <>
                turn {turn}
                <SourceLink position={position} />
              </>
            }
          >
            <Quote text={quote} />
          </Row>
        )}
      </Group>
      <p className="section-note">Verified means that the work was run, not that it is right.</p>
    </Body>
  )
}

function DelegationCard({ delegation }: { delegation: Delegation }): ReactNode {
  const idle = delegation.verdict === 'no-edits' ? ' · made no edits' : ''
  const task = (
    <Step label={`${delegation.agent ?? 'Sub-agent'} in turn ${delegation.turn}${idle}`} moment={delegation}>
      <Quote look="block" text={delegation.task} />
    </Step>
  )
  return delegation.verdict === 'no-edits' ? (
    <div className="card padded">{task}</div>
  ) : (
    <JudgementCard judgement={delegation}>{task}</JudgementCard>
  )
}
