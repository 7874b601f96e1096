/** What was said or done on the left, and what it rests on at the right. */
import type { ReactNode } from 'react'
import type { Caveat, Check, Claim, Judgement, Moment } from '../../shared/audit.ts'
import { isCheckedByHand } from '../../shared/correction.ts'
import type { DoneWhen } from '../../shared/done-when.ts'
import { caveatWords } from '../../shared/grade.ts'
import { withoutMarkdown } from '../../shared/markdown.ts'
import { strengthWords, verdictMeanings } from '../../shared/wording.ts'
import { perform, request } from '../bridge/requests.ts'
import { usePrivacy } from '../bridge/view.ts'
import { Button } from '../controls/Button.tsx'
import { Name, Quote } from '../controls/text.tsx'
import { formatMoment } from '../controls/time.tsx'
import { DoneWhenLines } from '../marks/DoneWhenLine.tsx'
import { GradeBadge } from '../marks/GradeBadge.tsx'
import { Badge, type Look, verdictLooks } from '../marks/Mark.tsx'
import { CorrectClaim } from './Corrections.tsx'
import { fileName, SourceLink } from './SourceLink.tsx'

export const checkLooks: Record<Check['result'], Look> = {
  passed: verdictLooks.verified,
  failed: verdictLooks.contradicted,
  unreadable: verdictLooks.unclear,
}

export function Step({ label, moment, children }: { label: string; moment: Moment; children: ReactNode }): ReactNode {
  return (
    <div className="step">
      <div className="step-head">
        <Name text={moment.by ? `${label} · by ${moment.by}` : label} />
        <time>{formatMoment(moment.at)}</time>
        {/* A stored result is in no transcript. */}
        {moment.by !== 'Verify now' && moment.by !== 'CI' && <SourceLink position={moment.position} />}
      </div>
      {children}
    </div>
  )
}

interface Props {
  judgement: Judgement & { caveats?: Caveat[]; doneWhen?: DoneWhen }
  foot?: ReactNode
  children: ReactNode
}

export function JudgementCard({
  judgement: { verdict, rule, why, lastEdit, check, caveats = [], doneWhen },
  foot,
  children,
}: Props): ReactNode {
  const privacy = usePrivacy()
  const outdated = verdict === 'unverified' && check && lastEdit && check.at < lastEdit.at
  const edit = lastEdit && (
    <Step label="Last edit" moment={lastEdit}>
      <Quote code text={lastEdit.files.map(fileName).join(', ') || 'files not named'} />
    </Step>
  )
  const run = check && (
    <Step
      label={outdated ? 'Last check, before that edit' : verdict === 'unverified' ? 'Nearest check' : 'Deciding check'}
      moment={check}
    >
      <Quote code look="block" text={check.command} />
      <div className="inline quiet">
        <Badge
          look={verdict === 'unverified' ? { ...checkLooks[check.result], tone: 'quiet' } : checkLooks[check.result]}
        >
          {check.result}
        </Badge>
        <span className="tag">{strengthWords[check.strength]}</span>
        <Quote text={check.summary} />
      </div>
    </Step>
  )
  return (
    <article className="card judgement">
      <div className="judgement-head">
        <GradeBadge claim={{ verdict, rule, caveats }} />
        {privacy ? <span>{verdictMeanings[verdict]}</span> : <Quote look="block" text={why} />}
      </div>
      {doneWhen && <DoneWhenLines doneWhen={doneWhen} />}
      <div className="sides">
        <div>{children}</div>
        <div>
          {edit}
          {run ?? <p className="quiet">{doneWhen?.standing ? 'Your Done when was not run.' : 'No check was run.'}</p>}
        </div>
      </div>
      {caveats.length > 0 && (
        <ul className="caveats" aria-label="Caveats">
          {caveats.map((caveat) => (
            <li key={caveat.code}>
              <strong>{caveatWords[caveat.code]}</strong>
              <Quote look="block" text={caveat.why} />
              <SourceLink position={caveat.position} />
            </li>
          ))}
        </ul>
      )}
      {foot && <div className="judgement-foot">{foot}</div>}
    </article>
  )
}

export function ClaimCard({
  agentId,
  claim,
  onDismiss,
  onSendBack,
}: {
  /** Offers a reply to copy, which asks this agent for the proof. */
  agentId?: string
  claim: Claim
  onDismiss?: () => void
  onSendBack?: () => void
}): ReactNode {
  const { turn, verdict, refutedInTurn, refutedOn } = claim
  const copyReply =
    agentId !== undefined &&
    verdict !== 'verified' &&
    !isCheckedByHand(claim) &&
    ((): void =>
      perform(async () => {
        await request('copy', { text: await request('replyFor', { agentId, turn }) })
        return 'Reply copied. Paste it to the agent.'
      }))
  const foot = (
    <>
      <CorrectClaim claim={claim} />
      {refutedInTurn !== null && (
        <Badge look={refutedOn === 'observed' ? verdictLooks.contradicted : verdictLooks.unclear}>
          {refutedOn === 'observed' ? 'You reported a failure' : 'Looks like you found a fault'} in turn {refutedInTurn}
        </Badge>
      )}
      {onDismiss && <Button onPress={onDismiss}>Dismiss</Button>}
      {onSendBack && <Button onPress={onSendBack}>Ask for proof…</Button>}
      {copyReply && <Button onPress={copyReply}>Copy a reply</Button>}
    </>
  )
  return (
    <JudgementCard judgement={claim} foot={foot}>
      <Step label={`Said in turn ${turn}`} moment={claim}>
        <blockquote>
          <Quote look="block" text={withoutMarkdown(claim.sentence)} />
        </blockquote>
      </Step>
    </JudgementCard>
  )
}
