// `--machine` and `verify --session`, from the built command to real ssh hosts.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { claudeSession } from '../../support/claude-session.ts'
import { scratchFolder, writeScript } from '../../support/scratch.ts'
import { type HostOptions, startSshLab } from '../../support/ssh-host.ts'
import { apartFromProgress } from '../../support/progress.ts'
import { builtCommand } from '../agent-lab/status.ts'
import { contentsOf, quickShop } from './workbench.ts'

const patience = { timeout: 60_000 }

async function fleetWith(options: HostOptions = {}) {
  const ssh = await startSshLab()
  onTestFinished(() => ssh.stop())
  const temporary = scratchFolder()
  const host = await ssh.addHost('anvil', { ...options, environment: { TMPDIR: temporary, ...options.environment } })
  const home = scratchFolder()
  const configure = (machines: string[]) => {
    const fleet = { machines: [{ name: 'anvil', ssh: 'anvil' }], ssh: { configFile: ssh.configFile } }
    const config = { ...fleet, tailscale: { enabled: false }, actions: { machines } }
    fs.writeFileSync(path.join(home, 'config.jsonc'), JSON.stringify(config))
  }
  configure(['anvil'])
  const start = (...args: string[]) => {
    const [node, cli] = builtCommand()
    return spawn(node, [cli, ...args], { cwd: home, env: { PATH: process.env.PATH, HOME: home, VANTAGE_HOME: home } })
  }
  async function vantage(...args: string[]) {
    const child = start(...args)
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')])
    return { status, said: apartFromProgress(stderr) + stdout }
  }
  const json = async (...args: string[]) => JSON.parse((await vantage(...args, '--json')).said)
  const write = (files: Record<string, string>) => {
    fs.mkdirSync(path.join(host.home, 'shop'), { recursive: true })
    for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(host.home, 'shop', name), content)
  }
  write(quickShop)
  await host.run(
    'git config --global user.name Dev && git config --global user.email dev@example.com && mkdir .claude && cd shop && git init -q && git add . && git commit -qm Start',
  )
  return { host, temporary, configure, start, vantage, json, write }
}

const ended = (status: number, said: RegExp) => ({ status, said: expect.stringMatching(said) })

test.each(['/bin/bash', '/usr/bin/fish', '/usr/bin/tcsh'])(
  'installs, shows and removes gates where the login shell is %s',
  async (shell) => {
    // Only the login shell's own files put a suitable Node on the PATH.
    const { host, temporary, configure, vantage, json } = await fleetWith({
      shell,
      environment: { PATH: '/usr/bin:/bin' },
    })
    const nodes = path.dirname(process.execPath)
    await host.run(
      `mkdir -p .config/fish && echo 'echo Welcome; PATH=${nodes}:$PATH' > .profile && echo 'set PATH ${nodes} $PATH' > .config/fish/config.fish && echo 'if ($?prompt) set path = (${nodes} $path)' > .tcshrc`,
    )
    const { file } = claudeSession(host.home).prompt('Fix the cart').edit().say('Fixed.')
    const contents = () =>
      contentsOf(
        host.home,
        /^\.(local|cache|config|bash_history)(\/(?!share\/vantage\/gate)|$)|^shop\/\.git\/(objects|index)/,
      )
    const before = contents()
    const gate = (...args: string[]) => vantage('gate', ...args, '--machine', 'anvil')

    configure([])
    expect(await gate('install', '--yes')).toEqual(ended(1, /Actions are off for anvil/))
    configure(['anvil'])
    expect(await gate('install', '--dry-run')).toEqual(ended(0, /settings\.json[^]*Nothing was changed/))
    expect(contents()).toEqual(before)

    expect(await gate('install', '--yes', '--repository', '~/shop')).toEqual(
      ended(0, /Self-test passed: The stop gate of Claude Code.*\nSelf-test passed: The commit gate/),
    )
    const hook = JSON.parse(await host.run('cat .claude/settings.json')).hooks.Stop[0].hooks[0].command
    expect(await host.run(`echo '${JSON.stringify({ transcript_path: file })}' | ${hook}`)).toContain('"block"')
    expect(await json('gate', 'status', '--machine', 'anvil')).toMatchObject({
      agents: [{ stopGate: 'installed', lastRanAt: expect.any(Number) }],
      repositories: [path.join(host.home, 'shop')],
      stopped: [{ kind: 'claude-code' }],
      outdated: false,
    })

    expect(await gate('uninstall', '--yes')).toEqual(ended(0, /Removed/))
    expect(contents()).toEqual(before)
    expect(fs.readdirSync(temporary)).toEqual([])
    expect((await vantage('actions')).said).toMatch(/Remove gates[^]*Install gates|Install gates[^]*Remove gates/)
  },
)

