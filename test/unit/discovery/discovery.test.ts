import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, onTestFinished, test } from 'vitest'
import { Discovery } from '../../../electron/discovery/discovery.ts'
import { localName } from '../../../electron/discovery/host-name.ts'
import { listMachines } from '../../../electron/discovery/machines.ts'
import { SshHabits } from '../../../electron/discovery/ssh-habits.ts'
import { parseStatus } from '../../../electron/discovery/tailscale-status.ts'
import { openStore } from '../../../electron/store/store.ts'
import { configSchema, isSshDestination, type ConfigText } from '../../../shared/config.ts'
import { day, minute } from '../../../shared/duration.ts'
import { runs } from '../../support/property.ts'
import { startTailscale } from '../../support/scripted-tailscale.ts'

const fixture = (name: string) => fs.readFileSync(`test/fixtures/tailscale/${name}.json`, 'utf8')

async function setUp(written: ConfigText = {}, timeout = 60_000) {
  const tailscale = await startTailscale()
  tailscale.print(fixture('status-running'))
  tailscale.api.devices = fixture('devices-default')
  const home = fs.mkdtempSync(path.join(os.homedir(), 'user-'))
  const state = { now: Date.parse('2026-11-09T10:30:00Z'), secret: null as string | null }
  const environment = { PATH: '/usr/bin:/bin', HOME: home }
  const discovery = new Discovery({
    secrets: { get: async () => state.secret },
    environment,
    now: () => state.now,
    timeout,
  })
  onTestFinished(() => (discovery.close(), tailscale.stop()))
  const config = configSchema.parse({ ...written, tailscale: { ...tailscale.config, ...written.tailscale } })
  async function look() {
    const fleet = await discovery.refresh(config)
    const others = fleet.machines.slice(1)
    const named = Object.fromEntries(others.map((machine) => [machine.name, machine]))
    const watched = Object.fromEntries(
      others.filter((one) => one.watched).map((one) => [one.name, one.obstacle?.reason ?? null]),
    )
    return { ...fleet, named, watched }
  }
  function write(name: string, content: string, mode = 0o600) {
    fs.mkdirSync(path.dirname(path.join(home, name)), { recursive: true })
    fs.writeFileSync(path.join(home, name), content, { mode })
    return path.join(home, name)
  }
  return { tailscale, discovery, config, state, environment, home, look, write }
}

