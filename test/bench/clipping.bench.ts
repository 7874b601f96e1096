import { expect, onTestFinished, test } from 'vitest'
import { scratchFolder } from '../support/scratch.ts'
import { startSshLab } from '../support/ssh-host.ts'
import { figuresOf, timed, vantage } from './command.ts'
import { report } from './figures.ts'
import { configFor, trafficOf } from './hosts.ts'
import { rawSessionId, writeRawSession } from '../support/raw-session.ts'

test('a remote Amplifier session with raw logging', async () => {
  const lab = await startSshLab()
  onTestFinished(() => lab.stop())
  const host = await lab.addHost('anvil', { network: 'own' })
  const totals = writeRawSession(host.home)
  const command = [...vantage, 'audit', '--machine', host.name, rawSessionId, '--json']
  const run = await timed(command, scratchFolder(), { config: configFor(lab, [host]) })
  expect(totals).toMatchObject(figuresOf(run))
  report('clipping: share of the session on the network', (100 * (await trafficOf(host))) / totals.bytes, '%', {
    target: 5,
  })
  report(`clipping: wall time for ${Math.round(totals.bytes / 1e6)} MB`, run.wall, 's')
})
