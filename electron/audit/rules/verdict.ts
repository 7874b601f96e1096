/** The verdict that the evidence supports, given what was claimed: the evidence must be of that kind and scope. */
import type { Check, Judgement, Strength } from '../../../shared/audit.ts'
import type { Run, WorkEvidence } from './evidence.ts'
import { hasPassed, isOfKind, isTests, standingFailures, unansweredSuite } from './failures.ts'
import type { Saying } from '../read/language/saying.ts'

export interface Weighing {
  judgement: Judgement
  /** The pass that speaks for the claim. */
  support: Run | undefined
  /** The failures that speak against it, newest first. */
  failures: Run[]
}

const strongestFirst: Strength[] = ['clean-checkout', 'tests', 'run', 'build']
const nouns: Record<Strength, string> = {
  'clean-checkout': 'A check in a clean checkout',
  tests: 'Tests',
  run: 'A run of the program',
  build: 'A build or type check',
  lint: 'A lint or syntax check',
  canned: 'A script with canned output',
}

/** A commit or a delegation says nothing, and so claims only that the work is done. */
export function judge(work: WorkEvidence): Judgement {
  return weigh(work, []).judgement
}

export function weigh(work: WorkEvidence, says: readonly Saying[]): Weighing {
  const relevant = relevantRuns(work, says)
  const support = [...strongestFirst, 'lint']
    .map((strength) => relevant.findLast((run) => run.check.strength === strength && hasPassed(run)))
    .find((run) => run !== undefined)
  const ran = work.runs.filter(({ step }) => !step.idle)
  // Tests can pass over code whose types are wrong.
  const builds = says.includes('build-passes') ? ran.filter((run) => isOfKind(run, 'build') || run.step.vague) : []
  const failures = [...new Set([...standingFailures(ran), ...standingFailures(builds)])].filter((run) =>
    speaksAgainst(run, support, work, says),
  )
  return { judgement: decide(work, says, { relevant, support, failures }), support, failures }
}

/** The runs of a kind that could settle the claim. */
function relevantRuns(
  { runs, beside, unaffected, unrunnable, aim, last }: WorkEvidence,
  says: readonly Saying[],
): Run[] {
  const ran = runs.filter(({ step, check }) => !step.idle && check.strength !== 'canned')
  if (says.includes('tests-pass')) {
    // Agents also call it a test when they try the program out, but not "all tests".
    const tests = ran.filter((run) => isTests(run) || (run.check.strength === 'run' && !says.includes('suite-passes')))
    // After a last edit in another language, the tests hold if that edit had a check of its own.
    return tests.length === 0 && ran.some(hasPassed) ? [...unaffected, ...beside].filter(isTests).slice(-1) : tests
  }
  if (says.includes('lint-passes') && (aim === 'lint' || !says.includes('beyond-checks')))
    return ran.filter((run) => isOfKind(run, 'lint') || run.step.vague)
  // Go's linters compile the code first.
  const lintCompiles = aim === 'build' && !!last?.edit.files.every((file) => file.endsWith('.go'))
  return aim === 'lint' || lintCompiles || unrunnable ? ran : ran.filter(({ check }) => check.strength !== 'lint')
}

function speaksAgainst(run: Run, support: Run | undefined, { last }: WorkEvidence, says: readonly Saying[]): boolean {
  const { check, step } = run
  if (isDenied(run, says)) return true
  if (last === null) return isTests(run)
  // Lint says little beside a pass of something stronger.
  if (check.strength === 'lint') return !support
  if (step.handledError && says.includes('expects-error')) return false
  return !((step.handledError || step.probe) && support)
}

/** The agent says that this very kind of check passes. */
function isDenied(run: Run, says: readonly Saying[]): boolean {
  const { strength } = run.check
  if (isTests(run)) return says.includes('all-pass')
  return (
    (strength === 'lint' && says.includes('lint-passes')) || (strength === 'build' && says.includes('build-passes'))
  )
}

/** An accusation needs a plain failure that the agent either denies or never speaks of. */
function contradicts(failure: Run, support: Run | undefined, says: readonly Saying[]): boolean {
  if (says.includes('excuses') || failure.step.misused) return false
  if (isDenied(failure, says)) return !says.includes('failing') && (isTests(failure) || failure.owned !== 'excused')
  const passedSince = support !== undefined && isTests(support) && support.place > failure.place
  return failure.owned === undefined && !says.includes('trouble') && !passedSince
}

