/** Forgets what is in `ignore` folders, and work that has long been closed. Open work is never forgotten for its age. */
import { day } from '../../../shared/duration.ts'
import { isIgnored } from '../../status/ignore.ts'
import { piecesOf } from '../../work/pieces.ts'
import type { WorkRecords } from './records.ts'

export const closedWorkKept = 30 * day

export function forgetIgnored(records: WorkRecords, ignore: string[]): void {
  if (ignore.length === 0) return
  const { version } = records
  for (const [id, { machine, cwd }] of records.sessions.all) {
    const home = records.machines.get(records.machineId(machine))?.home ?? ''
    if (isIgnored(cwd, ignore, home)) records.sessions.delete(id)
  }
  if (records.version !== version) forgetStrays(records)
}

/** `open` are the agent ids of the sessions of open work. */
export function forgetClosed(records: WorkRecords, open: ReadonlySet<string>, now: number): void {
  for (const [id, { contributions }] of records.sessions.all)
    if (!open.has(id) && contributions.every(({ lastActivityAt }) => now - lastActivityAt > closedWorkKept))
      records.sessions.delete(id)
  forgetStrays(records)
}

function forgetStrays(records: WorkRecords): void {
  const past = { mergedUntil: new Map<string, number>(), bases: new Set(records.bases.all.keys()) }
  const ids = new Set(piecesOf(records.contributions, past).map(({ id }) => id))
  for (const shelf of [records.facts, records.merged, records.dropped, records.vanished])
    for (const id of shelf.all.keys()) if (!ids.has(id)) shelf.delete(id)
}
