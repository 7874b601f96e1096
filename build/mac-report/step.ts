/** Runs one step of the report, which may fail or hang without harm to the next. */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { messageOf } from '../../shared/errors.ts'

export interface Outcome {
  result: 'passed' | 'FAILED' | 'skipped'
  /** How long it took, or why it failed or was skipped. */
  note: string
  output?: string
}

/** In milliseconds: the time that a step gets to clean up after SIGTERM. */
const timeToLeave = 5000

export async function runStep(
  [program = '', ...args]: string[],
  seconds: number,
  stop?: AbortSignal,
): Promise<Outcome> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'vantage-step-'))
  // A pipe would stay open for as long as anything that the step left running.
  const file = path.join(folder, 'output')
  const output = fs.openSync(file, 'a')
  const began = performance.now()
  const late = new AbortController()
  const deadline = setTimeout(() => late.abort(), seconds * 1000)
  const stopped = AbortSignal.any([late.signal, ...(stop ? [stop] : [])])
  const child = spawn(program, args, { stdio: ['ignore', output, output], detached: true })
  let killer: NodeJS.Timeout | undefined

  function signalGroup(signal: NodeJS.Signals): void {
    try {
      if (child.pid !== undefined) process.kill(-child.pid, signal)
    } catch {
      // The group is already gone.
    }
  }
  function end(): void {
    signalGroup('SIGTERM')
    killer = setTimeout(signalGroup, timeToLeave, 'SIGKILL')
  }
  function fault(): string | null {
    if (stopped.aborted) return stop?.aborted ? 'it was interrupted' : `it did not end within ${seconds} s`
    return child.exitCode === 0 ? null : `it ended with ${child.signalCode ?? `status ${child.exitCode}`}`
  }

  stopped.addEventListener('abort', end)
  const why = await once(child, 'exit').then(fault, messageOf)
  stopped.removeEventListener('abort', end)
  clearTimeout(deadline)
  clearTimeout(killer)
  signalGroup('SIGKILL')
  fs.closeSync(output)
  const printed = fs.readFileSync(file, 'utf8')
  fs.rmSync(folder, { recursive: true })
  return why === null
    ? { result: 'passed', note: `${Math.round((performance.now() - began) / 1000)} s`, output: printed }
    : { result: 'FAILED', note: why, output: printed }
}
