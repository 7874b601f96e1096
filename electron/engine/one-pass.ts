/** Looks at the fleet once, for a command that then exits. */
import type { Config } from '../../shared/config.ts'
import { formatDuration, second } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import type { Problem, Snapshot } from '../../shared/snapshot.ts'
import { deliveryProblems, finishedHeartbeats } from '../alerts/alerts.ts'
import { heartbeatProblems } from '../status/heartbeat-rows.ts'
import { obstacle } from '../probe/obstacles.ts'
import { loadConfig } from '../store/config-file.ts'
import { environmentSecrets } from '../store/config-secrets.ts'
import { vantagePaths } from '../store/paths.ts'
import { openStore, type Store } from '../store/store.ts'
import type { FleetMember } from '../fleet/fleet-member.ts'
import { Fleet, here } from '../fleet/fleet.ts'
import { SavedState } from '../fleet/saved-state.ts'

/** Longer than ssh waits for a connection, so that its own reason comes first. */
const patience = 14 * second
const giteaPatience = 3 * second
/** A conflict is believed only once Gitea has reported it for some seconds. */
export const giteaPatienceForWork = 15 * second

export interface Pass {
  snapshot: Snapshot
  fleet: Fleet
  config: Config
  store: Store
  saved: SavedState
}

/** The connections stay open while `work` runs. With `only`, no other machine is connected to. */
export async function withOnePass<Result>(
  environment: NodeJS.ProcessEnv,
  work: (pass: Pass) => Result | Promise<Result>,
  only?: string,
): Promise<Result> {
  const { configFile, dataFolder } = vantagePaths(environment)
  const config = loadConfig(configFile)
  const store = openStore(dataFolder)
  const saved = new SavedState(store)
  let onChange = (): void => {}
  const secrets = environmentSecrets(environment, () => config)
  const fleet = new Fleet({
    config: () => config,
    saved,
    environment,
    dataFolder,
    mode: 'once',
    only,
    secrets,
    onChange: () => onChange(),
  })
  try {
    await fleet.discover()
    const pending = (): FleetMember[] =>
      fleet.members.filter((member) => member.watch && member.obstacle?.reason === 'connecting')
    await new Promise<void>((resolve) => {
      // A machine that answers and has much to read is slow, not silent.
      const timer = setInterval(() => {
        for (const { watch } of pending())
          if (!watch?.reading)
            watch?.giveUp(obstacle('no-answer', `It did not answer within ${formatDuration(patience)}`))
      }, patience)
      onChange = () => {
        if (pending().length > 0) return
        clearInterval(timer)
        resolve()
      }
      onChange()
    })
    await Promise.all(fleet.members.flatMap(({ watch }) => watch?.settled() ?? []))
    await settleGitea(fleet)
    const rows = fleet.rows()
    for (const member of fleet.members) member.saveLastKnown()
    const at = Date.now()
    const observer = { state: 'seeing', since: at, reason: null, away: null } as const
    const heartbeats = fleet.heartbeats(at, null, (name) => finishedHeartbeats(store).get(name))
    return await work({
      fleet,
      config,
      store,
      saved,
      snapshot: {
        at,
        here,
        observer,
        ...rows,
        heartbeats,
        problems: [
          ...store.problems(),
          ...heartbeatProblems(heartbeats),
          ...deliveryProblems(store, config.alerts.deliver, at),
        ],
        work: [],
        snoozes: [],
        awaited: [],
        digest: null,
      },
    })
  } finally {
    fleet.close()
    store.close()
  }
}

/** A pass that also reads every session whole and asks git, so that its snapshot has the work items. */
export function withWork<Result>(
  environment: NodeJS.ProcessEnv,
  work: (pass: Pass) => Result | Promise<Result>,
): Promise<Result> {
  return withOnePass(environment, async (pass) => {
    const { fleet } = pass
    await Promise.all(fleet.members.flatMap(({ watch }) => watch?.catchUp() ?? []))
    await settleGitea(fleet)
    const unjudged = await judgePastWork(pass, vantagePaths(environment).dataFolder)
    const rows = fleet.rows()
    await fleet.work.settled(giteaPatienceForWork)
    fleet.save()
    const snapshot = { ...pass.snapshot, ...rows, agents: fleet.work.linked(rows.agents), work: fleet.work.items }
    return work({
      ...pass,
      snapshot: { ...snapshot, problems: [...snapshot.problems, ...fleet.work.problems, ...unjudged] },
    })
  })
}

async function judgePastWork({ store, saved }: Pass, dataFolder: string): Promise<Problem[]> {
  const { judgeAgain } = await import('../fleet/judge-again.ts')
  const { SessionIndex } = await import('../store/index/session-index.ts')
  const index = new SessionIndex(dataFolder, store)
  const faults = await judgeAgain({ index, proofs: saved.proofs.all, work: saved.work }).catch((error: unknown) => [
    `Past sessions could not be judged again: ${messageOf(error)}`,
  ])
  index.close()
  return faults.map((text) => ({ kind: 'work', text }))
}

async function settleGitea(fleet: Fleet): Promise<void> {
  fleet.touch()
  fleet.askGitea()
  await fleet.gitea.settled(giteaPatience)
  fleet.askGitea()
  // A new result of CI can change a verdict.
  await Promise.all(fleet.members.flatMap(({ watch }) => (watch?.sessions.hasWork ? watch.read() : [])))
}
