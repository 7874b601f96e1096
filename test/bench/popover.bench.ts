import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import type { Bridge } from '../../shared/ipc.ts'
import { claudeSession } from '../support/claude-session.ts'
import { patiently } from '../support/desktop.ts'
import { startFleet, untilAudited } from './app.ts'
import { median, percentile, report } from './figures.ts'
import { workOneTurn } from './hosts.ts'
import { watchMainProcess } from './main-process.ts'

declare const vantage: Bridge

test('from a tray click to the painted popover, with 200 agents', async () => {
  const { desktop, config } = await startFleet(0, 0)
  const sessions = Array.from({ length: 200 }, (_, index) =>
    workOneTurn(claudeSession(desktop.home, { cwd: `${desktop.home}/project${index}` })),
  )
  for (const session of sessions) session.run('idle')
  const app = await desktop.launch({ config })
  await untilAudited(desktop, sessions.length)
  const page = await app.popover()
  expect((await app.snapshot()).agents).toHaveLength(sessions.length)
  const painted = await page.evaluateHandle(() => {
    const times: number[] = []
    // The second frame begins once the first has been drawn.
    const afterPaint = () => requestAnimationFrame(() => requestAnimationFrame(() => times.push(Date.now())))
    vantage.on('shown', (shown) => shown && afterPaint())
    return times
  })
  const paintedAfter = async (time: number) => (await painted.jsonValue()).find((at) => at > time)
  await sleep(2000)
  const seen = await watchMainProcess(app)

  const delays = []
  for (const session of sessions.slice(0, 20)) {
    await desktop.clickTray()
    await vi.waitUntil(async () => !(await app.bounds('popover')), patiently)
    workOneTurn(session)
    await sleep(1000)
    await desktop.clickTray()
    await sleep(500)
    const { clickedAt } = await seen()
    delays.push((await vi.waitUntil(() => paintedAfter(clickedAt), patiently)) - clickedAt)
  }
  report('popover: click to paint, median of 20', median(delays), 'ms', { target: 100 })
  report('popover: click to paint, p95', percentile(delays, 0.95), 'ms', { target: 100 })
  report('popover: longest block of the main thread', (await seen()).longestBlock, 'ms', { target: 50 })
})
