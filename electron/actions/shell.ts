/** Runs a POSIX script on a machine, here or by an ssh command of its own. The probe's channel stays read-only. */
import { spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import type { Readable, Writable } from 'node:stream'
import { formatDuration, minute, second } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import type { Obstacle, SshTarget } from '../../shared/machine.ts'
import { shellCommand } from '../../shared/shell-quote.ts'
import type { Command } from '../probe/channel.ts'
import { knownHostFlags } from '../probe/host-keys.ts'
import { explainExit, signInObstacle } from '../probe/obstacles.ts'
import { type SshAccess, sshCommand } from '../probe/ssh.ts'
import { Cancelled, Refused, Unconfirmed } from './outcome.ts'
import { afterMark, statusCommand } from './script-output.ts'

export interface Host extends Omit<SshAccess, 'ssh'> {
  name: string
  /** Null for this machine. */
  ssh: SshTarget | null
  /** The login is held until the user has signed in. What this returns is called when the wait is over. */
  onSignIn?(obstacle: Obstacle): () => void
}

export interface ScriptOptions {
  /** The script's `$1` and so on. They travel on stdin, so no command line or process list shows them. */
  args?: string[]
  /** Cancels it. The script's own shell gets SIGTERM, so it should `exec` its long command. */
  signal?: AbortSignal
  /** In milliseconds. Default: a minute. A wait for a sign-in does not count. */
  timeout?: number
}

export interface RunOptions extends ScriptOptions {
  /** The script's stdin. A cut link ends it early, so check its length there. A script with input gets no SIGTERM. */
  input?: string | Uint8Array
  onOutput?(text: string, stream: 'stdout' | 'stderr'): void
}

export interface ScriptResult {
  status: number
  stdout: string
  stderr: string
}

export interface RunningScript {
  stdin: Writable
  stdout: Readable
  stderr: Readable
  /** Its exit status. Rejects with `Unconfirmed` if it went out of sight, or with `Cancelled`. */
  ended: Promise<number>
}

/**
 * Any login shell passes this on unchanged. It runs the first line that is not blank, and only once all of it has come.
 * `read` takes no more than that line, so the rest of stdin is the script's.
 */
const loader = 'while IFS= read -r l; do case $l in ?*) eval "$l"; exit;; esac; done; exit 1'
/** Without a terminal, sshd sends no signal when the client leaves. It only closes stdin. */
const endWithStdin = 'exec 3<&0 </dev/null; { cat; kill $$; } <&3 >/dev/null 2>&1 & exec 3<&-;'
const timeToLeave = 5 * second
/** Tailscale would wait 30 minutes, but nobody expects an action to run that long after the click. */
const timeToSignIn = 2 * minute
/** ssh applies this limit to a login that waits for a sign-in too, so it must outlast that wait. */
const patientSsh = ['-o', 'ServerAliveCountMax=7']
const mostKept = 4 * 1024 * 1024

async function commandFor({ ssh, ...access }: Host): Promise<Command> {
  if (ssh) {
    const flags = await knownHostFlags({ ...access, ssh }).catch(() => [])
    return sshCommand({ ...access, ssh }, [...flags, ...patientSsh], [shellCommand(['exec', 'sh', '-c', loader])])
  }
  const PATH = [access.environment.PATH, '/usr/bin', '/bin'].filter(Boolean).join(':')
  return { program: 'sh', args: ['-c', loader], environment: { ...access.environment, PATH } }
}

/**
 * The script runs in a shell of its own, and the first one prints its status: Tailscale SSH into a Mac exits 0 whatever
 * the command did. The script is sent only once the mark has come back, so a login that fails or is held runs nothing.
 */
function openingLine(mark: string): string {
  // The blank lines are for a login script that reads some input.
  return `${'\n'.repeat(16)}echo ${mark}; echo ${mark} >&2; ${shellCommand(['sh', '-c', loader])}; ${statusCommand(mark)}\n`
}

function lineFor(script: string, args: string[]): string {
  const whole = `${shellCommand(['set', '--', ...args])}\n${script}`
  const escaped = whole.replaceAll('\0', '').replaceAll('\\', '\\\\').replaceAll('\n', '\\n')
  // bash 3.2 loses track of the quotes inside "$(…)" and expands braces there, which it never does in an assignment.
  return `l=$(${shellCommand(['printf', '%b', escaped])}); eval "$l"\n`
}

/**
 * For a script to talk with. It starts in the home folder, and should leave when its stdin ends. This resolves once the
 * login is done, and rejects with `Refused` if it fails.
 */
export async function startScript(host: Host, script: string, options: ScriptOptions = {}): Promise<RunningScript> {
  const { args = [], signal, timeout = minute } = options
  const { program, args: words, environment } = await commandFor(host)
  if (signal?.aborted) throw new Cancelled('Cancelled.')
  const mark = `v${randomBytes(8).toString('hex')}`
  // Its own session leaves ssh no terminal to prompt on, and lets whatever it started be ended with it.
  const child = spawn(program, words, { env: environment, cwd: environment.HOME ?? '/', detached: true })
  await once(child, 'spawn').catch((error: unknown) => {
    throw new Refused(`Could not run ${program}: ${messageOf(error)}`)
  })
  const [stdout, stderr] = [afterMark(child.stdout, mark), afterMark(child.stderr, mark, { hasStatus: true })]
  const late = new AbortController()
  const stopped = AbortSignal.any([late.signal, ...(signal ? [signal] : [])])
  const deadlineIn = (time: number): NodeJS.Timeout => setTimeout(() => late.abort(), time)
  let deadline = deadlineIn(timeout)
  let signIn: { end?(): void } | undefined
  let killer: NodeJS.Timeout | undefined

  function release(): void {
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy()
  }
  function kill(): void {
    try {
      if (child.pid !== undefined) process.kill(-child.pid, 'SIGKILL')
    } catch {
      // The group is already gone.
    }
  }
  function stop(): void {
    child.stdin.end()
    killer = setTimeout(kill, stdout.login() === null ? timeToLeave : 0)
  }
  function allow(time: number): void {
    clearTimeout(deadline)
    deadline = deadlineIn(time)
  }
  function noticeSignIn(): void {
    const printed = stdout.login()
    if (!host.ssh || signIn || printed === null) return
    const obstacle = signInObstacle(stderr.login() ?? '') ?? signInObstacle(printed)
    if (!obstacle) return
    signIn = { end: host.onSignIn?.(obstacle) }
    allow(timeToSignIn)
  }
  function whyNoLogin(): string {
    const stage = stopped.aborted ? 'timeout' : 'login'
    const said = { printed: stdout.login() ?? '', stderr: stderr.login() ?? '' }
    const { reason, detail } = explainExit({ ...said, stage, code: child.exitCode, awaitsSignIn: Boolean(signIn) })
    return reason === 'sign-in-needed'
      ? `${host.name} waited for a sign-in, so nothing was done. Try again for a new link.`
      : `${host.name} can’t be reached. ${detail}`
  }
  async function ending(): Promise<number> {
    await once(child, 'close')
    clearTimeout(killer)
    clearTimeout(deadline)
    stopped.removeEventListener('abort', stop)
    if (signal?.aborted) throw new Cancelled('Cancelled.')
    if (stdout.login() !== null) throw new Refused(whyNoLogin())
    if (stopped.aborted) throw new Unconfirmed(`${host.name} did not finish within ${formatDuration(timeout)}.`)
    const status = stderr.status()
    // Where ssh itself failed, the status may have overtaken the last of the output.
    if (status === null || child.exitCode !== 0) throw new Unconfirmed(`The link to ${host.name} was cut.`)
    return status
  }

  stopped.addEventListener('abort', stop)
  if (stopped.aborted) stop()
  for (const stream of [child.stdout, child.stderr]) stream.on('data', noticeSignIn)
  // The exit that follows a failed write says why.
  child.stdin.on('error', () => {})
  // A ProxyCommand, or a daemon that the script started, can keep the pipes open.
  child.on('exit', () => setTimeout(() => setImmediate(release), second).unref())
  child.stdin.write(openingLine(mark))
  const ended = ending()
  await Promise.race([stdout.begun, ended]).finally(() => signIn?.end?.())
  if (signIn) allow(timeout)
  child.stdin.write(lineFor(script, args))
  return { stdin: child.stdin, stdout: stdout.output, stderr: stderr.output, ended }
}

/** Runs a script to its end. Only the last few megabytes of its output are kept. It rejects as `startScript` and `ended` do. */
export async function runScript(host: Host, script: string, options: RunOptions = {}): Promise<ScriptResult> {
  const { input } = options
  const running = await startScript(host, input === undefined ? `${endWithStdin}\n${script}` : script, options)
  if (input !== undefined) running.stdin.end(input)
  async function collect(stream: 'stdout' | 'stderr'): Promise<string> {
    let kept = ''
    for await (const piece of running[stream].setEncoding('utf8')) {
      const text = String(piece)
      kept = (kept + text).slice(-mostKept)
      options.onOutput?.(text, stream)
    }
    return kept
  }
  const [status, stdout, stderr] = await Promise.all([running.ended, collect('stdout'), collect('stderr')])
  return { status, stdout, stderr }
}
