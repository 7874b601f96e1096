import type { ReactNode } from 'react'
import type { Commit } from '../../shared/audit.ts'
import { Button } from '../controls/Button.tsx'
import { Quote } from '../controls/text.tsx'
import { JudgementCard, Step } from './JudgementCard.tsx'

export function CommitCard({ commit, onDismiss }: { commit: Commit; onDismiss?: () => void }): ReactNode {
  return (
    <JudgementCard judgement={commit} foot={onDismiss && <Button onPress={onDismiss}>Dismiss</Button>}>
      <Step label={`${commit.pushed ? 'Pushed' : 'Committed'} in turn ${commit.turn}`} moment={commit}>
        <Quote code look="block" text={commit.command} />
        {commit.skippedHooks && <p className="warning">Git’s hooks were skipped.</p>}
      </Step>
    </JudgementCard>
  )
}
