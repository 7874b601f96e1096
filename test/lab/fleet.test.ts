// The whole engine, with an ssh that is a script: what it does around connections, and with faults of its own.
import { spawn } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { MachineSessions } from '../../electron/sessions/machine-sessions.ts'
import { withOnePass } from '../../electron/engine/one-pass.ts'
import { Gitea } from '../../electron/gitea/gitea.ts'
import { claudeSession } from '../support/claude-session.ts'
import { engineIn, soon } from '../support/engine.ts'
import { scratchFolder } from '../support/scratch.ts'
import { startTailscale } from '../support/scripted-tailscale.ts'

/** `before` runs at each login. If it does not exit, the probe runs here, in a home of its own. */
function scriptedSsh(before = '') {
  const far = scratchFolder()
  const script = `#!/bin/sh\ncd '${far}'; echo >>logins\n${before}\nHOME=$PWD exec sh -s\n`
  fs.writeFileSync(path.join(far, 'ssh'), script, { mode: 0o755 })
  const logins = () => fs.readFileSync(path.join(far, 'logins'), 'utf8').length
  return { far, logins, environment: { PATH: `${far}:${process.env.PATH}` } }
}

const machines = [{ name: 'lab', ssh: 'lab' }]

test('a sign-in is asked for once, through a hundred looks and a wake, and again only on request', async () => {
  const { logins, environment } = scriptedSsh(
    "[ -e approved ] || { : >approved; echo 'To authenticate, visit: https://login.tailscale.com/a/1'; exec sleep 60; }",
  )
  const { engine, machine } = engineIn(scratchFolder(), { machines }, environment)
  await expect.poll(() => machine('lab'), soon).toMatchObject({ reason: 'sign-in-needed' })
  for (let look = 0; look < 100; look++) engine.secretsChanged()
  engine.power('resume')
  await expect.poll(() => engine.snapshot().observer.state, soon).toBe('seeing')
  expect([machine('lab'), logins()]).toMatchObject([{ reason: 'sign-in-needed' }, 1])
  await engine.requests.retry({ machine: 'lab' })
  await expect.poll(() => machine('lab')?.state, soon).not.toBe('not-visible')
})

test('a machine connects by itself once the sign-in is approved', async () => {
  const { far, logins, environment } = scriptedSsh(
    "echo 'To authenticate, visit: https://login.tailscale.com/a/1' >&2; until [ -e approved ]; do sleep 0.1; done",
  )
  const { machine } = engineIn(scratchFolder(), { machines }, environment)
  await expect.poll(() => machine('lab'), soon).toMatchObject({ signInUrl: 'https://login.tailscale.com/a/1' })
  fs.writeFileSync(path.join(far, 'approved'), '')
  await expect.poll(() => machine('lab')?.state, soon).not.toBe('not-visible')
  expect(logins()).toBe(1)
})

test("a probe's death is told with its status, though Tailscale SSH into a Mac exits 0", async () => {
  const { environment } = scriptedSsh(
    `mkfifo in$$; exec 3<&0; sed -u 's/^serve() {/& echo Out of luck >\\&2; exit 3;/' <&3 >in$$ 2>&- & sh -s <in$$; exit 0`,
  )
  const { machine } = engineIn(scratchFolder(), { machines }, environment)
  await expect.poll(() => machine('lab'), soon).toMatchObject({ detail: 'The shell ended with status 3: Out of luck' })
})

test('a machine that bars logins while it boots comes back by itself', async () => {
  const { logins, environment } = scriptedSsh(
    '[ -e booted ] || { : >booted; echo System is booting up. >&2; exit 254; }',
  )
  const { machine } = engineIn(scratchFolder(), { machines }, environment)
  await expect.poll(() => machine('lab')?.state, soon).not.toBe('not-visible')
  expect(logins()).toBe(2)
})

test('a configured machine that is also on the tailnet gets one login', async () => {
  const tailscale = await startTailscale([{ name: 'lab' }])
  onTestFinished(() => tailscale.stop())
  const { logins, environment } = scriptedSsh()
  const { machine } = engineIn(scratchFolder(), { machines, tailscale: tailscale.config }, environment)
  await expect.poll(() => machine('lab')?.state, soon).not.toBe('not-visible')
  expect(logins()).toBe(1)
})

test('retrying a machine that has no address never shows this one in its place', async () => {
  const tailscale = await startTailscale([])
  onTestFinished(() => tailscale.stop())
  const home = scratchFolder()
  claudeSession(home).prompt('Hello').say('Hello.')
  // It answers slowly enough for a probe of this machine to finish first.
  const cli = path.join(home, 'tailscale')
  fs.writeFileSync(cli, `#!/bin/sh\nsleep 3; echo >>"$0.calls"; exec '${tailscale.config.cli}' "$@"\n`, { mode: 0o755 })
  const { engine, machine } = engineIn(home, { tailscale: { cli, watch: ['anvil'] } })
  await expect.poll(() => machine('anvil'), soon).toMatchObject({ reason: 'unknown-host' })
  await engine.requests.retry({ machine: 'anvil' })
  await expect.poll(() => fs.statSync(`${cli}.calls`).size, soon).toBeGreaterThan(1)
  expect([machine('anvil'), engine.snapshot().agents]).toMatchObject([{ reason: 'unknown-host' }, [{ state: 'ended' }]])
})

