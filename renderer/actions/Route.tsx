/** Where and how another round will go. For a run whose permissions were not seen, the user picks them here. */
import './actions.css'
import { type ReactNode, useId, useState } from 'react'
import type { ActionResult } from '../../shared/actions.ts'
import { oneLine } from '../../shared/excerpt.ts'
import type { RoundDraft } from '../../shared/round.ts'
import { request } from '../bridge/requests.ts'

interface Route {
  note: ReactNode
  /** For the button that sends. */
  label: string
  /** Null if there is no way, or until the permissions are picked. */
  send: ((text: string) => Promise<ActionResult>) | null
}

export function useRoute(draft: RoundDraft | undefined): Route {
  const [picked, setPicked] = useState<string>()
  const group = useId()
  if (!draft) return { note: null, label: 'Send', send: null }
  const { agentId, pause, label, route } = draft
  const machine = oneLine(draft.machine)
  const sendWith = (permissions?: string) => (text: string) =>
    request('sendRound', { agentId, text, pause, permissions })

  if (route.type === 'none') return { note: <p className="warning">{route.why}</p>, label: 'Send', send: null }
  if (route.type === 'reply') {
    const words = route.queued
      ? `${label} is working on ${machine}. The message is queued, and it reads it at its next step.`
      : `${label} is waiting on ${machine}, and gets this as a reply.`
    return { note: <p className="route">{words}</p>, label: route.queued ? 'Queue' : 'Send', send: sendWith() }
  }

  const { folder, permissions, choices } = route
  const choice = choices.find(({ id }) => id === picked)
  const note = (
    <>
      <p className="route">
        The run has ended. {label} is resumed on {machine}, in <code>{oneLine(folder)}</code>
        {permissions === null ? '.' : ', with the permissions that it had'}
        {permissions ? (
          <>
            : <code>{oneLine(permissions)}</code>
          </>
        ) : (
          permissions === '' && '.'
        )}
      </p>
      {permissions === null && (
        <fieldset className="question">
          <legend>Its permissions were not seen. What may it do?</legend>
          {choices.map(({ id, label: name, detail }) => (
            <label key={id} className="option permission">
              <input type="radio" name={group} checked={id === picked} onChange={() => setPicked(id)} />
              {name}
              <span className="quiet">{detail}</span>
            </label>
          ))}
        </fieldset>
      )}
    </>
  )
  return { note, label: 'Resume', send: permissions !== null ? sendWith() : choice ? sendWith(choice.id) : null }
}
