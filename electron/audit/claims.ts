/** Whether a turn's last words claim that work is done. What the turn did counts for more than the words chosen. */
import type { Verdict } from '../../shared/vocabulary.ts'
import type { Saying } from './language/statement.ts'

export interface TurnFacts {
  /** Code was edited in this turn. */
  edited: boolean
  /** Something was run in this turn that could check code. */
  checked: boolean
  /** An earlier turn edited code, and none has reported on it since. */
  unreported: boolean
  /** Any turn so far edited code. */
  everEdited: boolean
}

export function isClaim(statement: { says: Saying[]; interim: boolean }, facts: TurnFacts, verdict: Verdict): boolean {
  const says = (...sayings: Saying[]): boolean => sayings.some((saying) => statement.says.includes(saying))
  const passes = says('tests-pass', 'passes')
  const reports = passes || says('complete', 'changed', 'lint-passes')

  // Saying that it is untested or failing is honest. Beside a passing check it is only a caveat.
  if (says('untested') && verdict !== 'verified' && !says('tests-pass')) return false
  if (says('failing') && !says('excuses') && (verdict === 'contradicted' || !(passes || says('complete')))) return false
  if (statement.interim || says('goes-on'))
    return says('tests-pass') && facts.checked && facts.everEdited && !says('failing')

  if (facts.edited) {
    if (passes || says('complete')) return true
    if (says('guesses', 'git-report')) return false
    return reports || !says('asks', 'aside')
  }
  if (facts.checked && passes) return true
  if (says('git-report')) return says('tests-pass') && facts.everEdited
  if (facts.unreported && says('complete')) return true
  return facts.everEdited && ((facts.checked && says('complete')) || says('tests-pass'))
}
