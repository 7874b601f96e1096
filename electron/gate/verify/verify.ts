/** Runs a project's set-up and checks in a copy that holds only what git would commit. */
import fs from 'node:fs'
import type { Writable } from 'node:stream'
import { formatDuration, minute } from '../../../shared/duration.ts'
import { messageOf } from '../../../shared/errors.ts'
import { excerpt } from '../../../shared/excerpt.ts'
import { someOf, stepWords, type VerifyRun, type VerifyStep } from '../../../shared/verify.ts'
import { fileReceipt, packageOf, type Result, top } from '../receipts.ts'
import type { Repository } from '../repository.ts'
import { makeScratch, removeScratch, teardownFile } from '../scratch.ts'
import { filesLeftOut } from '../tree.ts'
import { lacksProgram, noAnswer, provenBy } from './answer.ts'
import { lackedFile } from './done-when.ts'
import { cleanEnvironment } from './environment.ts'
import { killedRuns, noteTeardown, occupy, type Teardown } from './killed-runs.ts'
import { prepare, type Prepared, type Subject } from './prepare.ts'
import { relocated } from './relocate.ts'
import { Commands, type Ending } from './run.ts'
import type { SessionWork } from './without/base.ts'
import { Copy } from './without/copy.ts'
import { runWithoutChange, workNotPassed } from './without/without.ts'

export interface RunOptions {
  timeout: number | null
  environment: NodeJS.ProcessEnv
  dataFolder: string
  interrupt: AbortSignal
  /** Gets the commands' stdout. */
  output: Writable
  onCommand(text: string): void
  /** Also runs the checks without the change. */
  withoutChange?: boolean
  /** The session whose work it is. */
  session?: SessionWork
}

export type Verification = Pick<
  VerifyRun,
  'tree' | 'checks' | 'ran' | 'result' | 'failure' | 'notes' | 'doneWhen' | 'withoutChange'
>

/** Filled in as the steps run. */
type Progress = Pick<Verification, 'ran' | 'withoutChange'> & {
  /** The commands of the Done when that were run. */
  asked: { step: VerifyStep; failure: Failure | null }[]
}

interface Failure {
  text: string
  /** Null if no command was run. */
  step: VerifyStep | null
  /** A check ran to its end, and so it is the work that failed. */
  decisive: boolean
}

const defaultTimeout = 15 * minute
const teardownTimeout = minute
/** Tests may hang without the change. The floor allows for a first run that came from a cache. */
const rerunLimit = { times: 10, atLeast: minute }

/** The copy lasts until `work` ends. */
export async function withPrepared<Value>(
  repository: Repository,
  subject: Subject,
  work: (prepared: Prepared) => Promise<Value>,
): Promise<Value> {
  const scratch = makeScratch(repository.root)
  const release = occupy(scratch)
  try {
    return await work(prepare(repository, subject, scratch))
  } finally {
    removeScratch(scratch)
    release()
  }
}

/** Null if it was interrupted. */
export async function runPrepared(prepared: Prepared, options: RunOptions): Promise<Verification | null> {
  const { repository, scratch, tree, steps, leaks, notes } = prepared
  notes.push(...(await clearKilledRuns(repository, options)))
  const environment = cleanEnvironment(options.environment, repository.root, scratch, prepared.env)
  const progress: Progress = { ran: [], asked: [], ...(options.withoutChange && { withoutChange: workNotPassed }) }
  const leak = `the link ${excerpt(leaks.join(', '))} leads into this working tree, which no other checkout has`
  const failure =
    leaks.length > 0
      ? { text: leak, step: null, decisive: false }
      : await runSteps(prepared, new Commands(scratch, environment, options.output), options, progress)
  if (options.interrupt.aborted) return null

  const outcome = outcomeOf(prepared, failure, progress)
  const leftOut = outcome.result === 'passed' || prepared.snapshot ? [] : filesLeftOut(repository, tree)
  if (leftOut.length > 0) notes.push(`Left out, as git would not commit them: ${someOf(leftOut, 8)}.`)
  // The receipt is for the project's checks alone.
  if (prepared.covered.length > 0) {
    const checks = steps.filter(({ stage }) => stage === 'checks').map((step) => shown(step, prepared))
    try {
      const run = { tree: tree.hash, at: Date.now(), checks, packages: resultsOf(prepared, failure) }
      fileReceipt(repository, options.dataFolder, run)
    } catch (error) {
      notes.push(messageOf(error))
    }
  }
  return { tree: tree.hash, ...outcome, notes }
}

