/** Runs one command in a process group of its own, which never outlives it. */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import os from 'node:os'
import { second } from '../../../shared/duration.ts'

const grace = 2 * second

/** The first line waits on a pipe from this process, and so ends the group even if this process is killed outright. */
const guarded = `(trap '' TERM; read -r _ <&3; kill -9 0) >/dev/null 2>&1 &
exec /bin/sh -c "$1" 3<&-`

/** Resolves to the exit status. The output goes straight to this process's own. */
export async function runCommand(
  command: string,
  cwd: string,
  env: NodeJS.ProcessEnv,
  stop: AbortSignal,
): Promise<number> {
  const child = spawn('/bin/sh', ['-c', guarded, 'sh', command], {
    cwd,
    env,
    detached: true,
    stdio: ['ignore', 'inherit', 'inherit', 'pipe'],
  })
  const signalGroup = (signal: NodeJS.Signals): void => {
    try {
      if (child.pid !== undefined) process.kill(-child.pid, signal)
    } catch {
      // The group has ended.
    }
  }
  let timer: NodeJS.Timeout | undefined
  const end = (): void => {
    signalGroup('SIGTERM')
    timer = setTimeout(() => signalGroup('SIGKILL'), grace)
  }
  stop.addEventListener('abort', end)
  try {
    await once(child, 'exit')
    return child.exitCode ?? 128 + os.constants.signals[child.signalCode ?? 'SIGKILL']
  } finally {
    stop.removeEventListener('abort', end)
    clearTimeout(timer)
    signalGroup('SIGKILL')
    child.stdio[3]?.destroy()
  }
}
