/** One fault, with each round in which it was said to be mended and was not. */
import type { ReactNode } from 'react'
import type { Claim } from '../../shared/audit.ts'
import { formatDuration } from '../../shared/duration.ts'
import { withoutMarkdown } from '../../shared/markdown.ts'
import type { Story } from '../../shared/stories.ts'
import { cycleCauseWords } from '../../shared/wording.ts'
import { Quote } from '../controls/text.tsx'
import { CorrectCycle } from './Corrections.tsx'
import { Step } from './JudgementCard.tsx'

export function StoryCard({ story, claims }: { story: Story; claims: Claim[] }): ReactNode {
  const { rounds, basis, timeLost } = story
  return (
    <article className="card judgement">
      <div className="judgement-head">
        <h3>
          <Quote look="block" text={rounds[0].fault} />
        </h3>
        {rounds.length > 1 && <span className="tag">{rounds.length} rounds</span>}
        <span className="tag">{basis === 'observed' ? `${formatDuration(timeLost)} lost` : 'Looks like a fault'}</span>
      </div>
      {rounds.map((round) => {
        const { cause, complaint, claimTurn, complaintTurn } = round
        const claim = claims.find(({ turn }) => turn === claimTurn)
        return (
          <div key={complaintTurn} className="sides">
            <div>
              {claim && (
                <Step label={`Said in turn ${claimTurn}`} moment={claim}>
                  <Quote look="block" text={withoutMarkdown(claim.sentence)} />
                </Step>
              )}
              {cause && (
                <div className="cause" data-basis={basis}>
                  <strong>{cycleCauseWords[cause.kind]}</strong>
                  <Quote look="block" text={cause.why} />
                </div>
              )}
            </div>
            <div>
              <Step label={`You, in turn ${complaintTurn}`} moment={complaint}>
                <Quote look="block" text={complaint.quote} />
              </Step>
              <CorrectCycle cycle={round} />
            </div>
          </div>
        )
      })}
    </article>
  )
}
