/** Which of the edited files a run speaks for, and whether its failure is a fact about them. */
import { baseName, isTooling } from '../read/files.ts'
import { canReach, languageOfFile, packageOf } from '../read/reach.ts'
import type { WorkEvidence } from './evidence.ts'
import { exercises, hasPassed } from './failures.ts'
import type { Run } from './proofs.ts'

/** Other packages load these, so their checks may well reach them. */
const library = /(^|[/_-])(shared|common|core|utils?|libs?|types)$/
const entryPoint = /^(main|__main__|app|cli|index|server|start|run|dev)$/

const filesOf = ({ changes }: WorkEvidence): string[] => changes.flatMap(({ edit }) => edit.files)

function isInScope({ step: { folders, names } }: Run, file: string): boolean {
  // The package at the project's root can have any name.
  if (names ? /^((src|lib|tests?)\/|[^/]+$)/.test(file) : !folders) return true
  const isNamed = (name: string): boolean =>
    file.split('/').some((part) => `-${name}-`.includes(`-${part}-`) || `-${part}-`.includes(`-${name}-`))
  return !!folders?.some((folder) => `/${file}`.includes(folder.replace(/^\/?(.*)/, '/$1/'))) || !!names?.some(isNamed)
}

/** Where all of the work lies in other packages than those that it ran in: the names of the latter. */
export function ranElsewhere(run: Run, work: WorkEvidence): string | null {
  const isOutside = (file: string): boolean => {
    const own = packageOf(file)
    return own !== '' && !library.test(own) && !isInScope(run, file)
  }
  const files = filesOf(work)
  return files.length > 0 && files.every(isOutside) ? (run.step.names ?? run.step.folders ?? []).join(', ') : null
}

/** The edited code that no pass has covered since. Configuration and data can be read from anywhere. */
export function leftOut({ changes, earlier, beside, runs }: WorkEvidence): string[] {
  const passes = [...earlier, ...beside, ...runs].filter((run) => hasPassed(run) && exercises(run))
  const covers = (run: Run, file: string): boolean =>
    canReach(run.step.language ?? run.step.usualLanguage, file) && isInScope(run, file)
  const files = changes.flatMap(({ edit, step, place }) =>
    step.rewords ? [] : edit.files.filter((file) => !passes.some((run) => run.place > place && covers(run, file))),
  )
  return [...new Set(files)].filter((file) => languageOfFile(file) !== undefined && !isTooling(file))
}

/** Why a failure is no fact about the work. Null for tests, a build, CI or the project's own program. */
export function whyNoRealCheck(run: Run, work: WorkEvidence): string | null {
  const { step, proves } = run
  if (run.by !== 'agent') return null
  if (step.inconclusive) return step.inconclusive
  if (proves[0] === 'lint') return work.aim === 'lint' ? null : 'lint does not show whether the code works'
  const files = filesOf(work).map(baseName)
  if (step.blames?.some((name) => files.includes(name))) return null
  if (ranElsewhere(run, work) !== null) return 'it ran in another package than the edits'
  if (proves[0] !== 'run') return null
  // A result that was read from a log later is that of a server or a job that was left running.
  if (step.result !== 'failed') return 'only its log says so'
  // No stack trace would name an edit to data or configuration.
  if (step.blames?.length && files.every((file) => !languageOfFile(file))) return null
  const isOwn = step.script === undefined || files.includes(step.script) || (!step.script.includes('.') && !step.task)
  return isOwn || entryPoint.test(step.script?.replace(/\.\w+$/, '') ?? '')
    ? null
    : 'nothing ties that script to the edits'
}
