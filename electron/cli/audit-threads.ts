/** Audits local sessions on several cores. Every thread has the whole list, and takes the next job that none has taken. */
import fs from 'node:fs'
import os from 'node:os'
import { setFlagsFromString } from 'node:v8'
import { parentPort, Worker, workerData } from 'node:worker_threads'
import { messageOf } from '../../shared/errors.ts'
import type { AgentKind } from '../../shared/vocabulary.ts'
import type { Located } from '../agents/locate.ts'
import { agents } from '../agents/registry.ts'
import { localFiles } from '../probe/local-files.ts'
import type { Grounds } from '../sessions/open.ts'
import { type AuditFormat, bytesOf, type Rendered, renderLineage } from './audit-render.ts'
import { styled, warn } from './output.ts'
import { showAudited } from './progress.ts'

/** Starting a thread and warming its compiler takes about as long as auditing this much. */
const bytesPerThread = 24e6
/** Each thread has a heap of its own. */
const mostThreads = 3
/** In bytes. A smaller session can't have enough turns for its heap to matter. */
const largeSession = 60e6
const resourceLimits = { maxYoungGenerationSizeMb: 12 }

interface Job {
  /** Its place in the output. */
  index: number
  lineage: (Omit<Located, 'agent'> & { kind: AgentKind })[]
}

interface Work {
  jobs: Job[]
  grounds: Grounds
  format: AuditFormat
  /** In shared memory. */
  jobsTaken: Int32Array
  bytesRead: BigInt64Array
}

export async function auditOnThreads(
  lineages: Located[][],
  { grounds, format }: Pick<Work, 'grounds' | 'format'>,
): Promise<Rendered[]> {
  const sizes = lineages.map(bytesOf)
  // V8 lets a heap that keeps growing reach several times what is alive in it.
  if (sizes.some((size) => size > largeSession))
    setFlagsFromString('--heap-growing-percent=20 --semi-space-growth-factor=1')
  const work: Work = {
    // The largest first, so that no thread is left alone with one at the end.
    jobs: lineages
      .map((lineage, index) => ({
        index,
        lineage: lineage.map(({ agent, ...rest }) => ({ ...rest, kind: agent.kind })),
      }))
      .sort((a, b) => (sizes[b.index] ?? 0) - (sizes[a.index] ?? 0)),
    grounds,
    format,
    jobsTaken: new Int32Array(new SharedArrayBuffer(4)),
    bytesRead: new BigInt64Array(new SharedArrayBuffer(8)),
  }
  const results = new Map<number, Rendered>()
  const total = sizes.reduce((sum, size) => sum + size, 0)
  const showProgress = (): void => showAudited(Number(Atomics.load(work.bytesRead, 0)), total)
  // A thread can't see whether the output is a terminal.
  const env = styled('bold', ' ') === ' ' ? process.env : { ...process.env, FORCE_COLOR: '1' }
  const helpers = Array.from({ length: helpersFor(sizes) }, () => {
    try {
      // This is the bundle's own file, whose entry knows when it is on a worker thread.
      const worker = new Worker(new URL(import.meta.url), { workerData: work, env, resourceLimits })
      worker.on('message', ([index, rendered]: [number, Rendered]) => results.set(index, rendered))
      return new Promise((resolve) => worker.on('error', reportThread).on('exit', resolve))
    } catch (error) {
      return Promise.resolve(reportThread(error))
    }
  })
  await takeJobs(work, (index, rendered) => results.set(index, rendered), showProgress)
  const ticker = setInterval(showProgress, 100)
  await Promise.all(helpers)
  clearInterval(ticker)

  // What a failed thread left undone is done here, where the same fault would be reported.
  const all: Rendered[] = []
  const run = { files: localFiles(os.homedir()), ...grounds, onPiece: showProgress }
  for (const [index, lineage] of lineages.entries())
    all.push(results.get(index) ?? (await renderLineage(lineage, format, run)))
  return all
}

function reportThread(error: unknown): void {
  warn(`An audit thread failed, so its sessions are audited without it: ${messageOf(error)}`)
}

/** A thread reserves hundreds of MB of addresses, and V8 ends the whole process if it can't. macOS enforces no such limit. */
function addressesAreLimited(): boolean {
  const limits = '/proc/self/limits'
  return fs.existsSync(limits) && /^Max (?:address space|data size) +\d/m.test(fs.readFileSync(limits, 'utf8'))
}

/** A job can't be split, so only the bytes beside the largest one are work for more threads. */
function helpersFor(sizes: number[]): number {
  if (addressesAreLimited()) return 0
  const beside = sizes.reduce((sum, size) => sum + size, 0) - sizes.reduce((most, size) => Math.max(most, size), 0)
  return Math.min(os.availableParallelism() - 1, mostThreads - 1, Math.floor(beside / bytesPerThread))
}

/** All that a worker thread does. */
export function helpAudit(): Promise<void> {
  return takeJobs(workerData as Work, (...result) => parentPort?.postMessage(result))
}

async function takeJobs(
  { jobs, grounds, format, jobsTaken, bytesRead }: Work,
  onDone: (index: number, rendered: Rendered) => void,
  onPiece?: () => void,
): Promise<void> {
  const files = localFiles(os.homedir(), { blocking: true })
  const onBytes = (count: number): void => {
    Atomics.add(bytesRead, 0, BigInt(count))
    onPiece?.()
  }
  for (let job; (job = jobs[Atomics.add(jobsTaken, 0, 1)]);) {
    const lineage = job.lineage.flatMap(({ kind, ...family }) =>
      agents.filter((agent) => agent.kind === kind).map((agent) => ({ ...family, agent })),
    )
    onDone(job.index, await renderLineage(lineage, format, { files, ...grounds, onPiece: onBytes }))
  }
}
