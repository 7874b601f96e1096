/** How long records stay. Each shelf has a limit of its own, so that no shelf's bulk pushes out another's records. */
import { day } from '../../shared/duration.ts'
import { numberOf, parseObject } from '../../shared/json.ts'
import type { Records } from './records.ts'

/** How long Vantage must have run, with something overdue throughout, before it deletes what can't be read again. */
export const gracePeriod = 30 * day

export const cacheAge = 14 * day

/** Its records can be made again, or matter only while their session runs. */
export function isCache(shelf: string): boolean {
  return shelf.startsWith('folds/') || shelf === 'gate/blocks'
}

const alertsSetByUser = new Set(['alerts/snoozes', 'alerts/awaited', 'alerts/finished-heartbeats'])

/** What Vantage saw or announced. Any other shelf, such as what the user set or did, is kept whole. */
function isObserved(shelf: string): boolean {
  return /^(alerts|last-known|heartbeats|tailnet|clock-offsets)(\/|$)/.test(shelf) && !alertsSetByUser.has(shelf)
}

/** `ran` is the running time since the last call. */
export function pruneRecords(records: Records, history: number, ran: number, now: number): void {
  // A short history must not make Vantage forget what it announced.
  const before = settledCutoff(records, now - Math.max(history, 90 * day), ran)
  for (const shelf of records.shelves()) {
    if (isCache(shelf)) records.expire(shelf, now - Math.min(history, cacheAge), 5000)
    else if (isObserved(shelf)) records.expire(shelf, before, 200_000)
  }
}

/** At the end of each grace period, the earliest cutoff that it saw. Until then, one that nothing lies before. */
function settledCutoff(records: Records, cutoff: number, ran: number): number {
  const saved = parseObject(records.get('store', 'retention') ?? '{}')
  const earliest = Math.min(cutoff, numberOf(saved?.earliest) ?? cutoff)
  const waited = (numberOf(saved?.waited) ?? 0) + ran
  const isOver = waited >= gracePeriod
  records.put('store', 'retention', JSON.stringify(isOver ? { earliest: cutoff, waited: 0 } : { earliest, waited }))
  return isOver ? earliest : Number.MIN_SAFE_INTEGER
}
