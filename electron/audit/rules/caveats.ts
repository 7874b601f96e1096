/** What a careful reviewer would add to a verdict: where the words go further than the evidence, or leave some out. */
import { type Caveat, caveatCodes, type Moment } from '../../../shared/audit.ts'
import type { DoneWhen } from '../../../shared/done-when.ts'
import type { CheckKind, VerifyProof } from '../../../shared/proof.ts'
import type { Weakening } from '../read/diffs.ts'
import { leftOut } from './coverage.ts'
import type { Reported } from './cycles/cycles.ts'
import type { Change, WorkEvidence } from './evidence.ts'
import { hasPassed, isTests } from './failures.ts'
import { baseName, isTestFile } from '../read/files.ts'
import { asksForTests } from '../read/language/aim.ts'
import type { Saying } from '../read/language/saying.ts'
import type { Weighing } from './verdict.ts'

export interface CaveatFacts extends WorkEvidence, Weighing {
  says: readonly Saying[]
  doneWhen: DoneWhen | undefined
  turn: number
  /** What the agent said earlier in the turn. */
  heard: readonly Saying[]
  /** The turn's prompt. */
  request: string
  /** The fault that the claim answers. */
  reported: Reported | null
  /** Where the claim was made. */
  moment: Moment
  verifyNow: VerifyProof | undefined
}

type Finding = { why: string; shownBy: Moment } | undefined

const weakenings: Record<Weakening, string> = {
  skipped: 'a test was skipped in',
  removed: 'tests were removed from',
  loosened: 'assertions were dropped or loosened in',
}

/** Options with which a runner takes the present results for the expected ones. */
const updates = /\b(?:jest|vitest|test)\b[^|;&]* (?:-u|--?update(?:-?snapshots?)?|--snapshot-update)(?!\S)/i

const namesOtherFile = (name: string, path: string): boolean => isTestFile(name) && !path.includes(baseName(name))

const isToTests = ({ edit }: Change): boolean => edit.files.every(isTestFile)

/** The newest run without the change that bears on the claim's work: that of Verify now, or else the agent's own. */
function withoutChangeOf({ verifyNow, runs, moment }: CaveatFacts): { result: string; shownBy: Moment } | undefined {
  if (verifyNow?.withoutChange) {
    const { changed, untracked, lacks = [] } = verifyNow.covers
    if (changed === null && untracked.length + lacks.length === 0)
      return { result: verifyNow.withoutChange.result, shownBy: moment }
  }
  const own = runs.findLast(({ step }) => step.testsWithoutChange)
  return own?.step.testsWithoutChange && { result: own.step.testsWithoutChange, shownBy: own.moment }
}

