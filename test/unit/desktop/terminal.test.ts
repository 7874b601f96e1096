import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import * as fc from 'fast-check'
import { beforeEach, expect, test } from 'vitest'
import { jumpScript } from '../../../electron/desktop/jump-script.ts'
import { jump } from '../../../electron/desktop/terminal.ts'
import type { Whereabouts } from '../../../electron/engine/contract.ts'
import { runs } from '../../support/property.ts'
import { scratchFolder, writeScript } from '../../support/scratch.ts'

const awkward = `-it's "$(touch oops)" \`touch oops\`; \\ \\' %s !! * ~ é\n{script} &`
let folder: string
let environment: NodeJS.ProcessEnv

beforeEach(() => {
  folder = scratchFolder()
  environment = { HOME: folder, PATH: `${folder}:${process.env.PATH}`, SHELL: '/bin/sh' }
})

/** A program that notes its folder and arguments. */
function recorder(name: string, then = '') {
  const file = writeScript(`${folder}/${name}`, `printf '%s\\0' "$PWD" "$@" > "$0.call"\n${then}`)
  const call = () => fs.readFileSync(`${file}.call`, 'utf8').split('\0').slice(0, -1)
  return { file, call, words: () => call().slice(1), called: () => fs.existsSync(`${file}.call`) }
}

function session(changes: Partial<Whereabouts>): Whereabouts {
  return {
    ssh: null,
    sshConfigFile: null,
    cwd: folder,
    pane: null,
    tty: null,
    live: false,
    resumeCommand: ['true'],
    ...changes,
  }
}

const run = (where: Whereabouts) =>
  execFileSync('/bin/sh', ['-c', jumpScript(where, ['-F', '/my config'])], {
    env: environment,
    cwd: folder,
    stdio: 'pipe',
    encoding: 'utf8',
  })
const remote = { destination: 'dev@anvil', options: ['ProxyCommand=tailscale nc %h %p'], hostKeys: [] }
/** Stands in for ssh, which hands its last argument to the account's login shell. */
const sshTo = (shell: string) =>
  recorder('ssh', `for last; do :; done; SHELL=$(command -v ${shell}) exec ${shell} -c "$last"`)

test.each(['dash', 'bash', 'tcsh', process.platform === 'darwin' ? 'zsh' : 'fish'])(
  'awkward names reach the resume command unchanged through ssh and %s',
  (shell) => {
    const [ssh, agent, cwd] = [sshTo(shell), recorder('agent'), `${folder}/${awkward}`]
    fs.mkdirSync(cwd)
    run(session({ ssh: remote, cwd, resumeCommand: [agent.file, awkward, ''] }))
    expect(agent.call()).toEqual([cwd, awkward, ''])
    expect(ssh.words().slice(0, -1).join('|')).toBe(
      '-t|-F|/my config|-o|RemoteCommand=none|-o|ProxyCommand=tailscale nc %h %p|--|dev@anvil',
    )
    expect(fs.existsSync(`${folder}/oops`)).toBe(false)
  },
)

test('tcsh resumes an agent that only its interactive login has on the PATH', () => {
  sshTo('tcsh')
  const agent = writeScript(`${folder}/tools/agent`, 'echo "$PWD $FROM_LOGIN"')
  fs.writeFileSync(`${folder}/.tcshrc`, `if ($?prompt) setenv PATH "${folder}/tools:$PATH"\n`)
  fs.writeFileSync(`${folder}/.login`, 'setenv FROM_LOGIN yes\ncd /\n')
  expect(run(session({ ssh: remote, resumeCommand: [path.basename(agent)] }))).toBe(`${folder} yes\n`)
})

test('an error on the machine keeps the window open, though ssh exits 0', () => {
  recorder('ssh', 'for last; do :; done; sh -c "$last"; exit 0')
  expect(run(session({ ssh: remote, cwd: `${folder}/gone` }))).toContain('Press Return')
})

test('Ghostty gets its window by AppleScript, as it would ask about each opened file', async () => {
  const [osascript, open, agent] = [recorder('osascript', 'echo true'), recorder('open'), recorder('agent')]
  await jump(session({ resumeCommand: [agent.file] }), 'ghostty', {
    platform: 'darwin',
    environment,
    dataFolder: folder,
  })
  const [, script, typed] = osascript.words()
  expect(script).toContain('new window with configuration')
  execFileSync('/bin/sh', { input: typed, env: environment })
  expect([agent.called(), open.called()]).toEqual([true, false])
})

