/** Runs the commands of one verification. What one starts in the background serves the next, and ends with the last. */
import { type ChildProcess, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import type { Writable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { second } from '../../../shared/duration.ts'
import type { VerifyStep } from '../../../shared/verify.ts'
import { composeProject } from './docker.ts'

const grace = 2 * second
/** How long to wait for the rest of a command's output, which a process that it left running keeps open. */
const drain = second / 5
const keptOutput = 16_000
/** A runner names its failures anywhere in its output. */
const keptOfRerun = 4_000_000
const markName = 'VANTAGE_VERIFY'

/** The first line waits on a pipe from this process, and so ends the group even if this process is killed outright. */
const guarded = `(trap '' TERM; read -r _ <&3; kill -9 0) >/dev/null 2>&1 &
export ${markName}="$2"
exec /bin/sh -c "$1" 3<&-`

export interface Ending {
  status: number
  /** The end of what it printed, on stdout and stderr. */
  output: string
}

export class Commands {
  readonly #mark: string
  readonly #environment: NodeJS.ProcessEnv
  readonly #output: Writable
  readonly #groups: ChildProcess[] = []

  /** `output` gets the commands' stdout. Their stderr goes to this process's own. */
  constructor(scratch: string, environment: NodeJS.ProcessEnv, output: Writable) {
    // From the folder's name, a later run can find what a killed one left running.
    this.#mark = path.basename(scratch)
    this.#output = output
    this.#environment = environment
  }

  /** Whether a command has left a process running. */
  get hasLeftProcess(): boolean {
    return marked(this.#mark).length > 0
  }

  /** A rerun keeps more of its output, and takes no result from a cache. */
  async run({ command, folder }: VerifyStep, copy: string, stop: AbortSignal, isRerun = false): Promise<Ending> {
    const GOFLAGS = `${this.#environment.GOFLAGS ?? ''} -count=1`.trim()
    const uncached = isRerun && { GOFLAGS, TURBO_FORCE: 'true', NX_SKIP_NX_CACHE: 'true' }
    const kept = isRerun ? keptOfRerun : keptOutput
    const child = spawn('/bin/sh', ['-c', guarded, 'sh', command, this.#mark], {
      cwd: path.join(copy, folder),
      env: { COMPOSE_PROJECT_NAME: composeProject(this.#mark, copy, folder), ...this.#environment, ...uncached },
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    })
    this.#groups.push(child)
    const pieces: Buffer[] = []
    let size = 0
    const passOn = (to: Writable) => (piece: Buffer) => {
      pieces.push(piece)
      size += piece.length
      while (size - (pieces[0]?.length ?? 0) >= kept) size -= pieces.shift()?.length ?? 0
      to.write(piece)
    }
    child.stdout?.on('data', passOn(this.#output))
    child.stderr?.on('data', passOn(process.stderr))
    const drained = Promise.all(
      [child.stdout, child.stderr].map((stream) => new Promise((resolve) => stream?.on('close', resolve))),
    )
    let timer: NodeJS.Timeout | undefined
    const end = (): void => {
      signal(groupsOf([child]), 'SIGTERM')
      timer = setTimeout(() => signal(groupsOf([child]), 'SIGKILL'), grace)
    }
    if (stop.aborted) end()
    stop.addEventListener('abort', end)
    try {
      await once(child, 'exit')
      await Promise.race([drained, sleep(drain)])
      const status = child.exitCode ?? 128 + os.constants.signals[child.signalCode ?? 'SIGKILL']
      return { status, output: Buffer.concat(pieces).subarray(-kept).toString() }
    } finally {
      stop.removeEventListener('abort', end)
      clearTimeout(timer)
    }
  }

  async endAll(): Promise<void> {
    // While its guard holds the pipe open, a group's number can't have gone to another process.
    const groups = (): number[] => groupsOf(this.#groups.filter(({ stdio }) => stdio[3]?.destroyed === false))
    const deadline = Date.now() + grace
    let left = marked(this.#mark)
    signal([...groups(), ...left], 'SIGTERM')
    while (left.length > 0 && Date.now() < deadline) {
      await sleep(100)
      left = marked(this.#mark)
    }
    signal([...groups(), ...left], 'SIGKILL')
    for (const stream of this.#groups.flatMap(({ stdio }) => stdio)) stream?.destroy()
  }
}

function groupsOf(leaders: ChildProcess[]): number[] {
  return leaders.flatMap(({ pid }) => (pid === undefined ? [] : -pid))
}

function signal(targets: number[], name: NodeJS.Signals): void {
  for (const target of targets) {
    try {
      process.kill(target, name)
    } catch {
      // It has ended.
    }
  }
}

/** A daemon leaves its process group, but keeps its environment. */
function marked(mark: string): number[] {
  const entry = `${markName}=${mark}`
  if (process.platform !== 'linux') {
    const { stdout } = spawnSync('ps', ['-xEww', '-o', 'pid=,command='], { encoding: 'utf8', maxBuffer: Infinity })
    return (stdout ?? '').split('\n').flatMap((line) => (line.includes(entry) ? Number.parseInt(line) || [] : []))
  }
  return fs.readdirSync('/proc').flatMap((name) => {
    try {
      return /^\d+$/.test(name) && fs.readFileSync(`/proc/${name}/environ`).includes(entry) ? Number(name) : []
    } catch {
      // It has ended, or is another user's.
      return []
    }
  })
}
