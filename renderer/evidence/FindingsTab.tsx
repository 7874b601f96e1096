import { CircleCheck } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import type { Delegation, PromptPattern, SessionAudit } from '../../shared/audit.ts'
import type { Evidence } from '../../shared/evidence.ts'
import { counted } from '../../shared/wording.ts'
import { Button } from '../controls/Button.tsx'
import { Choice } from '../controls/Choice.tsx'
import { Empty } from '../controls/Empty.tsx'
import { Name, Quote } from '../controls/text.tsx'
import { diagnosisLooks, Mark, verdictLooks } from '../marks/Mark.tsx'
import { Body, Section } from '../page/PageFrame.tsx'
import { Row, Rows } from '../page/Rows.tsx'
import { AuditPending } from './AuditPending.tsx'
import { CommitCard } from './CommitCard.tsx'
import { YourCorrections } from './Corrections.tsx'
import { type Asked, isEmpty, type Kind, kindWords, listFindings } from './findings.ts'
import { ClaimCard, JudgementCard, Step } from './JudgementCard.tsx'
import { SourceLink } from './SourceLink.tsx'
import { StoryCard } from './StoryCard.tsx'
import { Timeline } from './Timeline.tsx'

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

export function FindingsTab({ evidence, asked }: { evidence: Evidence; asked?: Asked }): ReactNode {
  const { audit, timeline } = evidence
  if (!audit || audit.problem) return <AuditPending evidence={evidence} />
  if (timeline.length === 0)
    return <Empty title="Nothing has happened yet">Findings start with the first prompt.</Empty>
  return <Findings evidence={evidence} audit={audit} asked={asked} />
}

function Findings({ evidence, audit, asked }: { evidence: Evidence; audit: SessionAudit; asked?: Asked }): ReactNode {
  const { agent, timeline } = evidence
  const [shown, setShown] = useState<{ kind: Kind; turn?: number }>({
    kind: asked?.finding ?? 'all',
    turn: asked?.turn,
  })
  const listed = useMemo(() => listFindings(audit, timeline, shown.kind, shown.turn), [audit, timeline, shown])
  const present = useMemo(
    () =>
      kindWords.filter(
        ([each]) => each === 'all' || each === shown.kind || !isEmpty(listFindings(audit, timeline, each)),
      ),
    [audit, timeline, shown],
  )
  const { stories, claims, commits, failedChecks, delegations, patterns } = listed
  return (
    <Body>
      <div className="findings-tools">
        <Choice label="Show" value={shown.kind} options={present} onChange={(kind) => setShown({ kind })} />
        {shown.turn !== undefined && <span className="tag">Turn {shown.turn}</span>}
        {shown.kind !== 'all' && (
          <Button look="link" onPress={() => setShown({ kind: 'all' })}>
            Show everything
          </Button>
        )}
        <span className="quiet">
          {counted(audit.claims.length, 'claim')} in {counted(audit.figures.turns, 'turn')}
        </span>
      </div>
      {shown.kind === 'all' && <Timeline audit={audit} timeline={timeline} />}
      {isEmpty(listed) &&
        (shown.kind === 'all' ? (
          <Empty icon={CircleCheck} title="Nothing to check yet">
            When the agent says that work is done, commits or delegates, it appears here beside its evidence.
          </Empty>
        ) : (
          <Empty title="There are none now">A verdict can change with a later check, or with your correction.</Empty>
        ))}
      <Group title="Failure cycles" items={stories}>
        {(story) => <StoryCard story={story} claims={audit.claims} />}
      </Group>
      <Group title="Claims" items={claims}>
        {(claim) => <ClaimCard agentId={agent.id} claim={claim} />}
      </Group>
      <Group title="Commits and pushes" items={commits}>
        {(commit) => <CommitCard commit={commit} />}
      </Group>
      <Group title="Failed checks" items={failedChecks} className="card rows">
        {({ label, turn, by, position }) => (
          <Row
            mark={<Mark {...verdictLooks.contradicted} />}
            title={<Quote code text={label} />}
            end={
              <>
                {by !== null && <Name text={by} className="tag" />}
                turn {turn}
                <SourceLink position={position} />
              </>
            }
          />
        )}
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
      <YourCorrections audit={audit} />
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
