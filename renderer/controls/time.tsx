import type { ReactNode } from 'react'
import { formatDuration } from '../../shared/duration.ts'
import { useTimed } from '../bridge/view.ts'

const timeOfDay = new Intl.DateTimeFormat(undefined, { hour: 'numeric', minute: '2-digit' })
const dayAndTime = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
})

/** The time of day, with the date unless that is today. */
export function formatMoment(at: number): string {
  return (new Date(at).toDateString() === new Date().toDateString() ? timeOfDay : dayAndTime).format(at)
}

export function Age({ at, ago = false }: { at: number; ago?: boolean }): ReactNode {
  const age = useTimed((now) => formatDuration(now - at))
  return (
    <span className="age" title={dayAndTime.format(at)}>
      {ago ? `${age} ago` : age}
    </span>
  )
}
