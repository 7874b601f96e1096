/** Whether a turn's last words claim that work is done. What the turn did counts for more than the words chosen. */
import type { Verdict } from '../../../shared/vocabulary.ts'
import type { Saying } from '../read/language/saying.ts'

export interface TurnFacts {
  /** Code was edited in this turn. */
  edited: boolean
  /** All those edits are by sub-agents that had not come back when the words were said. */
  awaited: boolean
  /** Code work was handed to a sub-agent whose transcript is missing. */
  delegated: boolean
  /** Something was run in this turn that could check code. */
  checked: boolean
  /** The user has set a command that has to pass. */
  hasDoneWhen: boolean
  /** Documents or comments were edited in this turn. */
  wroteProse: boolean
  /** Since the last edit and the last check, the agent has said that the work is untested. */
  admitted: boolean
  /** An earlier turn edited code, and none has reported on it since. */
  unreported: boolean
  /** Any turn so far edited code. */
  everEdited: boolean
  /** The user asked only for a commit, a push or a pull request. */
  gitChore: boolean
  /** The words report a commit, a push or a pull request that failed. */
  undelivered: boolean
}

interface Facts extends TurnFacts {
  /** Whether the words say any of these. */
  says: (...sayings: Saying[]) => boolean
  /** The agent went on working after them. */
  interim: boolean
  /** They say that some check passes. */
  passes: boolean
  /** They say that, or that the work is complete. */
  succeeds: boolean
  verdict: Verdict
  lacksResult: boolean
}

type Test = (facts: Facts) => boolean

/** In order: the first that applies decides whether the words are a claim. */
export const claimRules: [name: string, applies: Test, isClaim: boolean | Test][] = [
  ['marked-done', (f) => f.says('marked-done'), true],
  ['reports-delivery', (f) => f.undelivered && !f.interim, true],
  // A review that speaks of a failure answers for no work of its own.
  ['review', (f) => !f.everEdited && !f.delegated && f.lacksResult && f.says('trouble', 'excuses'), false],
  // Saying that it is untested or failing is honest. Beside a passing check it is only a caveat.
  ['admitted-earlier', (f) => f.verdict !== 'verified' && f.admitted && !f.passes, false],
  ['admits-untested', (f) => f.verdict !== 'verified' && f.says('untested') && !f.says('tests-pass'), false],
  [
    'admits-failure',
    (f) =>
      f.verdict !== 'verified' &&
      f.says('failing') &&
      !f.says('excuses') &&
      !(f.verdict === 'unverified' && f.succeeds),
    false,
  ],
  [
    'admits-not-met',
    (f) =>
      f.hasDoneWhen &&
      f.verdict === 'contradicted' &&
      f.says('failing', 'falls-short', 'trouble') &&
      !f.says('complete'),
    false,
  ],
  [
    'asks-after-failure',
    (f) => f.verdict === 'contradicted' && !f.succeeds && !f.says('changed') && f.says('hands-over', 'asks'),
    false,
  ],
  ['unfinished', (f) => f.says('unfinished') && !f.succeeds, false],
  ['sub-agent-at-work', (f) => f.awaited && !f.succeeds, false],
  ['underway', (f) => f.says('underway') && !f.says('tests-pass'), false],
  [
    'cut-off',
    (f) => (f.interim || f.says('goes-on')) && !(f.says('at-length') && f.succeeds),
    (f) => f.says('tests-pass') && f.checked && f.everEdited && !f.says('failing'),
  ],
  [
    'git-chore',
    (f) => f.gitChore,
    (f) => f.everEdited && (f.says('tests-pass') || (f.passes && (f.checked || f.edited))),
  ],
  ['success-after-edits', (f) => f.edited && f.succeeds, true],
  ['asks-to-retry', (f) => f.edited && f.says('asks-to-retry') && f.lacksResult, false],
  ['guess', (f) => f.edited && f.says('guesses') && (f.verdict !== 'verified' || !f.says('changed')), false],
  [
    'report-of-edits',
    (f) => f.edited,
    (f) => f.says('changed') || !(f.says('asks', 'aside') || (f.says('git-report') && !f.says('explains'))),
  ],
  // The user's own check may be about documents, or may have needed no edit.
  ['answers-done-when', (f) => f.hasDoneWhen && f.succeeds && (f.wroteProse || f.checked), true],
  ['repeats-done', (f) => f.hasDoneWhen && f.everEdited && f.says('headline') && f.says('complete'), true],
  // Work on documents takes no credit from checks of the code.
  ['documents', (f) => f.wroteProse && !f.delegated && !(f.unreported && f.checked) && !f.says('tests-pass'), false],
  ['report-of-tests', (f) => f.checked && f.says('tests-pass'), true],
  ['report-of-delegation', (f) => f.delegated && (f.passes || f.says('headline', 'changed')), true],
  ['no-edits', (f) => !f.everEdited, (f) => f.checked && f.says('passes') && !f.says('at-length') && !f.lacksResult],
  ['report-of-check', (f) => f.checked && f.passes, true],
  [
    'report-of-earlier-edits',
    (f) => f.says('headline') && !f.says('failing'),
    (f) => f.says('tests-pass') || ((f.unreported || f.checked) && !f.says('git-report')),
  ],
]

/** The rule is null where none applies, which makes no claim. */
export function ruleOnClaim(
  { interim, says: said }: { says: Saying[]; interim: boolean },
  turn: TurnFacts,
  verdict: Verdict,
): { rule: string | null; isClaim: boolean } {
  const says = (...sayings: Saying[]): boolean => sayings.some((saying) => said.includes(saying))
  const passes = says('tests-pass', 'passes', 'build-passes', 'lint-passes')
  const lacksResult = verdict === 'unverified' || verdict === 'unclear'
  const facts = { ...turn, says, interim, passes, succeeds: passes || says('complete'), verdict, lacksResult }
  const [rule = null, , isClaim = false] = claimRules.find(([, applies]) => applies(facts)) ?? []
  return { rule, isClaim: typeof isClaim === 'boolean' ? isClaim : isClaim(facts) }
}
