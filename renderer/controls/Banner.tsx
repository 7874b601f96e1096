import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Tone } from '../marks/Mark.tsx'

interface Props {
  tone?: Tone
  icon: LucideIcon
  title: ReactNode
  action?: ReactNode
  children?: ReactNode
}

export function Banner({ tone = 'quiet', icon: Icon, title, action, children }: Props): ReactNode {
  return (
    <div className="banner" data-tone={tone}>
      <Icon />
      <div className="banner-text">
        <strong>{title}</strong>
        {children && <div>{children}</div>}
      </div>
      {action && <div className="actions">{action}</div>}
    </div>
  )
}
