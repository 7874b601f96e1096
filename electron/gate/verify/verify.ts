/** Runs a project's set-up and checks in a copy that holds only what git would commit. */
import fs from 'node:fs'
import path from 'node:path'
import { formatDuration, minute } from '../../../shared/duration.ts'
import { messageOf } from '../../../shared/errors.ts'
import { excerpt } from '../../../shared/excerpt.ts'
import { actionsOf } from '../../audit/commands/actions.ts'
import { receiptFolders, saveReceipt } from '../receipts.ts'
import { type Repository, requireRepository } from '../repository.ts'
import { makeScratch, removeScratch } from '../scratch.ts'
import { buildTree, filesLeftOut, type Scope } from '../tree.ts'
import { checkOut } from './checkout.ts'
import { cleanEnvironment } from './environment.ts'
import { type Project, projectFiles, readProject } from './project.ts'
import { runCommand } from './run.ts'

export interface VerifyRequest {
  cwd: string
  scope: Scope
  /** Runs in place of the project's checks. */
  command: string | null
  timeout: number | null
  environment: NodeJS.ProcessEnv
  dataFolder: string
  interrupt: AbortSignal
  onProgress(text: string): void
}

export interface Verification {
  tree: string
  checks: string[]
  /** Null if every command passed. */
  failure: string | null
  notes: string[]
}

interface Step {
  command: string
  cwd: string
}

const defaultTimeout = 15 * minute

/** Null if it was interrupted. */
export async function verifyTree(request: VerifyRequest): Promise<Verification | null> {
  const repository = requireRepository(request.cwd, request.environment)
  const scratch = makeScratch(repository.root)
  try {
    return await verifyIn(scratch, repository, request)
  } finally {
    removeScratch(scratch)
  }
}

async function verifyIn(scratch: string, repository: Repository, request: VerifyRequest): Promise<Verification | null> {
  const { command, scope } = request
  const tree = buildTree(repository, scope, scratch)
  const top = path.join(scratch, 'work', path.basename(repository.root))
  const { emptySubmodules, leaks } = checkOut(repository, tree, top, scratch)
  const here = path.join(top, path.relative(repository.root, fs.realpathSync(request.cwd)))
  if (command !== null && !fs.existsSync(here)) throw new Error(`Git would commit nothing in ${request.cwd}.`)
  const { folder, project } = projectAround(top, here)
  const checks = command === null ? project.checks : [command]
  const notes = emptySubmodules.map((name) => `The submodule ${name} is not checked out here, so it was left empty.`)
  for (const name of projectFiles)
    if (fs.existsSync(path.join(repository.root, name)) && !fs.existsSync(path.join(top, name)))
      notes.push(`${name} was not used, as git does not track it. Run \`git add ${name}\`.`)
  if (checks.length === 0) throw new Error([noChecks, ...notes].join('\n'))

  const steps = [
    ...project.setup.map((each) => ({ command: each, cwd: folder })),
    ...checks.map((each) => ({ command: each, cwd: command === null ? folder : here })),
  ]
  const environment = cleanEnvironment(request.environment, repository.root, scratch, project.env)
  request.onProgress(`Checking the ${scope} files (tree ${tree.hash.slice(0, 10)}) in ${top}`)
  const failure =
    leaks.length > 0
      ? `the link ${leaks.join(', ')} leads into this working tree, which no other checkout has`
      : await runSteps(steps, environment, request.timeout ?? project.timeout ?? defaultTimeout, request)
  if (request.interrupt.aborted) return null

  const leftOut = failure === null ? [] : filesLeftOut(repository, tree)
  if (leftOut.length > 0) {
    const more = leftOut.length > 8 ? ` and ${leftOut.length - 8} more` : ''
    notes.push(`Left out, as git would not commit them: ${leftOut.slice(0, 8).join(', ')}${more}.`)
  }
  if (command === null || standsForChecks(command, project, here === folder)) {
    const receipt = {
      tree: tree.hash,
      passed: failure === null,
      at: Date.now(),
      checks: checks.map((each) => excerpt(each)),
    }
    try {
      saveReceipt(receiptFolders(repository, request.dataFolder), receipt)
    } catch (error) {
      notes.push(messageOf(error))
    }
  } else notes.push(`No receipt for the commit gate: that takes the project’s checks (${project.checks.join(', ')}).`)
  return { tree: tree.hash, checks, failure, notes }
}

const noChecks =
  'No checks were found among the files that git would commit. Name one, as in `vantage verify -- make test`, or commit a .vantage.jsonc with { "checks": ["make test"] }.'

/** The top of the repository speaks for all of it. Where it has no checks, the nearest folder that has some does. */
function projectAround(top: string, here: string): { folder: string; project: Project } {
  const whole = { folder: top, project: readProject(top) }
  for (let folder = here; whole.project.checks.length === 0 && folder !== top; folder = path.dirname(folder)) {
    const project = readProject(folder)
    if (project.checks.length > 0) return { folder, project }
  }
  return whole
}

/** Detected checks are a guess, so any command that runs the code may replace them. Declared ones must all be run. */
function standsForChecks(command: string, { checks, declared }: Project, atTop: boolean): boolean {
  if (checks.length === 0 || (atTop && command === checks.join(' && '))) return true
  const runsCode = actionsOf(command, []).some(
    (action) =>
      action.kind === 'check' && ['tests', 'run'].includes(action.strength) && action.statusShows && !action.negated,
  )
  return runsCode && !declared
}

/** Why the first failing step failed, or null. */
async function runSteps(
  steps: Step[],
  environment: NodeJS.ProcessEnv,
  limit: number,
  request: VerifyRequest,
): Promise<string | null> {
  const deadline = AbortSignal.timeout(limit)
  const stop = AbortSignal.any([deadline, request.interrupt])
  for (const { command, cwd } of steps) {
    const shown = excerpt(command)
    request.onProgress(`$ ${shown}`)
    const status = await runCommand(command, cwd, environment, stop)
    if (stop.aborted) return `\`${shown}\` was stopped at the time limit of ${formatDuration(limit)}`
    if (status !== 0) return `\`${shown}\` ended with exit status ${status}`
  }
  return null
}