/** Of the project's checks and the Done when together. */
function outcomeOf(
  prepared: Prepared,
  ofChecks: Failure | null,
  { asked, ...progress }: Progress,
): Omit<Verification, 'tree' | 'notes'> {
  const failures = [ofChecks, ...asked.map(({ failure }) => failure)].filter((each) => each !== null)
  const failure = failures.find(({ decisive }) => decisive) ?? failures[0]
  const own = asked.filter(({ step }) => step.stage === 'done-when')
  const telling = own.filter((each) => each.failure === (failure ?? null))
  const doneWhen = asked
    .filter((each) => each.failure?.decisive !== false)
    .map((each) => ({ command: each.step.command, result: each.failure ? 'failed' : 'passed' }) as const)
  return {
    ...progress,
    checks: prepared.steps
      .filter(({ stage }) => stage === 'checks' || stage === 'done-when')
      .map((step) => shown(step, prepared)),
    ran: [
      ...progress.ran,
      ...telling.map(({ step }) => ({ ...step, command: shown(step, prepared), proves: ['run' as const] })),
    ],
    result: failure ? (failure.decisive ? 'failed' : 'unfinished') : 'passed',
    failure: failure?.text ?? null,
    ...(doneWhen.length > 0 && { doneWhen }),
  }
}

/** A run ends at its first failure, which is that of one package. One that gave no answer leaves all as it was. */
function resultsOf({ packages, covered }: Prepared, failure: Failure | null): Record<string, Result> {
  const failed = failure?.step ? packageOf(failure.step.folder, covered) : top
  const resultOf = (folder: string): Result => {
    if (!covered.includes(folder) || failure?.decisive === false) return 'unchecked'
    if (failure === null) return 'passed'
    return folder === failed || failed === top ? 'failed' : 'unchecked'
  }
  return Object.fromEntries(packages.map((folder) => [folder, resultOf(folder)]))
}

function inCopy(step: VerifyStep, { roots, copy }: Prepared): VerifyStep {
  return step.stage === 'done-when' ? { ...step, command: relocated(step.command, roots, copy) } : step
}

function shown(step: VerifyStep, { packages }: Prepared): string {
  return excerpt(packages.length === 1 ? step.command : stepWords(step))
}

/** Resolves to the failure of the set-up or of a check. The Done when runs after a failed check too, and the teardown whatever happened. */
async function runSteps(
  prepared: Prepared,
  commands: Commands,
  options: RunOptions,
  progress: Progress,
): Promise<Failure | null> {
  const { repository, scratch, copy, steps, env } = prepared
  const limit = options.timeout ?? prepared.timeout ?? defaultTimeout
  const stop = AbortSignal.any([AbortSignal.timeout(limit), options.interrupt])
  const last = steps.filter(({ stage }) => stage === 'teardown')
  const teardown = { commonFolder: repository.commonFolder, copy, steps: last, env }
  noteTeardown(scratch, teardown)
  const { ran } = progress
  const trial = options.withoutChange && { copy: new Copy(prepared), hasService: false }
  const took = new Map<VerifyStep, number>()
  const rerun = async (step: VerifyStep, label: string): Promise<Ending> => {
    options.interrupt.throwIfAborted()
    const command = shown(step, prepared)
    const allowed = Math.max(rerunLimit.atLeast, rerunLimit.times * (took.get(step) ?? limit))
    const own = options.timeout ?? Math.min(limit, allowed)
    const stopRerun = AbortSignal.any([AbortSignal.timeout(own), options.interrupt])
    options.onCommand(`${command}  # ${label}`)
    const ending = await commands.run(step, copy, stopRerun, true)
    if (stopRerun.aborted) throw new Error(endingOf(command, ending, stopRerun, own))
    return ending
  }
  try {
    let failed: Failure | null = null
    for (const step of steps.filter(({ stage }) => stage !== 'teardown')) {
      if (failed && !step.fromPrompt) continue
      if (trial && step.stage !== 'setup' && ran.length === 0) {
        trial.copy.noteSetUp()
        trial.hasService = commands.hasLeftProcess
      }
      const command = shown(step, prepared)
      options.onCommand(command)
      const started = Date.now()
      const ending = await commands.run(inCopy(step, prepared), copy, stop)
      took.set(step, Date.now() - started)
      const failure = failureOf(prepared, step, ending, stop, limit)
      if (step.fromPrompt) progress.asked.push({ step, failure })
      if (step.stage === 'checks' && !failed) ran.push({ ...step, command, proves: provenBy(step.command, ending) })
      if (step.stage !== 'done-when') failed ??= failure
      if (stop.aborted || (failed && step.stage === 'setup')) return failed
    }
    if (failed) return failed
    const session = options.session ?? null
    if (trial) progress.withoutChange = await runWithoutChange({ ...trial, prepared, session, passed: ran, run: rerun })
    return null
  } finally {
    const faults = await tearDown(teardown, commands, options)
    prepared.notes.push(...faults.map((text) => `The teardown failed: ${text}.`))
    fs.rmSync(teardownFile(scratch), { force: true })
    await commands.endAll()
  }
}