test('any text stays one argument', async () => {
  sshTo('dash')
  const agent = recorder('agent')
  const word = fc.string({
    unit: fc.oneof(fc.constantFrom(...Array.from(awkward)), fc.string({ unit: 'grapheme', maxLength: 1 })),
  })
  await fc.assert(
    fc.property(fc.array(word), (words) => {
      run(session({ ssh: remote, resumeCommand: [agent.file, ...words] }))
      expect(agent.words()).toEqual(words)
    }),
    runs(20),
  )
})

test('a running session outside tmux is not resumed a second time', () => {
  const [agent, shell] = [recorder('agent'), recorder('shell')]
  environment.SHELL = shell.file
  expect(run(session({ live: true, resumeCommand: [agent.file] }))).toContain('cannot be attached')
  expect(shell.call()).toEqual([folder, '-l'])
  expect(agent.called()).toBe(false)
})

test.each([
  ['terminal', 'com.apple.Terminal'],
  ['iterm2', 'com.googlecode.iterm2'],
  ['ghostty', 'com.mitchellh.ghostty'],
] as const)('on a Mac, %s is opened on a script that then removes itself', async (terminal, bundle) => {
  const [open, agent] = [recorder('open'), recorder('agent')]
  // A Ghostty before 1.3 has no AppleScript.
  recorder('osascript', 'exit 1')
  await jump(session({ resumeCommand: [agent.file, awkward] }), terminal, {
    platform: 'darwin',
    environment,
    dataFolder: folder,
  })
  await expect.poll(open.words, { timeout: 30_000 }).toEqual(['-b', bundle, expect.stringMatching(/\.command$/)])
  const script = open.words()[2] ?? ''
  execFileSync(script, { env: environment, stdio: 'pipe' })
  expect(agent.words()).toEqual([awkward])
  expect(fs.existsSync(script)).toBe(false)
})

test.each([
  ['com.mitchellh.ghostty', 'echo true', false],
  ['com.apple.Terminal', 'echo true', false],
  ['com.mitchellh.ghostty', 'exit 1', true],
])('with only %s running, whose search for the tab does `%s`, a window opens: %s', async (running, answer, opens) => {
  const replies = `case $3 in /dev/ttys004) echo "$2" >>"$0.searches"; ${answer} ;; ${running}) echo true ;; *) echo false ;; esac`
  const [search, open] = [recorder('osascript', replies), recorder('open', 'sh "$3"')]
  await jump(session({ live: true, tty: 'ttys004' }), 'iterm2', { platform: 'darwin', environment, dataFolder: folder })
  expect(fs.readFileSync(`${search.file}.searches`, 'utf8').match(/(?<=application id ")[^"]+/g)).toEqual([running])
  await expect.poll(open.called, { timeout: 30_000 }).toBe(opens)
})

test('a background session is attached, and not resumed', () => {
  const agent = recorder('agent')
  run(session({ live: true, tty: 'pts/3', attachCommand: [agent.file, 'attach', '5b5a'] }))
  expect(agent.words()).toEqual(['attach', '5b5a'])
})

test('ssh is given the host keys that Vantage trusts, and the full path of its config', async () => {
  const [ssh, custom] = [recorder('ssh'), recorder('custom', 'sh "$1"')]
  const where = session({ ssh: { ...remote, hostKeys: ['ssh-ed25519 AAAAC3'] }, sshConfigFile: '~/config' })
  await jump(where, [custom.file], { platform: 'linux', environment, dataFolder: folder })
  await expect
    .poll(() => ssh.words().slice(0, 5), { timeout: 30_000 })
    .toEqual(['-t', '-F', `${folder}/config`, '-o', `GlobalKnownHostsFile="${folder}/known-hosts/anvil.tailscale"`])
})

test('a custom terminal gets the script where it asks for it, or else last', async () => {
  const custom = recorder('custom', 'sh "${1#--run=}"')
  for (const [words, expected] of [
    [[], /^\/.*command$/],
    [['--run={script}'], /^--run=\/.*command$/],
  ] as const) {
    await jump(session({}), [custom.file, ...words], { platform: 'linux', environment, dataFolder: folder })
    await expect.poll(custom.words, { timeout: 30_000 }).toEqual([expect.stringMatching(expected)])
  }
})

test('a terminal that is not installed is named', async () => {
  const opening = jump(session({}), ['no-such-terminal'], { platform: 'linux', environment, dataFolder: folder })
  await expect(opening).rejects.toThrow(/no-such-terminal.*Settings/)
})
