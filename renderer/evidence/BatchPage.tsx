import { Layers } from 'lucide-react'
import type { ReactNode } from 'react'
import { batchesIn } from '../../shared/batches.ts'
import type { AgentView, Batch, Snapshot } from '../../shared/snapshot.ts'
import { agentNeedsYou, batchWords } from '../../shared/wording.ts'
import type { WorkItem } from '../../shared/work.ts'
import { show } from '../bridge/requests.ts'
import { usePrivacy, useView } from '../bridge/view.ts'
import { Button } from '../controls/Button.tsx'
import { Empty } from '../controls/Empty.tsx'
import { Name, Quote } from '../controls/text.tsx'
import { Age } from '../controls/time.tsx'
import { standingWords } from '../fleet/AgentRow.tsx'
import { agentIntents, showClaim } from '../fleet/intents.ts'
import { GradeBadge } from '../marks/GradeBadge.tsx'
import { IssueChip } from '../marks/IssueChip.tsx'
import { agentLook, Mark } from '../marks/Mark.tsx'
import { WorkBadge } from '../marks/WorkBadge.tsx'
import { Body, PageFrame } from '../page/PageFrame.tsx'
import { Row, Rows } from '../page/Rows.tsx'
import { workBySession } from '../review/queue.ts'
import { RetryFailed } from '../review/RetryFailed.tsx'
import { VerifyAll } from '../verify/VerifyAll.tsx'

export function batchOf({ agents }: Snapshot, runId: string): Batch | null {
  return batchesIn(agents).get(agents.find(({ id }) => id === runId)?.batch?.id ?? '') ?? null
}

/** The batch that a run belongs to, with the runs that need the user first. */
export function BatchPage({ runId }: { runId: string }): ReactNode {
  const { snapshot, settings } = useView()
  const batch = batchOf(snapshot, runId)
  const runs = snapshot.agents
    .filter((agent) => batch && agent.batch?.id === batch.id)
    .sort((a, b) => Number(agentNeedsYou(b)) - Number(agentNeedsYou(a)) || b.since - a.since)
  const [first] = runs
  const claimed = runs
    .filter(({ audit, state }) => audit?.claim && state !== 'working' && state !== 'unknown')
    .map((run) => ({ agentId: run.id, machine: run.machine, title: titleOf(run, settings.privacy) }))
  const work = workBySession(snapshot.work)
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
      tools={
        <>
          <RetryFailed runs={runs} />
          <VerifyAll targets={claimed} />
        </>
      }
    >
      <Body>
        <Rows items={runs} keyOf={({ id }) => id}>
          {(run) => <RunRow run={run} item={work.get(run.id)} />}
        </Rows>
      </Body>
    </PageFrame>
  )
}

function titleOf({ title, worktree, label }: AgentView, privacy: boolean): string {
  return (!privacy && title) || (worktree ?? label)
}

function RunRow({ run, item }: { run: AgentView; item: WorkItem | undefined }): ReactNode {
  const { id, issue, attention, since } = run
  const title = titleOf(run, usePrivacy())
  const claim = run.audit?.unproven ?? run.audit?.claim
  const dismiss = agentNeedsYou(run) && agentIntents(run).dismiss
  return (
    <Row
      mark={<Mark {...agentLook(run)} />}
      title={
        <>
          <Button look="link" onPress={() => showClaim(id, attention ? null : claim)}>
            <Name text={title} />
          </Button>
          {issue && <IssueChip issue={issue} />}
        </>
      }
      end={
        <>
          {claim && <GradeBadge claim={claim} />}
          {item && item.state !== 'working' && (
            <Button look="link" onPress={() => show({ type: 'work', id: item.id })}>
              <WorkBadge item={item} />
            </Button>
          )}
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
