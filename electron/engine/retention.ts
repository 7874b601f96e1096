/** Applies retention, but only under a config that the user is known to mean. */
import type { ConfigInUse } from '../store/config-in-use.ts'
import type { SessionIndex } from '../store/index/session-index.ts'
import type { Store } from '../store/store.ts'

/** `elapsed` must be counted in the loop's ticks, which neither a clock nor sleep can hurry. */
export function applyRetention(store: Store, index: SessionIndex, inUse: ConfigInUse, elapsed: number): void {
  if (inUse.problem !== null) return
  // The app and `vantage watch` may both be running, and an hour counts once.
  const ran = elapsed > 0 && store.lead('index') ? elapsed : 0
  store.prune(inUse.config.history, ran)
  index.expire(inUse.config, ran)
}
