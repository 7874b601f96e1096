import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'

interface Props {
  icon?: LucideIcon
  title: string
  action?: ReactNode
  children?: ReactNode
}

/** Stands in for content that is missing, and says what to do next. */
export function Empty({ icon: Icon, title, action, children }: Props): ReactNode {
  return (
    <div className="empty">
      {Icon && <Icon />}
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {action}
    </div>
  )
}
