import type { ReactNode } from 'react'
import { isCheckedByHand } from '../../shared/correction.ts'
import { caveatWords, gradeOf, gradeWords } from '../../shared/grade.ts'
import { verdictMeanings } from '../../shared/wording.ts'
import { Badge, gradeLooks } from './Mark.tsx'

/** A claim's verdict, as its caveats leave it. */
export function GradeBadge({ claim }: { claim: Parameters<typeof gradeOf>[0] }): ReactNode {
  const meaning = isCheckedByHand(claim) ? 'You checked it, and no run proves it' : verdictMeanings[claim.verdict]
  const title = [meaning, ...claim.caveats.map(({ code }) => caveatWords[code])].join('. ')
  return (
    <Badge look={gradeLooks[gradeOf(claim)]} title={title}>
      {gradeWords(claim)}
    </Badge>
  )
}
