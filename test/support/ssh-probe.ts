import path from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { openProbe, type ProbeOptions } from '../../electron/probe/probe.ts'
import type { Obstacle } from '../../shared/machine.ts'
import type { Observation, WatchPlan } from '../../shared/observation.ts'

export const until = <Value>(check: () => Value | Promise<Value>, timeout = 30_000) =>
  vi.waitFor(check, { timeout, interval: 50 })

export function planOf(parts: Partial<WatchPlan> = {}): WatchPlan {
  return { programs: [], variables: [], openFiles: [], listings: [], liveFiles: [], heartbeats: [], ...parts }
}

/** A probe that records what it tells, and is closed with the test. */
export function recordedProbe(options: Partial<ProbeOptions> = {}) {
  const observations: Observation[] = []
  const losses: Obstacle[] = []
  const lost = Promise.withResolvers<Obstacle>()
  const probe = openProbe({
    ssh: null,
    dataFolder: path.join(process.env.HOME!, 'data folder'),
    environment: process.env,
    plan: planOf(),
    onObservation: (observation) => observations.push(observation),
    onLost: (obstacle) => (losses.push(obstacle), lost.resolve(obstacle)),
    ...options,
  })
  onTestFinished(() => probe.close())
  return { probe, observations, losses, lost: lost.promise, latest: () => observations.at(-1)! }
}
