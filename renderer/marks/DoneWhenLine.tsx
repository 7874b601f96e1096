/** How the work stands against the user's own check. */
import type { ReactNode } from 'react'
import { type DoneWhen, type DoneWhenStanding, doneWhenWords, unmetCommands } from '../../shared/done-when.ts'
import { Quote } from '../controls/text.tsx'
import type { Tone } from './Mark.tsx'

const tones: Record<DoneWhenStanding, Tone> = {
  met: 'good',
  failed: 'bad',
  'not-run': 'note',
  'check-edited': 'note',
  'in-doubt': 'note',
}

/** For a row. Only `text` is transcript text. */
export function doneWhenNote(doneWhen: DoneWhen): { label: string; tone: Tone; text: string } {
  const { standing, commands, words } = doneWhen
  if (standing === null) return { label: 'Done when:', tone: 'quiet', text: words ?? '' }
  const [label, shown] = standing === 'met' ? ['met', commands] : ['not met', unmetCommands(doneWhen)]
  return { label: `Done when: ${label}`, tone: tones[standing], text: shown.join(', ') }
}

/** For a card: each command with its own standing, then the words that judge nothing. */
export function DoneWhenLines({ doneWhen }: { doneWhen: DoneWhen }): ReactNode {
  const { results, words } = doneWhen
  return (
    <ul className="done-when" aria-label="Your own check">
      {results.map(({ command, standing }) => (
        <li key={command}>
          <strong data-tone={tones[standing]}>{doneWhenWords({ ...doneWhen, standing })}</strong>
          <Quote code look="block" text={command} />
        </li>
      ))}
      {words && (
        <li>
          <strong>Done when, for you to judge:</strong>
          <Quote look="block" text={words} />
        </li>
      )}
    </ul>
  )
}
