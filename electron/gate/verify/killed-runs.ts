/** A run that is killed outright leaves its checkout and its services. This is how the next run finds them. */
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import * as z from 'zod'
import { codeOf } from '../../../shared/errors.ts'
import { verifyStepSchema } from '../../../shared/verify-schema.ts'
import { ownScratches, teardownFile, temporaryFolders } from '../scratch.ts'

const teardownSchema = z.object({
  /** What the worktrees of its repository share. */
  commonFolder: z.string(),
  copy: z.string(),
  steps: z.array(verifyStepSchema),
  /** Only the names, as the values may be secret. */
  env: z.array(z.string()),
})
export type Teardown = z.infer<typeof teardownSchema>

export interface KilledRun {
  scratch: string
  teardown: Teardown | null
}

const { O_NONBLOCK, O_RDONLY, O_WRONLY } = fs.constants

/** A run keeps this named pipe open. A process id would not do, as a sandbox has ids of its own. */
const pipeOf = (scratch: string): string => path.join(scratch, 'running')

/** Marks the folder as in use until the result is called, or this process ends. */
export function occupy(scratch: string): () => void {
  const fresh = `${pipeOf(scratch)}-${process.pid}`
  // Without a pipe the folder is never taken for a killed run's, and goes by its age.
  if (spawnSync('mkfifo', [fresh]).status !== 0) return () => {}
  const pipe = fs.openSync(fresh, O_RDONLY | O_NONBLOCK)
  fs.renameSync(fresh, pipeOf(scratch))
  return () => fs.closeSync(pipe)
}

function wasKilled(scratch: string): boolean {
  try {
    fs.closeSync(fs.openSync(pipeOf(scratch), O_WRONLY | O_NONBLOCK))
    return false
  } catch (error) {
    return codeOf(error) === 'ENXIO'
  }
}

export function noteTeardown(scratch: string, teardown: Teardown): void {
  if (teardown.steps.length > 0) fs.writeFileSync(teardownFile(scratch), JSON.stringify(teardown))
}

function teardownIn(scratch: string): Teardown | null {
  try {
    return teardownSchema.parse(JSON.parse(fs.readFileSync(teardownFile(scratch), 'utf8')))
  } catch {
    // It has none, or was killed before its first command.
    return null
  }
}

/** Each is looked at only when it is asked for, as another run may have taken it meanwhile. */
export function* killedRuns(root: string): Generator<KilledRun> {
  for (const scratch of temporaryFolders(root).flatMap(ownScratches))
    if (wasKilled(scratch)) yield { scratch, teardown: teardownIn(scratch) }
}
