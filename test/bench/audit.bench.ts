import { expect, test } from 'vitest'
import { scratchFolder } from '../support/scratch.ts'
import { ccusage, compared, figuresOf, timed, vantage } from './command.ts'
import { writeCorpus } from '../support/corpus.ts'
import { report } from './figures.ts'

const parseLoop = `for (const file of process.argv.slice(1))
  for (const line of fs.readFileSync(file, 'utf8').split('\\n')) if (line) JSON.parse(line)`

test('a full audit of the corpus', async () => {
  const home = scratchFolder()
  const totals = writeCorpus(home)
  const [ours, theirs, loop] = await compared([
    () => timed([...vantage, 'audit', home, '--json'], home),
    () => timed(ccusage, home),
    () => timed([process.execPath, '-e', parseLoop, ...totals.files], home),
  ])
  expect(totals).toMatchObject(figuresOf(ours))
  report('audit: wall time', ours.wall, 's', { baseline: ['ccusage', theirs.wall], times: 1.5 })
  report('audit: wall time', ours.wall, 's', { baseline: ['a JSON.parse loop', loop.wall] })
  report('audit: CPU time', ours.cpu, 's', { baseline: ['ccusage', theirs.cpu] })
  report('audit: peak memory', ours.memory, 'MiB', { baseline: ['ccusage', theirs.memory], target: 250 })
})
