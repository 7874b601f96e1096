import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { act, type Actor } from '../../../electron/actions/act.ts'
import { loggedActions } from '../../../electron/actions/log.ts'
import { Cancelled, Refused, Unconfirmed } from '../../../electron/actions/outcome.ts'
import { runScript } from '../../../electron/actions/shell.ts'
import { configSchema } from '../../../shared/config.ts'
import { memoryStorage } from '../../support/memory-storage.ts'
import { scratchFolder, writeScript } from '../../support/scratch.ts'
import { makeUserland, userlands } from '../../support/userlands.ts'

describe.each(userlands)('a script under %s', (userland) => {
  const PATH = makeUserland(userland, path.join(scratchFolder(), 'bin'))
  const host = { name: 'here', ssh: null, dataFolder: os.homedir(), environment: { PATH, HOME: os.homedir() } }

  test('gets its arguments and its input as they are', async () => {
    const text = `it's "$(touch ran)" \`touch ran\` \\n \\c \\0101 %s é 日本\n\n)\tend\n`
    const result = await runScript(host, 'printf %s "$1"; cat; echo no >&2; exit 3', { args: [text], input: 'in\nput' })
    expect(result).toEqual({ status: 3, stdout: `${text}in\nput`, stderr: 'no\n' })
    expect(fs.existsSync(path.join(os.homedir(), 'ran'))).toBe(false)
  })

  test('streams its output, and is told to end on a cancel', async () => {
    const cancel = new AbortController()
    const onOutput = vi.fn(() => cancel.abort())
    const script = `trap 'echo ending; exit' TERM; echo begun; while :; do sleep 0.05; done`
    await expect(runScript(host, script, { signal: cancel.signal, onOutput })).rejects.toThrow(Cancelled)
    expect(onOutput.mock.calls.join()).toMatch(/begun.*ending/s)
  })
})

describe('over Tailscale SSH into a Mac, which always exits 0,', () => {
  const banner = `echo '# To authenticate, visit: https://login.tailscale.com/a/1' >&2`
  function hostWith(login = '') {
    const HOME = scratchFolder()
    writeScript(`${HOME}/ssh`, `${login}\nfor last; do :; done; sh -c "$last"; exit 0`)
    const ssh = { destination: 'mac', options: [], hostKeys: [] }
    return { name: 'mac', ssh, dataFolder: HOME, environment: { HOME, PATH: `${HOME}:${process.env.PATH}` } }
  }

  test.each([0, 3, 255])('a script still gives its status %i, and only its own output', async (status) => {
    const script = `printf out; printf 'no end\\036' >&2; exec sh -c 'exit ${status}'`
    expect(await runScript(hostWith(), script)).toEqual({ status, stdout: 'out', stderr: 'no end\u001e' })
  })

  test('a script that is cut short has not succeeded, and a failed login is a refusal', async () => {
    await expect(runScript(hostWith(), 'kill -9 $PPID')).rejects.toThrow(Unconfirmed)
    await expect(runScript(hostWith('exit 0'), 'true')).rejects.toThrow(Refused)
  })

  test('a held login shows its link, and goes on after the sign-in', async () => {
    const host = hostWith(`${banner}; until [ -e approved ]; do sleep 0.05; done`)
    const over = vi.fn()
    const onSignIn = vi.fn(() => (fs.writeFileSync(`${host.dataFolder}/approved`, ''), over))
    expect(await runScript({ ...host, onSignIn }, 'echo done')).toEqual({ status: 0, stdout: 'done\n', stderr: '' })
    expect(onSignIn.mock.calls).toMatchObject([[{ signInUrl: 'https://login.tailscale.com/a/1' }]])
    expect(over).toHaveBeenCalledOnce()
  })

  test('a login that nobody signs in to is refused, and was never sent the script', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
    onTestFinished(() => void vi.useRealTimers())
    const host = hostWith(`exec 3>sent; ${banner}; cat >&3; exec sleep 600`)
    const over = vi.fn()
    const onSignIn = () => (setImmediate(() => vi.advanceTimersByTime(121_000)), over)
    await expect(runScript({ ...host, onSignIn }, 'touch ran')).rejects.toThrow(/sign-in, so nothing was done/)
    expect(fs.readFileSync(`${host.dataFolder}/sent`, 'utf8')).not.toContain('touch ran')
    expect(over).toHaveBeenCalledOnce()
  })
})

describe('an action', () => {
  const machine = { name: 'Lab', local: false, ssh: { destination: 'lab', options: [], hostKeys: [] } }
  const action = { kind: 'reply', agentId: null, subject: 'Use password=hunter22' } as const
  const actorWith = (actions: object): Actor => ({
    by: 'command',
    config: () => configSchema.parse({ actions }),
    storage: memoryStorage(),
    dataFolder: os.homedir(),
    environment: {},
    onSignIn: () => () => {},
  })

  test.each([{}, { local: true }, { machines: ['other'] }])('is refused and logged with %j', async (actions) => {
    const [actor, work] = [actorWith(actions), vi.fn()]
    await expect(act(actor, machine, action, work)).rejects.toThrow(Refused)
    expect(work).not.toHaveBeenCalled()
    expect(loggedActions(actor.storage)).toMatchObject([{ outcome: 'refused', subject: 'Use password=[masked]' }])
  })

  test('is in the log before it starts, and then with its outcome', async () => {
    const actor = actorWith({ machines: ['lab'] })
    await act(actor, machine, action, async () => ({ note: loggedActions(actor.storage)[0].outcome }))
    await expect(act(actor, machine, action, () => Promise.reject(new Unconfirmed('Cut.')))).rejects.toThrow('Cut.')
    expect(loggedActions(actor.storage)).toMatchObject([
      { outcome: 'unconfirmed', note: 'Cut.' },
      { outcome: 'done', note: 'unconfirmed' },
    ])
  })
})
