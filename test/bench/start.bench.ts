import { expect, test } from 'vitest'
import { scratchFolder } from '../support/scratch.ts'
import { compared, timed, vantage } from './command.ts'
import { report } from './figures.ts'

test('start-up', async () => {
  const home = scratchFolder()
  const [bare, help] = await compared(
    [() => timed([process.execPath, '-e', ''], home), () => timed([...vantage, '--help'], home)],
    15,
  )
  expect(help.stdout).toContain('Usage: vantage')
  report('start: vantage --help', help.wall * 1000, 'ms', { baseline: ['an empty Node', bare.wall * 1000] })
})
