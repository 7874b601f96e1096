/**
 * Says on stderr what a command is waiting for, once it has been silent for a while. A terminal gets one line that is
 * rewritten, and anything else a new line every few seconds.
 */
import { second } from '../../shared/duration.ts'
import { oneLine } from '../../shared/excerpt.ts'
import type { Files } from '../../shared/observation.ts'
import { formatShare } from '../../shared/wording.ts'

interface Wait {
  task: string
  /** How far the present step has got. */
  step: (() => string) | null
  began: number
  nextAt: number
  isOnScreen: boolean
  timer: NodeJS.Timeout
}

const pace = { terminal: { after: second, every: 100 }, other: { after: 2 * second, every: 5 * second } }

let wait: Wait | null = null

const paceNow = (): { after: number; every: number } => (process.stderr.isTTY ? pace.terminal : pace.other)

export function startProgress(task: string): void {
  endProgress()
  const began = performance.now()
  const timer = setInterval(tick, pace.terminal.every).unref()
  wait = { task, step: null, began, nextAt: began + paceNow().after, isOnScreen: false, timer }
}

/** With null, the line names the whole task again. */
export function showProgress(step: (() => string) | null): void {
  if (wait) wait.step = step
  tick()
}

/** Call before other output. The line comes back after the next silence. */
export function clearProgress(): void {
  if (!wait) return
  if (wait.isOnScreen) process.stderr.write('\r\u001b[K')
  wait.isOnScreen = false
  wait.nextAt = performance.now() + paceNow().after
}

export function endProgress(): void {
  clearProgress()
  clearInterval(wait?.timer)
  wait = null
}

/** For work that has the terminal to itself, such as a question. */
export async function withoutProgress<Result>(work: () => Promise<Result>): Promise<Result> {
  const task = wait?.task
  endProgress()
  try {
    return await work()
  } finally {
    if (task !== undefined) startProgress(task)
  }
}

/** Blocking reads let no timer run, so these files keep the line going themselves. */
export function withProgress(files: Files): Files {
  return { ...files, read: (...given) => (tick(), files.read(...given)) }
}

export function showAudited(bytes: number, total: number): void {
  if (total === 0) return
  const done = Math.min(bytes, total)
  showProgress(
    () => `Auditing: ${Math.round(done / 1e6)} of ${Math.round(total / 1e6)} MB, ${formatShare(done / total)}`,
  )
}

function tick(): void {
  const now = performance.now()
  if (!wait || now < wait.nextAt) return
  const { isTTY, columns } = process.stderr
  const line = `${oneLine(wait.step?.() ?? wait.task)}… ${Math.round((now - wait.began) / second)} s`
  wait.nextAt = now + paceNow().every
  wait.isOnScreen = isTTY
  // A line that wraps can't be written over.
  process.stderr.write(isTTY ? `\r${line.slice(0, (columns || 80) - 1)}\u001b[K` : `${line}\n`)
}
