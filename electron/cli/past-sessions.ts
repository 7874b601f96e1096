/** Finds sessions in the index by their ids, for commands that take one however old it is. */
import type { Config } from '../../shared/config.ts'
import { SavedState } from '../fleet/saved-state.ts'
import { loadConfig } from '../store/config-file.ts'
import { type IndexedSession, SessionIndex } from '../store/index/session-index.ts'
import { vantagePaths } from '../store/paths.ts'
import { openStore } from '../store/store.ts'
import { withCurrentIndex } from './history-index.ts'
import { sessionsNamed } from './session-ids.ts'

/** Reads no machine first, unlike `withCurrentIndex`. */
export function withStoredIndex<Result>(
  ask: (stored: { index: SessionIndex; saved: SavedState; config: Config }) => Result,
): Result {
  const { configFile, dataFolder } = vantagePaths()
  const config = loadConfig(configFile)
  const store = openStore(dataFolder)
  const index = new SessionIndex(dataFolder, store)
  try {
    // Privacy mode is for the app's windows.
    return ask({ index, saved: new SavedState(store), config: { ...config, app: { ...config.app, privacy: false } } })
  } finally {
    index.close()
    store.close()
  }
}

export async function pastSessionsNamed(named: string, machine: string | undefined): Promise<IndexedSession[]> {
  const find = ({ index, config }: { index: SessionIndex; config: Config }): IndexedSession[] =>
    sessionsNamed(
      named,
      index.sessions(config).filter((session) => machine === undefined || session.machine === machine),
    )
  const known = withStoredIndex(find)
  // The start of an id may also fit a session that the index has not read yet.
  const isSure = known.some(({ id }) => machine !== undefined || id.endsWith(named))
  return isSure ? known : withCurrentIndex(find)
}
