/** The Done when of a message. Until the user changes it, it holds what is known to fail. */
import './actions.css'
import { type ReactNode, useId } from 'react'
import { failureSourceWords, type KnownFailure, lacksSecret, withDoneWhen } from '../../shared/known-failure.ts'
import { useReply } from '../bridge/reply.ts'
import { usePrivacy, useView } from '../bridge/view.ts'
import { Button } from '../controls/Button.tsx'
import { withCommand } from '../controls/keys.ts'
import { Name, Quote } from '../controls/text.tsx'

interface Options {
  agentId: string | undefined
  workId?: string
  text: string
  /** Vantage's own words for the message. They can quote a failure, which the user did not paste. */
  draft: string
  /** What the user put in the field. Null until they change it. */
  typed: string | null
  onType: (typed: string) => void
}

interface Field {
  /** The text with its Done when. Empty while there is nothing that can be sent. */
  message: string
  field: (onSubmit?: () => void) => ReactNode
}

const pauseBetweenReadings = (): number => 150

export function useDoneWhen({ agentId, workId, text, draft, typed, onType }: Options): Field {
  const privacy = usePrivacy()
  const noteId = useId()
  const agent = useView().snapshot.agents.find(({ id }) => id === agentId)
  const revision = [agent?.since, agent?.lastActivityAt, agent?.audit?.claim?.verdict]
  const known = useReply('knownFailures', { agentId, workId }, revision).value ?? []
  const own = draft.split('\n').reduce((rest, line) => rest.replace(line, ''), text.slice(0, 100_000))
  const pasted = useReply('pastedFailure', { text: own }, undefined, pauseBetweenReadings).value
  const holding = agent?.audit?.doneWhen?.commands ?? []
  const all = privacy ? [] : [...(pasted ? [pasted] : []), ...known.filter((each) => each.command !== pasted?.command)]
  const offers = all.filter(({ command }) => !holding.includes(command))
  // A new one replaces the user's own, so that takes a click.
  const isSet = holding.length > 0 || /^\W*done when\b/im.test(text)
  const value = typed ?? (isSet ? '' : (offers[0]?.command ?? ''))
  const taken = offers.find(({ command }) => command === value)
  const masked = lacksSecret(value)

  const field = (onSubmit?: () => void): ReactNode => (
    <div className="done-when-field">
      <label>
        Done when
        <input
          className="action-text mono"
          value={value}
          placeholder="A command that must pass"
          spellCheck={false}
          aria-invalid={masked}
          aria-describedby={noteId}
          onChange={(event) => onType(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || !withCommand(event)) return
            event.preventDefault()
            onSubmit?.()
          }}
        />
      </label>
      <div id={noteId} aria-live="polite">
        {masked && <p className="warning">A secret in this command is masked. Put a variable in its place.</p>}
        {taken && (
          <p>
            <Name text={sourceOf(taken)} />
            <Button look="link" onPress={() => onType('')}>
              Leave it out
            </Button>
          </p>
        )}
        {holding.length > 0 && (
          <p>
            <span>{value.trim() === '' ? 'Still holds:' : 'It replaces:'}</span>
            <Quote code text={holding.join(', ')} />
          </p>
        )}
      </div>
      {offers.map(
        (offer) =>
          offer !== taken && (
            <p key={offer.command}>
              <Button look="link" aria-label={`Use ${offer.command}`} onPress={() => onType(offer.command)}>
                Use
              </Button>
              <Quote code text={offer.command} />
              <Name text={sourceOf(offer)} />
            </p>
          ),
      )}
    </div>
  )
  return { message: masked || text.trim() + value.trim() === '' ? '' : withDoneWhen(text, value), field }
}

function sourceOf({ from, job }: KnownFailure): string {
  return job ? `${failureSourceWords[from]}: ${job}` : failureSourceWords[from]
}
