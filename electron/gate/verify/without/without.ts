/** Runs the checks again with the work's change taken back, to see whether any test notices. */
import { messageOf } from '../../../../shared/errors.ts'
import { excerpt } from '../../../../shared/excerpt.ts'
import { someOf, stepWords, type VerifyRun, type VerifyStep } from '../../../../shared/verify.ts'
import type { WithoutChange } from '../../../../shared/without-change.ts'
import { testSummary } from '../../../audit/read/commands/outcome.ts'
import { readOutput } from '../../../audit/read/commands/output.ts'
import { isProse, isTestFile } from '../../../audit/read/files.ts'
import { entriesOf, git } from '../../repository.ts'
import { noAnswer, provenBy } from '../answer.ts'
import type { Prepared } from '../prepare.ts'
import type { Ending } from '../run.ts'
import { chooseBase, type SessionWork } from './base.ts'
import { type Change, changeSince } from './change.ts'
import type { Copy } from './copy.ts'
import { failedTests } from './failed-tests.ts'

export interface Trial {
  prepared: Prepared
  copy: Copy
  session: SessionWork | null
  /** The checks, which have all passed on the work. */
  passed: VerifyRun['ran']
  /** The set-up left a process running, which may have loaded the work's code. */
  hasService: boolean
  /** `label` says on what it runs. Rejects at the time limit, and when interrupted. */
  run(step: VerifyStep, label: string): Promise<Ending>
}

type Finding = Pick<WithoutChange, 'reason' | 'why'> & { tests?: string[]; check?: VerifyStep }

