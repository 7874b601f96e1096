import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { claudeSession } from '../support/claude-session.ts'
import { scratchFolder } from '../support/scratch.ts'
import { compared, timed, vantage } from './command.ts'
import { writeCorpus } from '../support/corpus.ts'
import { report } from './figures.ts'

test('the stop gate on a 100 MB session', async () => {
  const home = scratchFolder()
  const [file] = writeCorpus(home, [100e6]).files
  const session = claudeSession(scratchFolder(), { id: path.basename(file, '.jsonl'), cwd: '/srv/p0' })
  const input = JSON.stringify({ transcript_path: file, last_assistant_message: 'Fixed.' })
  const afterATurn = (...prefix: string[]) => {
    fs.rmSync(session.file, { force: true })
    fs.appendFileSync(file, fs.readFileSync(session.prompt('Fix the cart').edit().say('Fixed.').file))
    return timed([...prefix, ...vantage, 'gate', 'stop', '--agent', 'claude-code'], home, { input })
  }
  const keepingItsData = ['env', `VANTAGE_HOME=${scratchFolder()}`]
  await afterATurn(...keepingItsData)

  const [bare, first, later] = await compared(
    [() => timed([process.execPath, '-e', ''], home), () => afterATurn(), () => afterATurn(...keepingItsData)],
    5,
  )
  for (const { stdout } of [first, later]) expect(stdout).toContain('"block"')
  report('gate stop: first run on 100 MB', first.wall * 1000, 'ms')
  report('gate stop: first run, CPU', first.cpu * 1000, 'ms')
  report('gate stop: later runs', later.wall * 1000, 'ms', {
    baseline: ['an empty Node', bare.wall * 1000],
    times: 2.8,
  })
  report('gate stop: later runs, CPU', later.cpu * 1000, 'ms', { baseline: ['an empty Node', bare.cpu * 1000] })
})
