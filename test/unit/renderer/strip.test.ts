import { expect, test } from 'vitest'
import { itemNear, layOut } from '../../../renderer/evidence/strip.ts'
import type { Cycle } from '../../../shared/audit.ts'
import { agentView, evidenceOf } from '../../support/views.ts'

test('in a long session one failure and one cycle still show, among a bounded number of marks', () => {
  const { timeline } = evidenceOf(agentView('shop'), 100_000)
  timeline[50_003]!.outcome = 'failed'
  const { marks, cycles } = layOut(timeline, [{ claimTurn: 5000, complaintTurn: 15_000 } as Cycle])
  expect(marks.flatMap(({ xs }) => xs).length).toBeLessThan(1000)
  expect(marks.filter(({ weight, xs }) => weight === 'bad' && xs.length > 0)).toEqual([
    { lane: 'check', weight: 'bad', xs: [503] },
  ])
  expect(cycles).toEqual([{ from: 247, to: 747 }])
  expect(itemNear(timeline, 'check', 0.503)).toBe(timeline[50_003])
})