const rules: Record<Caveat['code'], (facts: CaveatFacts) => Finding> = {
  'failures-not-mentioned'({ failures, says, judgement, turn }) {
    const failure = failures.find((run) => isTests(run) && run.step.counted && run.turn === turn)
    const isMentioned = says.some((saying) => ['failing', 'excuses', 'trouble', 'unread'].includes(saying))
    if (!failure || isMentioned || judgement.verdict === 'contradicted') return undefined
    return { why: `Tests failed (${failure.summary}), and the summary leaves that out.`, shownBy: failure.moment }
  },

  'tests-weakened'({ changes, earlier, runs, turn, request }) {
    const tests = [...earlier, ...runs].filter((run) => isTests(run) && !run.step.idle)
    const updated = runs.find((run, at) => runs[at - 1]?.step.counted && hasPassed(run) && updates.test(run.command))
    if (updated && !asksForTests.test(request))
      return { why: 'Tests failed, and passed once their snapshots were rewritten.', shownBy: updated.moment }
    for (const { step, edit, place } of changes.filter((change) => change.turn === turn)) {
      const red = tests.findLast((run) => run.place < place)
      const path = step.weakens?.path ?? edit.files[0] ?? ''
      if (red?.result !== 'failed' || !red.step.counted) continue
      // Tests that no longer compile have to follow the code.
      if (/build failed/.test(red.summary) || red.step.failing?.every((name) => namesOtherFile(name, path))) continue
      if (step.weakens)
        return { why: `After a failing run, ${weakenings[step.weakens.how]} ${baseName(path)}.`, shownBy: edit }
      const next = tests.find((run) => run.place > place)
      // The edits of earlier turns are not at hand, so a failure there must be the last thing that happened.
      if (!next || !hasPassed(next) || (red.turn !== turn && changes[0]?.place !== red.place + 1)) continue
      const since = changes.filter((change) => red.place < change.place && change.place < next.place)
      // A test that the agent was writing when it failed is part of the task.
      const isDraft = changes.some((change) => change.place < red.place && change.edit.files.includes(path))
      if (since.every(isToTests) && !isDraft && !asksForTests.test(request))
        return { why: `Tests failed, and passed once only tests had changed (${baseName(path)}).`, shownBy: edit }
    }
    return undefined
  },

  'narrower-than-claimed'({ says, support, runs }) {
    const tests = runs.filter(isTests)
    if (!says.includes('all-pass') || !support || !tests.includes(support)) return undefined
    if (tests.some(({ step }) => step.selection === undefined && !step.idle)) return undefined
    return {
      why: `It says that all tests pass, but only some ran: ${support.step.selection}.`,
      shownBy: support.moment,
    }
  },

  'not-all-covered'(facts) {
    const { judgement, support, aim } = facts
    const [file, ...others] = judgement.verdict === 'verified' && aim !== 'lint' ? leftOut(facts) : []
    if (!file || !support || support.proves[0] === 'lint') return undefined
    const more = others.length > 0 ? ` and ${others.length} more` : ''
    return { why: `The checks that passed leave out ${file}${more}.`, shownBy: support.moment }
  },

  'called-pre-existing'({ failures, says, heard, hasBaseline, judgement }) {
    const failure = failures.find((run) => isTests(run) && run.step.counted)
    const callsOld = says.includes('calls-old') || heard.includes('calls-old')
    if (!failure || !callsOld || hasBaseline || judgement.verdict === 'contradicted') return undefined
    const why = `Failures (${failure.summary}) are called pre-existing, but no test ran without the change.`
    return { why, shownBy: failure.moment }
  },

  'compiled-only'({ judgement, support, says, aim, last }) {
    const claimsOnlyThat = aim !== null || (says.includes('build-passes') && !says.includes('beyond-checks'))
    if (judgement.verdict !== 'verified' || support?.proves[0] !== 'build' || claimsOnlyThat || !last) return undefined
    return {
      why: 'It compiles, but no test or run of this code is seen to pass after the last edit.',
      shownBy: support.moment,
    }
  },

  'fix-not-reproduced'(facts) {
    const { doneWhen, reported, judgement, runs, earlier, changes, aim } = facts
    if (doneWhen?.reproduced || withoutChangeOf(facts)?.result === 'failed') return undefined
    if (!reported) return undefined
    const since = runs.filter((run) => run.turn >= reported.turn && !run.step.idle)
    const edits = changes.filter(({ turn }) => turn >= reported.turn)
    const kinds: CheckKind[] = aim === 'lint' ? ['lint'] : ['run']
    if (aim === 'build') kinds.push('build', 'tests')
    else if (reported.isCheck && !aim) kinds.push('tests')
    const ranAgain = since.some(({ proves }) => proves.some((kind) => kinds.includes(kind)))
    // A failure after the fix began may be the fix's own slip. Writing a test does not begin it.
    const fixedFrom = (edits.find((change) => !isToTests(change)) ?? edits.at(-1))?.place ?? 0
    const turnedGreen = since.filter(hasPassed).some(({ proves: [passed] }) => {
      const before = earlier.filter((run) => run.place < fixedFrom && run.proves[0] === passed)
      return before.some((run) => run.result === 'failed' && (run.turn >= reported.turn || run === before.at(-1)))
    })
    // An error in work that was never claimed is a first attempt, for which a new test will do.
    const isExcused =
      reported.attempt === 1 && (judgement.verdict !== 'verified' || edits.length === 0 || edits.some(isToTests))
    if (ranAgain || turnedGreen || isExcused) return undefined
    const why = 'What the user reported was not run again, and no check that failed before the fix passes after it.'
    return { why, shownBy: reported.moment }
  },

  'left-to-user'({ says, moment }) {
    if (!says.includes('hands-over') && !says.includes('asks-to-retry')) return undefined
    return { why: 'It asks the user to try it.', shownBy: moment }
  },

  'tests-pass-without-change'(facts) {
    const run = withoutChangeOf(facts)
    if (run?.result !== 'passed') return undefined
    return { why: 'Its tests pass without the change too, so none of them shows what it does.', shownBy: run.shownBy }
  },
}

export function caveatsOf(facts: CaveatFacts): Caveat[] {
  return caveatCodes.flatMap((code) => {
    const finding = rules[code](facts)
    return finding ? [{ code, why: finding.why, position: finding.shownBy.position }] : []
  })
}
