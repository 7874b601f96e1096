import type { Config } from '../../shared/config.ts'
import type { Alerts } from '../alerts/alerts.ts'
import type { IndexFiller } from '../fleet/index-filler.ts'
import type { SessionIndex } from '../store/index/session-index.ts'
import type { Paths } from '../store/paths.ts'
import type { Store } from '../store/store.ts'
import type { EngineOptions } from './contract.ts'
import type { Fleet } from '../fleet/fleet.ts'
import type { SavedState } from '../fleet/saved-state.ts'

/** The running engine, as the request handlers see it. */
export interface Parts extends Pick<EngineOptions, 'environment' | 'cli'> {
  fleet: Fleet
  alerts: Alerts
  saved: SavedState
  store: Store
  index: SessionIndex
  filler: IndexFiller
  paths: Paths
  config: () => Config
  /** False while the file has a mistake, and `config` may not be what the user means. */
  isConfigSound: () => boolean
  reconfigure: (config: Config) => void
}
