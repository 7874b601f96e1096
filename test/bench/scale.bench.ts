import fs from 'node:fs'
import { expect, test } from 'vitest'
import { scratchFolder } from '../support/scratch.ts'
import { compared, figuresOf, timed, vantage } from './command.ts'
import { writeCorpus } from './corpus.ts'
import { report } from './figures.ts'

async function expectAudited(sizes: number[], rounds: number) {
  const home = scratchFolder()
  const totals = writeCorpus(home, sizes)
  const [run] = await compared([() => timed([...vantage, 'audit', home, '--json'], home)], rounds)
  fs.rmSync(home, { recursive: true })
  expect(totals).toMatchObject(figuresOf(run))
  return run
}

test('one huge session', async () => {
  const [usual, huge] = [await expectAudited([100e6], 3), await expectAudited([4e9], 1)]
  report('scale: peak memory, one 4 GB session', huge.memory, 'MiB', {
    baseline: ['100 MB', usual.memory],
    target: 250,
  })
  report('scale: wall time, one 4 GB session', huge.wall, 's', { baseline: ['100 MB', usual.wall], times: 40 })
})

test('ten times as many files', async () => {
  const [usual, many] = [
    await expectAudited(Array(500).fill(0.2e6), 3),
    await expectAudited(Array(5000).fill(0.2e6), 3),
  ]
  report('scale: wall time, 5,000 files', many.wall, 's', { baseline: ['500 files', usual.wall], times: 10 })
  report('scale: peak memory, 5,000 files', many.memory, 'MiB', { baseline: ['500 files', usual.memory] })
})
