// The built `vantage watch --json` against real sshd hosts in network namespaces, while things go wrong.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { createInterface } from 'node:readline'
import { afterAll, beforeAll, expect, test, type TestContext } from 'vitest'
import { scratchFolder, writeScript } from '../support/scratch.ts'
import { type HostOptions, type SshHost, type SshLab, startSshLab } from '../support/ssh-host.ts'
import { until } from '../support/ssh-probe.ts'
import { builtCommand } from './agent-lab/status.ts'

interface Status {
  machines: { name: string; visibility: { state: string; reason?: string } }[]
  agents: { machine: string; state: string }[]
  problems: unknown[]
}

let command: string[]
let lab: SshLab
beforeAll(async () => {
  command = builtCommand()
  lab = await startSshLab()
})
afterAll(() => lab.stop())

/** A host with a Claude Code session in mid-turn: a transcript, a pid file, and a stand-in for its process. */
async function busyHost(name: string, options: HostOptions = {}) {
  const host = await lab.addHost(name, { network: 'own', ...options })
  const sessionId = crypto.randomUUID()
  const pid = Number(await host.run('cp /bin/sleep claude; ./claude 600 >/dev/null 2>&1 & echo $!'))
  const row = {
    type: 'user',
    uuid: 'u1',
    sessionId,
    cwd: '/shop',
    timestamp: new Date().toISOString(),
    origin: { kind: 'human' },
    message: { role: 'user', content: 'Fix the cart' },
  }
  await host.run(`mkdir -p .claude/sessions .claude/projects/-shop
    echo '${JSON.stringify({ pid, sessionId, cwd: '/shop', kind: 'interactive', status: 'busy', startedAt: Date.now() })}' >.claude/sessions/${pid}.json
    echo '${JSON.stringify(row)}' >.claude/projects/-shop/${sessionId}.jsonl`)
  return host
}

