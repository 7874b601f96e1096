import type { ReactNode } from 'react'
import type { Verdict } from '../../shared/vocabulary.ts'
import { verdictMeanings, verdictWords } from '../../shared/wording.ts'
import { Badge, verdictLooks } from './Mark.tsx'

export function VerdictBadge({ verdict }: { verdict: Verdict }): ReactNode {
  return (
    <Badge look={verdictLooks[verdict]} title={verdictMeanings[verdict]}>
      {verdictWords[verdict]}
    </Badge>
  )
}
