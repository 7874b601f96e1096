/** Copying a large fleet between threads every second would cost more than watching it, so only changed rows cross. */
import type { AgentView, MachineView, Snapshot } from '../../../shared/snapshot.ts'
import type { WorkItem } from '../../../shared/work.ts'
import { isSame } from '../../unchanged.ts'

/** A number stands for the row at that place in the snapshot before. */
export interface SnapshotChange extends Omit<Snapshot, 'agents' | 'machines' | 'work'> {
  agents: (AgentView | number)[]
  machines: (MachineView | number)[]
  work: (WorkItem | number)[]
}

export function changeBetween(before: Snapshot | null, after: Snapshot): SnapshotChange {
  return {
    ...after,
    agents: changedRows(before?.agents ?? [], after.agents, ({ id }) => id),
    machines: changedRows(before?.machines ?? [], after.machines, ({ name }) => name),
    work: changedRows(before?.work ?? [], after.work, ({ id }) => id),
  }
}

export function withChange(before: Snapshot | null, change: SnapshotChange): Snapshot {
  return {
    ...change,
    agents: wholeRows(before?.agents ?? [], change.agents),
    machines: wholeRows(before?.machines ?? [], change.machines),
    work: wholeRows(before?.work ?? [], change.work),
  }
}

function changedRows<Row>(before: Row[], after: Row[], keyOf: (row: Row) => string): (Row | number)[] {
  const places = new Map(before.map((row, place) => [keyOf(row), place]))
  return after.map((row) => {
    const place = places.get(keyOf(row))
    return place !== undefined && isSame(before[place], row) ? place : row
  })
}

function wholeRows<Row extends object>(before: Row[], rows: (Row | number)[]): Row[] {
  return rows.flatMap((row) => (typeof row === 'number' ? (before[row] ?? []) : row))
}
