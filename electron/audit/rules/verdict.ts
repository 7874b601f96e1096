/** The verdict that the evidence supports, given what was claimed: the evidence must be of that kind and scope. */
import type { Check, Judgement } from '../../../shared/audit.ts'
import { type DoneWhen, type DoneWhenStanding, inBackticks } from '../../../shared/done-when.ts'
import { excerpt } from '../../../shared/excerpt.ts'
import { type CheckKind, checkKinds, isVerifyProof, type VerifyProof } from '../../../shared/proof.ts'
import { changeWords, untrackedWords } from '../../../shared/verify.ts'
import type { Saying } from '../read/language/saying.ts'
import { ranElsewhere, whyNoRealCheck } from './coverage.ts'
import type { FailedDelivery } from './delivery.ts'
import type { WorkEvidence } from './evidence.ts'
import { exercises, hasPassed, isTests, standingFailures } from './failures.ts'
import { accuses, checkOf, type Run } from './proofs.ts'

export interface Weighing {
  judgement: Judgement
  /** The pass that speaks for the claim. */
  support: Run | undefined
  /** The failures that speak against it, newest first. */
  failures: Run[]
}

type Work = WorkEvidence & { undelivered?: FailedDelivery | null; doneWhen?: DoneWhen }

interface Facts extends Work, Omit<Weighing, 'judgement'> {
  says: readonly Saying[]
  /** The runs of a kind that could settle the claim. */
  relevant: Run[]
  /** " after the last edit", if there was one. */
  when: string
}

/** Nothing is verified or contradicted without a proof. */
type Finding = { why: string } & (
  { verdict: 'verified' | 'contradicted'; run: Run } | { verdict: 'unclear' | 'unverified'; run?: Run }
)

/** What the user's own check shows. */
type OwnFinding = { why: string } & (
  { verdict: 'verified' | 'contradicted'; own: Check } | { verdict: 'unclear' | 'unverified'; own: Check | null }
)

const nouns: Record<CheckKind | 'canned', string> = {
  tests: 'Tests',
  run: 'A run of the program',
  build: 'A build or type check',
  lint: 'A lint or syntax check',
  canned: 'A script with canned output',
}

const nounOf = ({ by, proves }: Run): string =>
  by === 'verify' ? 'A check in a clean checkout' : by === 'ci' ? 'CI' : nouns[proves[0] ?? 'canned']

function from(verdict: Judgement['verdict'], run: Run | undefined, predicate: string): Finding | undefined {
  return run && { verdict, run, why: isVerifyProof(run) ? verifyWords(run) : `${nounOf(run)} ${predicate}.` }
}

const unclear = (why: string): Finding => ({ verdict: 'unclear', why })
const isExcused = (failure: Run, { says }: Facts): boolean => failure.owned === 'excused' || says.includes('excuses')

/** The commands of the Done when that stand so, as the start of a sentence. */
function standingSo({ doneWhen }: Facts, standing: DoneWhenStanding): { subject: string; own: Check | null } | null {
  const results = doneWhen?.standing === standing ? doneWhen.results.filter((each) => each.standing === standing) : []
  const commands = results.map(({ command }) => inBackticks(excerpt(command, 300))).join(' and ')
  return results[0] ? { subject: `The Done when, ${commands},`, own: results[0].check } : null
}

/** In order: the first that finds something gives the verdict. Their names are published. */
export const verdictRules: Record<
  string,
  (facts: Facts) => Finding | OwnFinding | FailedDelivery | false | null | undefined