describe('the Tailscale command', () => {
  test('machines watched by tag stay listed after a restart at which Tailscale is logged out', async () => {
    const { tailscale, config, environment, home } = await setUp({ tailscale: { watch: ['tag:agents'] } })
    const store = openStore(home)
    onTestFinished(() => store.close())
    async function watchedAtStart() {
      const discovery = new Discovery({
        secrets: { get: async () => null },
        environment,
        shelf: store.shelf('tailnet'),
      })
      const { machines } = await discovery.refresh(config)
      return machines
        .filter(({ watched, local }) => watched && !local)
        .map(({ name, obstacle }) => [name, obstacle?.reason])
    }
    expect(await watchedAtStart()).toEqual([['anvil', undefined]])
    tailscale.print(fixture('status-needs-login'))
    expect(await watchedAtStart()).toEqual([['anvil', 'tailscale-down']])
  })

  test("lists the tailnet from an app's bare environment, and watches none of it unasked", async () => {
    const { look, tailscale } = await setUp()
    const { machines, named, watched } = await look()
    expect(machines[0]).toMatchObject({ name: localName(), local: true, watched: true, ssh: null })
    expect(Object.keys(named).join(' ')).toBe(
      'anvil desktop-4qk7t2m gateway iphone-15 lab-box old-laptop pixel-8 studio-mac-mini ubuntu ubuntu-1 gpu-box',
    )
    expect(watched).toEqual({})
    expect(named.ubuntu?.tailnet).toMatchObject({ owner: 'mira@example.com', mine: true, online: false })
    expect(named['studio-mac-mini']?.tailnet?.lastSeen).toBeNull()
    expect(tailscale.api.requests).toEqual([])
  })

  test.each([
    [['tag:agents', 'Ubuntu-1.tail7c3e1.ts.net'], { anvil: null, 'ubuntu-1': null }],
    [
      ['mine'],
      { 'lab-box': null, 'old-laptop': 'key-expired', 'studio-mac-mini': null, ubuntu: 'offline', 'ubuntu-1': null },
    ],
    [['gpu-box', 'iphone-15', 'miras-macbook-pro', 'anvl'], { 'gpu-box': null, anvl: 'unknown-host' }],
  ])('watches %j', async (watch, expected) => {
    expect((await (await setUp({ tailscale: { watch } })).look()).watched).toEqual(expected)
  })

  test.each([
    ['stopped', fixture('status-stopped-userspace-headscale')],
    ['logged-out', fixture('status-needs-login')],
    ['offline', fixture('status-running').replace('"Online": true', '"Online": false')],
  ])('keeps the machines while %s, blaming Tailscale', async (state, status) => {
    const { look, tailscale } = await setUp({
      tailscale: { watch: ['tag:agents'] },
      machines: [{ name: 'lab', ssh: 'lab' }],
    })
    await look()
    tailscale.print(status)
    expect(await look()).toMatchObject({ tailscale: { state }, watched: { anvil: 'tailscale-down', lab: null } })
    tailscale.print(fixture('status-running'))
    expect((await look()).watched).toEqual({ anvil: null, lab: null })
  })

  test('says when there is no daemon, no command, or no wish for Tailscale', async () => {
    const { look, tailscale, config, discovery } = await setUp({ tailscale: { watch: ['anvil'] } })
    tailscale.behave('echo "failed to connect to local tailscaled" >&2; exit 1')
    expect(await look()).toMatchObject({ tailscale: { state: 'stopped' }, watched: { anvil: 'tailscale-down' } })
    config.tailscale.cli = '/nowhere/tailscale'
    expect(await discovery.diagnose(config)).toMatchObject({
      result: 'failed',
      fix: expect.stringContaining('tailscale.cli'),
    })
    config.tailscale = { ...config.tailscale, cli: tailscale.cli, enabled: false }
    expect(await look()).toMatchObject({ tailscale: { state: 'disabled' }, machines: [{ local: true }] })
    expect(tailscale.calls()).toHaveLength(1)
  })

  test('gives up on a command that hangs, while the other machines are known at once', async () => {
    const { look, tailscale, config, discovery } = await setUp({ machines: [{ name: 'lab', ssh: 'dev@lab' }] }, 300)
    tailscale.behave('exec sleep 600')
    const looking = look()
    expect(discovery.known(config).machines).toMatchObject([{ local: true }, { name: 'lab', obstacle: null }])
    expect((await looking).tailscale).toMatchObject({ state: 'failed', detail: expect.stringContaining('no answer') })
  })

  test('a command that fails once cuts off no machine', async () => {
    const { look, tailscale } = await setUp({ tailscale: { watch: ['anvil'] } })
    await look()
    tailscale.behave('exit 3')
    expect(await look()).toMatchObject({ tailscale: { state: 'failed' }, watched: { anvil: null } })
    tailscale.print(fixture('status-running'))
    expect((await look()).tailscale.state).toBe('running')
  })

  test('does not keep running a command that opens a window', async () => {
    const { look, tailscale, discovery, config, state } = await setUp()
    tailscale.behave('echo The Tailscale GUI failed to start')
    for (const end = state.now + day; state.now < end; state.now += minute) await look()
    expect(tailscale.calls()).toHaveLength(13)
    tailscale.print(fixture('status-running'))
    expect((await discovery.diagnose(config)).result).toBe('ok')
  })

  test("remembers the command that worked, and runs the app's binary by its real path", async () => {
    const { look, tailscale, config, environment, home, write, state } = await setUp()
    write('broken/tailscale', `#!/bin/sh\necho ran >>"$HOME/ran"\n`, 0o755)
    const binary = write('Tailscale.app/Contents/MacOS/Tailscale', fs.readFileSync(tailscale.cli, 'utf8'), 0o755)
    fs.symlinkSync(binary, path.join(home, 'tailscale'))
    environment.PATH = `${home}/broken:${home}`
    config.tailscale.cli = undefined
    await look()
    state.now += day
    await look()
    expect(tailscale.calls()).toEqual([`${binary} status --json`, `${binary} status --json`])
    expect(fs.readFileSync(path.join(home, 'ran'), 'utf8')).toBe('ran\n')
  })

  test('a watched machine that leaves the tailnet stays listed for a while', async () => {
    const { look, tailscale, state } = await setUp({ tailscale: { watch: ['tag:agents'] } })
    await look()
    tailscale.set([])
    expect(Object.values((await look()).named)).toMatchObject([
      { name: 'anvil', obstacle: { reason: 'hidden-by-policy' } },
    ])
    state.now += 2 * day
    expect((await look()).named).toEqual({})
  })
})

