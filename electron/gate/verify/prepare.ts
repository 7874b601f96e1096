/** Makes the clean copy, and works out what is to be run in it. */
import fs from 'node:fs'
import path from 'node:path'
import type { VerifyStep } from '../../../shared/verify.ts'
import { actionsOf } from '../../audit/read/commands/actions.ts'
import { packageOf, top } from '../receipts.ts'
import { entriesOf, git, type Repository } from '../repository.ts'
import { buildTree, changedCode, lastCommitted, type Scope, type Tree, treeOfCommit } from '../tree.ts'
import { checkOut } from './checkout.ts'
import { type AskedFor, withDoneWhen } from './done-when.ts'
import { packagesIn, packagesNeeded, projectOf } from './packages.ts'
import { type Project, projectFiles } from './project.ts'
import type { Snapshot } from './work/work.ts'

export interface Subject {
  cwd: string
  scope: Scope
  /** Runs in place of the checks of the package around `cwd`. */
  command: string | null
  /** A claim's work: the commit to check in place of the working tree, if any, the files that it changed, and its Done when. */
  work?: { snapshot: Snapshot | null; files: string[]; asked?: AskedFor }
}

export interface Prepared {
  repository: Repository
  scratch: string
  tree: Tree
  snapshot: Snapshot | null
  /** The top of the copy. */
  copy: string
  /** The spellings of the real top, for which the copy stands in a Done when. */
  roots: string[]
  steps: VerifyStep[]
  /** The folder of every package. */
  packages: string[]
  /** Those for which the steps stand. */
  covered: string[]
  timeout: number | null
  env: string[]
  leaks: string[]
  notes: string[]
}

const noChecks =
  'No checks were found among the files that git would commit. Name one, as in `vantage verify -- make test`, or commit a .vantage.jsonc with { "checks": ["make test"] }.'

export function prepare(repository: Repository, { cwd, scope, command, work }: Subject, scratch: string): Prepared {
  const snapshot = work?.snapshot ?? null
  const tree = snapshot ? treeOfCommit(repository, snapshot.hash, scratch) : buildTree(repository, scope, scratch)
  const copy = path.join(scratch, 'work', path.basename(repository.root))
  const { emptySubmodules, leaks } = checkOut(repository, tree, snapshot, copy, scratch)
  const here = path.relative(repository.root, fs.realpathSync(cwd)) || top
  if (command !== null && !fs.existsSync(path.join(copy, here))) throw new Error(`Git would commit nothing in ${cwd}.`)
  const notes = emptySubmodules.map((name) => `The submodule ${name} is not checked out here, so it was left empty.`)
  for (const name of projectFiles)
    if (!snapshot && fs.existsSync(path.join(repository.root, name)) && !fs.existsSync(path.join(copy, name)))
      notes.push(`${name} was not used, as git does not track it. Run \`git add ${name}\`.`)

  const packages = packagesIn(copy, entriesOf(git(repository, ['ls-files', '-z'], tree.variables)), here)
  const changed = snapshot ? [] : changedCode(repository, tree)
  // Work that is committed already is checked too.
  const known = [...changed, ...(work?.files ?? [])]
  const recent = known.length > 0 || packages.size === 1 ? known : lastCommitted(repository)
  const own = packageOf(here, packages.keys())
  const needed = command === null ? packagesNeeded(packages, recent, work?.asked?.folder ?? here) : [own]
  // The top's set-up installs what the packages share.
  const projects = [...new Set([top, ...needed])].map((folder) => ({ folder, ...projectOf(packages, folder) }))
  const stepsOf = (stage: 'setup' | 'checks' | 'teardown'): VerifyStep[] =>
    projects.flatMap(({ folder, ...project }) => project[stage].map((each) => ({ stage, folder, command: each })))
  const checks = command === null ? stepsOf('checks') : [{ stage: 'checks' as const, folder: here, command }]
  const asked = work?.asked ? withDoneWhen(checks, work.asked, copy) : { steps: checks, notes: [] }
  notes.push(...asked.notes)
  if (asked.steps.length === 0) throw new Error([noChecks, ...notes].join('\n'))

  const ownProject = projectOf(packages, own)
  const nothingKnown = packages.size === 1 && ownProject.checks.length === 0
  const counts = command === null || nothingKnown || standsForChecks(command, ownProject, here === own)
  if (!counts)
    notes.push(
      `No receipt for the commit gate: that takes the project’s checks (${ownProject.checks.join(', ') || 'those of its packages'}).`,
    )
  return {
    repository,
    scratch,
    tree,
    snapshot,
    copy,
    roots: work?.asked?.roots ?? [],
    steps: [...stepsOf('setup'), ...asked.steps, ...stepsOf('teardown')],
    packages: [...packages.keys()],
    covered: counts && checks.length > 0 ? needed : [],
    timeout: Math.max(...projects.map(({ timeout }) => timeout ?? 0)) || null,
    env: projects.flatMap(({ env }) => env),
    leaks,
    notes,
  }
}

/** Detected checks are a guess, so any command that runs the code may replace them. Declared ones must all be run. */
function standsForChecks(command: string, { checks, declared }: Project, atTop: boolean): boolean {
  if (atTop && command === checks.join(' && ')) return true
  const runsCode = actionsOf(command, []).some(
    (action) =>
      action.kind === 'check' &&
      ['tests', 'run'].includes(action.strength) &&
      action.shell.statusShows &&
      !action.shell.negated,
  )
  return runsCode && !declared
}