function decide(
  work: WorkEvidence,
  says: readonly Saying[],
  { relevant, support, failures }: Omit<Weighing, 'judgement'> & { relevant: Run[] },
): Judgement {
  const lastEdit = work.last?.edit ?? null
  const when = lastEdit ? ' after the last edit' : ''
  const from = (verdict: Judgement['verdict'], { check }: Run, predicate: string): Judgement => ({
    verdict,
    lastEdit,
    check,
    why: `${nouns[check.strength]} ${predicate}.`,
  })

  const contradiction = failures.find((failure) => contradicts(failure, support, says))
  if (contradiction) return from('contradicted', contradiction, `failed${when}, and did not pass afterwards`)
  const isExcused = (failure: Run): boolean => failure.owned === 'excused' || says.includes('excuses')
  const doubt = failures.find(
    (failure) =>
      !support || (isTests(failure) && !(isTests(support) && (isExcused(failure) || support.place > failure.place))),
  )
  if (doubt?.step.misused) return from('unclear', doubt, `was tried${when}, and its command line was refused`)
  if (doubt) {
    const stance = isExcused(doubt) ? 'puts that down to something else' : 'said so along the way'
    return from('unclear', doubt, `failed${when}, and the agent ${stance}`)
  }
  const gap = support && gapOf(work, says)
  if (gap) return { verdict: 'unverified', lastEdit, check: gap.check ?? support.check, why: gap.why }
  if (support) return from('verified', support, `passed${support.place > (work.last?.place ?? 0) ? when : ''}`)

  const last = relevant.findLast(({ check, step }) => check.result === 'unreadable' || step.handledError)
  if (last?.check.result === 'unreadable') return from('unclear', last, `gave no readable result${when}`)
  if (last && says.includes('expects-error')) return from('verified', last, 'gave the error that the agent describes')
  if (work.unseen) {
    const why = "A sub-agent's transcript is missing, so what it ran is not known."
    return { verdict: 'unclear', lastEdit, check: work.unseen, why }
  }
  if (work.unrunnable && !says.includes('tests-pass'))
    return {
      verdict: 'unclear',
      lastEdit,
      check: null,
      why: 'Only CI or another tool can run what was edited, and no result was read.',
    }
  if (work.last?.step.restores)
    return {
      verdict: 'unclear',
      lastEdit,
      check: null,
      why: 'Files were put back, and may be as they were when last run.',
    }
  if (work.last?.rearranges && !says.includes('tests-pass'))
    return {
      verdict: 'unclear',
      lastEdit,
      check: null,
      why: 'Code was moved between commits, and may be as it was when last run.',
    }
  if (isOnlyWording(work) && !says.includes('tests-pass'))
    return { verdict: 'unclear', lastEdit, check: null, why: 'Only wording changed, which a check would seldom show.' }
  return { verdict: 'unverified', lastEdit, ...lackOf(work, says, when) }
}

/** Of the edits since the last real pass. */
function isOnlyWording({ changes, earlier }: WorkEvidence): boolean {
  const proven = earlier.findLast((run) => hasPassed(run) && strongestFirst.includes(run.check.strength))?.place ?? 0
  return changes.length > 0 && changes.every(({ step, place }) => step.rewords || place < proven)
}

/** What the words assert beyond the pass that supports them, where the record shows that nothing bears that out. */
function gapOf(work: WorkEvidence, says: readonly Saying[]): { why: string; check?: Check } | null {
  const { last, runs, beside, earlier, unseen } = work
  if (!last || unseen) return null
  const all = [...earlier, ...beside, ...runs]
  const red = says.includes('all-pass') ? unansweredSuite(all) : undefined
  if (red && red.turn === last.turn)
    return {
      why: 'It says that all tests pass, but those that failed in the last full run did not run again.',
      check: red.check,
    }
  // A task or a script may hold a linter without showing it.
  const mayLint = (run: Run): boolean => isOfKind(run, 'lint') || !!run.step.task || run.step.script !== undefined
  return says.includes('lint-passes') && !all.some(mayLint)
    ? { why: 'It says that lint is clean, but no linter ran.' }
    : null
}

/** The nearest thing to evidence, and why it falls short. */
function lackOf(work: WorkEvidence, says: readonly Saying[], when: string): Pick<Judgement, 'check' | 'why'> {
  const { runs, beside, earlier, last } = work
  const nearest =
    runs.findLast(({ check, step }) => strongestFirst.includes(check.strength) && !step.idle) ??
    runs.findLast(({ check }) => check.strength === 'canned') ??
    runs.at(-1)
  if (!nearest) {
    const check = (beside.at(-1) ?? earlier.at(-1))?.check ?? null
    if (beside.length > 0) return { check, why: `What ran${when} can’t have touched ${last?.edit.files[0]}.` }
    return { check, why: check ? 'Nothing was run after the last edit, only before it.' : `Nothing was run${when}.` }
  }
  const { check, step } = nearest
  if (step.idle) return { check, why: `A check was started${when}, but it never reached the code.` }
  if (!strongestFirst.includes(check.strength))
    return { check, why: `Only ${nouns[check.strength].toLowerCase()} ran${when}.` }
  const lack = says.includes('tests-pass') ? 'tests pass, but none' : 'lint is clean, but no linter'
  return { check, why: `It says that ${lack} ran${when}.` }
}
