import { expect, test } from 'vitest'
import { writeCorpus } from '../support/corpus.ts'
import { scratchFolder } from '../support/scratch.ts'
import { figuresOf, timed, vantage } from './command.ts'
import { report } from './figures.ts'

test('the memory to audit a session of 68,000 turns', async () => {
  const [small, home] = [scratchFolder(), scratchFolder()]
  writeCorpus(small, [1], { brief: true })
  const totals = writeCorpus(home, [854e6], { brief: true })
  const { memory } = await timed([...vantage, 'audit', small], small)
  const [json, text] = await Promise.all([
    timed([...vantage, 'audit', home, '--json'], home),
    timed([...vantage, 'audit', home], home),
  ])
  expect(totals).toMatchObject(figuresOf(json))
  expect(text.stdout).toMatch(/^ {2}turn 67999 |^ {2}turn 680\d\d /m)
  for (const [name, run] of Object.entries({ json, text }))
    report(`turns-memory: ${totals.turns} turns as ${name}`, run.memory, 'MiB', {
      baseline: ['one turn', memory],
      target: 300,
    })
})
