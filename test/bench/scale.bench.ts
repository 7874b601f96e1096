import fs from 'node:fs'
import { expect, test } from 'vitest'
import { scratchFolder } from '../support/scratch.ts'
import { compared, figuresOf, timed, vantage } from './command.ts'
import { writeCorpus } from '../support/corpus.ts'
import { report } from './figures.ts'
import { writeRawSession } from '../support/raw-session.ts'

async function expectAudited(write: (home: string) => { turns: number }, rounds = 1) {
  const home = scratchFolder()
  const totals = write(home)
  const [run] = await compared([() => timed([...vantage, 'audit', home, '--json'], home)], rounds)
  fs.rmSync(home, { recursive: true })
  expect(totals).toMatchObject(figuresOf(run))
  return { ...run, turns: totals.turns }
}

test.each([
  { name: 'raw logging', write: writeRawSession },
  { name: 'short turns', write: (home: string, size: number) => writeCorpus(home, [size]) },
])('one huge session of $name', async ({ name, write }) => {
  const usual = await expectAudited((home) => write(home, 400e6))
  const huge = await expectAudited((home) => write(home, 4e9))
  const what = `scale: 4 GB of ${name}, ${huge.turns} turns`
  report(`${what}, memory`, huge.memory, 'MiB', { baseline: ['400 MB', usual.memory], times: 1.25 })
  report(`${what}, time`, huge.wall, 's', { baseline: ['400 MB', usual.wall], times: 10 })
})

test('ten times as many files', async () => {
  const usual = await expectAudited((home) => writeCorpus(home, Array(500).fill(0.2e6)), 3)
  const many = await expectAudited((home) => writeCorpus(home, Array(5000).fill(0.2e6)), 3)
  report('scale: 5,000 files, time', many.wall, 's', { baseline: ['500 files', usual.wall], times: 10 })
  report('scale: 5,000 files, memory', many.memory, 'MiB', { baseline: ['500 files', usual.memory] })
})
