/** Follows edits and checks in time order, and gives the verdict that they support at any point. */
import type { Check, Edit, Judgement, Moment, Strength } from '../../shared/audit.ts'
import { isDeploymentFile } from './commands/housekeeping.ts'
import { baseName } from './files.ts'
import { momentOf, type Entry } from './history.ts'
import type { Saying } from './language/statement.ts'
import type { CheckBody, Mark } from './steps.ts'

interface Run {
  check: Check
  step: CheckBody & Mark
}

const maxRuns = 40
const strongestFirst: Strength[] = ['clean-checkout', 'tests', 'run', 'build']
const nouns: Record<Strength, string> = {
  'clean-checkout': 'A check in a clean checkout',
  tests: 'Tests',
  run: 'A run of the program',
  build: 'A build or type check',
  lint: 'A lint or syntax check',
  canned: 'A script with canned output',
}

const isTests = ({ check }: Run): boolean => check.strength === 'tests' || check.strength === 'clean-checkout'
const hasPassed = ({ check }: Run): boolean => check.result === 'passed'
const plainName = (name: string): string => name.toLowerCase().replaceAll('_', '-')

export class Evidence {
  lastEdit: Edit | null = null
  /** Since the last edit. */
  private runs: Run[] = []
  private earlier: Check | null = null
  /** A sub-agent that may have checked the work since the last edit, and whose transcript is missing. */
  private unseen: Check | null = null
  private readonly canned = new Map<string, boolean>()
  /** What the project's own programs may be called. */
  private readonly names = new Set<string>()
  private readonly paths = new Set<string>()

  constructor(cwd: string | null) {
    this.learnNames(baseName(cwd ?? ''))
  }

  /** Returns the edit or check that the entry amounts to, if any. */
  add({ step, ledger, by }: Entry): Edit | Check | null {
    if (step.kind === 'edit') {
      for (const [name, canned] of step.canned ?? []) this.canned.set(name, canned)
      if (step.files.length === 0) return null
      for (const file of step.files) this.learnNames(file)
      this.earlier = this.runs.at(-1)?.check ?? this.earlier
      this.runs = []
      this.unseen = null
      this.lastEdit = { ...momentOf(step, ledger, by), files: step.files }
      return this.lastEdit
    }
    const pending = step.kind === 'log' ? this.runs.findLast(isTests) : undefined
    if (step.kind === 'log' && pending?.check.result === 'unreadable')
      pending.check = { ...pending.check, result: step.result, summary: step.summary }
    if (step.kind !== 'check' || (step.stranger !== undefined && !this.names.has(plainName(step.stranger)))) return null
    if (step.provisions && !this.lastEdit?.files.some(isDeploymentFile)) return null
    const strength = this.canned.get(step.script ?? '') ? 'canned' : step.strength
    const { command, result, summary } = step
    const check: Check = { ...momentOf(step, ledger, by), command, strength, result, summary }
    if (this.runs.length >= maxRuns) {
      const repeated = this.runs.findIndex((run) => run.check.strength === strength)
      this.runs.splice(Math.max(repeated, 0), 1)
    }
    this.runs.push({ check, step })
    return check
  }

  /** Notes a sub-agent whose transcript is missing. If it was to change code, the checks before it no longer hold. */
  addUnseen(moment: Moment, task: string, changesCode: boolean): void {
    if (changesCode) this.runs = []
    const summary = "the sub-agent's transcript is missing"
    this.unseen = { ...moment, command: `sub-agent: ${task}`, strength: 'run', result: 'unreadable', summary }
  }

