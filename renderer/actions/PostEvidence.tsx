/** Tells the team, on the session's issue. For the main window only, as its preview is a sheet. */
import './actions.css'
import { type ReactNode, useState } from 'react'
import type { AgentView } from '../../shared/snapshot.ts'
import { useReply } from '../bridge/reply.ts'
import { feedback, request } from '../bridge/requests.ts'
import { usePrivacy } from '../bridge/view.ts'
import { Button } from '../controls/Button.tsx'
import { Loaded } from '../controls/Loaded.tsx'
import { Quote } from '../controls/text.tsx'
import { Switch } from '../settings/Field.tsx'
import { Sheet } from '../page/Sheet.tsx'
import { useActionsGuard } from './FirstUse.tsx'
import { useSending } from './sending.ts'

export function PostEvidence({ agent }: { agent: AgentView }): ReactNode {
  const { id: agentId, issue, audit, machine } = agent
  const [previewing, setPreviewing] = useState(false)
  const guard = useActionsGuard(machine)
  const sending = useSending(machine)
  if (!issue || !audit?.claim || agent.lastKnown) return null
  const { number } = issue
  return (
    <div className="request">
      <div className="action-buttons leading">
        <Button onPress={() => guard.run(() => setPreviewing(true))}>
          Post evidence to #{number}
          {issue.certain ? '' : ' (a guess)'}…
        </Button>
        {issue.certain && issue.state === 'closed' && audit.claim.verdict === 'contradicted' && (
          <Button busy={sending.busy} onPress={() => sending.send(() => request('reopen', { agentId, issue: number }))}>
            Reopen #{number}
          </Button>
        )}
      </div>
      {guard.sheet}
      {sending.firstUse}
      {previewing && <Preview agent={agent} number={number} onClose={() => setPreviewing(false)} />}
    </div>
  )
}

function Preview({ agent, number, onClose }: { agent: AgentView; number: number; onClose: () => void }): ReactNode {
  const { id: agentId, issue } = agent
  const preview = useReply('previewPost', { agentId })
  const privacy = usePrivacy()
  const { value } = preview
  const [vouchedFor, setVouchedFor] = useState<number | null>(null)
  const confirmed = vouchedFor === value?.issue
  const inDoubt = value?.guessedFrom !== null && !confirmed
  async function post(): Promise<void> {
    if (!value) return
    const { note } = await request('post', { agentId, issue: value.issue, body: value.body, confirmed }).finally(
      preview.reload,
    )
    feedback.set({ failed: false, text: note })
    onClose()
  }
  const lead = value?.editsUrl
    ? 'This replaces your earlier comment about this session.'
    : 'Everyone who can read the issue will see this comment.'
  return (
    <Sheet
      title={`Post evidence to #${value?.issue ?? number}${issue?.title ? ` ${issue.title}` : ''}`}
      lead={`${lead} Secrets are masked by their shape, so read it first.`}
      confirm={{ label: value?.editsUrl ? 'Update the comment' : 'Post', disabled: inDoubt || privacy, run: post }}
      onClose={onClose}
    >
      <Loaded reply={preview} doing="Preparing the comment">
        {({ issue: target, guessedFrom, body }) => (
          <div className="request">
            {guessedFrom !== null && (
              <div className="card rows">
                <Switch
                  label={`#${target} is the right issue`}
                  hint={privacy ? 'It is only a guess.' : `It is only a guess, from ${guessedFrom}.`}
                  on={confirmed}
                  onChange={(on) => setVouchedFor(on ? target : null)}
                />
              </div>
            )}
            <div className="request-body mono" data-format="command">
              <Quote look="block" text={body} />
            </div>
          </div>
        )}
      </Loaded>
    </Sheet>
  )
}