function watch(
  { onTestFinished }: TestContext,
  hosts: SshHost[],
  { config = {}, folder = scratchFolder(), enter = [] as string[] } = {},
) {
  const settings = {
    tailscale: { enabled: false },
    ssh: { configFile: lab.configFile },
    machines: hosts.map(({ name }) => ({ name, ssh: name })),
    alerts: { machineLostAfter: '1s' },
    ...config,
  }
  fs.writeFileSync(path.join(folder, 'config.jsonc'), JSON.stringify(settings))
  const [program, ...args] = [...enter, ...command, 'watch', '--json']
  const child = spawn(program, args, {
    env: { PATH: process.env.PATH, HOME: scratchFolder(), VANTAGE_HOME: folder },
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const ended = once(child, 'exit')
  const stop = (signal: NodeJS.Signals) => (child.kill(signal), ended)
  onTestFinished(async () => {
    await stop('SIGKILL')
  })
  const events: { type: string; kind?: string; state?: string; status?: Status }[] = []
  createInterface(child.stdout).on('line', (line) => events.push(JSON.parse(line)))
  const statuses = () => events.flatMap((event) => event.status ?? [])
  const summary = (status: Status, { name }: SshHost) => {
    const { state, reason } = status.machines.find((machine) => machine.name === name)!.visibility
    return [
      reason ?? state,
      ...status.agents.filter((agent) => agent.machine === name).map((agent) => agent.state),
    ].join(', ')
  }
  return {
    folder,
    stop,
    status: () => statuses().at(-1)!,
    /** Waits until the host and its agents read like this. */
    shows: (host: SshHost, text: string) => until(() => expect(summary(statuses().at(-1)!, host)).toBe(text), 90_000),
    everShown: (host: SshHost) =>
      [...new Set(statuses().map((status) => summary(status, host)))].filter((text) => !text.startsWith('connecting')),
    alerts: () => events.filter(({ type }) => type === 'alert').map(({ kind, state }) => `${kind} ${state}`),
  }
}

async function nothingIsLeft(...hosts: SshHost[]) {
  await until(async () => {
    const here = execFileSync('ps', ['-A', '-ww', '-o', 'args=']).toString().split('\n')
    for (const host of hosts) {
      expect(here.filter((line) => line.includes(lab.configFile) && line.includes(`-- ${host.name} `))).toEqual([])
      expect((await host.processes()).filter((line) => !line.includes('./claude'))).toEqual([])
    }
  }, 120_000)
}

test.concurrent.for([
  ['dropped packets', 'cutOff', 'reconnect'],
  ['a frozen sshd', 'freeze', 'thaw'],
] as const)('%s: agents are unknown, never dead, and come back by themselves', async ([, fault, mend], context) => {
  const [host, other] = await Promise.all([busyHost(fault.toLowerCase()), busyHost(`beside-${mend}`)])
  const app = watch(context, [host, other])
  await app.shows(host, 'visible, working')
  await host[fault]()
  await app.shows(host, 'no-answer, unknown')
  await until(() => expect(app.alerts()).toEqual(['machine-not-visible firing']), 60_000)
  await host[mend]()
  await app.shows(host, 'visible, working')
  await until(
    () => expect(app.alerts()).toEqual(['machine-not-visible firing', 'machine-not-visible resolved']),
    120_000,
  )
  expect(app.everShown(host)).toEqual(['visible, working', 'no-answer, unknown'])
  expect([app.everShown(other), await other.logins()]).toEqual([['visible, working'], 1])
  await app.stop('SIGTERM')
  await nothingIsLeft(host, other)
})

test.concurrent('a reboot: the agent that was in mid-turn has died, and that is said once', async (context) => {
  const host = await busyHost('rebooting')
  const app = watch(context, [host], { config: { alerts: {} } })
  await app.shows(host, 'visible, working')
  await host.reboot()
  await app.shows(host, 'visible, died')
  await until(() => expect(app.alerts()).toEqual(['died firing']), 60_000)
})

test.concurrent('a changed host key: no login, and the agents are unknown', async (context) => {
  const host = await busyHost('rekeyed')
  const app = watch(context, [host])
  await app.shows(host, 'visible, working')
  await host.changeHostKey()
  await app.shows(host, 'host-key-changed, unknown')
  expect(await host.logins()).toBe(1)
  await nothingIsLeft(host)
})

test.concurrent('a sign-in is asked for once, while a host that refuses is tried again and again', async (context) => {
  const banner = path.join(lab.folder, 'banner')
  fs.writeFileSync(banner, '# To authenticate, visit: https://login.tailscale.com/a/1f2e\n')
  const [check, down] = [
    await lab.addHost('check', { sshd: [`Banner ${banner}`, 'ForceCommand cat >/dev/null'] }),
    await lab.addHost('down', { network: 'own' }),
  ]
  await down.run('pkill sshd')
  const bin = scratchFolder()
  writeScript(`${bin}/ssh`, `echo "$*" >>${bin}/calls; exec /usr/bin/ssh "$@"`)
  const app = watch(context, [check, down], { enter: ['env', `PATH=${bin}:${process.env.PATH}`] })
  await app.shows(check, 'sign-in-needed')
  await app.shows(down, 'refused')
  const attempts = ({ name }: SshHost) => fs.readFileSync(`${bin}/calls`, 'utf8').split(`-- ${name} sh`).length - 1
  await until(() => expect(attempts(down)).toBeGreaterThan(4), 60_000)
  expect(attempts(check)).toBe(1)
})

test.concurrent('noisy and fish login shells read like any other', async (context) => {
  const noise = `read -r _; printf 'Welcome\\n\\033[1mno newline'; echo 'warning: Permission denied (x)' >&2
    (for n in 1 2 3 4 5 6 7 8; do sleep 0.5; printf 'a late line'; done) &
    exec /bin/bash "$@"`
  const hosts = await Promise.all([
    busyHost('noisy', { shell: writeScript(`${lab.folder}/noisy-shell`, noise) }),
    busyHost('fish', { shell: '/usr/bin/fish' }),
  ])
  await hosts[1].run(`mkdir -p .config/fish; echo 'echo -n Hello' >.config/fish/config.fish`)
  const app = watch(context, hosts)
  for (const host of hosts) await app.shows(host, 'visible, working')
  for (const host of hosts) await host.run('pkill -x claude')
  for (const host of hosts) await app.shows(host, 'visible, died')
  for (const host of hosts)
    expect([app.everShown(host), await host.logins()]).toEqual([['visible, working', 'visible, died'], 1])
  await app.stop('SIGINT')
  await nothingIsLeft(...hosts)
})

test.concurrent('full disks, there and here: it is reported, and watching goes on', async (context) => {
  const fill = (folder: string) => `cat /dev/zero >${folder}/filler 2>/dev/null || true`
  const home = path.join(lab.folder, 'full/home')
  const host = await busyHost('full', {
    atBoot: `mount -t tmpfs -o size=1m disk ${home}`,
    environment: { TMPDIR: home },
    shell: '/bin/bash',
  })
  await host.run(fill(home))
  const folder = scratchFolder()
  const script = `config=$(cat ${folder}/config.jsonc); mount -t tmpfs -o size=1m disk ${folder}; echo "$config" >${folder}/config.jsonc; ${fill(folder)}; exec "$@"`
  const app = watch(context, [host], { folder, enter: ['unshare', '--mount', 'sh', '-ec', script, 'sh'] })
  await app.shows(host, 'visible, working')
  await until(() => expect(JSON.stringify(app.status().problems)).toMatch(/full|space/))
  await host.run('pkill -x claude')
  await app.shows(host, 'visible, died')
  await until(() => expect(app.alerts()).toEqual(['died firing']), 60_000)
})

test.concurrent('kill -9 leaves nothing behind, and a restart does not repeat an alert', async (context) => {
  const [host, other] = await Promise.all([busyHost('killed'), busyHost('spared')])
  const first = watch(context, [host, other])
  await first.shows(host, 'visible, working')
  await host.run('pkill -x claude')
  await until(() => expect(first.alerts()).toEqual(['died firing']), 60_000)
  // Any later status shows that the delivery is no longer in flight.
  await other.run('pkill -x claude; rm -r .claude')
  await first.shows(other, 'visible')
  await first.stop('SIGKILL')
  await nothingIsLeft(host, other)

  const heartbeats = [{ name: 'beat', machine: 'killed', file: '~/beat', every: '3s', grace: '3s' }]
  await host.run('touch beat')
  const second = watch(context, [host, other], { folder: first.folder, config: { heartbeats } })
  await second.shows(host, 'visible, died')
  await until(() => expect(second.alerts()).toEqual(['heartbeat-stale firing']), 60_000)
})
