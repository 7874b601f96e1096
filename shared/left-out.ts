/** Words for the sessions that `history` and `ignore` leave out. */
import { day } from './duration.ts'
import type { HiddenCount, LeftOut } from './history.ts'
import { formatDay } from './insights-report.ts'
import { counted } from './wording.ts'

/** A value of `history` that reaches back to this time. It is in whole years, with a month or more to spare. */
export function historyReaching(at: number, now: number): string {
  return `${Math.ceil(((now - at) / day + 30) / 365) * 365}d`
}

/** As in `IndexProgress.gaps`. */
export function periodGaps({ older, oldestAt, deletedUntil }: LeftOut, now: number): string[] {
  const gaps: string[] = []
  if (oldestAt !== null)
    gaps.push(
      `"history" leaves out ${counted(older, 'older session')}. Set it to "${historyReaching(oldestAt, now)}" to include ${older === 1 ? 'it' : 'them'}.`,
    )
  if (deletedUntil !== null) gaps.push(deletedWords(deletedUntil))
  return gaps
}

export function deletedWords(until: number): string {
  return `Sessions up to ${formatDay(until)} were deleted from the index.`
}

/** What a purge would delete, a sentence each. */
export function hiddenWords({ total, ignored, onlyCopies }: HiddenCount): string[] {
  const are = (count: number): string => `${counted(count, 'session')} ${count === 1 ? 'is' : 'are'}`
  return [
    total > ignored && `${are(total - ignored)} older than the history that you keep.`,
    ignored > 0 && `${are(ignored)} from ignored folders.`,
    onlyCopies > 0 && `Vantage holds the only copy of ${counted(onlyCopies, 'session')}, with no transcript left.`,
  ].filter((sentence) => sentence !== false)
}
