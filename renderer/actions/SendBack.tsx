/** A message for an agent at rest. For an unproven claim it starts with the words that ask for proof. */
import './actions.css'
import { type ReactNode, useState } from 'react'
import { homeOf } from '../../shared/actions.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import { useReply } from '../bridge/reply.ts'
import { perform, request, send } from '../bridge/requests.ts'
import { usePrivacy } from '../bridge/view.ts'
import { Button } from '../controls/Button.tsx'
import { useDoneWhen } from './DoneWhenField.tsx'
import { useRoute } from './Route.tsx'
import { useSending } from './sending.ts'
import { TextBox } from './TextBox.tsx'

/** Whether `SendBack` has anything to offer. */
export function takesMessage({ state, attention }: AgentView): boolean {
  return (
    ['idle', 'failed', 'ended', 'died'].includes(state) ||
    attention?.cause === 'blocked' ||
    attention?.cause === 'gave-up'
  )
}

interface Props {
  agent: AgentView
  onSent?: () => void
}

const hidden = <p className="quiet">Privacy mode hides the words that would be sent back.</p>

const revisionOf = ({ since, audit }: AgentView): unknown => [since, audit?.claim?.at, audit?.claim?.verdict]

/** The user's text is kept here, as the agent may end while it is being written. */
export function SendBack({ agent, onSent }: Props): ReactNode {
  const [edited, setEdited] = useState<string | null>(null)
  const [typed, setTyped] = useState<string | null>(null)
  if (!takesMessage(agent)) return null
  const Box = agent.can ? ReplyBox : ResumeBox
  const sent = (): void => {
    setEdited(null)
    setTyped(null)
    onSent?.()
  }
  return <Box agent={agent} edited={edited} onEdit={setEdited} typed={typed} onType={setTyped} onSent={sent} />
}

type BoxProps = Required<Props> & {
  edited: string | null
  onEdit: (text: string) => void
  /** In the Done when field. */
  typed: string | null
  onType: (typed: string) => void
}

function ReplyBox({ agent, edited, onEdit, typed, onType, onSent }: BoxProps): ReactNode {
  const { id: agentId, machine, can } = agent
  const draft = useReply('replyDraft', { agentId }, revisionOf(agent))
  const privacy = usePrivacy()
  const sending = useSending(machine, (succeeded) => (succeeded ? onSent() : draft.reload()))
  const text = edited ?? draft.value?.text ?? ''
  const { message, field } = useDoneWhen({ agentId, text, draft: draft.value?.text ?? '', typed, onType })
  if (!draft.value) return null
  const { pause } = draft.value
  const proof = draft.value.text !== ''
  if (privacy && proof) return hidden

  const copy = (): void => send('copy', { text: message }, 'Copied. Paste it to the agent.')
  const reply = (): void => sending.send(() => request('reply', { agentId, text: message, pause, proof }))
  const submit = message === '' ? undefined : can?.reply ? reply : copy
  const hint = !can?.reply && `${agent.label} takes this only in ${homeOf(agent)}.`
  return (
    <div className="request">
      <TextBox
        tall
        label={proof ? 'What to send back' : `Message to ${agent.label}`}
        value={text}
        onChange={onEdit}
        onSubmit={submit}
      />
      {field(submit)}
      <div className="action-buttons">
        <output>{sending.busy ? 'Waiting for the agent…' : hint}</output>
        {can?.reply && proof && (
          <Button isDisabled={!submit} onPress={copy}>
            Copy
          </Button>
        )}
        <Button look="primary" isDisabled={!submit} busy={sending.busy} onPress={submit}>
          {!can?.reply ? 'Copy' : proof ? 'Send back' : 'Send'}
        </Button>
      </div>
      {sending.firstUse}
    </div>
  )
}

function ResumeBox({ agent, edited, onEdit, typed, onType, onSent }: BoxProps): ReactNode {
  const { id: agentId, machine, label } = agent
  const draft = useReply('roundDraft', { agentId }, revisionOf(agent))
  const route = useRoute(draft.value)
  const privacy = usePrivacy()
  const sending = useSending(machine, (succeeded) => (succeeded ? onSent() : draft.reload()))
  const text = edited ?? draft.value?.text ?? ''
  const { message, field } = useDoneWhen({ agentId, text, draft: draft.value?.text ?? '', typed, onType })
  if (!draft.value) return draft.error && <p className="quiet">{draft.error}</p>
  const proof = draft.value.text !== ''
  if (privacy && proof) return hidden

  const copy = (): void =>
    perform(async () => {
      await request('copy', { text: await request('resumeWith', { agentId, text: message }) })
      return 'Copied. Run it in a terminal.'
    })
  const written = message !== ''
  const deliver = written ? route.send : null
  const submit = deliver ? () => sending.send(() => deliver(message)) : undefined
  return (
    <div className="request">
      <TextBox
        tall
        label={proof ? 'What to send back' : `Message to ${label}`}
        value={text}
        onChange={onEdit}
        onSubmit={submit}
      />
      {field(submit)}
      {written && route.note}
      <div className="action-buttons">
        <output>
          {sending.busy ? 'Starting the agent…' : !written && 'It has ended, and can be resumed with this.'}
        </output>
        <Button isDisabled={!written} onPress={copy}>
          Copy the resume command
        </Button>
        <Button look="primary" isDisabled={!submit} busy={sending.busy} onPress={submit}>
          {route.label}
        </Button>
      </div>
      {sending.firstUse}
    </div>
  )
}
