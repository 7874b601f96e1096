/** How long records stay. Each shelf has a limit of its own, so that no shelf's bulk pushes out another's records. */
import { day } from '../../shared/duration.ts'

/** How long Vantage must have run, with something overdue throughout, before it deletes what can't be read again. */
export const gracePeriod = 30 * day

export const cacheAge = 14 * day

/** Its records can be made again, or matter only while their session runs. */
export function isCache(shelf: string): boolean {
  return shelf.startsWith('folds/') || shelf === 'gate/blocks'
}

const alertsSetByUser = new Set(['alerts/snoozes', 'alerts/awaited', 'alerts/finished-heartbeats'])

/** What Vantage saw or announced. Any other shelf, such as what the user set or did, is kept whole. */
export function isObserved(shelf: string): boolean {
  return (
    /^(alerts|last-known|launches|heartbeats|tailnet|clock-offsets)(\/|$)/.test(shelf) && !alertsSetByUser.has(shelf)
  )
}
