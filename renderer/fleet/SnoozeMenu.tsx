import { Bell, BellOff } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Subject } from '../../shared/notice.ts'
import { useView } from '../bridge/view.ts'
import { ActionMenu } from '../controls/ActionMenu.tsx'
import { Button, IconButton } from '../controls/Button.tsx'
import { formatMoment } from '../controls/time.tsx'
import { snoozeActions, snoozedUntil } from './intents.ts'

export function SnoozeMenu({ subject, label }: { subject: Subject; label: string }): ReactNode {
  const { snapshot } = useView()
  const until = snoozedUntil(snapshot, subject)
  return (
    <ActionMenu groups={snoozeActions(snapshot, subject)}>
      {until === null ? (
        <IconButton icon={Bell} label={label} />
      ) : (
        <Button look="link" icon={BellOff}>
          Snoozed until {formatMoment(until)}
        </Button>
      )}
    </ActionMenu>
  )
}
