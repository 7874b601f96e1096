import { X } from 'lucide-react'
import { type ReactNode, useEffect, useSyncExternalStore } from 'react'
import { second } from '../../shared/duration.ts'
import { feedback } from '../bridge/requests.ts'
import { useShown } from '../bridge/view.ts'
import { IconButton } from './Button.tsx'

const clear = (): void => feedback.set(null)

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
      {message && (
        <span className="toast" data-failed={message.failed}>
          <span>{message.text}</span>
          {message.failed && <IconButton icon={X} label="Close message" onPress={clear} />}
        </span>
      )}
    </output>
  )
}