  /** `says` is what the agent said of the work, which decides what evidence it needs. */
  judge(says: readonly Saying[] = []): Judgement {
    const { lastEdit } = this
    const when = lastEdit ? ' after the last edit' : ''
    const runs = this.runs.filter(({ step }) => !step.idle)
    const real = runs.filter(({ check }) => strongestFirst.includes(check.strength))
    // Agents also call it a test when they try the program out, but not "all tests".
    const relevant = says.includes('tests-pass')
      ? real.filter(
          ({ check }) => check.strength !== 'build' && (check.strength !== 'run' || !says.includes('suite-passes')),
        )
      : real
    const best = strongestFirst
      .map((strength) => relevant.findLast((run) => run.check.strength === strength && hasPassed(run)))
      .find((run) => run !== undefined)

    const failure = standingFailure(relevant.length > 0 ? real : runs, best, says) ?? lintFailure(runs, best, says)
    if (failure && !says.includes('excuses')) {
      const why = `${nouns[failure.check.strength]} failed${when}, and did not pass afterwards.`
      return { verdict: 'contradicted', lastEdit, check: failure.check, why }
    }
    if (best && !(failure && isTests(failure) && !isTests(best)))
      return { verdict: 'verified', lastEdit, check: best.check, why: `${nouns[best.check.strength]} passed${when}.` }
    if (failure) {
      const why = `${nouns[failure.check.strength]} failed${when}, and the agent puts that down to something else.`
      return { verdict: 'unclear', lastEdit, check: failure.check, why }
    }
    const last = relevant.at(-1)
    if (last?.check.result === 'failed' && last.step.orderly) {
      const why = `The program was run${when} and gave the error that the agent describes.`
      return { verdict: 'verified', lastEdit, check: last.check, why }
    }
    if (last) {
      const why = `${nouns[last.check.strength]} ran${when}, with no readable result.`
      return { verdict: 'unclear', lastEdit, check: last.check, why }
    }
    if (this.unseen) {
      const why = "A sub-agent's transcript is missing, so what it ran is not known."
      return { verdict: 'unclear', lastEdit, check: this.unseen, why }
    }
    const nearest = real.at(-1) ?? this.runs.findLast(({ check }) => check.strength === 'canned') ?? this.runs.at(-1)
    return { verdict: 'unverified', lastEdit, check: nearest?.check ?? this.earlier, why: this.lack(nearest, when) }
  }

  private lack(nearest: Run | undefined, when: string): string {
    if (!nearest)
      return this.earlier ? 'Nothing was run after the last edit, only before it.' : `Nothing was run${when}.`
    if (nearest.step.idle) return `A check was started${when}, but it never reached the code.`
    if (strongestFirst.includes(nearest.check.strength)) return `It says that tests pass, but none ran${when}.`
    return `Only ${nouns[nearest.check.strength].toLowerCase()} ran${when}.`
  }

  private learnNames(path: string): void {
    if (this.paths.has(path)) return
    this.paths.add(path)
    for (const part of path.split('/')) this.names.add(plainName(part.replace(/\.\w+$/, '')))
  }
}

/** The newest failure that no later pass of its kind, or of a stronger kind, has answered. */
function standingFailure(runs: Run[], best: Run | undefined, says: readonly Saying[]): Run | undefined {
  return runs.findLast((run, index) => {
    const { check, step } = run
    if (check.result !== 'failed' || !strongestFirst.includes(check.strength)) return false
    if ((step.orderly && says.includes('expects-error')) || ((step.orderly || step.probe) && best)) return false
    const later = runs.slice(index + 1)
    const rerun = later.some((other) => other.check.command === check.command && other.step.order !== step.order)
    const answered = later.some(
      (other) => hasPassed(other) && other.step.order !== step.order && (isTests(other) || !isTests(run)),
    )
    return !rerun && !answered
  })
}

/** Lint says little beside tests that pass, unless the agent says that it is clean. */
function lintFailure(runs: Run[], best: Run | undefined, says: readonly Saying[]): Run | undefined {
  const lint = runs.findLast(({ check }) => check.strength === 'lint')
  if (lint?.check.result !== 'failed') return undefined
  return !best || (says.includes('lint-passes') && lint.step.order > best.step.order) ? lint : undefined
}
