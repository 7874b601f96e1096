import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button as AriaButton, type ButtonProps } from 'react-aria-components'

type Props = Omit<ButtonProps, 'children' | 'className'> & { icon?: LucideIcon }

export function Button({
  look = 'normal',
  icon: Icon,
  busy = false,
  onPress,
  children,
  ...props
}: Props & {
  look?: 'normal' | 'primary' | 'danger' | 'link' /** Ignores presses and, unlike a disabled button, keeps the focus. */
  busy?: boolean
  children: ReactNode
}): ReactNode {
  return (
    <AriaButton
      className={`button ${look}`}
      data-busy={busy || undefined}
      onPress={busy ? undefined : onPress}
      {...props}
    >
      {Icon && <Icon />}
      {children}
    </AriaButton>
  )
}

export function IconButton({
  icon: Icon,
  label,
  keys,
  ...props
}: Props & { icon: LucideIcon; label: string; keys?: string }): ReactNode {
  return (
    <AriaButton className="icon-button" aria-label={label} {...props}>
      <span title={keys ? `${label} (${keys})` : label}>
        <Icon />
      </span>
    </AriaButton>
  )
}
