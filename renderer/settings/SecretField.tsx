import { type ReactNode, useState } from 'react'
import type { SecretName } from '../../shared/config.ts'
import { useReply } from '../bridge/reply.ts'
import { perform, request } from '../bridge/requests.ts'
import { Button } from '../controls/Button.tsx'
import { TextBox } from './Field.tsx'

/** A token goes to the keychain, and never comes back to a window. */
export function SecretField({ name, label }: { name: SecretName; label: string }): ReactNode {
  const stored = useReply('hasSecret', { name })
  const [text, setText] = useState('')
  const store = (value: string | null): void =>
    perform(async () => {
      await request('setSecret', { name, value })
      setText('')
      stored.reload()
      return value === null ? 'Removed from the keychain' : 'Saved in the keychain'
    })
  return (
    <TextBox
      label={label}
      hint="Kept in the keychain"
      type="password"
      placeholder={stored.value ? 'Saved' : 'None'}
      value={text}
      error={stored.error}
      onChange={setText}
      onCommit={() => text.trim() && store(text.trim())}
    >
      {stored.value && (
        <Button aria-label={`Remove ${label}`} onPress={() => store(null)}>
          Remove
        </Button>
      )}
    </TextBox>
  )
}
