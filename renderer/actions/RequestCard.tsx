/** What a waiting agent asks, whole, with the ways to answer it. */
import './actions.css'
import { type ReactNode, useEffect, useState } from 'react'
import type { Answer, RequestView } from '../../shared/actions.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import { useReply } from '../bridge/reply.ts'
import { request, send } from '../bridge/requests.ts'
import { usePrivacy } from '../bridge/view.ts'
import { Button } from '../controls/Button.tsx'
import { Quote } from '../controls/text.tsx'
import { Questions } from './Questions.tsx'
import { useSending } from './sending.ts'
import { TextBox } from './TextBox.tsx'

/** A click that was meant for the request before must not land on this one. */
const armsAfter = 700
const restAfter = (reply: RequestView | null): number => (reply === null ? 1000 : 0)

export function RequestCard({ agent }: { agent: AgentView }): ReactNode {
  const { attention, state } = agent
  if (state !== 'needs-you' || !attention) return null
  return <Card key={`${agent.id} ${attention.requestId ?? attention.key}`} agent={agent} />
}

function Card({ agent }: { agent: AgentView }): ReactNode {
  const { id: agentId } = agent
  const privacy = usePrivacy()
  const [reveal, setReveal] = useState(false)
  const { value, error, busy, reload } = useReply(
    'request',
    { agentId, ...(reveal && { reveal }) },
    undefined,
    restAfter,
  )
  // The engine found no request, though the row has one. If the row is wrong, this card goes before it asks again.
  useEffect(() => {
    if (value === null && !error && !busy) reload()
  }, [value, error, busy, reload])
  // What is revealed is for that one request, and is masked again before another is read.
  const readAgain = (): void => {
    setReveal(false)
    reload()
  }
  const sending = useSending(agent.machine, (succeeded) => succeeded || readAgain())
  const jump = !agent.inApp && <Button onPress={() => send('jump', { agentId })}>Jump to terminal</Button>
  if (privacy) return <p className="request quiet">Privacy mode hides this request, so it can’t be answered here.</p>
  if (!value)
    return (
      <div className="request">
        <Quote look="block" code={agent.attention?.cause === 'approval'} text={agent.attention?.detail ?? ''} />
        <div className="action-buttons">
          <output>{error ?? 'Reading the whole request…'}</output>
          {error && <Button onPress={reload}>Try again</Button>}
          {jump}
        </div>
      </div>
    )
  const answer = (chosen: Answer): void =>
    sending.send(() => request('answer', { agentId, requestId: value.id ?? '', answer: chosen }))
  return (
    <div className="request">
      <Asked key={value.id} view={value} busy={sending.busy} onAnswer={answer} />
      {value.hindrance && (
        <div className="action-buttons">
          <output>{error ?? value.hindrance}</output>
          {value.masked ? (
            <Button busy={busy} onPress={() => (reveal ? reload() : setReveal(true))}>
              Reveal
            </Button>
          ) : (
            <Button onPress={readAgain}>Look again</Button>
          )}
          {jump}
        </div>
      )}
      {sending.firstUse}
    </div>
  )
}

function Asked({
  view,
  busy,
  onAnswer,
}: {
  view: RequestView
  busy: boolean
  onAnswer: (answer: Answer) => void
}): ReactNode {
  const { heading, reason, body, questions, answers } = view
  const [armed, setArmed] = useState(false)
  const [why, setWhy] = useState('')
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), armsAfter)
    return () => clearTimeout(timer)
  }, [])
  const idle = armed && !busy
  const deny = (): void => onAnswer({ type: 'deny', reason: why })

  if (questions.length > 0)
    return (
      <>
        {body !== '' && <Body view={view} />}
        <Questions
          questions={questions}
          answerable={answers.length > 0}
          open={idle && answers.length > 0}
          busy={busy}
          onAnswer={(chosen) => onAnswer({ type: 'choose', chosen })}
        />
      </>
    )
  return (
    <>
      <Quote look="block" text={reason ? `${heading}: ${reason}` : heading} />
      {body !== '' && <Body view={view} />}
      {answers.length > 0 && (
        <div className="action-buttons">
          {busy ? (
            <output>Waiting for the agent…</output>
          ) : (
            <TextBox
              label="Reason, if you deny"
              value={why}
              onChange={setWhy}
              onSubmit={why.trim() === '' ? undefined : deny}
            />
          )}
          <Button isDisabled={!armed} busy={busy} onPress={deny}>
            Deny
          </Button>
          {answers.includes('allow') && (
            <Button look="primary" isDisabled={!armed} busy={busy} onPress={() => onAnswer({ type: 'allow' })}>
              Allow once
            </Button>
          )}
        </div>
      )}
    </>
  )
}

const lineTones: Record<string, string> = { '+': 'good', '-': 'bad', '*': 'quiet', '@': 'quiet' }

/** A command never scrolls within its box, so the way to Allow leads past its last line. */
function Body({ view: { body, format } }: { view: RequestView }): ReactNode {
  return (
    <div
      className={format === 'text' ? 'request-body' : 'request-body mono'}
      data-format={format}
      tabIndex={format === 'command' ? undefined : 0}
    >
      {format === 'diff' ? (
        body.split('\n').map((line, index) => (
          <div key={index} data-tone={lineTones[line.charAt(0)]}>
            <Quote look="block" text={line || ' '} />
          </div>
        ))
      ) : (
        <Quote look="block" text={body} />
      )}
    </div>
  )
}
