// A real tmux server and shell. The agent is `cat`, which writes down whatever reaches it.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, onTestFinished, test } from 'vitest'
import { openPane } from '../../../electron/actions/pane.ts'
import { startScript } from '../../../electron/actions/shell.ts'
import type { ProcessInfo } from '../../../shared/observation.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { makeUserland, userlands } from '../../support/userlands.ts'

const soon = <Value>(read: () => Value) => expect.poll(read, { timeout: 20_000 })
const whole: [number, number] = [0, 23]

async function startPane(userland: (typeof userlands)[number]) {
  const home = scratchFolder()
  const socket = path.join(home, 's')
  const tmux = (...words: string[]) =>
    execFileSync('tmux', ['-S', socket, ...words], { cwd: home })
      .toString()
      .trim()
  const text = (file: string) =>
    fs.existsSync(path.join(home, file)) ? fs.readFileSync(path.join(home, file), 'utf8') : ''
  tmux('-f', '/dev/null', 'new-session', '-d', 'env', 'HISTFILE=', 'bash', '--norc')
  onTestFinished(() => void tmux('kill-server'))
  tmux('send-keys', `sh -c 'stty -echo; echo $$ >pid; exec cat >heard'`, 'Enter')
  await soon(() => text('pid')).not.toBe('')

  const environment = { HOME: home, PATH: makeUserland(userland, path.join(home, 'bin')) }
  // While the file `slow` is there, a command that would send something waits on its way to the server.
  const wrapper = `#!/bin/sh
case $* in *send-keys* | *paste-buffer*) while [ -e "$HOME/slow" ]; do : >"$HOME/held"; sleep 0.1; done ;; esac
exec ${execFileSync('sh', ['-c', 'command -v tmux']).toString().trim()} "$@"`
  fs.mkdirSync(path.join(home, 'first'))
  fs.writeFileSync(path.join(home, 'first/tmux'), wrapper, { mode: 0o755 })
  environment.PATH = `${home}/first:${environment.PATH}`
  async function heldUp<Result>(send: () => Promise<Result>, meanwhile: () => Promise<unknown>) {
    fs.writeFileSync(path.join(home, 'slow'), '')
    const outcome = send().catch((error: Error) => error.message)
    await soon(() => fs.existsSync(path.join(home, 'held'))).toBe(true)
    await meanwhile()
    for (const name of ['slow', 'held']) fs.rmSync(path.join(home, name))
    return outcome
  }
  const start = async (script: string, args: string[]) => {
    const onMac = userland === 'macos' ? script.replaceAll('/proc/', '/no-proc/') : script
    const running = await startScript({ name: 'here', ssh: null, dataFolder: home, environment }, onMac, { args })
    onTestFinished(async () => {
      running.stdin.end()
      await Promise.allSettled([running.ended])
    })
    return running
  }
  const agent = {
    pid: Number(text('pid')),
    tty: tmux('display', '-p', '#{pane_tty}').slice('/dev/'.length),
  } as ProcessInfo
  const open = () => openPane(start, agent, { id: '%0', socket, session: '0', title: '' })
  const pane = await open()
  await pane.look()
  async function draw(lines: string) {
    fs.writeFileSync(`/dev/${agent.tty}`, `\u001b[H\u001b[2J${lines}`)
    await soon(() => tmux('capture-pane', '-p')).toBe(lines)
  }
  return { pane, open, home, tmux, text, draw, heldUp, pid: agent.pid }
}