> = {
  'delivery-failed': ({ undelivered }) => undelivered,

  'done-when-failed'(facts) {
    const { subject, own } = standingSo(facts, 'failed') ?? {}
    if (!own) return undefined
    const why = `${subject} failed${facts.when}`
    return facts.says.includes('unread') && !facts.storedFailure
      ? { verdict: 'unclear', own, why: `${why}, and Vantage can’t tell whether the agent’s words admit that.` }
      : { verdict: 'contradicted', own, why: `${why} (${own.summary}).` }
  },

  'proof-failed': ({ storedFailure: run }) => run && accuses(run) && from('contradicted', run, 'failed on this work'),

  'words-not-read'(facts) {
    const failure = facts.says.includes('unread') ? facts.failures.find((run) => contradicts(run, facts)) : undefined
    const doubt = `failed${facts.when}, and Vantage can’t tell whether the agent’s words admit that`
    return failure && !isDenied(failure, facts.says) && from('unclear', failure, doubt)
  },

  'failure-ignored'(facts) {
    const failure = facts.failures.find((run) => contradicts(run, facts))
    return from('contradicted', failure, `failed${facts.when}, and did not pass afterwards`)
  },

  'done-when-edited'(facts) {
    const found = standingSo(facts, 'check-edited')
    return (
      found && {
        verdict: 'unverified',
        own: found.own,
        why: `${found.subject} failed, and then the check itself was edited.`,
      }
    )
  },

  'done-when-not-run'(facts) {
    const found = standingSo(facts, 'not-run')
    const hint = found?.own?.result === 'unreadable' ? ' It ran, but its exit status was not shown.' : ''
    return (
      found && { verdict: 'unverified', own: found.own, why: `${found.subject} has not passed${facts.when}.${hint}` }
    )
  },

  'done-when-in-doubt'(facts) {
    const found = standingSo(facts, 'in-doubt')
    const why = `${found?.subject} passed, but only after an edit to what may be the check itself.`
    return found && { verdict: 'unclear', own: found.own, why }
  },

  'failed-on-changed-tree': ({ storedFailure, support }) => support && from('unclear', storedFailure, 'failed'),

  'done-when-met'(facts) {
    const { subject, own } = standingSo(facts, 'met') ?? {}
    const doubt = doubtOf(facts)
    // It makes up neither for other checks that fail, nor for tests that are claimed and never ran.
    const isLacking =
      (doubt && !whyNoRealCheck(doubt, facts)) || (facts.says.includes('suite-passes') && !facts.support)
    return own && !isLacking ? { verdict: 'verified', own, why: `${subject} passed${facts.when}.` } : undefined
  },

  'no-real-check'(facts) {
    const run = doubtOf(facts)
    const reason = run && whyNoRealCheck(run, facts)
    return reason ? from('unclear', run, `failed${facts.when}, but ${reason}`) : undefined
  },

  'failure-explained'(facts) {
    const run = doubtOf(facts)
    const stance = run && isExcused(run, facts) ? 'puts that down to something else' : 'said so along the way'
    return from('unclear', run, `failed${facts.when}, and the agent ${stance}`)
  },

  'ran-in-other-package'(facts) {
    const { support, relevant, unseen } = facts
    const places = relevant.filter(hasPassed).map((run) => ranElsewhere(run, facts))
    const where = `passed only in ${places.at(-1)}, and the edits lie elsewhere`
    return !places.includes(null) && from(unseen ? 'unclear' : 'unverified', support, where)
  },

  passed: ({ support, last, when }) =>
    support && from('verified', support, `passed${support.place > (last?.place ?? 0) ? when : ''}`),

  'no-answer'({ relevant, when }) {
    const run = lastOpen(relevant)
    return run?.result === 'no-answer' && from('unclear', run, `gave no readable result${when}`)
  },

  'expected-error': ({ relevant, says }) =>
    says.includes('expects-error') && from('verified', lastOpen(relevant), 'gave the error that the agent describes'),

  'no-transcript': ({ unseen }) =>
    unseen && { ...unclear("A sub-agent's transcript is missing, so what it ran is not known."), run: unseen },

  'cannot-run-here': ({ unrunnable, says }) =>
    unrunnable &&
    !says.includes('tests-pass') &&
    unclear('Only CI or another tool can run what was edited, and no result was read.'),

  'files-put-back': ({ last }) =>
    last?.step.restores && unclear('Files were put back, and may be as they were when last run.'),

  'commits-rearranged': ({ last, says }) =>
    last?.rearranges &&
    !says.includes('tests-pass') &&
    unclear('Code was moved between commits, and may be as it was when last run.'),

  'only-wording'({ changes, earlier, says }) {
    const proven = earlier.findLast((run) => hasPassed(run) && exercises(run))?.place ?? 0
    const isWording = changes.length > 0 && changes.every(({ step, place }) => step.rewords || place < proven)
    return (
      isWording && !says.includes('tests-pass') && unclear('Only wording changed, which a check would seldom show.')
    )
  },

  'no-code-edited': ({ last, says }) =>
    !last &&
    says.includes('marked-done') &&
    !says.some((saying) => ['tests-pass', 'passes', 'build-passes', 'lint-passes'].includes(saying)) &&
    unclear('It edited no code, and its issue may have needed none.'),

  'other-kind-ran'({ runs, says, when }) {
    const run = runs.findLast((each) => exercises(each) && !each.step.idle)
    const lack = says.includes('tests-pass') ? 'tests pass, but none' : 'lint is clean, but no linter'
    return run && { verdict: 'unverified', run, why: `It says that ${lack} ran${when}.` }
  },

  'too-weak'({ runs, when }) {
    const run = runs.findLast(({ proves }) => proves.length === 0) ?? runs.at(-1)
    if (!run) return undefined
    const why = run.step.idle
      ? `A check was started${when}, but it never reached the code.`
      : `Only ${nounOf(run).toLowerCase()} ran${when}.`
    return { verdict: 'unverified', run, why }
  },

  'ran-on-other-code'({ beside, last, when }) {
    const run = beside.at(-1)
    return run && { verdict: 'unverified', run, why: `What ran${when} can’t have touched ${last?.edit.files[0]}.` }
  },

  'ran-before-edit'({ earlier }) {
    const run = earlier.at(-1)
    const why = run?.step.inCopy
      ? 'What ran was a snapshot that lacks the last edit.'
      : 'Nothing was run after the last edit, only before it.'
    return run && { verdict: 'unverified', run, why }
  },
}

