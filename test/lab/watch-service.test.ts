/** The built `vantage watch` as a service: real processes, Prometheus, kill -9 and a full disk. */
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { json } from 'node:stream/consumers'
import { beforeAll, expect, onTestFinished, test } from 'vitest'
import { scratchFolder } from '../support/scratch.ts'

const patiently = { timeout: 60_000, interval: 100 }
const rules = path.resolve('docs/examples/prometheus-rules.yml')
const built = scratchFolder()

beforeAll(() => {
  execFileSync('node_modules/.bin/vite', [
    'build',
    '--config',
    'vite.cli.config.ts',
    '--outDir',
    built,
    '--logLevel',
    'error',
  ])
})

function start(command: string[], environment = {}) {
  const child = spawn(command[0], command.slice(1), { env: { ...process.env, ...environment } })
  const closed = once(child, 'close')
  const stop = async (signal = 'SIGTERM') => (child.kill(signal), await closed)
  const run = { stdout: '', stderr: '', stop }
  child.stdout.on('data', (chunk) => (run.stdout += chunk))
  child.stderr.on('data', (chunk) => (run.stderr += chunk))
  onTestFinished(async () => {
    await stop()
  })
  return run
}

const events = (run) =>
  run.stdout
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line))
const alerts = (run) => events(run).filter(({ type }) => type === 'alert')
const beatState = (run) => events(run).findLast(({ type }) => type === 'status')?.status.heartbeats[0]?.state

function service(alertSettings = {}) {
  const home = scratchFolder()
  const file = path.join(scratchFolder(), 'beat')
  const heartbeats = [{ name: 'foreman', file, every: '10 min' }]
  fs.writeFileSync(
    path.join(home, 'config.jsonc'),
    JSON.stringify({ tailscale: { enabled: false }, heartbeats, alerts: alertSettings }),
  )
  const beat = (secondsAgo = 0) => fs.utimesSync(file, new Date(), Date.now() / 1000 - secondsAgo)
  fs.writeFileSync(file, '')
  const command = [process.execPath, path.join(built, 'vantage.mjs'), 'watch', '--json']
  return { home, beat, command, watch: (...flags: string[]) => start([...command, ...flags], { VANTAGE_HOME: home }) }
}

test('Prometheus scrapes the metrics, and the example rules notice a stopped heartbeat', async () => {
  const { beat, watch } = service()
  const run = watch('--metrics', '0')
  await expect.poll(() => run.stderr, patiently).toContain('/metrics')
  const url = new URL(/http\S+/.exec(run.stderr)[0])
  await expect.poll(() => beatState(run), patiently).toBe('fresh')
  execFileSync('promtool', ['check', 'metrics'], { input: await (await fetch(url)).text() })

  const folder = scratchFolder()
  const scrape = { job_name: 'vantage', static_configs: [{ targets: [url.host] }] }
  const config = {
    global: { scrape_interval: '1s', evaluation_interval: '1s' },
    rule_files: [rules],
    scrape_configs: [scrape],
  }
  fs.writeFileSync(path.join(folder, 'prometheus.yml'), JSON.stringify(config))
  const prometheus = start([
    'prometheus',
    `--config.file=${folder}/prometheus.yml`,
    `--storage.tsdb.path=${folder}/data`,
    '--web.listen-address=127.0.0.1:0',
  ])
  await expect.poll(() => prometheus.stderr, patiently).toMatch(/Listening on.*[\s\S]*ready to receive/)
  const address = /Listening on" address=(\S+)/.exec(prometheus.stderr)[1]
  const query = async (expression: string) =>
    (await (await fetch(`http://${address}/api/v1/query?query=${encodeURIComponent(expression)}`)).json()).data.result

  await expect.poll(() => query('vantage_heartbeat_state{state="fresh"} == 1'), patiently).toHaveLength(1)
  expect(await query('ALERTS')).toEqual([])
  beat(3600)
  await expect
    .poll(() => query('ALERTS'), patiently)
    .toMatchObject([{ metric: { alertname: 'VantageHeartbeatStale', name: 'foreman' } }])
})

test('after kill -9 only the delivery in flight is repeated, under the same id, and two watchers deliver once', async () => {
  const got = []
  const server = http.createServer(async (request, response) => {
    // The first request is never answered.
    if (got.push(await json(request)) > 1) response.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const { beat, watch } = service({ deliver: [{ type: 'webhook', url: `http://127.0.0.1:${server.address().port}/` }] })
  beat(3600)
  const first = watch()
  await expect.poll(() => got.length, patiently).toBe(1)
  await first.stop('SIGKILL')
  expect(alerts(first)).toMatchObject([{ kind: 'heartbeat-stale', state: 'firing', subject: 'foreman' }])

  const both = [watch(), watch()]
  await expect.poll(() => [got.length, ...both.map(beatState)], patiently).toEqual([2, 'stale', 'stale'])
  expect(got[1]).toEqual(got[0])
  beat()
  await expect.poll(() => [got.length, ...both.map((run) => alerts(run).length)], patiently).toEqual([3, 1, 1])
  expect(await Promise.all(both.map((run) => run.stop()))).toEqual([
    [0, null],
    [0, null],
  ])
  for (const run of both) expect(alerts(run)).toMatchObject([{ id: alerts(first)[0].id, state: 'resolved' }])
  expect(got.map(({ state }) => state)).toEqual(['firing', 'firing', 'resolved'])
  expect(both.map(({ stderr }) => stderr)).toEqual(['', ''])
})

test('a full disk is reported, and watching and alerting go on', async () => {
  const { home, beat, command } = service()
  const disk = scratchFolder()
  const fill =
    'mount -t tmpfs -o size=256k none "$VANTAGE_HOME" && cp "$0" "$VANTAGE_HOME" && { cat /dev/zero >"$VANTAGE_HOME/filler" 2>&-; exec "$@"; }'
  const run = start(['unshare', '--mount', 'sh', '-c', fill, path.join(home, 'config.jsonc'), ...command], {
    VANTAGE_HOME: disk,
  })
  await expect.poll(() => run.stderr, patiently).toContain('the disk is full')
  await expect.poll(() => beatState(run), patiently).toBe('fresh')
  beat(3600)
  await expect.poll(() => alerts(run).length, patiently).toBe(1)
  beat()
  await expect.poll(() => alerts(run).map(({ state }) => state), patiently).toEqual(['firing', 'resolved'])
})