test('each reading of a remote heartbeat is a fresh look, and a misspelt machine is named', async () => {
  // With no ping after the first, only the readings can show that the machine still answers.
  const { far, environment } = scriptedSsh()
  const every = setInterval
  const pingless = vi
    .spyOn(globalThis, 'setInterval')
    .mockImplementation((run, delay) => every(run, delay === 15_000 ? 1e9 : delay))
  onTestFinished(() => pingless.mockRestore())
  fs.writeFileSync(path.join(far, 'beat'), '')
  const beat = { file: '~/beat', every: '2s', grace: '2s' }
  const heartbeats = [
    { name: 'foreman', machine: 'lab', ...beat },
    { name: 'typo', machine: 'lba', ...beat },
  ]
  const { engine, notices } = engineIn(scratchFolder(), { machines, heartbeats }, environment)
  await expect.poll(() => notices.map(({ kind }) => kind), soon).toEqual(['heartbeat-stale'])
  expect(engine.snapshot().heartbeats[1]?.detail).toBe('~/beat: no watched machine is named lba')
})

test('a live session is found although it has been silent for longer than "recent"', async () => {
  const home = scratchFolder()
  const { far, environment } = scriptedSsh()
  // A clock that runs two days ahead makes the process that old.
  fs.writeFileSync(path.join(far, 'date'), '#!/bin/sh\necho $(($(/bin/date +%s) + 172800))\n', { mode: 0o755 })
  const session = claudeSession(far, { clock: () => Date.now() - 36 * 3_600_000 })
    .prompt('Fix it')
    .say('Which total?')
  fs.mkdirSync(session.cwd)
  const child = spawn('sh', ['-s', '--', '--resume', session.id], { argv0: 'claude', cwd: session.cwd })
  onTestFinished(() => void child.kill())
  const { agent } = engineIn(home, { machines }, environment)
  await expect.poll(agent, soon).toMatchObject({ machine: 'lab', state: 'needs-you' })
})

test('a session that can’t be judged is unknown, and the others go on', async () => {
  const home = scratchFolder()
  claudeSession(home).prompt('Fix #13').say('Hello.')
  claudeSession(home).prompt('Hello').say('Hello.')
  const answer = vi.spyOn(Gitea.prototype, 'session').mockImplementation(({ clues }) => {
    if (clues.mentions.length > 0) throw new Error('a fault')
    return { link: { issue: null, repository: null }, proofs: [], holds: () => true }
  })
  onTestFinished(() => answer.mockRestore())
  const { engine } = engineIn(home, { gitea: [{ url: 'http://127.0.0.1:9' }] })
  await expect
    .poll(
      () =>
        engine
          .snapshot()
          .agents.map(({ state, problem }) => `${state} ${problem}`)
          .sort(),
      soon,
    )
    .toEqual(['ended null', 'unknown Vantage could not judge this session: a fault'])
})

/** From now on the session grows faster than it can be read. */
function outrun(session: ReturnType<typeof claudeSession>) {
  // oxlint-disable-next-line typescript/unbound-method -- it is called with its own `this`
  const { update } = MachineSessions.prototype
  const slow = vi.spyOn(MachineSessions.prototype, 'update')
  slow.mockImplementation(async function (this: MachineSessions, ...seen) {
    await new Promise((resolve) => setTimeout(resolve, 1500))
    await update.apply(this, seen)
  })
  const writer = setInterval(() => session.read('x'), 100)
  onTestFinished(() => {
    clearInterval(writer)
    slow.mockRestore()
  })
  return slow
}

test('a machine whose reads never pause still has its rows made again', async () => {
  const home = scratchFolder()
  const session = claudeSession(home).prompt('Fix it')
  const claude = session.run()
  const { agent } = engineIn(home, {})
  await expect.poll(() => agent()?.state, soon).toBe('working')
  const reads = outrun(session)
  await expect.poll(() => reads.mock.calls.length, soon).toBeGreaterThan(0)
  claude.report('waiting', 'permission prompt')
  await expect.poll(() => agent()?.state, soon).toBe('needs-you')
})

test('a single pass ends, and shows the agent, although its reads would never pause', async () => {
  const home = scratchFolder()
  fs.writeFileSync(path.join(home, 'config.jsonc'), '{ "tailscale": { "enabled": false } }')
  const session = claudeSession(home).prompt('Fix it')
  session.run()
  outrun(session)
  const environment = { HOME: home, VANTAGE_HOME: home, PATH: process.env.PATH }
  expect(await withOnePass(environment, ({ snapshot }) => snapshot.agents)).toMatchObject([{ state: 'working' }])
})