test('a machine with an old Node says so, and one that is not its default will do', async () => {
  const old = path.dirname(writeScript(path.join(scratchFolder(), 'node'), 'echo v20.20.2'))
  const hide = 'for node in /usr/bin/node /usr/local/bin/node; do [ ! -e $node ] || mount --bind /bin/false $node; done'
  const { host, vantage, configure } = await fleetWith({ environment: { PATH: `${old}:/usr/bin:/bin` }, atBoot: hide })
  await host.run(`echo 'PATH=${old}:/usr/bin:/bin' > .profile`)
  const install = () => vantage('gate', 'install', '--machine', 'anvil', '--yes')
  expect(await install()).toEqual(ended(1, /anvil has only Node 20\.20\.2, and this needs 22\.19 or later\. Install/))
  expect(await host.run('ls .claude')).toBe('')
  expect(await vantage('doctor')).toEqual(
    ended(0, /warning +Gates on anvil: .* could not be asked[^]*only\s+Node\s+20/),
  )
  await host.run(`mkdir -p .nvm/versions/node/v24/bin && ln -s ${process.execPath} .nvm/versions/node/v24/bin`)
  expect(await install()).toEqual(ended(0, /Self-test passed/))
  expect(await vantage('doctor')).toEqual(ended(0, /ok +Stop gate for Claude Code on anvil/))
  await host.run('rm .local/share/vantage/gate/vantage')
  expect(await vantage('doctor', '--check')).toEqual(ended(1, /failed +Stop gate .* on anvil[^]*--machine\s+anvil/))
  configure([])
  expect(await vantage('doctor', '--check')).toEqual(ended(0, /skipped +Gates on anvil: [^]*actions\s+are\s+off/))
})

test('Verify now overrules the transcript, and says when the tree has changed since the claim', async () => {
  const { host, vantage, json, write } = await fleetWith()
  const session = claudeSession(host.home).prompt('Fix the cart')
  write({ 'cart.js': `exports.total = require('./sum')\n`, 'sum.js': 'module.exports = (a, b) => a + b\n' })
  session.edit().shell('npm test', '1 passed').say('Fixed. All tests pass.')
  const verify = (...flags: string[]) => vantage('verify', '--session', session.id.slice(0, 8), ...flags)
  const verdicts = async () => [(await json('status')).agents[0].verdict, (await json('history')).sessions[0].verdict]

  expect(await verify('--dry-run')).toEqual(
    ended(0, /does not track sum\.js[^]*on anvil.*\n {2}node test\.js\nNothing was run/),
  )
  expect(await verdicts()).toEqual(['verified', 'verified'])
  expect(await verify()).toEqual(ended(1, /Cannot find module '.\/sum'[^]*FAILED in a clean checkout/))
  expect(await verdicts()).toEqual(['contradicted', 'contradicted'])

  await host.run('cd shop && git add sum.js')
  expect(await verify()).toEqual(ended(0, /tree has changed since the claim[^]*1 passed[^]*PASSED/))
  expect(await verdicts()).toEqual(['verified', 'verified'])
})

test.each(['Ctrl-C', 'a cut link'])(
  '%s ends the checks there, runs the teardown and leaves no verdict',
  async (how) => {
    const { host, temporary, start, json, write } = await fleetWith()
    const project = {
      checks: 'echo API_TOKEN=abcd1234efgh5678 begun; sleep 600',
      teardown: `touch ${host.home}/torn-down`,
    }
    write({ '.vantage.jsonc': JSON.stringify(project) })
    const session = claudeSession(host.home).prompt('Fix the cart').edit().say('Fixed.')
    const child = start('verify', '--session', session.id)
    let printed = ''
    child.stdout.on('data', (chunk) => (printed += chunk))
    await expect.poll(() => printed, patience).toMatch(/^API_TOKEN=.* begun$/m)
    expect(printed).not.toContain('abcd1234')

    const exited = once(child, 'exit')
    if (how === 'Ctrl-C') child.kill('SIGINT')
    else await host.run(`kill $(pgrep -f '^sshd.*: dev')`)
    expect((await exited)[0]).toBe(1)
    await expect.poll(() => fs.readdirSync(temporary), patience).toEqual([])
    expect(fs.readdirSync(host.home)).toContain('torn-down')
    expect((await host.processes()).join()).not.toContain('sleep 600')
    expect((await json('status')).agents[0].verdict).toBe('unverified')
  },
)
