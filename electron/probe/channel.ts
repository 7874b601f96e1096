/** One running probe.sh, here or at the far end of an ssh: requests, replies and their deadlines. */
import { spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { codeOf, messageOf } from '../../shared/errors.ts'
import type { Obstacle } from '../../shared/machine.ts'
import { encodeRequest, type Frame, frameReader } from './frames.ts'
import gitScript from './git.sh?raw'
import { limits } from './limits.ts'
import { explainDeath, explainExit, obstacle, signInObstacle } from './obstacles.ts'
import script from './probe.sh?raw'

export interface Command {
  program: string
  args: string[]
  environment: NodeJS.ProcessEnv
}

export interface Reply {
  status: number
  /** Null if it was over the limit. */
  body: Buffer | null
}

export interface Channel {
  /** Replies come in the order of the requests. `atReply` runs before any later frame is handled. */
  ask(verb: string, args?: (string | number)[], atReply?: () => void): Promise<Reply>
  /** A heartbeat check, which holds up no other request. */
  check(kind: string, target: string): Promise<Reply>
  close(): void
}

export interface ChannelListener {
  onReady(greeting: string): void
  onSection(name: string, difference: string): void
  /** The sections of one unasked look are complete. */
  onLook(): void
  /** The login is held open until the user has signed in. */
  onSignIn(obstacle: Obstacle): void
  onLost(obstacle: Obstacle): void
}

/** The connection has ended, which says nothing about the file that was being read. */
export class ChannelClosed extends Error {}

/** Long enough to touch a hardware key. ssh itself gives up on a silent host sooner. */
const loginDeadline = 60_000
/** Tailscale holds a login for 30 minutes while it waits for a sign-in. */
const signInDeadline = 31 * 60_000
const silenceDeadline = 15_000
/** A dead link gives the script no end of input, so it leaves after this many seconds without a request. */
const remotePatience = 75

export function openChannel(command: Command, remote: boolean, listener: ChannelListener): Channel {
  const nonce = `v${randomBytes(8).toString('hex')}`
  const readFrames = frameReader(nonce)
  const waiting = new Map<number, { resolve(reply: Reply): void; reject(error: Error): void }>()
  // Its own session leaves ssh no terminal to prompt on, and lets a ProxyCommand be ended with it.
  const child = spawn(command.program, command.args, { env: command.environment, cwd: '/', detached: true })
  child.on('error', (error) => {
    const lasting = ['ENOENT', 'EACCES'].includes(codeOf(error) ?? '')
    const reason = !lasting ? 'probe-failed' : remote ? 'ssh-config' : 'no-shell'
    lose(obstacle(reason, `Could not run ${command.program}: ${error.message}`))
  })
  let state: 'starting' | 'ready' | 'closed' = 'starting'
  let nextId = 1
  let printed = ''
  let stderr = ''
  let awaitsSignIn = false
  let traffic = { since: performance.now(), bytes: 0, noise: 0 }
  let heardAt = performance.now()
  let deadline: NodeJS.Timeout | null = setTimeout(giveUpLogin, loginDeadline)

  function giveUpLogin(): void {
    lose(explainExit({ printed, stderr, stage: 'timeout', awaitsSignIn }))
  }

  function close(why = 'The connection was closed'): void {
    if (state === 'closed') return
    state = 'closed'
    if (deadline) clearTimeout(deadline)
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy()
    try {
      if (child.pid !== undefined) process.kill(-child.pid, 'SIGKILL')
    } catch (error) {
      // The group is already gone. macOS says EPERM when only zombies are left of it.
      if (!['ESRCH', 'EPERM'].includes(codeOf(error) ?? '')) throw error
    }
    for (const request of waiting.values()) request.reject(new ChannelClosed(why))
    waiting.clear()
  }

  function lose(reason: Obstacle): void {
    if (state === 'closed') return
    close(reason.detail)
    listener.onLost(reason)
  }

  /** The deadline is on silence, so a long reply on a slow link is not cut off. */
  function watchSilence(): void {
    deadline = null
    if (state === 'closed' || waiting.size === 0) return
    const left = heardAt + silenceDeadline - performance.now()
    // If this process was the one held up, the reply is waiting in the pipe: setImmediate lets it in first.
    if (left > 0) deadline = setTimeout(() => setImmediate(watchSilence), left)
    else lose(obstacle('no-answer', `It stopped answering for ${silenceDeadline / 1000} s`))
  }

  function send(text: (id: number) => string, atReply?: () => void): Promise<Reply> {
    if (state !== 'ready') return Promise.reject(new ChannelClosed('The connection is not open'))
    return new Promise((resolve, reject) => {
      if (waiting.size === 0) heardAt = performance.now()
      const id = nextId++
      waiting.set(id, {
        resolve(reply) {
          atReply?.()
          resolve(reply)
        },
        reject,
      })
      child.stdin.write(text(id))
      if (!deadline) watchSilence()
    })
  }

  function take({ tag, body }: Frame): void {
    const [kind = '', detail = ''] = tag.split(' ')
    const request = waiting.get(Number(kind))
    if (kind === '-') return
    heardAt = performance.now()
    if (request) {
      traffic.bytes = 0
      request.resolve({ status: Number(detail), body })
      waiting.delete(Number(kind))
    } else if (body === null) lose(obstacle('flooding', 'It sent an oversized message'))
    else if (kind === 'section') listener.onSection(detail, body.toString())
    else if (kind === 'look') listener.onLook()
    else if (kind === 'missing') lose(obstacle('no-shell', `It has no ${body.toString()} command`))
    else if (kind === 'ready' && state === 'starting') {
      if (deadline) clearTimeout(deadline)
      deadline = null
      state = 'ready'
      printed = ''
      awaitsSignIn = false
      listener.onReady(body.toString())
    }
  }

  function noticeSignIn(banner: string): void {
    const signIn = remote && state === 'starting' && !awaitsSignIn ? signInObstacle(banner) : null
    if (!signIn) return
    awaitsSignIn = true
    if (deadline) clearTimeout(deadline)
    deadline = setTimeout(giveUpLogin, signInDeadline)
    listener.onSignIn(signIn)
  }

  function count(bytes: number, noise: boolean): void {
    if (performance.now() - traffic.since > 60_000) traffic = { since: performance.now(), bytes: 0, noise: 0 }
    traffic[noise ? 'noise' : 'bytes'] += bytes
    if (traffic.noise > limits.noiseBytes || traffic.bytes > limits.unaskedBytes)
      lose(obstacle('flooding', 'It sends output without end'))
  }

  const channel: Channel = {
    ask: (verb, args = [], atReply) => send((id) => encodeRequest(id, verb, args), atReply),
    check: (kind, target) => send((id) => `&${id} ${kind} ${target.replace(/[\r\n]/g, ' ')}\n`),
    close: () => close(),
  }
  // A start that failed is reported as an error, and may have made no pipes.
  if (child.pid === undefined) return channel

  child.stdout.on('data', (chunk: Buffer) => {
    // A link that is slow but alive still moves a reply along; a stray line from a login script does not count.
    if (chunk.length > 512) heardAt = performance.now()
    if (state === 'starting') printed = (printed + chunk.toString()).slice(-2000)
    count(chunk.length, state === 'starting')
    try {
      for (const frame of readFrames(chunk)) if (state !== 'closed') take(frame)
    } catch (error) {
      lose(obstacle(error instanceof RangeError ? 'flooding' : 'probe-failed', messageOf(error)))
    }
    noticeSignIn(printed)
  })
  child.stderr.on('data', (chunk: Buffer) => {
    stderr = (stderr + chunk.toString()).slice(-8000)
    count(chunk.length, true)
    noticeSignIn(stderr)
  })
  const ended = (): void => {
    const stage = state === 'ready' ? 'running' : 'login'
    const [said = '', status] = (stderr.split(`${nonce}\n`).at(-1) ?? '').split(`${nonce}:`)
    const end = { stderr: said, code: child.exitCode === 0 && status ? Number.parseInt(status, 10) : child.exitCode }
    lose(
      remote
        ? explainExit({ ...end, printed, stage, awaitsSignIn })
        : explainDeath({ ...end, signal: child.signalCode }),
    )
  }
  child.on('close', ended)
  // A ProxyCommand can outlive ssh and keep its pipes open.
  child.on('exit', () => setTimeout(ended, 500).unref())
  // The exit that follows a failed write says why.
  child.stdin.on('error', () => {})
  // Tailscale SSH into a Mac exits 0 whatever the command did, so the script prints its own status.
  const trap = remote ? `trap 'echo "${nonce}:$?" >&2' EXIT; ` : ''
  // The blank lines are for a login script that reads some input.
  child.stdin.write(
    `${'\n'.repeat(16)}${gitScript}${script}\n${trap}main ${nonce} ${remote ? remotePatience : 0} ${limits.files + 1}; exit\n`,
  )

  return channel
}