describe.each(userlands)('a pane under %s', (userland) => {
  test('takes text as it is, and nothing once it has changed, is in copy mode, shares its input or shows a shell', async () => {
    const { pane, tmux, text, pid } = await startPane(userland)
    const words = `it's "$(id)" \\n \\c %s é;\nEnter`
    expect([await pane.paste(whole, words), await pane.press(whole, ['Enter'])]).toEqual([true, true])
    await soon(() => text('heard')).toBe(`${words}\n`)

    async function nothingIsSent(why: string) {
      await expect(pane.paste(whole, 'touch ran\n')).rejects.toThrow(why)
      await expect(pane.press(whole, ['y', 'Enter'])).rejects.toThrow(why)
    }
    tmux('copy-mode')
    await nothingIsSent('copy mode')
    tmux('send-keys', '-X', 'cancel')
    tmux('set', '-w', 'synchronize-panes', 'on')
    await nothingIsSent('shares its input')
    tmux('set', '-w', 'synchronize-panes', 'off')
    tmux('send-keys', '-R')
    expect([await pane.paste(whole, 'late'), await pane.press(whole, ['y', 'Enter'])]).toEqual([false, false])

    tmux('send-keys', 'C-z')
    await soon(() => tmux('capture-pane', '-p')).toContain('Stopped')
    await nothingIsSent('no longer what runs')
    process.kill(pid, 'SIGKILL')
    await nothingIsSent('no longer what runs')
    expect([text('heard'), tmux('list-buffers')]).toEqual([`${words}\n`, ''])
    expect(tmux('capture-pane', '-p')).not.toContain('touch')
  })
})

test('a tmux that can’t test the screen as it presses a key is refused', async () => {
  const { open, home, tmux } = await startPane(userlands[0])
  // Before 3.0, a format with a pattern gives nothing.
  const listed = tmux('list-panes', '-F', '#{pane_tty} #{pane_id}')
  fs.writeFileSync(path.join(home, 'first/tmux'), `#!/bin/sh\necho '${listed} '`)
  await expect((await open()).look()).rejects.toThrow(/older than 3\.0.*update tmux/)
})

describe('a slow tmux', () => {
  const [userland] = userlands
  const odd = `a,b} #{pane_id} #(id) #[x] 5% [a-z]* \\ (x|y)? ^$ {2} 'é' "日本";`

  test.each([
    ['another command', 'rm a', 'rm b'],
    ['a longer command', 'rm a', 'rm a b'],
    ['a command that the first would match as a pattern', 'rm .*', 'rm -rf'],
    ['the marks of formats and patterns', `${odd} a`, `${odd} b`],
    ['a longer run of one character', `x${'0'.repeat(20)}`, `x${'0'.repeat(21)}`],
    ['the same lines in another order', 'cd a\nrm b', 'rm b\ncd a'],
  ])('sends nothing to the next dialog: %s', async (_, first, next) => {
    const { pane, text, draw, heldUp } = await startPane(userland)
    for (const send of [() => pane.press(whole, ['1']), () => pane.paste(whole, '1')]) {
      await draw(`Allow?\n${first}\n1. Yes`)
      await pane.look()
      expect(await heldUp(send, () => draw(`Allow?\n${next}\n1. Yes`))).not.toBe(true)
    }
    await pane.look()
    expect(await pane.press(whole, ['2', 'Enter'])).toBe(true)
    await soon(() => text('heard')).toBe('2\n')
  })

  test('lets a key expire though the screen is the same, and sends it again only if it is still wanted', async () => {
    const { pane, text, heldUp } = await startPane(userland)
    const answered = async () => false
    expect(
      await heldUp(
        () => pane.press(whole, ['1'], answered),
        () => sleep(3000),
      ),
    ).not.toBe(true)
    await pane.look()
    expect(
      await heldUp(
        () => pane.paste(whole, '1'),
        () => sleep(5500),
      ),
    ).toContain('expired')
    expect(pane.touched).toBe(false)
    await pane.look()
    await pane.press(whole, ['2', 'Enter'])
    await soon(() => text('heard')).toBe('2\n')
  })

  test('takes a key on a screen that holds more than one of its commands can', async () => {
    const { pane, tmux, draw } = await startPane(userland)
    tmux('resize-window', '-x', '250', '-y', '100')
    await draw(Array.from({ length: 99 }, (_, line) => `${line} ${'é,'.repeat(120)}`).join('\n'))
    await pane.look()
    expect(await pane.press([0, 99], ['1'])).toBe(true)
  })

  test('says so when the server is stopped', async () => {
    const { pane, tmux } = await startPane(userland)
    const server = Number(tmux('display', '-p', '#{pid}'))
    process.kill(server, 'SIGSTOP')
    const looked = pane.look().finally(() => process.kill(server, 'SIGCONT'))
    await expect(looked).rejects.toThrow('Its tmux server did not answer')
  })
})
