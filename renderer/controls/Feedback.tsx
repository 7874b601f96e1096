import { X } from 'lucide-react'
import { type ReactNode, useEffect, useSyncExternalStore } from 'react'
import { second } from '../../shared/duration.ts'
import { feedback, send } from '../bridge/requests.ts'
import { useShown, useView } from '../bridge/view.ts'
import { Button, IconButton } from './Button.tsx'

const clear = (): void => feedback.set(null)

/** It is shown above every page and sheet, as any of them may have started the action that waits. */
function HeldLogin(): ReactNode {
  const machine = useView().snapshot.machines.find(({ heldLogin }) => heldLogin)
  if (!machine?.heldLogin) return null
  const { signInUrl, detail, fix } = machine.heldLogin
  if (!signInUrl) return <span className="toast">{`${machine.name}: ${detail}. ${fix}`}</span>
  return (
    <span className="toast">
      <span>{machine.name} needs a Tailscale sign-in before Vantage can act there.</span>
      <Button look="primary" onPress={() => send('openLink', { url: signInUrl })}>
        Sign in
      </Button>
    </span>
  )
}

/** A success goes away by itself; a failure stays until it has been read. */
export function Feedback(): ReactNode {
  const message = useSyncExternalStore(feedback.subscribe, feedback.get)
  const visible = useShown()
  useEffect(() => {
    if (!message || message.failed) return undefined
    const timer = setTimeout(clear, visible ? 3 * second : 0)
    return () => clearTimeout(timer)
  }, [message, visible])

  return (
    <output className="feedback" data-react-aria-top-layer>
      <HeldLogin />
      {message && (
        <span className="toast" data-failed={message.failed}>
          <span>{message.text}</span>
          {message.failed && <IconButton icon={X} label="Close message" onPress={clear} />}
        </span>
      )}
    </output>
  )
}
