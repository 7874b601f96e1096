/** Brings the index up to date for a command, which can't count on the app ever having run. */
import os from 'node:os'
import type { Config } from '../../shared/config.ts'
import { messageOf } from '../../shared/errors.ts'
import type { Machine } from '../../shared/machine.ts'
import { Discovery } from '../discovery/discovery.ts'
import { fillFrom, type IndexedMachine, indexedMachine, unseenGap } from '../fleet/index-round.ts'
import { judgeAgain } from '../fleet/judge-again.ts'
import { SavedState } from '../fleet/saved-state.ts'
import { stoppedSoFar } from '../gate/journal.ts'
import { localFiles } from '../probe/local-files.ts'
import { loadConfig } from '../store/config-file.ts'
import { environmentSecrets } from '../store/config-secrets.ts'
import { SessionIndex } from '../store/index/session-index.ts'
import { vantagePaths } from '../store/paths.ts'
import { openStore, type Store } from '../store/store.ts'
import { localFolders } from './history-folders.ts'
import { showProgress, withProgress } from './progress.ts'

export interface CurrentIndex {
  index: SessionIndex
  config: Config
  /** What it lacks, in words. */
  gaps: string[]
}

export async function withCurrentIndex<Result>(
  ask: (current: CurrentIndex) => Result | Promise<Result>,
): Promise<Result> {
  const { configFile, dataFolder } = vantagePaths()
  const config = loadConfig(configFile)
  const store = openStore(dataFolder)
  const index = new SessionIndex(dataFolder, store)
  try {
    const gaps = await catchUp(index, store, config)
    // Privacy mode is for the app's windows.
    return await ask({ index, gaps, config: { ...config, app: { ...config.app, privacy: false } } })
  } finally {
    index.close()
    store.close()
  }
}

async function catchUp(index: SessionIndex, store: Store, config: Config): Promise<string[]> {
  const saved = new SavedState(store)
  const secrets = environmentSecrets(process.env, () => config)
  const { machines } = new Discovery({ secrets, environment: process.env, shelf: saved.tailnet }).known(config)
  saved.followNames(machines)
  const here = machines.find(({ local }) => local)?.name ?? ''
  const gaps = await fill(index, config, {
    machine: here,
    clockOffset: 0,
    home: os.homedir(),
    files: withProgress(localFiles(os.homedir(), { blocking: true })),
    folders: localFolders(config, store.lastKnown<{ folders: Config['folders'] }>().get(here)?.folders),
    shelf: saved.folds(here),
    proofs: saved.proofs.all,
  })
  if (config.machines.length > 0 || (config.tailscale.enabled && config.tailscale.watch.length > 0))
    gaps.push(...(store.isLed('index') ? index.gaps : await fillFromOthers(index, config, saved)))
  else tidy(index, machines)
  try {
    const onProgress = (done: number, total: number): void =>
      showProgress(() => `Judging again: ${done} of ${total} sessions`)
    gaps.push(...(await judgeAgain({ index, proofs: saved.proofs.all, work: saved.work, onProgress })))
    index.noteStops(here, stoppedSoFar(store), config)
    index.expire(config, 0)
  } catch (error) {
    gaps.push(`The index could not be written: ${messageOf(error)}`)
  }
  showProgress(null)
  return [...new Set(gaps)]
}

async function fillFromOthers(index: SessionIndex, config: Config, saved: SavedState): Promise<string[]> {
  const { withOnePass } = await import('../engine/one-pass.ts')
  return withOnePass(process.env, async ({ fleet, snapshot: { tailscale } }) => {
    const gaps: string[] = []
    if (config.tailscale.enabled && config.tailscale.watch.length > 0 && tailscale.state !== 'running')
      gaps.push(`Machines on the tailnet may be missing. ${tailscale.detail}`)
    for (const member of fleet.members.filter(({ machine }) => machine.watched && !machine.local)) {
      const { name } = member.machine
      if (member.obstacle) gaps.push(unseenGap(name, index.readAt().get(name)))
      else gaps.push(...(await fill(index, config, indexedMachine(member, saved))))
    }
    tidy(
      index,
      fleet.members.map(({ machine }) => machine),
    )
    return gaps
  })
}

function tidy(index: SessionIndex, machines: Machine[]): void {
  try {
    index.dropRenamed(machines.map(({ name }) => name))
  } catch {
    // The next write reports an index that takes none.
  }
}

async function fill(index: SessionIndex, config: Config, from: IndexedMachine): Promise<string[]> {
  try {
    return await fillFrom(from, {
      index,
      config,
      onProgress: (done, total) => showProgress(() => `Indexing ${from.machine}: ${done} of ${total} sessions`),
    })
  } catch (error) {
    return [`The past sessions on ${from.machine} were not all read: ${messageOf(error)}`]
  } finally {
    showProgress(null)
  }
}
