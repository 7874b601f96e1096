import { performance } from 'node:perf_hooks'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Pace, pacedRequests } from '../../../electron/probe/pace.ts'

test('a small job needs no rest, a long one gets its share of the time, and idle time is not saved up', () => {
  const pace = new Pace(0.2, 100)
  let now = 0
  const work = (steps: number) => {
    const began = now
    for (let step = 0; step < steps; step++) {
      now += 10
      now += pace.restAfter(10, now)
    }
    return (steps * 10) / (now - began)
  }
  expect(work(10)).toBe(1)
  expect(work(1000)).toBeCloseTo(0.2)
  now += 1e7
  expect(work(1000)).toBeCloseTo(0.2)
})

test('requests have the lowest priority, but for a minute after that held one up', async () => {
  let now = 0
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now)
  onTestFinished(() => clock.mockRestore())
  const sent: string[] = []
  const ask = async (verb: string, args: (string | number)[]) => {
    sent.push(verb)
    now += Number(args.at(-1))
    return { status: 0, body: null }
  }
  const paced = pacedRequests(ask, () => 0, AbortSignal.abort())
  await Promise.all([10, 5000, 10, 60_000, 10].map((took) => paced('read', [took])))
  expect(sent).toEqual(['low', 'low', 'read', 'read', 'low'])
})
