import type { ReactNode } from 'react'
import { withCommand } from '../controls/keys.ts'

interface Props {
  label: string
  value: string
  /** A message of several lines, in which Enter alone starts a new one. */
  tall?: boolean
  /** It takes the keys when it appears. */
  focused?: boolean
  onChange: (value: string) => void
  onSubmit?: () => void
}

const focus = (box: HTMLElement | null): void => box?.focus()

export function TextBox({ label, value, tall = false, focused = false, onChange, onSubmit }: Props): ReactNode {
  return (
    <textarea
      ref={focused ? focus : undefined}
      className="action-text"
      data-tall={tall}
      aria-label={label}
      placeholder={label}
      value={value}
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || event.nativeEvent.isComposing || (tall && !withCommand(event))) return
        event.preventDefault()
        onSubmit?.()
      }}
    />
  )
}
