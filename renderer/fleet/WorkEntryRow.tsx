/** A piece of work under To review: what it is, then where it is and what blocks it. */
import type { ReactNode } from 'react'
import type { WorkItem } from '../../shared/work.ts'
import { usePrivacy } from '../bridge/view.ts'
import { Name } from '../controls/text.tsx'
import { Age } from '../controls/time.tsx'
import { IssueChip } from '../marks/IssueChip.tsx'
import { Mark } from '../marks/Mark.tsx'
import { workLook } from '../marks/WorkBadge.tsx'
import { standingOf, titleOf } from '../review/words.ts'
import type { Intents } from './intents.ts'
import { RowActions } from './RowActions.tsx'

export function WorkEntryRow({ item, intents }: { item: WorkItem; intents: Intents }): ReactNode {
  const look = workLook(item)
  return (
    <>
      <Mark {...look} />
      <div className="row-line">
        <Name text={titleOf(item, usePrivacy())} className="row-title" />
        {item.issue && <IssueChip issue={item.issue} tabIndex={-1} />}
        <span className="row-end">
          <Age at={item.updatedAt} />
        </span>
        <RowActions intents={intents} dismissLabel="Drop" />
      </div>
      <div className="row-line" data-tone={look.tone}>
        <Name text={item.repository} className="row-where" />
        <Name text={standingOf(item)} className="row-state" />
        <Name text={[item.branch, item.machine].filter(Boolean).join(' on ')} className="row-text-end" />
      </div>
    </>
  )
}
