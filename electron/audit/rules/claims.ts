/** Whether a turn's last words claim that work is done. What the turn did counts for more than the words chosen. */
import type { Verdict } from '../../../shared/vocabulary.ts'
import type { Saying } from '../read/language/saying.ts'

export interface TurnFacts {
  /** Code was edited in this turn. */
  edited: boolean
  /** Code work was handed to a sub-agent whose transcript is missing. */
  delegated: boolean
  /** Something was run in this turn that could check code. */
  checked: boolean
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
}

export function isClaim(statement: { says: Saying[]; interim: boolean }, facts: TurnFacts, verdict: Verdict): boolean {
  const says = (...sayings: Saying[]): boolean => sayings.some((saying) => statement.says.includes(saying))
  const passes = says('tests-pass', 'passes', 'build-passes', 'lint-passes')
  const succeeds = passes || says('complete')

  const lacksResult = verdict === 'unverified' || verdict === 'unclear'
  // A review that speaks of a failure answers for no work of its own.
  if (!facts.everEdited && !facts.delegated && lacksResult && says('trouble', 'excuses')) return false

  // Saying that it is untested or failing is honest. Beside a passing check it is only a caveat.
  if (verdict !== 'verified') {
    if (facts.admitted && !passes) return false
    if (says('untested') && (!says('tests-pass') || says('nothing-ran'))) return false
    if (says('failing') && !says('excuses') && (verdict !== 'unverified' || !succeeds)) return false
  }
  // After a failure, words that report no success and turn to the user are about that failure.
  if (verdict === 'contradicted' && !succeeds && !says('changed') && says('hands-over', 'asks')) return false
  if (says('unfinished') && !passes && !says('complete')) return false
  if (says('underway') && !says('tests-pass')) return false
  if (says('waits') && verdict === 'unclear' && !says('tests-pass')) return false
  const isCutOff = statement.interim || says('goes-on')
  if (isCutOff && !(says('at-length') && succeeds))
    return says('tests-pass') && facts.checked && facts.everEdited && !says('failing')
  if (facts.gitChore) return facts.everEdited && (says('tests-pass') || (passes && (facts.checked || facts.edited)))

  if (facts.edited) {
    if (succeeds) return true
    if (says('asks-to-retry') && lacksResult) return false
    if (says('guesses') && (verdict !== 'verified' || !says('changed'))) return false
    return says('changed') || !(says('asks', 'aside') || (says('git-report') && !says('explains')))
  }
  // Work on documents takes no credit from checks of the code.
  if (facts.wroteProse && !facts.delegated && !(facts.unreported && facts.checked) && !says('tests-pass')) return false
  if ((facts.checked && says('tests-pass')) || (facts.delegated && (passes || says('headline', 'changed')))) return true
  if (!facts.everEdited) return facts.checked && says('passes') && !says('at-length') && !lacksResult
  if (facts.checked && passes) return true
  if (!says('headline') || says('failing')) return false
  return says('tests-pass') || ((facts.unreported || facts.checked) && !says('git-report'))
}
