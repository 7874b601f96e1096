/** How much of a machine can be seen from here. */
import type { Machine, Obstacle } from '../../shared/machine.ts'
import type { Gap } from '../../shared/observation.ts'
import type { Visibility } from '../../shared/snapshot.ts'

export const connecting: Obstacle = {
  reason: 'connecting',
  detail: 'Vantage is connecting, and has not looked yet.',
  fix: 'Wait a moment.',
  needsPerson: false,
}

/** `sight` is what a working probe missed, or what keeps the probe from working. */
export function visibilityOf(
  machine: Machine,
  sight: Gap[] | Obstacle,
  previous: Visibility | null,
  now: number,
): Visibility {
  const since = (state: Visibility['state']): number => (previous?.state === state ? previous.since : now)
  if (!machine.watched) return { state: 'not-watched', obstacle: machine.obstacle, since: since('not-watched') }
  if (!Array.isArray(sight)) return { ...sight, state: 'not-visible', since: since('not-visible') }
  const [gap] = sight
  return gap
    ? { state: 'partial', reason: gap.reason, gaps: sight, since: since('partial') }
    : { state: 'visible', since: since('visible') }
}
