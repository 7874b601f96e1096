import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { writeCorpus } from '../support/corpus.ts'
import { scratchFolder } from '../support/scratch.ts'
import { compared, figuresOf, timed, vantage } from './command.ts'
import { report } from './figures.ts'

test('an audit of one file among 600 fresh others, and among 600 of its forks', async () => {
  const [own, ...others] = writeCorpus(scratchFolder(), Array(601).fill(0.24e6)).files
  const text = fs.readFileSync(own, 'utf8')
  const id = path.basename(own, '.jsonl')
  const [alone, amongOthers, amongForks] = Array.from({ length: 3 }, () => `${scratchFolder()}/${id}.jsonl`)
  for (const file of [alone, amongOthers, amongForks]) fs.writeFileSync(file, text)
  const written = new Date(JSON.parse(text.trimEnd().split('\n').at(-1)!).timestamp)
  const writeBeside = (file: string, name: string, content: string | Buffer) => {
    const neighbour = path.join(path.dirname(file), name)
    fs.writeFileSync(neighbour, content)
    fs.utimesSync(neighbour, written, written)
  }
  for (const other of others) {
    writeBeside(amongOthers, path.basename(other), fs.readFileSync(other))
    const fork = randomUUID()
    const marks = `"sessionId":"${fork}","forkedFrom":{"sessionId":"${id}"}`
    writeBeside(amongForks, `${fork}.jsonl`, text.replaceAll(`"sessionId":"${id}"`, marks))
  }

  const home = scratchFolder()
  const [single, crowded, forked] = await compared(
    [alone, amongOthers, amongForks].map((file) => () => timed([...vantage, 'audit', file, '--json'], home)),
  )
  expect(figuresOf(single).turns).toBeGreaterThan(0)
  expect([crowded, forked].map(figuresOf)).toEqual([figuresOf(single), figuresOf(single)])
  const baseline: [string, number] = ['alone', single.cpu]
  report('neighbours: CPU to audit one file among 600 other sessions', crowded.cpu, 's', { baseline })
  report('neighbours: the same among 600 of its own forks', forked.cpu, 's', { baseline })
})
