/** What the gates remember: their blocks in each turn, when they last ran, and what they stopped. */
import type { Ending, Stopped } from '../../shared/gate.ts'
import type { Shelf, Storage } from '../../shared/storage.ts'

const mostStopped = 100

export interface BlockCount {
  turn: string
  blocks: number
  /** The `order` of the first turn, since the newest Done when, whose claim showed that none holds. */
  freeFrom?: number
}

/** By transcript. */
export function blockCounts(storage: Storage): Shelf<BlockCount> {
  return storage.shelf('gate/blocks')
}

/** By kind of agent, or `commit`. */
export function lastRuns(storage: Storage): Shelf<number> {
  return storage.shelf('gate/last-runs')
}

/** Under the same keys. They show that a gate can block, but not that an agent runs it. */
export function passedSelfTests(storage: Storage): Shelf<number> {
  return storage.shelf('gate/self-tests')
}

export function noteStopped(storage: Storage, stopped: Stopped): void {
  const shelf = storage.shelf<Stopped>('gate/stopped')
  shelf.set(`${stopped.at}/${process.pid}`, stopped)
  for (const key of [...shelf.all().keys()].slice(0, -mostStopped)) shelf.delete(key)
}

/** For the turn that is ending, whose blocks are the newest of its transcript. The first ending that is noted stays. */
export function noteEnding(storage: Storage, transcript: string, { blocks }: BlockCount, ending: Ending): void {
  if (blocks === 0) return
  const shelf = storage.shelf<Stopped>('gate/stopped')
  const own = [...shelf.all()].filter(([, stopped]) => stopped.transcript === transcript)
  for (const [key, stopped] of own.sort(([, a], [, b]) => b.at - a.at).slice(0, blocks))
    if (stopped.ending === undefined) shelf.set(key, { ...stopped, ending })
}

export function stoppedSoFar(storage: Storage): Stopped[] {
  return [...storage.shelf<Stopped>('gate/stopped').all().values()].sort((a, b) => b.at - a.at)
}
