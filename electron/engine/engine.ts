/** Wires the stages together for as long as the app or `vantage watch` runs. */
import type { Config } from '../../shared/config.ts'
import { hour } from '../../shared/duration.ts'
import type { ConfigError } from '../../shared/errors.ts'
import type { Notice } from '../../shared/notice.ts'
import type { Problem } from '../../shared/snapshot.ts'
import { Alerts } from '../alerts/alerts.ts'
import { watchConfig } from '../store/config-file.ts'
import { ConfigInUse } from '../store/config-in-use.ts'
import { openLog } from '../store/log.ts'
import { vantagePaths } from '../store/paths.ts'
import { openStore } from '../store/store.ts'
import type { Engine, EngineOptions } from './contract.ts'
import { actorOf } from './action-requests.ts'
import { diagnose, diagnosticsReport } from './doctor.ts'
import { Fleet } from '../fleet/fleet.ts'
import { IndexFiller } from '../fleet/index-filler.ts'
import { SessionIndex } from '../store/index/session-index.ts'
import { Loop } from './loop.ts'
import { SavedState } from '../fleet/saved-state.ts'
import { engineHandlers } from './requests.ts'
import { applyRetention } from './retention.ts'
import { whereaboutsOf } from './session-requests.ts'
import { SleepClock } from './sleep-clock.ts'

/** Throws if the database is from a newer Vantage. A bad config is a problem in the snapshot. */
export function startEngine(options: EngineOptions): Engine {
  const { environment, secrets, cli } = options
  const paths = vantagePaths(environment)
  const store = openStore(paths.dataFolder)
  const log = openLog(paths.logFile)
  const saved = new SavedState(store)
  const problems = new Map<Problem['kind'], string>()
  const inUse = new ConfigInUse(paths)
  let attended = false
  let pace: 'normal' | 'slow' = 'normal'
  let loop: Loop | null = null
  const config = (): Config => inUse.config

  function reconfigure(result: Config | ConfigError): void {
    inUse.take(result)
    options.onConfig?.(inUse.config)
    fleet.reconfigure()
    prune(0)
  }
  function eachWatch(act: (watch: NonNullable<Fleet['members'][number]['watch']>) => void): void {
    for (const { watch } of fleet.members) if (watch) act(watch)
  }
  function deliver(notice: Notice): void {
    options.onNotice(notice)
    // A digest that is announced must also be in the snapshot that its click opens.
    loop?.changed()
  }
  const applyPace = (): void => eachWatch((watch) => watch.setPace(attended ? 'normal' : pace))
  const isConfigSound = (): boolean => inUse.problem === null
  const prune = (elapsed: number): void => filler.attempt(() => applyRetention(store, index, inUse, elapsed))

  const fleet = new Fleet({
    config,
    saved,
    environment,
    secrets,
    dataFolder: paths.dataFolder,
    mode: 'watching',
    onChange: () => loop?.changed(),
  })
  const index = new SessionIndex(paths.dataFolder, store)
  const filler = new IndexFiller({
    index,
    store,
    saved,
    members: () => fleet.members,
    config: () => (inUse.known ? config() : null),
    onChange: () => loop?.changed(),
  })
  const alerts = new Alerts({ receiver: options.receiver, storage: store, deliver })
  const running = new Loop({
    fleet,
    alerts,
    sleepClock: new SleepClock(store.shelf('clock-offsets'), options.receiver),
    log,
    config,
    isConfigKnown: () => inUse.known,
    problems: () => [
      ...inUse.problems(),
      ...[...problems].map(([kind, text]) => ({ kind, text })),
      ...store.problems(),
    ],
    indexProgress: () => filler.progress,
    onSnapshot: (snapshot) => options.onSnapshot(snapshot),
    chores: [
      { every: 2, run: () => attended && eachWatch((watch) => watch.ping()) },
      { every: 2, run: () => filler.tick() },
      { every: 15, run: applyPace },
      { every: 15, run: () => void fleet.discover() },
      { every: 20, run: () => saved.reload() },
      { every: 30, run: () => void fleet.saveGently() },
      { every: 3600, run: () => prune(hour) },
    ],
  })
  loop = running
  const stopWatchingConfig = watchConfig(paths.configFile, reconfigure, 1000)
  prune(0)
  void fleet.discover()

  const parts = {
    fleet,
    alerts,
    saved,
    store,
    index,
    filler,
    config,
    isConfigSound,
    reconfigure,
    paths,
    environment,
    cli,
  }
  return {
    snapshot: () => running.snapshot,
    config,
    paths,
    requests: engineHandlers(parts),
    whereabouts: async (agentId, message) => whereaboutsOf(parts, agentId, message),
    diagnose: () => diagnose({ ...parts, actor: actorOf(parts), snapshot: running.snapshot }),
    diagnostics: async (checks) => diagnosticsReport(running.snapshot, checks, log.read(), environment),
    power(event) {
      if (event === 'suspend') running.suspend()
      else if (event === 'resume') running.resume()
      else pace = event === 'on-battery' ? 'slow' : 'normal'
      filler.setPaused(pace === 'slow')
      applyPace()
    },
    setAttended(value) {
      attended = value
      if (attended) running.noteAwake()
      applyPace()
      if (attended) eachWatch((watch) => watch.ping())
    },
    secretsChanged: () => fleet.reconfigure(),
    setProblem(kind, text) {
      if (text === null) problems.delete(kind)
      else problems.set(kind, text)
      running.changed()
    },
    async stop() {
      running.stop()
      stopWatchingConfig()
      await filler.stop()
      fleet.save()
      fleet.close()
      await alerts.close()
      index.close()
      store.close()
    },
  }
}
