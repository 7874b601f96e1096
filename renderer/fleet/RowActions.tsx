import { CircleStop, FlaskConical, GitBranch, type LucideIcon, Reply, SquareTerminal, Undo2, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { IconButton } from '../controls/Button.tsx'
import { commandLabel } from '../controls/keys.ts'
import type { Intents } from './intents.ts'

interface Props {
  intents: Intents
  dismissLabel?: string
  reply?: { label: string; run: () => void }
  stop?: () => void
}

/** Out of the tab order: the keyboard reaches these through the shortcuts that their tooltips name. */
export function RowActions({
  intents: { jump, verify, openWork, dismiss, undismiss },
  dismissLabel = 'Dismiss',
  reply,
  stop,
}: Props): ReactNode {
  const actions: [LucideIcon, string, string, (() => void) | undefined][] = [
    [Reply, reply?.label ?? '', '↩', reply?.run],
    [CircleStop, 'Stop…', '↩', stop],
    [GitBranch, 'Show its work', 'B', openWork],
    [FlaskConical, 'Verify now', 'E', verify],
    [SquareTerminal, 'Jump to terminal', 'J', jump],
    [Undo2, 'Undo dismiss', 'Z', undismiss],
    [X, dismissLabel, 'D', dismiss],
  ]
  const offered = actions.filter(([, , , run]) => run)
  if (offered.length === 0) return null
  return (
    <span className="row-actions">
      {offered.map(([icon, label, key, run]) => (
        <IconButton
          key={key}
          icon={icon}
          label={label}
          keys={commandLabel(key)}
          onPress={run}
          excludeFromTabOrder
          preventFocusOnPress
        />
      ))}
    </span>
  )
}