const mostTests = 50
const without = 'without the change'
/** No later check needs what these make. */
const onlyReads = /\b(?:type-?check|check-types|lint|mypy|pyright|clippy|vet)\b|--noEmit/
const missingFile = /No such file or directory|\bENOENT\b|\bcan(?:no|')t open\b|Could not find '/i

const runsCode = (proves: string[]): boolean => proves.includes('tests') || proves.includes('run')
const quoted = (step: VerifyStep): string => `\`${excerpt(stepWords(step))}\``

export const workNotPassed = resultOf(
  { reason: 'work-not-passed', why: 'the checks must first pass on the work' },
  null,
)

/** Never rejects, since nothing here may cost the work its result. */
export async function runWithoutChange(trial: Trial): Promise<WithoutChange> {
  let base: WithoutChange['base'] = null
  try {
    base = chooseBase(trial.prepared, trial.session)
    if (!base) return resultOf({ reason: 'no-base', why: 'there is no earlier commit to go back to' }, null)
    return resultOf(await compare(trial, changeSince(trial.prepared, base.commit)), base)
  } catch (error) {
    return resultOf({ reason: 'no-answer', why: excerpt(messageOf(error), 300) }, base)
  }
}

function resultOf({ reason, why, tests = [] }: Finding, base: WithoutChange['base']): WithoutChange {
  const result = reason === 'tests-fail' ? 'failed' : reason === 'tests-pass' ? 'passed' : 'inconclusive'
  return { result, reason, why, tests: tests.slice(0, mostTests), base: base && { ...base, why: excerpt(base.why) } }
}

async function compare(trial: Trial, change: Change): Promise<Finding> {
  const { prepared, copy, passed } = trial
  if (change.files.length === 0) return doubtOfPass(trial, change) ?? nothingButTests
  if (!passed.some(({ proves }) => runsCode(proves))) return { reason: 'no-tests', why: 'no check runs any tests' }
  const setUp = copy.wasBuiltBySetUp(change.files) ? prepared.steps.filter(({ stage }) => stage === 'setup') : []
  if (setUp.length > 0 && trial.hasService) return heldByService
  const checks = prepared.steps.filter(({ stage }) => stage === 'checks')
  const runOn = async (tree: string, steps: VerifyStep[], label: string): Promise<Finding> => {
    copy.turnInto(tree, change.files)
    for (const step of setUp)
      if ((await trial.run(step, label)).status !== 0)
        return { reason: 'does-not-build', why: `the set-up builds the code, and ${quoted(step)} fails ${label}` }
    copy.noteSetUp()
    return runChecks(trial, change, steps, label)
  }

  const first = await runOn(change.tree, checks, without)
  if (first.reason === 'tests-pass') return doubtOfPass(trial, change) ?? first
  if (first.reason !== 'tests-fail') return first
  // In this order, neither a test that fails every other time nor one that passes only once looks like a real failure.
  const needed = checks.slice(0, checks.findIndex((step) => step === first.check) + 1)
  const second = await runOn(change.tree, needed, `${without}, again`)
  const tests = first.tests?.filter((name) => second.tests?.includes(name)) ?? []
  const named = someOf(first.tests ?? [])
  if (tests.length === 0)
    return { reason: 'flaky', why: `the tests are flaky, as ${named} failed only once in two runs` }
  const again = await runOn(prepared.tree.hash, needed, 'with the change, again')
  if (again.reason !== 'tests-pass')
    return { reason: 'flaky', why: `the tests are flaky, as ${named} failed, but so did a second run with the change` }
  return { reason: 'tests-fail', why: someOf(tests, 5), tests }
}

const nothingButTests: Finding = { reason: 'only-tests-changed', why: 'nothing but tests changed' }
const heldByService: Finding = {
  reason: 'no-answer',
  why: 'the set-up left a program running, which may still hold the change',
}

/** Why a pass does not show that no test notices. */
function doubtOfPass({ prepared, hasService }: Trial, { files, inline, submodules }: Change): Finding | null {
  if (inline.length > 0) return inSource(inline)
  if (submodules.length > 0)
    return { reason: 'no-answer', why: `the submodule ${excerpt(someOf(submodules))} can’t be taken back` }
  if (files.length === 0) return null
  if (files.every(isProse)) return { ...nothingButTests, why: 'nothing but tests and documents changed' }
  const others = ['ls-files', '-z', '--others', '--exclude-standard']
  const untracked = prepared.snapshot
    ? []
    : entriesOf(git(prepared.repository, others, prepared.tree.variables)).filter(isTestFile)
  if (untracked.length > 0)
    return {
      reason: 'no-answer',
      why: `the tests pass both ways, but git does not track ${excerpt(someOf(untracked))}`,
    }
  return hasService ? heldByService : null
}

function inSource(inline: Change['inline']): Finding {
  const files = excerpt(someOf(inline.map(({ file }) => file)))
  return {
    reason: 'tests-in-source',
    why: `its tests live in the changed source files (${files}), and go back with them`,
  }
}

/** Goes on past a check that shows nothing, since a later one may. */
async function runChecks(trial: Trial, change: Change, steps: VerifyStep[], label: string): Promise<Finding> {
  let doubt: Finding | null = null
  let hasRunCode = false
  const tests: string[] = []
  let check: VerifyStep | undefined
  for (const [at, step] of steps.entries()) {
    const proves = trial.passed[at]?.proves ?? []
    const ending = await trial.run(step, label)
    hasRunCode ||= runsCode(provenBy(step.command, ending))
    if (ending.status === 0 || proves.join() === 'lint') continue
    if (!runsCode(proves)) {
      doubt ??= { reason: 'does-not-build', why: `it does not build ${label}, as ${quoted(step)} fails` }
      if (onlyReads.test(step.command)) continue
      break
    }
    const finding = readFailure(step, ending, change)
    if (finding.tests) {
      tests.push(...finding.tests)
      check = step
    } else doubt ??= finding
  }
  if (tests.length > 0) return { reason: 'tests-fail', why: '', tests: [...new Set(tests)], check }
  if (doubt) return doubt
  if (!hasRunCode && change.inline.length > 0) return inSource(change.inline)
  if (!hasRunCode) return { reason: 'no-tests', why: `no tests ran ${label}` }
  return { reason: 'tests-pass', why: `no test notices when ${excerpt(someOf(change.files), 200)} is taken back` }
}

function readFailure(step: VerifyStep, ending: Ending, { inline }: Change): Finding {
  const stopped = noAnswer(ending)
  if (stopped !== null) return { reason: 'no-answer', why: `${quoted(step)} ${stopped}` }
  const { names, unbuilt } = failedTests(ending.output)
  // What failed there is the base's version of a test that the work has changed.
  const isInline = (name: string): boolean =>
    inline.some(({ file, tests }) => name.includes(file) || tests.includes(`fn ${name.split('::').at(-1)}(`))
  const tests = names.filter((name) => !isInline(name)).map((name) => excerpt(name, 200))
  if (tests.length > 0) return { reason: 'tests-fail', why: '', tests }
  if (names.length > 0) return inSource(inline)
  if (unbuilt !== null)
    return {
      reason: 'does-not-build',
      why: `its tests merely fail to build or import without it (${excerpt(unbuilt)})`,
    }
  const output = readOutput(ending.output)
  const neverRan = output.line('misused') ?? output.line('blocked') ?? output.line('noTests')
  if (neverRan !== null || missingFile.test(ending.output) || testSummary(output)?.result === 'passed')
    return { reason: 'no-answer', why: `${quoted(step)} fails, but names no failed test that can be read` }
  // A script that is a test by itself.
  return { reason: 'tests-fail', why: '', tests: [excerpt(stepWords(step))] }
}
