/** Deletes the records that have outlived their shelf's limit. */
import { day } from '../../shared/duration.ts'
import { numberOf, parseObject } from '../../shared/json.ts'
import type { Records } from './records.ts'
import { cacheAge, gracePeriod, isCache, isObserved } from './retention.ts'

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