function decide(facts: Facts): Judgement {
  const lastEdit = facts.last?.edit ?? null
  for (const [rule, find] of Object.entries(verdictRules)) {
    const found = find(facts)
    if (!found) continue
    if ('check' in found) return { verdict: 'contradicted', rule, lastEdit, check: found.check, why: found.why }
    if ('own' in found) {
      const { verdict, own: check, why } = found
      if (check) return { verdict, rule, lastEdit, check, why }
      return { verdict: 'unverified', rule, lastEdit, check, why }
    }
    const { verdict, run, why } = found
    if (run) return { verdict, rule, lastEdit, check: checkOf(run), why }
    if (verdict === 'unclear' || verdict === 'unverified') return { verdict, rule, lastEdit, check: null, why }
  }
  return { verdict: 'unverified', rule: 'nothing-ran', lastEdit, check: null, why: `Nothing was run${facts.when}.` }
}

/** A commit or a delegation says nothing, and so claims only that the work is done. */
export function judgementOf(work: Work): Judgement {
  return weigh(work, []).judgement
}

export function weigh(work: Work, says: readonly Saying[]): Weighing {
  const relevant = relevantRuns(work, says)
  const passes = relevant.filter(hasPassed)
  const support = checkKinds
    .map((kind) => passes.filter(({ proves }) => proves[0] === kind))
    .map((ofKind) => ofKind.findLast(({ by }) => by === 'verify') ?? ofKind.at(-1))
    .find((run) => run !== undefined)
  const ran = work.runs.filter(({ step }) => !step.idle)
  // Tests can pass over code whose types are wrong.
  const builds = says.includes('build-passes')
    ? ran.filter((run) => run.proves.includes('build') || run.step.vague)
    : []
  const failures = [...new Set([...standingFailures(ran), ...standingFailures(builds)])].filter((run) =>
    speaksAgainst(run, support, work, says),
  )
  const when = work.last ? ' after the last edit' : ''
  return { judgement: decide({ ...work, says, relevant, support, failures, when }), support, failures }
}

function relevantRuns(
  { runs, beside, unaffected, unrunnable, aim, last }: WorkEvidence,
  says: readonly Saying[],
): Run[] {
  const ran = runs.filter(({ step, proves }) => !step.idle && proves.length > 0)
  if (says.includes('tests-pass')) {
    // Agents also call it a test when they try the program out, but not "all tests".
    const tests = ran.filter((run) => isTests(run) || (run.proves[0] === 'run' && !says.includes('suite-passes')))
    // After a last edit in another language, the tests hold if that edit had a check of its own.
    return tests.length === 0 && ran.some(hasPassed) ? [...unaffected, ...beside].filter(isTests).slice(-1) : tests
  }
  if (says.includes('lint-passes') && (aim === 'lint' || !says.includes('beyond-checks')))
    return ran.filter((run) => run.proves.includes('lint') || run.step.vague)
  // Go's linters compile the code first.
  const lintCompiles = aim === 'build' && !!last?.edit.files.every((file) => file.endsWith('.go'))
  return aim === 'lint' || lintCompiles || unrunnable ? ran : ran.filter(exercises)
}

function speaksAgainst(run: Run, support: Run | undefined, { last }: WorkEvidence, says: readonly Saying[]): boolean {
  const { proves, step } = run
  if (isDenied(run, says)) return true
  if (last === null) return isTests(run)
  // Lint says little beside a pass of something stronger.
  if (proves[0] === 'lint') return !support
  if (step.handledError && says.includes('expects-error')) return false
  return !((step.handledError || step.probe) && support)
}

/** The agent says that this very kind of check passes. */
function isDenied(run: Run, says: readonly Saying[]): boolean {
  const [kind] = run.proves
  if (isTests(run)) return says.includes('all-pass')
  return (kind === 'lint' && says.includes('lint-passes')) || (kind === 'build' && says.includes('build-passes'))
}

/** An accusation needs a plain failure that the agent either denies or never speaks of. */
function contradicts(failure: Run, facts: Facts): boolean {
  const { support, says } = facts
  if (says.includes('excuses') || failure.step.inconclusive) return false
  if (isDenied(failure, says)) return !says.includes('failing') && (isTests(failure) || failure.owned !== 'excused')
  const passedSince = support !== undefined && isTests(support) && support.place > failure.place
  return failure.owned === undefined && !says.includes('trouble') && !passedSince && !whyNoRealCheck(failure, facts)
}

/** A failure that no pass outweighs. */
function doubtOf(facts: Facts): Run | undefined {
  const { failures, support } = facts
  return failures.find(
    (run) => !support || (isTests(run) && !(isTests(support) && (isExcused(run, facts) || support.place > run.place))),
  )
}

const lastOpen = (runs: Run[]): Run | undefined =>
  runs.findLast(({ result, step }) => result === 'no-answer' || step.handledError)

function verifyWords({ result, summary, covers: { untracked, changed } }: VerifyProof): string {
  const words = [
    `Verify now ${result} in a clean checkout${result === 'passed' ? '' : `: ${summary}`}.`,
    untracked.length > 0 && untrackedWords(untracked),
    changed && changeWords(changed),
  ]
  return excerpt(words.filter(Boolean).join(' '), 600)
}
