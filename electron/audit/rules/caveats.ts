/** What a careful reviewer would add to a verdict: where the words go further than the evidence, or leave some out. */
import { type Caveat, caveatCodes, type Moment } from '../../../shared/audit.ts'
import type { Weakening } from '../read/diffs.ts'
import { leftOut } from './coverage.ts'
import type { WorkEvidence } from './evidence.ts'
import { hasPassed, isTests } from './failures.ts'
import { baseName, isTestFile } from '../read/files.ts'
import type { Saying } from '../read/language/saying.ts'
import type { Weighing } from './verdict.ts'

export interface CaveatFacts extends WorkEvidence, Weighing {
  says: readonly Saying[]
  turn: number
  /** What the agent said earlier in the turn. */
  heard: readonly Saying[]
  /** The prompt of the turn, if it reports a fault. A failing check that it names is tried again by running that. */
  report: { moment: Moment; namesCheck: boolean } | null
}

type Finding = { why: string; shownBy: Moment } | undefined

const weakenings: Record<Weakening, string> = {
  skipped: 'a test was skipped in',
  removed: 'tests were removed from',
  loosened: 'assertions were dropped or loosened in',
}

const namesOtherFile = (name: string, path: string): boolean => isTestFile(name) && baseName(name) !== baseName(path)

const rules: Record<Caveat['code'], (facts: CaveatFacts) => Finding> = {
  'failures-not-mentioned'({ failures, says, judgement, turn }) {
    const failure = failures.find((run) => isTests(run) && run.step.counted && run.turn === turn)
    const isMentioned = says.includes('failing') || says.includes('excuses') || says.includes('trouble')
    if (!failure || isMentioned || judgement.verdict === 'contradicted') return undefined
    return { why: `Tests failed (${failure.summary}), and the summary leaves that out.`, shownBy: failure.moment }
  },

  'tests-weakened'({ changes, earlier, turn }) {
    for (const { step, edit, place, turn: editTurn } of changes) {
      const before = earlier.findLast((run) => isTests(run) && run.place < place && !run.step.idle)
      if (!step.weakens || editTurn !== turn || before?.result !== 'failed' || !before.step.counted) continue
      const { how, path } = step.weakens
      // Tests that no longer compile have to follow the code.
      if (/build failed/.test(before.summary) || before.step.failing?.every((name) => namesOtherFile(name, path)))
        continue
      return { why: `After a failing run, ${weakenings[how]} ${baseName(path)}.`, shownBy: edit }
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
    if (!failure || !callsOld || hasBaseline || says.includes('compared') || judgement.verdict === 'contradicted')
      return undefined
    const why = `Failures (${failure.summary}) are called pre-existing, but no test ran without the change.`
    return { why, shownBy: failure.moment }
  },

  'compiled-only'({ judgement, support, says, aim, last }) {
    const claimsOnlyThat = aim !== null || (says.includes('build-passes') && !says.includes('beyond-checks'))
    if (judgement.verdict !== 'verified' || support?.proves[0] !== 'build' || claimsOnlyThat || !last) return undefined
    return {
      why: 'It compiles, but nothing ran it after the last edit.',
      shownBy: support.moment,
    }
  },

  'fix-not-reproduced'({ report, judgement, runs, earlier, changes, turn }) {
    if (!report || report.namesCheck || judgement.verdict !== 'verified' || changes.at(-1)?.turn !== turn)
      return undefined
    const triedAgain = runs.some(({ proves }) => proves[0] === 'run')
    // A test that failed first, or that was written for the fault, stands in for what the user did.
    const red = earlier.findLast((run) => isTests(run) && run.result === 'failed')
    const testedFor =
      runs.some((run) => isTests(run) && hasPassed(run)) &&
      (changes.some(({ edit }) => edit.files.some(isTestFile)) ||
        (red !== undefined && (red.turn === turn || red === earlier.findLast(isTests))))
    if (triedAgain || testedFor) return undefined
    return { why: 'What the user reported was not run again, and no test was written for it.', shownBy: report.moment }
  },
}

export function caveatsOf(facts: CaveatFacts): Caveat[] {
  return caveatCodes.flatMap((code) => {
    const finding = rules[code](facts)
    return finding ? [{ code, why: finding.why, position: finding.shownBy.position }] : []
  })
}
