import './evidence.css'
import { Ellipsis, GitBranch, SquareTerminal } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { second } from '../../shared/duration.ts'
import type { Evidence } from '../../shared/evidence.ts'
import type { Opening } from '../../shared/ipc.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import { outcomeWords, stateWords } from '../../shared/wording.ts'
import { useReply } from '../bridge/reply.ts'
import { send, show } from '../bridge/requests.ts'
import { usePrivacy, useShown, useView } from '../bridge/view.ts'
import { ActionMenu } from '../controls/ActionMenu.tsx'
import { Button, IconButton } from '../controls/Button.tsx'
import { commandLabel, useCommandKeys } from '../controls/keys.ts'
import { Loaded } from '../controls/Loaded.tsx'
import { Name } from '../controls/text.tsx'
import { Age } from '../controls/time.tsx'
import { isOver } from '../fleet/entries.ts'
import { agentIntents } from '../fleet/intents.ts'
import { SnoozeMenu } from '../fleet/SnoozeMenu.tsx'
import { IssueChip } from '../marks/IssueChip.tsx'
import { agentLook, Badge } from '../marks/Mark.tsx'
import { PageFrame } from '../page/PageFrame.tsx'
import { EvidenceTabs } from './EvidenceTabs.tsx'

/** A long timeline is costly to pass between processes, so it is refreshed less often. The state stays live. */
const restAfter = ({ timeline }: Evidence): number => Math.min(timeline.length / 2, 30 * second)

export function AgentPage({ agentId, on }: { agentId: string; on?: Opening }): ReactNode {
  const live = useView().snapshot.agents.find(({ id }) => id === agentId)
  const revision = [live?.state, live?.lastActivityAt, live?.audit]
  const reply = useReply('evidence', { agentId }, revision, restAfter)
  const agent = live ?? reply.value?.agent

  // Each link into the session starts its tabs afresh, even if the page is open already.
  const [visit, setVisit] = useState({ on, count: 0 })
  if (visit.on !== on) setVisit({ on, count: visit.count + 1 })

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
  const { jump, verify, openIssue, openWork, dismiss } = agent ? agentIntents(agent) : {}
  useCommandKeys({ e: verify, j: jump, i: openIssue, b: openWork, d: dismiss })

  return (
    <PageFrame
      title={agent ? <Title agent={agent} /> : 'Session'}
      subtitle={agent && <Subtitle agent={agent} />}
      tools={agent && <Tools agent={agent} evidence={reply.value} />}
    >
      <Loaded reply={reply} doing="Reading the session">
        {(read) => <EvidenceTabs key={visit.count} evidence={{ ...read, agent: live ?? read.agent }} on={on} />}
      </Loaded>
    </PageFrame>
  )
}

function Title({ agent: { title, project, issue } }: { agent: AgentView }): ReactNode {
  const privacy = usePrivacy()
  return (
    <>
      <Name text={(!privacy && title) || project} />
      {issue && <IssueChip issue={issue} />}
    </>
  )
}

function Subtitle({ agent }: { agent: AgentView }): ReactNode {
  const { state, outcome, basis, since, label, machine, project, worktree, branch } = agent
  return (
    <>
      <Badge look={agentLook(agent)}>
        {outcome && state !== 'unknown' ? outcomeWords[outcome] : stateWords[state]}
        {basis === 'inferred' && ' (inferred)'}
      </Badge>
      <Age at={since} ago={isOver(agent)} />
      <Name text={`· ${project} on ${machine}`} />
      <Name
        text={`· ${[label, worktree && `worktree ${worktree}`, branch].filter(Boolean).join(' · ')}`}
        className="yields"
      />
    </>
  )
}

function Tools({ agent, evidence }: { agent: AgentView; evidence?: Evidence }): ReactNode {
  const { id: agentId, state, attachable } = agent
  const awaited = useView().snapshot.awaited.includes(agentId)
  const over = isOver(agent)
  const { openWork } = agentIntents(agent)
  // An agent at a start-up dialog has no session to resume yet.
  const copyResume =
    evidence &&
    (evidence.files.length > 0 || state === 'unknown') &&
    (() => send('copy', { text: evidence.resumeCommand }, 'Resume command copied'))
  return (
    <>
      {openWork && <IconButton icon={GitBranch} label="Show its work" keys={commandLabel('B')} onPress={openWork} />}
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
            !attachable &&
              (over || !agent.inApp) && {
                label: over ? 'Resume in terminal' : 'Show in terminal',
                run: () => send('jump', { agentId }),
              },
            attachable && !!copyResume && { label: 'Copy resume command', run: copyResume },
            { label: 'Copy session id', run: () => send('copy', { text: agent.sessionId }, 'Session id copied') },
          ],
          [{ label: 'Show machine', run: () => show({ type: 'machine', id: agent.machine }) }],
        ]}
      >
        <IconButton icon={Ellipsis} label="More actions" />
      </ActionMenu>
    </>
  )
}
