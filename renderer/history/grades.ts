/** The grades of claims, and the sessions behind each. */
import type { Grade } from '../../shared/grade.ts'
import type { HistoryQuery } from '../../shared/history.ts'
import { verdictWords } from '../../shared/wording.ts'

/** The gravest first. */
export const grades: Grade[] = ['contradicted', 'unverified', 'unclear', 'qualified', 'verified']

export const gradeNames: Record<Grade, string> = { ...verdictWords, qualified: 'With a caveat' }

export function gradeQuery(grade: Grade): HistoryQuery {
  return grade === 'qualified' ? { has: 'caveats' } : { verdict: grade }
}
