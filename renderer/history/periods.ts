/** The periods that History and Insights offer. They start at local midnight, so they hold still all day. */
import type { HistoryQuery } from '../../shared/history.ts'
import { useTimed } from '../bridge/view.ts'

export type Span = Pick<HistoryQuery, 'since' | 'until'>

export interface Period extends Span {
  label: string
}

export const fullDate = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' })
export const monthAndYear = new Intl.DateTimeFormat(undefined, { month: 'long', year: 'numeric' })

export function usePeriods(): Period[] {
  const now = new Date(useTimed((time) => new Date(time).setHours(0, 0, 0, 0)))
  const [year, month, date] = [now.getFullYear(), now.getMonth(), now.getDate()]
  const days = (count: number): number => new Date(year, month, date + 1 - count).getTime()
  return [
    { label: 'Today', since: days(1) },
    { label: 'Past 7 days', since: days(7) },
    { label: 'Past 30 days', since: days(30) },
    { label: 'Last month', since: new Date(year, month - 1).getTime(), until: new Date(year, month).getTime() },
    { label: 'Past 90 days', since: days(90) },
    { label: 'All time' },
  ]
}

/** `until` is the first moment that is left out. */
export function spanWords({ since, until }: Span): string {
  if (since === undefined) return until === undefined ? 'All time' : `Until ${fullDate.format(until - 1)}`
  return fullDate.formatRange(since, Math.max(since, (until ?? Date.now()) - 1))
}

/** From the start of one local day to the end of another, as date fields give them. An empty one sets no limit. */
export function spanOfDays(first: string, last: string): Span {
  const since = first ? new Date(`${first}T00:00`).getTime() : undefined
  const until = last ? new Date(`${last}T00:00`).setHours(24) : undefined
  if ((until ?? Infinity) <= (since ?? -Infinity)) throw new Error('The last day is before the first day.')
  return { since, until }
}
