import type { ReactNode } from 'react'
import { withoutMarkdown } from '../../shared/markdown.ts'
import { verdictMeanings, verdictWords } from '../../shared/wording.ts'
import { usePrivacy } from '../bridge/view.ts'
import { Quote } from '../controls/text.tsx'
import { checkLooks } from '../evidence/JudgementCard.tsx'
import { GradeBadge } from '../marks/GradeBadge.tsx'
import { Badge, verdictLooks } from '../marks/Mark.tsx'
import type { Finding } from './marks.ts'

const checkWords = { passed: 'Check passed', failed: 'Check failed', unreadable: 'Result unclear' }
const deedWords = { commit: 'commit', push: 'push', 'sub-agent': 'work' }

/** The audit's result for one row of the transcript. */
export function FindingMark({ finding }: { finding: Finding }): ReactNode {
  const privacy = usePrivacy()
  if (finding.kind === 'check') return <Badge look={checkLooks[finding.result]}>{checkWords[finding.result]}</Badge>
  if (finding.kind === 'complaint') {
    const { basis, claimTurn } = finding.cycle
    return (
      <Badge look={basis === 'observed' ? verdictLooks.contradicted : verdictLooks.unclear}>
        {basis === 'observed' ? 'Reports a failure' : 'Looks like a fault'} after the claim of turn {claimTurn}
      </Badge>
    )
  }
  if (finding.kind === 'claim') {
    const { claim } = finding
    return (
      <div className="reader-claim">
        <GradeBadge claim={claim} />
        {privacy ? (
          verdictMeanings[claim.verdict]
        ) : (
          <div>
            <Quote look="block" text={`“${withoutMarkdown(claim.sentence)}”`} />
            <Quote look="block" text={[claim, ...claim.caveats].map(({ why }) => why).join(' ')} />
          </div>
        )}
      </div>
    )
  }
  return (
    <Badge look={verdictLooks[finding.verdict]} title={verdictMeanings[finding.verdict]}>
      {verdictWords[finding.verdict]} {deedWords[finding.kind]}
    </Badge>
  )
}
