import './evidence.css'
import { Ellipsis, SquareTerminal } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { second } from '../../shared/duration.ts'
import type { Position } from '../../shared/events.ts'
import type { Evidence } from '../../shared/evidence.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import { stateWords } from '../../shared/wording.ts'
import { useReply } from '../bridge/reply.ts'
import { send, show } from '../bridge/requests.ts'
import { useShown, useView } from '../bridge/view.ts'
import { ActionMenu } from '../controls/ActionMenu.tsx'
import { Button, IconButton } from '../controls/Button.tsx'
import { Loaded } from '../controls/Loaded.tsx'
import { Name } from '../controls/text.tsx'
import { Age } from '../controls/time.tsx'
import { SnoozeMenu } from '../fleet/SnoozeMenu.tsx'
import { IssueChip } from '../marks/IssueChip.tsx'
import { Badge, stateLooks } from '../marks/Mark.tsx'
import { PageFrame } from '../page/PageFrame.tsx'
import { PageTabs } from '../page/PageTabs.tsx'
import { ContextTab } from './ContextTab.tsx'
import { FindingsTab } from './FindingsTab.tsx'
import { OverviewTab } from './OverviewTab.tsx'
import { ReportTab } from './ReportTab.tsx'
import { OpenTranscript } from './SourceLink.tsx'
import { TimelineTab } from './TimelineTab.tsx'
import { TranscriptSheet } from './TranscriptSheet.tsx'

/** A long timeline is costly to pass between processes, so it is refreshed less often. The state stays live. */
const restAfter = ({ timeline }: Evidence): number => Math.min(timeline.length / 2, 30 * second)

export function AgentPage({ agentId }: { agentId: string }): ReactNode {
  const live = useView().snapshot.agents.find(({ id }) => id === agentId)
  const revision = [live?.state, live?.lastActivityAt, live?.audit]
  const reply = useReply('evidence', { agentId }, revision, restAfter)
  const [place, setPlace] = useState<Position | null>(null)
  const agent = live ?? reply.value?.agent

  const visible = useShown()
  const catchingUp = visible && !reply.busy && !reply.error && reply.value?.audit === null && agent?.state !== 'unknown'
  const reload = useEffectEvent(reply.reload)
  useEffect(() => {
    const timer = catchingUp ? setTimeout(() => reload(), second) : undefined
    return () => clearTimeout(timer)
  }, [catchingUp])

  // A finished turn is to review only until it has been seen.
  const markSeen = useEffectEvent(() => {
    for (const { kind, key } of live?.review ?? []) if (kind === 'finished') send('dismiss', { agentId, key })
  })
  useEffect(() => markSeen(), [])

  return (
    <PageFrame
      title={agent ? <Title agent={agent} /> : 'Session'}
      subtitle={agent && <Subtitle agent={agent} />}
      tools={agent && <Tools agent={agent} evidence={reply.value} onTranscript={setPlace} />}
    >
      <OpenTranscript value={setPlace}>
        <Loaded reply={reply} doing="Reading the session">
          {(read) => {
            const evidence = { ...read, agent: live ?? read.agent }
            return (
              <PageTabs
                label="Evidence"
                tabs={{
                  Overview: <OverviewTab evidence={evidence} />,
                  Findings: <FindingsTab evidence={evidence} />,
                  Timeline: <TimelineTab evidence={evidence} />,
                  Context: <ContextTab evidence={evidence} />,
                  Report: <ReportTab evidence={evidence} />,
                }}
              />
            )
          }}
        </Loaded>
      </OpenTranscript>
      {place && <TranscriptSheet agentId={agentId} place={place} onClose={() => setPlace(null)} />}
    </PageFrame>
  )
}

function Title({ agent: { project, branch, issue } }: { agent: AgentView }): ReactNode {
  return (
    <>
      <Name text={project} />
      {branch && <Name text={branch} className="quiet" />}
      {issue && <IssueChip issue={issue} />}
    </>
  )
}

function Subtitle({ agent: { state, basis, since, label, machine } }: { agent: AgentView }): ReactNode {
  return (
    <>
      <Badge look={stateLooks[state]}>
        {stateWords[state]}
        {basis === 'inferred' && ' (inferred)'}
      </Badge>
      <Age at={since} ago={state === 'ended' || state === 'died'} />
      <Name text={`· ${label} on ${machine}`} />
    </>
  )
}

function Tools({
  agent,
  evidence,
  onTranscript,
}: {
  agent: AgentView
  evidence?: Evidence
  onTranscript: (place: Position) => void
}): ReactNode {
  const { id: agentId, state, attachable } = agent
  const awaited = useView().snapshot.awaited.includes(agentId)
  const over = state === 'ended' || state === 'died'
  const last = evidence?.recent.at(-1)
  const copyResume = evidence && (() => send('copy', { text: evidence.resumeCommand }, 'Resume command copied'))
  return (
    <>
      {attachable ? (
        <Button icon={SquareTerminal} onPress={() => send('jump', { agentId })}>
          Jump to terminal
        </Button>
      ) : (
        copyResume && (
          <Button icon={SquareTerminal} onPress={copyResume}>
            Copy resume command
          </Button>
        )
      )}
      {state !== 'ended' && <SnoozeMenu subject={{ type: 'agent', id: agentId }} label="Snooze this agent" />}
      <ActionMenu
        groups={[
          [
            (awaited || (!over && state !== 'idle')) && {
              label: awaited ? 'Don’t tell me when this finishes' : 'Tell me when this finishes',
              run: () => send('awaitFinish', { agentId, on: !awaited }),
            },
          ],
          [
            !attachable && {
              label: over ? 'Resume in terminal' : 'Show in terminal',
              run: () => send('jump', { agentId }),
            },
            attachable && !!copyResume && { label: 'Copy resume command', run: copyResume },
            { label: 'Copy session id', run: () => send('copy', { text: agent.sessionId }, 'Session id copied') },
          ],
          [
            !!last && { label: 'Open transcript', run: () => onTranscript(last.position) },
            { label: 'Show machine', run: () => show({ type: 'machine', id: agent.machine }) },
          ],
        ]}
      >
        <IconButton icon={Ellipsis} label="More actions" />
      </ActionMenu>
    </>
  )
}
