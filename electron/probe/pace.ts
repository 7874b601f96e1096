/** Keeps work that nobody waits for to a share of the time, by making it rest. */
import { performance } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Files } from '../../shared/observation.ts'
import type { Ask } from './remote-files.ts'

export class Pace {
  readonly #share: number
  readonly #burst: number
  /** When all the work so far is within the share. */
  #evenAt = 0

  /** `burst` milliseconds of work need no rest, so that a small job is not slowed. */
  constructor(share: number, burst: number) {
    this.#share = share
    this.#burst = burst
  }

  /** Notes work that has just ended, and returns the milliseconds to rest before any more. */
  restAfter(worked: number, now: number): number {
    this.#evenAt = Math.max(this.#evenAt, now - worked) + worked / this.#share
    return Math.max(0, this.#evenAt - now - this.#burst / this.#share)
  }
}

/** A request that took longer was held up, as by sleep or a busy machine, and was not working all that time. */
const longestWork = 2000

/** Live status waits behind each request. Where the lowest priority holds one up for this long, it is left off for a while. */
const starved = { after: 1500, normalFor: 60_000 }

/**
 * Runs requests one at a time, at the lowest priority. A request's time less the network's stands in for its CPU, so a
 * busy machine is asked less often. The share is well under a quarter, since the commands of a pipe and sshd work side
 * by side. `signal` ends a rest.
 */
export function pacedRequests(ask: Ask, roundTrip: () => number, signal: AbortSignal): Ask {
  const pace = new Pace(0.16, 300)
  let turn: Promise<unknown> = Promise.resolve()
  let [restUntil, normalUntil] = [0, 0]
  return (verb, args) => {
    const done = turn.then(async () => {
      const rest = restUntil - performance.now()
      if (rest > 0) await sleep(rest, null, { signal }).catch(() => {})
      const began = performance.now()
      const isLow = began >= normalUntil
      const reply = await (isLow ? ask('low', [verb, ...args]) : ask(verb, args))
      const now = performance.now()
      const took = Math.max(0, now - began - roundTrip())
      if (isLow && took > starved.after) normalUntil = now + starved.normalFor
      restUntil = now + pace.restAfter(Math.min(took, longestWork), now)
      return reply
    })
    turn = done.catch(() => {})
    return done
  }
}

/** On this machine the work is what the thread does with the bytes. Await the result between its steps. */
export function pacedThread(): () => Promise<void> {
  const pace = new Pace(0.2, 2000)
  let before = performance.eventLoopUtilization()
  return async () => {
    const { active, idle } = performance.eventLoopUtilization(before)
    before = performance.eventLoopUtilization()
    // After a pause, what the thread did meanwhile was other work.
    const rest = idle > 10 * longestWork ? 0 : pace.restAfter(Math.min(active, longestWork), performance.now())
    if (rest > 0) await sleep(rest, null, { ref: false })
  }
}

/** Awaits `giveWay` before each request that can be large. */
export function throttled(files: Files, giveWay: () => Promise<void>): Files {
  const after =
    <Given extends unknown[], Result>(ask: (...given: Given) => Promise<Result>) =>
    (...given: Given): Promise<Result> =>
      giveWay().then(() => ask(...given))
  return {
    ...files,
    list: after(files.list.bind(files)),
    read: after(files.read.bind(files)),
    query: after(files.query.bind(files)),
    readClipped: files.readClipped && after(files.readClipped.bind(files)),
  }
}
