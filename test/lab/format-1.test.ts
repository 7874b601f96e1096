// Today's command beside that of format version 1, on the same sessions and the same data folder.
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { json } from 'node:stream/consumers'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { format1Command, lacksFormat1 } from '../support/format-1.ts'
import { freePort } from '../support/ports.ts'
import { scratchFolder } from '../support/scratch.ts'
import { startSshLab } from '../support/ssh-host.ts'
import { builtCommand } from './agent-lab/status.ts'

const soon = <Value>(read: () => Value) => expect.poll(read, { timeout: 90_000, interval: 200 })
const samples = ['edit-done-unverified', 'git-commit', 'kill-9', 'subagent'].map((name) => `claude-code/${name}`)

function addSessions(home: string) {
  for (const sample of [...samples, 'codex/test-fail-then-pass'])
    fs.cpSync(`test/fixtures/${sample}/home`, home, { recursive: true })
}

function user(config: object) {
  const [home, data] = [scratchFolder(), scratchFolder()]
  const options = { env: { HOME: home, VANTAGE_HOME: data, PATH: process.env.PATH }, cwd: home }
  fs.writeFileSync(
    `${data}/config.jsonc`,
    JSON.stringify({ tailscale: { enabled: false }, recent: '3650d', ...config }),
  )
  return {
    home,
    run: async (cli: string, ...args: string[]) =>
      (await promisify(execFile)(process.execPath, [cli, ...args], options)).stdout,
    watch(cli: string, ...args: string[]) {
      const child = spawn(process.execPath, [cli, 'watch', '--json', ...args], options)
      const closed = once(child, 'close')
      let text = ''
      child.stdout.on('data', (chunk) => (text += chunk))
      const stop = () => (child.kill(), closed.then(() => {}))
      onTestFinished(stop)
      const events = (wanted: string) =>
        text
          .split('\n')
          .slice(0, -1)
          .map((line) => JSON.parse(line))
          .filter(({ type }) => type === wanted)
      return { stop, alerts: () => events('alert'), status: () => events('status').at(-1)?.status }
    },
  }
}

/** Such as `.agents[].context.usedTokens: number`. A null stands for any type. */
function fieldsOf(value: unknown, at = ''): string[] {
  if (value === null) return [at]
  if (Array.isArray(value)) return [at, ...value.flatMap((item) => fieldsOf(item, `${at}[]`))]
  if (typeof value !== 'object') return [at, `${at}: ${typeof value}`]
  return [at, ...Object.entries(value).flatMap(([key, item]) => fieldsOf(item, `${at}.${key}`))]
}

test.skipIf(lacksFormat1)('every field and metric that it printed is still printed', async () => {
  const [old, today] = [format1Command(), builtCommand()[1]]
  const me = user({ heartbeats: [{ name: 'backup', file: '~/beat' }] })
  addSessions(me.home)
  fs.writeFileSync(`${me.home}/beat`, '')
  await me.run(old, 'gate', 'install', '--yes', '--no-repository')
  const fieldsFrom = async (cli: string) => {
    const fields = []
    for (const command of [['status'], ['audit', me.home], ['gate', 'status'], ['doctor']])
      fields.push(...fieldsOf(JSON.parse(await me.run(cli, ...command, '--json')), command[0]))
    const port = await freePort()
    const watch = me.watch(cli, '--metrics', String(port))
    await soon(() => watch.status()?.agents).toHaveLength(samples.length + 1)
    const metrics = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text()
    await watch.stop()
    const shapes = metrics.split('\n').map((line) => line.replace(/^# HELP.*|="[^"]*"| [-\d.e+]+$/g, ''))
    return new Set([...fields, ...shapes])
  }
  const before = await fieldsFrom(old)
  expect(before).toContain('audit.sessions[].claims[].verdict: string')
  expect([...before.difference(await fieldsFrom(today))]).toEqual([])
})

test.skipIf(lacksFormat1)('its rows, heartbeats and alerts go on, with their machine out of reach', async () => {
  const [old, today] = [format1Command(), builtCommand()[1]]
  const ssh = await startSshLab()
  onTestFinished(() => ssh.stop())
  const [lab, port] = [await ssh.addHost('lab'), await freePort()]
  addSessions(lab.home)
  const beat = path.join(scratchFolder(), 'beat')
  fs.writeFileSync(beat, '')
  const me = user({
    ssh: { configFile: ssh.configFile },
    machines: [{ name: 'lab', ssh: 'lab' }],
    heartbeats: [{ name: 'backup', file: beat, every: '1s', grace: '1s' }],
    alerts: { deliver: [{ type: 'webhook', url: `http://127.0.0.1:${port}/hook` }] },
  })
  const first = me.watch(old)
  await soon(() => first.status()?.agents).toHaveLength(samples.length + 1)
  await soon(() => first.status().problems).toMatchObject([{ kind: 'delivery' }])
  await first.stop()
  const rows = first.status().agents.map(({ sessionId, state, verdict }) => ({
    sessionId,
    verdict,
    state: 'unknown',
    lastKnown: { state },
    outcome: null,
  }))

  fs.writeFileSync(ssh.knownHosts, '')
  fs.rmSync(beat)
  const posted = []
  const server = http.createServer(async (request, response) => response.end(void posted.push(await json(request))))
  onTestFinished(() => void server.close())
  server.listen(port, '127.0.0.1')
  const expected = { agents: rows, heartbeats: [{ state: 'stale' }] }
  expect(JSON.parse(await me.run(today, 'status', '--json'))).toMatchObject(expected)
  expect(await me.run(today, 'status')).toMatch(/Last\s+known:\s+died/)
  const second = me.watch(today)
  const stale = (alerts) => alerts.filter(({ kind }) => kind === 'heartbeat-stale').map(({ id }) => id)
  await soon(() => stale(posted)).toHaveLength(1)
  await soon(second.status).toMatchObject(expected)
  expect([stale(posted), stale(second.alerts())]).toEqual([stale(first.alerts()), []])
})
