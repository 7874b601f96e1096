import { expect, test } from 'vitest'
import { scratchFolder } from '../support/scratch.ts'
import { ccusage, compared, timed, vantage } from './command.ts'
import { writeCorpus } from '../support/corpus.ts'
import { report } from './figures.ts'

test('a first status of the corpus, all of it recent', async () => {
  const home = scratchFolder()
  const { files } = writeCorpus(home)
  const [ours, theirs] = await compared([
    () => timed([...vantage, 'status', '--json'], home),
    () => timed(ccusage, home),
  ])
  expect(JSON.parse(ours.stdout).agents).toHaveLength(files.length)
  report('status: wall time', ours.wall, 's', { baseline: ['ccusage', theirs.wall], times: 0.5 })
})
