import { BellDot, CircleAlert, EyeOff, FileQuestion, Gauge, GitBranch, Repeat, Users } from 'lucide-react'
import type { ReactNode } from 'react'
import { formatDuration } from '../../shared/duration.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import { attentionWords, contextWords, spiralWords, stateWords, workWords } from '../../shared/wording.ts'
import { ContextActions } from '../actions/ContextActions.tsx'
import { RequestCard } from '../actions/RequestCard.tsx'
import { send, show } from '../bridge/requests.ts'
import { useView } from '../bridge/view.ts'
import { Banner } from '../controls/Banner.tsx'
import { Button } from '../controls/Button.tsx'
import { Quote } from '../controls/text.tsx'
import { Age, formatMoment } from '../controls/time.tsx'
import { isOver } from '../fleet/entries.ts'
import { contextTone } from '../marks/ContextMeter.tsx'
import { agentLook } from '../marks/Mark.tsx'
import { workLook } from '../marks/WorkBadge.tsx'
import { workBySession } from '../review/queue.ts'
import { standingOf } from '../review/words.ts'

/** What must be seen before anything else on the page. */
export function AgentBanners({ agent }: { agent: AgentView }): ReactNode {
  const { snapshot } = useView()
  const { id: agentId, attention, lastKnown, problem, context } = agent
  const work = workBySession(snapshot.work).get(agentId)
  const resetsAt = attention?.cause === 'failed' ? attention.resetsAt : null
  return (
    <>
      {attention && !(agent.dismissed && isOver(agent)) && (
        <Banner
          tone={agentLook(agent).tone}
          icon={CircleAlert}
          title={`${attentionWords(attention, agent.basis)}${resetsAt === null ? '' : ` until ${formatMoment(resetsAt)}`}`}
          action={
            <Button onPress={() => send(agent.dismissed ? 'undismiss' : 'dismiss', { agentId, key: attention.key })}>
              {agent.dismissed ? 'Undo dismiss' : 'Dismiss'}
            </Button>
          }
        >
          {agent.state === 'needs-you' ? <RequestCard agent={agent} /> : <Quote look="block" text={attention.detail} />}
        </Banner>
      )}
      {work && work.state !== 'working' && (
        <Banner
          tone={workLook(work).tone}
          icon={GitBranch}
          title={`Its work: ${workWords[work.state]}`}
          action={<Button onPress={() => show({ type: 'work', id: work.id })}>Show the work</Button>}
        >
          {work.state === 'needs-round' && standingOf(work)}
        </Banner>
      )}
      {lastKnown && (
        <Banner
          icon={EyeOff}
          title="Its machine can’t be seen"
          action={<Button onPress={() => show({ type: 'machine', id: agent.machine })}>Show why</Button>}
        >
          Last known state: {stateWords[lastKnown.state].toLowerCase()}, <Age at={lastKnown.at} ago />. It may have
          changed since.
        </Banner>
      )}
      {problem && (
        <Banner tone="note" icon={FileQuestion} title="This session can’t be read">
          {problem}
        </Banner>
      )}
      {context && contextTone(context) !== 'quiet' && !isOver(agent) && (
        <Banner tone={contextTone(context)} icon={Gauge} title="Context is running out">
          {contextWords(context)}
          {context.timeLeft !== null && `. About ${formatDuration(context.timeLeft)} left at the recent rate.`}
          <ContextActions agent={agent} />
        </Banner>
      )}
      {snapshot.awaited.includes(agentId) && (
        <Banner
          icon={BellDot}
          title="You will be told when this finishes"
          action={<Button onPress={() => send('awaitFinish', { agentId, on: false })}>Cancel</Button>}
        />
      )}
    </>
  )
}

/** What qualifies the verdict. */
export function AgentNotes({ agent }: { agent: AgentView }): ReactNode {
  const spiral = agent.audit && spiralWords(agent.audit)
  const neighbours = useView().snapshot.agents.filter(({ id }) => agent.sharesTreeWith.includes(id))
  const [first] = neighbours
  return (
    <>
      {spiral && (
        <Banner
          tone="note"
          icon={Repeat}
          title={spiral}
          action={
            <Button onPress={() => show({ type: 'agent', id: agent.id, on: { finding: 'cycle' } })}>
              Show the cycles
            </Button>
          }
        >
          Each fault is under Findings, with its cause.
        </Banner>
      )}
      {agent.context?.churning && (
        <Banner tone="note" icon={Gauge} title="It compacts so often that it may lose requirements" />
      )}
      {first && (
        <Banner
          icon={Users}
          title={`${neighbours.length === 1 ? `${first.label} is` : `${neighbours.length} other agents are`} live in the same working tree`}
          action={
            <Button onPress={() => show({ type: 'agent', id: first.id })}>
              {neighbours.length === 1 ? 'Show it' : 'Show one'}
            </Button>
          }
        >
          They may overwrite each other’s edits.
        </Banner>
      )}
    </>
  )
}
