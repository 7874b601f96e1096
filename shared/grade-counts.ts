/** Claims counted by grade. The app and the CLI both count with this, so "verified" always means "with no caveat". */
import type { Grade } from './grade.ts'
import type { Counts, PastSession } from './history.ts'

export function gradeCounts({
  verdicts,
  verifiedWithCaveats,
}: Pick<Counts, 'verdicts' | 'verifiedWithCaveats'>): Record<Grade, number> {
  return { ...verdicts, verified: verdicts.verified - verifiedWithCaveats, qualified: verifiedWithCaveats }
}

/** Whether all that it counts as `unclear` was checked by hand. */
export function isOnlyByHand({ verdicts, checkedByHand }: PastSession): boolean {
  return checkedByHand === verdicts.unclear
}

export function unproven({ verdicts }: Pick<Counts, 'verdicts'>): number {
  return verdicts.unverified + verdicts.contradicted
}
