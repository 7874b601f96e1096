import fs from 'node:fs'
import { DatabaseSync } from 'node:sqlite'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { day } from '../../shared/duration.ts'
import { runApp, savedAgents, startFleet, untilAudited } from './app.ts'
import { writeCorpus } from '../support/corpus.ts'
import { report } from './figures.ts'
import { trafficOf } from './hosts.ts'
import { loadOf, treeOf } from './processes.ts'

test('a watched machine with 3,000 old sessions and 5 live', async () => {
  const { desktop, hosts, live, config } = await startFleet(1, 5, 'own')
  const longAgo = new Date(Date.now() - 30 * day)
  for (const file of writeCorpus(hosts[0].home, Array(3000).fill(1)).files) fs.utimesSync(file, longAgo, longAgo)
  runApp(desktop, config)
  await untilAudited(desktop, live.length)
  const sshd = treeOf(process.pid).find(({ name }) => name === 'sshd')!
  const fillingSince = Date.now()
  report('watched: CPU while the index fills', await loadOf(sshd.pid, 20), '% of a core', { target: 25 })
  const indexed = () => {
    const database = new DatabaseSync(`${desktop.home}/vantage/index.db`, { readOnly: true })
    const { count } = database.prepare('SELECT count(*) AS count FROM sessions').get()!
    database.close()
    return count
  }
  await expect.poll(indexed, { timeout: 900_000, interval: 2000 }).toBe(3000 + live.length)
  report('watched: time to fill the index', (Date.now() - fillingSince) / 1000, 's')
  await sleep(10_000)

  const [seconds, before] = [90, await trafficOf(hosts[0])]
  report('watched: CPU of sshd and the probe', await loadOf(sshd.pid, seconds), '% of a core', { target: 1 })
  report('watched: traffic, both ways with headers', ((await trafficOf(hosts[0])) - before) / seconds, 'B/s', {
    target: 100,
  })
  expect(savedAgents(desktop).map(({ state }) => state)).toEqual(live.map(() => 'idle'))
})
