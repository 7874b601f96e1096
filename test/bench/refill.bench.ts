import { spawn } from 'node:child_process'
import fs from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { cacheVersion } from '../../build/cache-version.ts'
import { connect } from '../../electron/store/database.ts'
import { day } from '../../shared/duration.ts'
import { writeCorpus } from '../support/corpus.ts'
import { scratchFolder } from '../support/scratch.ts'
import { startSshLab } from '../support/ssh-host.ts'
import { timed, vantage } from './command.ts'
import { report } from './figures.ts'
import { configFor, trafficOf, workOneTurn } from './hosts.ts'
import { claudeSession } from '../support/claude-session.ts'
import { loadOf, treeOf } from './processes.ts'

async function machineWith(sizes: number[]) {
  const lab = await startSshLab()
  onTestFinished(() => lab.stop())
  const host = await lab.addHost('anvil', { network: 'own' })
  const age = (file: string, days: number) => fs.utimesSync(file, new Date(), new Date(Date.now() - days * day))
  for (const file of writeCorpus(host.home, sizes).files) age(file, 30)
  return { host, age, config: configFor(lab, [host]), folder: scratchFolder() }
}

function figureIn(folder: string, sql: string) {
  const database = connect(`${folder}/index.db`)
  try {
    return Number(Object.values(database.prepare(sql).get()!)[0])
  } finally {
    database.close()
  }
}

test('a watched machine while the index first fills', async () => {
  const { host, age, config, folder } = await machineWith([...Array(20).fill(2e6), ...Array(1000).fill(1)])
  const clock = () => Date.now() - 3 * day
  for (let each = 0; each < 5; each++) age(workOneTurn(claudeSession(host.home, { clock })).file, 3)
  fs.writeFileSync(`${folder}/config.jsonc`, JSON.stringify(config))
  const env = { PATH: process.env.PATH, HOME: scratchFolder(), VANTAGE_HOME: folder }
  const began = performance.now()
  const watch = spawn(vantage[0], [vantage[1], 'watch'], { env, stdio: 'ignore' })
  onTestFinished(() => void watch.kill('SIGKILL'))
  const indexed = () => (fs.existsSync(`${folder}/index.db`) ? figureIn(folder, 'SELECT count(*) FROM sessions') : 0)
  await expect.poll(indexed, { timeout: 120_000, interval: 250 }).toBe(5)
  report('refill: time to the week’s 5 sessions, of 1,025', (performance.now() - began) / 1000, 's')
  await sleep(2000)
  const sshd = treeOf(process.pid).find(({ name }) => name === 'sshd')!
  const filling = await loadOf(sshd.pid, 15)
  expect(indexed()).toBeLessThan(1025)
  report('refill: CPU of sshd and the probe while it fills', filling, '% of a core', { target: 25 })
})

test('an update that changes only the rules', async () => {
  const { host, config, folder } = await machineWith(Array(10).fill(1e6))
  const updated = `${scratchFolder()}/vantage.mjs`
  const [version, next] = [JSON.parse(cacheVersion().VANTAGE_JUDGING_VERSION), 'f'.repeat(16)]
  fs.writeFileSync(updated, fs.readFileSync(vantage[1], 'latin1').replaceAll(version, next), 'latin1')
  const history = async (file: string) => {
    const before = await trafficOf(host)
    const command = [vantage[0], file, 'history', '--json']
    const run = await timed(command, scratchFolder(), { config: { ...config, history: '3650d' }, folder })
    return { ...run, traffic: ((await trafficOf(host)) - before) / 1000 }
  }
  const [first, unchanged, after] = [await history(vantage[1]), await history(vantage[1]), await history(updated)]
  expect(figureIn(folder, `SELECT count(*) FROM folds WHERE judged = '${next}'`)).toBe(10)
  expect(JSON.parse(after.stdout).sessions).toEqual(JSON.parse(first.stdout).sessions)
  report('refill: traffic after new rules', after.traffic, 'KB', {
    baseline: ['no update', unchanged.traffic],
    times: 1.1,
  })
  report('refill: the same', after.traffic, 'KB', { baseline: ['the first fill', first.traffic] })
  report('refill: CPU after new rules', after.cpu, 's', { baseline: ['the first fill', first.cpu] })
  report('refill: folds kept of 10 MB', figureIn(folder, 'SELECT sum(length(value)) FROM folds') / 1000, 'KB')
})