function failureOf(
  prepared: Prepared,
  step: VerifyStep,
  ending: Ending,
  stop: AbortSignal,
  limit: number,
): Failure | null {
  if (!stop.aborted && ending.status === 0) return null
  const text = endingOf(shown(step, prepared), ending, stop, limit)
  const lacked =
    step.stage === 'done-when' && lackedFile(inCopy(step, prepared), prepared.repository.root, prepared.copy)
  if (lacked) return { step, decisive: false, text: `${text}, and the clean checkout lacks ${excerpt(lacked)}` }
  const decisive = !stop.aborted && step.stage !== 'setup' && !noAnswer(ending) && !lacksProgram(step.command, ending)
  return { step, decisive, text }
}

function endingOf(command: string, ending: Ending, stop: AbortSignal, limit: number): string {
  return stop.aborted
    ? `\`${command}\` was stopped at the time limit of ${formatDuration(limit)}`
    : `\`${command}\` ${noAnswer(ending) ?? `ended with exit status ${ending.status}`}`
}

/** Resolves to what went wrong. */
async function tearDown({ copy, steps }: Teardown, commands: Commands, options: RunOptions): Promise<string[]> {
  const faults: string[] = []
  for (const step of steps) {
    const [command, stop] = [excerpt(stepWords(step)), AbortSignal.timeout(teardownTimeout)]
    options.onCommand(command)
    try {
      const ending = await commands.run(step, copy, stop)
      if (stop.aborted || ending.status !== 0) faults.push(endingOf(command, ending, stop, teardownTimeout))
    } catch (error) {
      faults.push(messageOf(error))
    }
  }
  return faults
}

/** This comes before the set-up, which needs the ports that a killed run's services hold. Resolves to notes. */
async function clearKilledRuns({ root, commonFolder }: Repository, options: RunOptions): Promise<string[]> {
  const notes: string[] = []
  for (const { scratch, teardown } of killedRuns(root)) {
    // The user asked for the commands of this repository, and of no other.
    if (teardown && teardown.commonFolder !== commonFolder) continue
    const release = occupy(scratch)
    try {
      const environment = teardown ? cleanEnvironment(options.environment, root, scratch, teardown.env) : {}
      const commands = new Commands(scratch, environment, options.output)
      if (teardown) {
        const faults = await tearDown(teardown, commands, options)
        const outcome = faults.length > 0 ? `failed: ${faults.join('; ')}` : 'was run first'
        notes.push(`An earlier run was killed. Its teardown ${outcome}.`)
      }
      await commands.endAll()
      removeScratch(scratch)
    } catch (error) {
      notes.push(`An earlier run was killed, and ${scratch} could not be cleared away: ${messageOf(error)}`)
    } finally {
      release()
    }
  }
  return notes
}
