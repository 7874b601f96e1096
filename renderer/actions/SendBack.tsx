/** A message for an agent at rest. For an unproven claim it starts with the words that ask for proof. */
import './actions.css'
import { type ReactNode, useState } from 'react'
import { homeOf } from '../../shared/actions.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import { useReply } from '../bridge/reply.ts'
import { perform, request } from '../bridge/requests.ts'
import { usePrivacy } from '../bridge/view.ts'
import { Button } from '../controls/Button.tsx'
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

export function SendBack({ agent, onSent }: { agent: AgentView; onSent?: () => void }): ReactNode {
  const { id: agentId, machine, can, audit } = agent
  const draft = useReply('replyDraft', { agentId }, [agent.since, audit?.claim?.at, audit?.claim?.verdict])
  const [edited, setEdited] = useState<string | null>(null)
  const privacy = usePrivacy()
  const sending = useSending(machine, (succeeded) => {
    if (!succeeded) return draft.reload()
    setEdited(null)
    onSent?.()
  })
  if (!takesMessage(agent) || !draft.value) return null
  const { pause } = draft.value
  const proof = draft.value.text !== ''
  const text = edited ?? draft.value.text
  const ended = can === undefined
  if (privacy && proof) return <p className="quiet">Privacy mode hides the words that would be sent back.</p>

  const copy = (): void =>
    perform(async () => {
      await request('copy', { text: ended ? await request('resumeWith', { agentId, text }) : text })
      return ended
        ? `Copied. Run it on ${machine}, with the permissions that it should have.`
        : 'Copied. Paste it to the agent.'
    })
  const submit =
    text.trim() === ''
      ? undefined
      : can?.reply
        ? () => sending.send(() => request('reply', { agentId, text, pause, proof }))
        : copy
  const hint = ended
    ? 'It has ended, and can be resumed with this.'
    : !can.reply && `${agent.label} takes this only in ${homeOf(agent)}.`
  return (
    <div className="request">
      <TextBox
        tall
        label={proof ? 'What to send back' : `Message to ${agent.label}`}
        value={text}
        onChange={setEdited}
        onSubmit={submit}
      />
      <div className="action-buttons">
        <output>{sending.busy ? 'Waiting for the agent…' : hint}</output>
        {can?.reply && proof && <Button onPress={copy}>Copy</Button>}
        <Button look="primary" isDisabled={!submit} busy={sending.busy} onPress={submit}>
          {ended ? 'Copy the resume command' : !can.reply ? 'Copy' : proof ? 'Send back' : 'Send'}
        </Button>
      </div>
      {sending.firstUse}
    </div>
  )
}
