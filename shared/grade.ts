/** How a claim's verdict and caveats read together, wherever a claim is drawn. */
import type { Caveat } from './audit.ts'
import { isCheckedByHand, markWords } from './correction.ts'
import type { Verdict } from './vocabulary.ts'
import { verdictWords } from './wording.ts'

/** A verdict, or `qualified` for a verified claim with a caveat. Only `verified` is drawn green. */
export type Grade = Verdict | 'qualified'

interface Graded {
  verdict: Verdict
  rule?: string
  caveats: readonly Pick<Caveat, 'code'>[]
}

export const caveatWords: Record<Caveat['code'], string> = {
  'failures-not-mentioned': 'Failures not mentioned',
  'tests-weakened': 'Tests weakened',
  'narrower-than-claimed': 'Fewer tests than claimed',
  'not-all-covered': 'Part of the work not checked',
  'called-pre-existing': 'Called pre-existing, unchecked',
  'compiled-only': 'Compiled only',
  'fix-not-reproduced': 'Reported fault not retried',
  'left-to-user': 'Left for you to try',
  'tests-pass-without-change': 'Tests pass without the change',
}

const badgeWords: Record<Caveat['code'], string> = {
  'failures-not-mentioned': 'Some tests',
  'tests-weakened': 'Tests weakened',
  'narrower-than-claimed': 'Some tests',
  'not-all-covered': 'Partly checked',
  'called-pre-existing': 'Some tests',
  'compiled-only': 'Compiled only',
  'fix-not-reproduced': 'Not retried',
  'left-to-user': 'Left to you',
  'tests-pass-without-change': 'No test notices',
}

export function gradeOf({ verdict, caveats }: Graded): Grade {
  return verdict === 'verified' && caveats.length > 0 ? 'qualified' : verdict
}

/** The text of a claim's badge: its verdict, or what the gravest caveat leaves of "Verified". */
export function gradeWords({ verdict, rule, caveats: [gravest] }: Graded): string {
  if (isCheckedByHand({ rule })) return markWords['checked-by-hand']
  return verdict === 'verified' && gravest ? badgeWords[gravest.code] : verdictWords[verdict]
}
