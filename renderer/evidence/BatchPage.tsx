import { Layers } from 'lucide-react'
import type { ReactNode } from 'react'
import type { AgentView, Batch, Snapshot } from '../../shared/snapshot.ts'
import { agentNeedsYou, batchWords } from '../../shared/wording.ts'
import { show } from '../bridge/requests.ts'
import { usePrivacy, useView } from '../bridge/view.ts'
import { Button } from '../controls/Button.tsx'
import { Empty } from '../controls/Empty.tsx'
import { Name, Quote } from '../controls/text.tsx'
import { Age } from '../controls/time.tsx'
import { standingWords } from '../fleet/AgentRow.tsx'
import { agentIntents } from '../fleet/intents.ts'
import { GradeBadge } from '../marks/GradeBadge.tsx'
import { IssueChip } from '../marks/IssueChip.tsx'
import { agentLook, Mark } from '../marks/Mark.tsx'
import { Body, PageFrame } from '../page/PageFrame.tsx'
import { Row, Rows } from '../page/Rows.tsx'

export function batchOf({ agents }: Snapshot, runId: string): Batch | null {
  return agents.find(({ id }) => id === runId)?.batch ?? null
}

/** The batch that a run belongs to, with the runs that need the user first. */
export function BatchPage({ runId }: { runId: string }): ReactNode {
  const { snapshot } = useView()
  const batch = batchOf(snapshot, runId)
  const runs = snapshot.agents
    .filter((agent) => batch && agent.batch?.id === batch.id)
    .sort((a, b) => Number(agentNeedsYou(b)) - Number(agentNeedsYou(a)) || b.since - a.since)
  const [first] = runs
  if (!batch || !first) {
    return (
      <PageFrame title="Batch">
        <Empty icon={Layers} title="This batch is no longer listed">
          Look for its runs in History.
        </Empty>
      </PageFrame>
    )
  }
  return (
    <PageFrame
      title={<Name text={`${first.project}: ${batchWords(batch)}`} />}
      subtitle={<Name text={`${batch.foremanId ? 'A foreman’s workers' : 'Headless runs'} on ${first.machine}`} />}
    >
      <Body>
        <Rows items={runs} keyOf={({ id }) => id}>
          {(run) => <RunRow run={run} />}
        </Rows>
      </Body>
    </PageFrame>
  )
}

function RunRow({ run }: { run: AgentView }): ReactNode {
  const { id, label, worktree, issue, attention, since } = run
  const title = usePrivacy() ? null : run.title
  const claim = run.audit?.unproven ?? run.audit?.claim
  const dismiss = agentNeedsYou(run) && agentIntents(run).dismiss
  return (
    <Row
      mark={<Mark {...agentLook(run)} />}
      title={
        <>
          <Button look="link" onPress={() => show({ type: 'agent', id })}>
            <Name text={title ?? worktree ?? label} />
          </Button>
          {issue && <IssueChip issue={issue} />}
        </>
      }
      end={
        <>
          {claim && <GradeBadge claim={claim} />}
          <Age at={since} ago />
          {dismiss && <Button onPress={dismiss}>Dismiss</Button>}
        </>
      }
    >
      <Name text={run.state === 'unknown' ? 'Unknown' : standingWords(run)} />
      {attention?.detail && <Quote text={attention.detail} />}
    </Row>
  )
}