describe('the API', () => {
  test('adds what is hidden from here, asks only every few minutes, and keeps its list through a failure', async () => {
    const { look, tailscale, state } = await setUp()
    state.secret = tailscale.key
    const { named, machines } = await look()
    expect(machines).toHaveLength(15)
    expect(named['billing-db']?.obstacle?.reason).toBe('hidden-by-policy')
    expect(named['new-pi']?.obstacle?.reason).toBe('not-authorized')
    await look()
    expect(tailscale.api.requests).toHaveLength(1)
    tailscale.api.override = (_request, response) => response.writeHead(429, { 'retry-after': '1800' }).end()
    for (let poll = 0; poll < 3; poll++) {
      state.now += 6 * minute
      expect(await look()).toMatchObject({ machines, tailscale: { apiProblem: expect.stringContaining('429') } })
    }
    expect(tailscale.api.requests).toHaveLength(2)
  })

  test('trades an OAuth secret for a token once an hour', async () => {
    const { look, tailscale, state } = await setUp()
    state.secret = tailscale.oauthSecret
    for (const wait of [0, 30, 31]) {
      state.now += wait * minute
      expect((await look()).named).toHaveProperty('billing-db')
    }
    expect(tailscale.api.requests.map((request) => request.split(' ')[0]).join()).toBe('POST,GET,GET,POST,GET')
  })

  test.each([
    ['tskey-api-wrong', /rejected the secret/],
    ['tskey-auth-wrong', /auth key/],
  ])('explains the secret %s, and the command still serves', async (secret, problem) => {
    const { discovery, config, state } = await setUp()
    state.secret = secret
    expect(await discovery.diagnose(config)).toMatchObject({
      result: 'warning',
      detail: expect.stringMatching(problem),
    })
    expect(discovery.known(config).machines).toHaveLength(12)
  })
})

