import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { changeBetween, withChange } from '../../../electron/engine/thread/snapshot-change.ts'
import type { Snapshot } from '../../../shared/snapshot.ts'
import { runs } from '../../support/property.ts'

const fleetOf = (rows: [name: string, state: number][]) =>
  ({
    agents: rows.map(([id, since]) => ({ id, since })),
    machines: rows.map(([name, checkedAt]) => ({ name, checkedAt })),
    work: rows.map(([id, updatedAt]) => ({ id, updatedAt })),
  }) as Snapshot

test('the other thread ends up with each snapshot, however rows come, go, move and change', async () => {
  const rows = fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c', 'd'), fc.nat(2)), { maxLength: 5 })
  await fc.assert(
    fc.property(fc.array(rows.map(fleetOf)), (snapshots) => {
      let copy: Snapshot | null = null
      for (const [index, snapshot] of snapshots.entries()) {
        copy = withChange(copy, structuredClone(changeBetween(snapshots[index - 1] ?? null, snapshot)))
        expect(copy).toEqual(snapshot)
      }
    }),
    runs(),
  )
})

test('a row that did not change is not sent again', () => {
  const before = fleetOf([
    ['a', 1],
    ['b', 1],
  ])
  const after = fleetOf([
    ['b', 1],
    ['a', 2],
  ])
  expect(changeBetween(before, after).agents).toEqual([1, { id: 'a', since: 2 }])
})
