import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { indexedMachines, runApp, savedAgents, savedWork, startFleet, untilAudited } from './app.ts'
import { report } from './figures.ts'
import { liveWork, noticeReads } from './hosts.ts'
import { loadOf, memoryOf } from './processes.ts'

const bareApp = `const { app, nativeImage, Tray } = require('electron')
app.whenReady().then(() => (globalThis.tray = new Tray(nativeImage.createFromPath(process.argv.at(-1) + '.png'))))`

test('the idle app, with 50 ssh machines, 200 live sessions and 200 open pieces of work, and then its restart', async () => {
  const { desktop, hosts, live, config } = await startFleet(50, 4, 'loopback', liveWork)
  const entry = path.join(desktop.home, 'bare.cjs')
  fs.writeFileSync(entry, bareApp)
  fs.copyFileSync('build/icons/quietTemplate.png', `${entry}.png`)
  // One after the other, as two Electrons would share their pages and halve each other's figure.
  const bare = runApp(desktop, {}, entry)
  await sleep(10_000)
  const bareLoad = await loadOf(bare.pid, 30)
  const bareMemory = memoryOf(bare.pid).own
  await bare.quit()

  const app = runApp(desktop, config)
  await untilAudited(desktop, live.length)
  await expect.poll(() => savedWork(desktop), { timeout: 120_000, interval: 1000 }).toBe(live.length)
  // The local machine counts too.
  await expect.poll(() => indexedMachines(desktop), { timeout: 600_000, interval: 1000 }).toBe(hosts.length + 1)
  await sleep(35_000)
  const reads = noticeReads(live.map(({ session }) => session.file))
  report('idle: CPU, with ssh and the local probe', await loadOf(app.pid, 60), '% of a core', {
    baseline: ['a bare tray app', bareLoad],
    target: 0.5,
  })
  const memory = memoryOf(app.pid)
  report('idle: memory (PSS)', memory.own, 'MB', { baseline: ['a bare tray app', bareMemory], times: 1.3 })
  report('idle: memory of the ssh children (PSS)', memory.ssh, 'MB')
  report('idle: transcripts read', reads(), 'files', { target: 0 })
  expect(savedAgents(desktop).filter(({ state }) => state === 'idle')).toHaveLength(live.length)

  await app.quit()
  const restartedAt = Date.now()
  runApp(desktop, config)
  await untilAudited(desktop, live.length, restartedAt)
  report('restart: transcripts read again', reads(), 'files', { target: 0 })
})
