// The built `vantage watch` with real ntfy, a real terminal, real sshd and a full disk.
import { execFile, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { finishedHeartbeats } from '../../electron/alerts/alerts.ts'
import { openStore } from '../../electron/store/store.ts'
import { claudeSession } from '../support/claude-session.ts'
import { startGitea } from '../support/gitea-server.ts'
import { freePort } from '../support/ports.ts'
import { scratchFolder } from '../support/scratch.ts'
import { startSshLab } from '../support/ssh-host.ts'
import { claudeCli } from './agent-lab/claude-code.ts'
import { codexCli } from './agent-lab/codex.ts'
import { startLab } from './agent-lab/lab.ts'
import { builtCommand } from './agent-lab/status.ts'

const soon = <Value>(read: () => Value) => expect.poll(read, { timeout: 90_000, interval: 200 })

function start([program, ...args]: string[], env = process.env) {
  const child = spawn(program, args, { env })
  const closed = once(child, 'close')
  const run = { child, text: '', stop: () => (child.kill(), closed.then(() => {})) }
  child.stdout.on('data', (chunk) => (run.text += chunk))
  child.stderr.resume()
  onTestFinished(run.stop)
  return run
}

/** Not started until `up`. Only `dev`, whose password is `right`, may publish. */
async function ntfyServer() {
  const [folder, host] = [scratchFolder(), `127.0.0.1:${await freePort()}`]
  const program = path.join(process.env.VANTAGE_TEST_TOOLS, 'ntfy/bin/ntfy')
  const config = path.join(folder, 'server.yml')
  fs.writeFileSync(config, `listen-http: ${host}\nauth-file: ${folder}/auth.db\nauth-default-access: read-only\n`)
  return {
    deliver: (password = 'right') => [{ type: 'ntfy', url: `http://dev:${password}@${host}/agents` }],
    async up() {
      start([program, 'serve', '-c', config])
      await soon(async () => (await fetch(`http://${host}/v1/health`)).ok).toBe(true)
      execFileSync(program, ['user', '-c', config, 'add', '--role=admin', 'dev'], { env: { NTFY_PASSWORD: 'right' } })
    },
    titles: async () => {
      const lines = await (await fetch(`http://${host}/agents/json?poll=1`)).text()
      return lines.split('\n').flatMap((line) => (line ? JSON.parse(line).title.replace(/ on [^ :]+/, '') : []))
    },
  }
}

function user(config: object, data = scratchFolder()) {
  const home = scratchFolder()
  const env = { HOME: home, VANTAGE_HOME: data, PATH: process.env.PATH }
  const configure = (next: object) =>
    fs.writeFileSync(path.join(data, 'config.jsonc'), JSON.stringify({ tailscale: { enabled: false }, ...next }))
  configure(config)
  const [node, cli] = builtCommand()
  const run = (...args: string[]) =>
    new Promise((resolve) =>
      execFile(node, [cli, ...args], { env }, (error, stdout) => resolve({ code: error?.code ?? 0, stdout })),
    )
  return {
    home,
    data,
    env,
    configure,
    run,
    status: async () => JSON.parse((await run('status', '--json')).stdout),
    watch() {
      const watch = start([node, cli, 'watch', '--json'], env)
      const events = (wanted: string) =>
        watch.text
          .split('\n')
          .slice(0, -1)
          .map((line) => JSON.parse(line))
          .filter(({ type }) => type === wanted)
      return { stop: watch.stop, alerts: () => events('alert'), status: () => events('status').at(-1)?.status }
    },
  }
}

function beat(file: string, secondsAgo = 0, text = '') {
  fs.mkdirSync(path.dirname(file), { recursive: true })
  fs.writeFileSync(file, text)
  fs.utimesSync(file, new Date(), Date.now() / 1000 - secondsAgo)
  return file
}

const staleForeman = () => [{ name: 'föreman', file: beat(path.join(scratchFolder(), 'beat'), 3600) }]

test('a wrong ntfy password fails the doctor, and once it is corrected the queued alert arrives', async () => {
  const [ntfy, heartbeats] = [await ntfyServer(), staleForeman()]
  await ntfy.up()
  const me = user({ heartbeats, alerts: { deliver: ntfy.deliver('wrong') } })
  expect(await me.run('doctor', '--check')).toMatchObject({ code: 1, stdout: expect.stringMatching(/HTTP\s+401/) })
  const watch = me.watch()
  await soon(() => watch.status()?.problems).toMatchObject([{ text: expect.stringContaining('HTTP 401') }])
  expect((await me.status()).problems).toEqual(watch.status().problems)
  me.configure({ heartbeats, alerts: { deliver: ntfy.deliver() } })
  await soon(ntfy.titles).toHaveLength(1)
  expect(await me.run('doctor', '--check')).toMatchObject({ code: 0, stdout: expect.stringMatching(/may\s+publish/) })
  expect(await ntfy.titles()).toEqual(['Heartbeat föreman is stale'])
})

test('after an outage of ntfy, only the waits that still hold ring', async () => {
  const ntfy = await ntfyServer()
  const me = user({ alerts: { waitingAfter: '1s', deliver: ntfy.deliver() } })
  const [answered] = ['answered', 'waiting'].map((name) => {
    const session = claudeSession(me.home, { cwd: path.join(me.home, name) })
    const { report } = session.prompt('Tidy up').shell('rm -r build').run()
    report('waiting', 'permission prompt')
    return report
  })
  const watch = me.watch()
  await soon(watch.alerts).toHaveLength(2)
  answered('busy')
  await soon(watch.alerts).toHaveLength(3)
  await ntfy.up()
  await soon(async () => [(await ntfy.titles()).length > 0, watch.status().problems]).toEqual([true, []])
  expect(await ntfy.titles()).toEqual(['waiting: Needs approval'])
})

test('a paused terminal stops no delivery, is reported, and shows the alert afterwards', async () => {
  const [ntfy, file] = [await ntfyServer(), beat(path.join(scratchFolder(), 'beat'))]
  await ntfy.up()
  const me = user({ heartbeats: [{ name: 'foreman', file, every: '1h' }], alerts: { deliver: ntfy.deliver() } })
  const terminal = start(['script', '-qc', `exec ${builtCommand().join(' ')} watch`, '/dev/null'], me.env)
  await soon(() => terminal.text).toContain('foreman')
  terminal.child.stdin.write('\u0013')
  const problems = async () => {
    // Each change gives it something to print, until it has been stuck for long enough to say so.
    beat(file, 0, fs.readFileSync(file, 'utf8') === '' ? 'failed' : '')
    claudeSession(me.home).prompt('Go on')
    await me.status()
    beat(file, 7200, fs.readFileSync(file, 'utf8'))
    return (await me.status()).problems
  }
  await soon(problems).toMatchObject([{ text: expect.stringContaining('Ctrl-Q') }])
  await soon(ntfy.titles).not.toEqual([])
  terminal.child.stdin.write('\u0011')
  await soon(() => terminal.text).toMatch(/(ALERT|OVER).*foreman/)
})

test('a start on a full disk repeats no open alert', async () => {
  const [ntfy, disk] = [await ntfyServer(), scratchFolder()]
  await ntfy.up()
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=2m', 'none', disk])
  onTestFinished(() => void execFileSync('umount', ['-l', disk]))
  const heartbeats = staleForeman()
  const me = user({ heartbeats, alerts: { deliver: ntfy.deliver() } }, disk)
  const first = me.watch()
  await soon(ntfy.titles).toHaveLength(1)
  await first.stop()
  execFileSync('sh', ['-c', `cat /dev/zero >${disk}/filler 2>&- || true`])
  const second = me.watch()
  await soon(() => second.status()?.heartbeats[0].state).toBe('stale')
  beat(heartbeats[0].file)
  await soon(ntfy.titles).toEqual(['Heartbeat föreman is stale', 'Heartbeat föreman is back'])
  expect(second.alerts()).toMatchObject([{ id: first.alerts()[0].id, state: 'resolved' }])
})

test('`--retry` reaches a machine after a person has acted, and `status` then reads its heartbeats as `watch` does', async () => {
  const ssh = await startSshLab()
  onTestFinished(() => ssh.stop())
  const lab = await ssh.addHost('lab', { known: false })
  const file = (name: string) => path.join(lab.home, 'workers', name)
  for (const name of ['a.beat', 'b.beat', 'c.beat', 'notes.txt']) beat(file(name))
  lab.spawn(['sh', '-c', 'while touch workers/a.beat; do sleep 1; done'])
  const me = user({
    ssh: { configFile: ssh.configFile },
    machines: [{ name: 'lab', ssh: 'lab' }],
    heartbeats: [
      { name: 'w', machine: 'lab', file: 'workers/*.beat', every: '4s', grace: '6s' },
      { name: 'typo', machine: 'lob', file: '~/beat', every: '1s' },
      { name: 'absent', machine: 'lab', file: '~/absent', every: '1s' },
    ],
  })
  expect((await me.run('watch', '--retry')).code).toBe(2)
  const watch = me.watch()
  await soon(() => watch.status()?.machines.at(-1).visibility.reason).toBe('host-key-unknown')
  fs.appendFileSync(ssh.knownHosts, `[${lab.address}]:${lab.port} ${lab.hostKey()}\n`)
  expect((await me.run('watch', '--retry')).code).toBe(0)
  await soon(() => watch.status().heartbeats).toHaveLength(5)

  fs.rmSync(file('b.beat'))
  await soon(() => new Set(watch.alerts().map(({ subject }) => subject))).toEqual(
    new Set(['w/b.beat', 'w/c.beat', 'typo', 'absent']),
  )
  const store = openStore(me.data)
  finishedHeartbeats(store).set('w/c.beat', Date.now())
  store.close()
  const rows = ({ heartbeats, problems }) => [
    ...heartbeats.slice(1).map(({ name, state, finished }) => `${name} ${finished ? 'finished' : state}`),
    problems.length,
  ]
  const expected = ['w/b.beat stale', 'w/c.beat finished', 'typo unknown', 'absent never', 2]
  await soon(() => rows(watch.status())).toEqual(expected)
  expect(rows(await me.status())).toEqual(expected)
})

test('closing an issue in Gitea on an unproven claim notifies', async () => {
  const gitea = await startGitea()
  onTestFinished(() => gitea.stop())
  const remote = await gitea.addRepository('shop', ['The cart subtracts'])
  const me = user({ gitea: [{ url: gitea.url }] })
  Object.assign(me.env, { VANTAGE_GITEA_TOKEN: gitea.token })
  const watch = me.watch()
  await soon(() => watch.status()?.machines[0].visibility.state).toBe('visible')
  const session = claudeSession(me.home)
  execFileSync('sh', ['-ec', `git init -qb 1-total shop; git -C shop remote add origin ${remote}`], { cwd: me.home })
  await gitea.api('PATCH', 'repos/dev/shop/issues/1', { state: 'closed' })
  session.prompt('Fix the total').edit().say('Fixed the total. It works now.').run('idle')
  await soon(watch.alerts).toMatchObject([{ title: expect.stringContaining('Issue #1 was closed on unproven work') }])
})

test('red CI on an agent’s commit notifies once', async () => {
  const gitea = await startGitea()
  onTestFinished(() => gitea.stop())
  const remote = await gitea.addRepository('shop', ['The cart subtracts'])
  const me = user({ gitea: [{ url: gitea.url }] })
  Object.assign(me.env, { VANTAGE_GITEA_TOKEN: gitea.token })
  const sh = (script: string) =>
    execFileSync('sh', ['-ec', `{ ${script}; } 2>&1`], { cwd: me.home, env: me.env, encoding: 'utf8' })
  sh(`git config --global user.name Dev; git config --global user.email dev@example.com
    git config --global http.extraHeader 'Authorization: token ${gitea.ownerToken}'
    git clone -q ${remote} shop; cd shop; git checkout -qb 1-total; echo 'exports.total = 1' >total.js`)
  const watch = me.watch()
  await soon(() => watch.status()?.machines[0].visibility.state).toBe('visible')
  const session = claudeSession(me.home, { branch: '1-total' }).prompt('Fix the total').edit('total.js')
  session.shell('npm test', '# pass 1\n# fail 0')
  for (const command of ['git add -A && git commit -m Total', 'git push -u origin HEAD'])
    session.shell(command, sh(`cd shop; ${command}`))
  const commit = sh('git -C shop rev-parse HEAD').trim()
  await gitea.api('POST', `repos/dev/shop/statuses/${commit}`, { context: 'unit', state: 'failure' })
  session.say('Fixed the total. The tests pass.').run('idle')

  // The work item and the contradicted claim both tell of it.
  await soon(() => watch.status().agents[0]?.verdict).toBe('contradicted')
  await soon(() => watch.alerts().length).toBeGreaterThan(0)
  await watch.stop()
  expect(watch.alerts()).toMatchObject([{ title: expect.stringMatching(/^shop on .*: CI failed for #1$/) }])
})

test('a batch of the real Claude Code shares one banner, and the real Codex’s quota one warning', async () => {
  const me = user({})
  const [shop, billing] = [
    await startLab(claudeCli, { home: me.home }),
    await startLab(codexCli, { home: me.home }, 'billing'),
  ]
  onTestFinished(async () => {
    await Promise.all([shop.close(), billing.close()])
  })
  const watch = me.watch()
  await soon(() => watch.status()?.machines[0].visibility.state).toBe('visible')

  const error = {
    status: 401,
    body: { type: 'error', error: { type: 'authentication_error', message: 'invalid x-api-key' } },
  }
  shop.model.script('Label ticket one', [{ text: 'It is a duplicate.' }])
  for (const ticket of ['two', 'three']) shop.model.script(`Label ticket ${ticket}`, [{ error }])
  await shop.run('sh', '-c', 'for n in one two three; do "$0" -p "Label ticket $n" || :; done', shop.program)
  await soon(() => watch.status().agents.filter(({ state }) => state === 'failed')).toHaveLength(2)
  await soon(() => watch.alerts().at(-1)?.title).toMatch(/3 runs, 2 failed/)
  expect(new Set(watch.alerts().map(({ id }) => id)).size).toBe(1)

  const headers = {
    'x-codex-primary-used-percent': '97',
    'x-codex-primary-window-minutes': '300',
    'x-codex-primary-reset-at': String(Math.round(Date.now() / 1000) + 3600),
  }
  billing.model.script('Say hello', [{ text: 'Hello.', headers }])
  await billing.headless('exec', 'Say hello')
  await soon(() => watch.alerts().filter(({ kind }) => kind !== 'failed')).toMatchObject([
    { title: 'Codex has used 97% of its 5-hour quota' },
  ])
})

test('`ignore` hides sessions, and the scope says how many', async () => {
  const me = user({ ignore: ['~/scratch/**'] })
  for (const name of ['shop', 'scratch', 'scratch/try'])
    claudeSession(me.home, { cwd: path.join(me.home, name) })
      .prompt('Look')
      .say('I looked.')
  expect(await me.status()).toMatchObject({ agents: [{ cwd: path.join(me.home, 'shop') }], machines: [{ ignored: 2 }] })
  expect((await me.run('status')).stdout).toMatch(/2\ssessions\signored/)
})
