import { type ReactNode, useState } from 'react'
import type { MachineView } from '../../shared/snapshot.ts'
import { changeConfig, send } from '../bridge/requests.ts'
import { Button } from '../controls/Button.tsx'
import { Sheet } from '../page/Sheet.tsx'
import { TextBox } from '../settings/Field.tsx'
import { userEdits } from './watch-list.ts'

/** What the user can do from here about a machine that can't be seen. */
export function Fixes({ machine, onReviewKey }: { machine: MachineView; onReviewKey?: () => void }): ReactNode {
  const [changingUser, setChangingUser] = useState(false)
  const { name, visibility } = machine
  if (visibility.state !== 'not-visible' || visibility.reason === 'connecting') return null
  const { reason, signInUrl } = visibility
  return (
    <>
      {signInUrl && (
        <Button look="primary" onPress={() => send('openLink', { url: signInUrl })}>
          Sign in
        </Button>
      )}
      {onReviewKey && (reason === 'host-key-unknown' || reason === 'host-key-changed') && (
        <Button onPress={onReviewKey}>Review key…</Button>
      )}
      {(reason === 'key-rejected' || reason === 'policy-denied') && (
        <Button onPress={() => setChangingUser(true)}>Change user…</Button>
      )}
      <Button aria-label={`Retry ${name}`} onPress={() => send('retry', { machine: name }, 'Trying again')}>
        Retry
      </Button>
      {changingUser && <UserSheet machine={machine} onClose={() => setChangingUser(false)} />}
    </>
  )
}

function UserSheet({ machine, onClose }: { machine: MachineView; onClose: () => void }): ReactNode {
  const [user, setUser] = useState('')
  const run = (): Promise<void> => changeConfig((written) => userEdits(written, machine, user.trim())).then(onClose)
  return (
    <Sheet
      title={`Connect to ${machine.name} as another user`}
      lead="Choose the account that runs the agents there."
      onClose={onClose}
      confirm={{ label: 'Connect', disabled: !user.trim(), run }}
    >
      <div className="card rows">
        <TextBox label="ssh user" value={user} onChange={setUser} />
      </div>
    </Sheet>
  )
}