describe('what the real ssh makes of a route', () => {
  const key = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB'
  const fullName = 'anvil.tailnet.invalid'

  test.each([
    ['no config', '', '', { user: 'usual', hostname: '127.0.0.9', hostkeyalias: fullName }],
    ['a key known by short name', '', 'anvil', { hostkeyalias: 'anvil' }],
    [
      'a key known by address and port',
      'Host anvil\n Port 2200',
      '[127.0.0.9]:2200',
      { port: '2200', hostkeyalias: '[127.0.0.9]:2200' },
    ],
    [
      'an alias',
      `Host forge\n HostName anvil\n User git\nHost a\r\n  hostname="${fullName}" # big\r\n  User=root`,
      '',
      { host: 'a', user: 'root' },
    ],
    ['a pattern', 'Host anv* !other\n User ci\nHost *\n User me', '', { host: 'anvil', user: 'ci' }],
    ['only a catch-all user', 'Host *\n User me', '', { user: 'usual' }],
    ['its own address', 'Host anvil\n HostName 127.0.0.5', '', { hostname: '127.0.0.5' }],
    ['a jump host', 'Host *.invalid\n ProxyJump hop', '', { hostname: fullName, proxyjump: 'hop' }],
    ['a Match block', `Match host ${fullName}\n User matched`, '', { user: 'matched' }],
  ])('with %s', async (_name, sshConfig, known, expected) => {
    const { look, tailscale, write, home } = await setUp({ tailscale: { watch: ['anvil'], user: 'usual' } })
    tailscale.set([{ name: 'anvil', address: '127.0.0.9' }])
    write('.ssh/conf.d/hosts', `${sshConfig}\n`)
    const file = write('.ssh/config', `Include ${home}/.ssh/conf.d/*\n`)
    execFileSync('ssh-keygen', ['-H', '-f', write('.ssh/known_hosts', `${known || 'other'} ${key}\n`)], {
      stdio: 'ignore',
    })
    const { destination, options } = (await look()).named.anvil!.ssh!
    const printed = execFileSync('ssh', [
      '-GT',
      '-F',
      file,
      ...options.map((option) => `-o${option}`),
      '--',
      destination,
    ])
    expect(
      Object.fromEntries(
        String(printed)
          .split('\n')
          .map((line) => line.split(' ')),
      ),
    ).toMatchObject(expected)
  })

  test('a configured alias for a tailnet machine is listed once, with its Tailscale host key', async () => {
    const { look, tailscale, write } = await setUp({
      tailscale: { watch: ['anvil'] },
      machines: [{ name: 'big', ssh: 'dev@a' }],
    })
    tailscale.set([{ name: 'anvil', online: false, hostKeys: [key] }])
    write('.ssh/config', `Host a\n HostName ${fullName}\n`)
    expect(Object.values((await look()).named)).toMatchObject([
      { name: 'big', ssh: { destination: 'dev@a', hostKeys: [key] }, obstacle: { reason: 'offline' } },
    ])
  })

  test('userspace networking goes through the command', async () => {
    const { look, tailscale } = await setUp({ tailscale: { watch: ['builder'] } })
    tailscale.print(fixture('status-stopped-userspace-headscale'))
    expect((await look()).named.builder?.ssh?.options).toContain(`ProxyCommand=${tailscale.cli} nc %h %p`)
  })
})

test('whatever peers call themselves, names are unique and destinations are safe', async () => {
  const name = fc.oneof(
    fc.constantFrom('mac', 'MAC.a.net.', 'mac.b.net.', 'lab.a.net.', '-oPort=1', 'a b;c', ''),
    fc.jsonValue(),
  )
  const addresses = fc.oneof(fc.constantFrom(['127.0.0.2'], ['::1'], ['-x']), fc.jsonValue())
  const peer = fc.record({
    ID: fc.string(),
    DNSName: name,
    HostName: name,
    TailscaleIPs: addresses,
    Tags: fc.jsonValue(),
  })
  const config = configSchema.parse({ tailscale: { watch: ['mac', 'lab'] }, machines: [{ name: 'lab', ssh: 'other' }] })
  const routing = { habits: new SshHabits(os.homedir(), undefined), user: 'dev', tunnel: null }
  await fc.assert(
    fc.property(fc.array(peer), (peers) => {
      const status = parseStatus(
        JSON.stringify({ BackendState: 'Running', MagicDNSSuffix: 'a.net', Peer: Object.fromEntries(peers.entries()) }),
      )!
      const machines = listMachines(config, 'Mac', { ...status, nodes: status.peers }, routing)
      expect(new Set(machines.map((machine) => machine.name.toLowerCase())).size).toBe(machines.length)
      expect(machines.filter(({ ssh }) => ssh && !isSshDestination(ssh.destination))).toEqual([])
    }),
    runs(),
  )
})
