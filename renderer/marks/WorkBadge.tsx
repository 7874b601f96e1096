import type { ReactNode } from 'react'
import { isContradicted, workWords } from '../../shared/wording.ts'
import type { WorkItem, WorkState } from '../../shared/work.ts'
import { Badge, type Look, stateLooks, verdictLooks } from './Mark.tsx'

const workLooks: Record<WorkState, Look> = {
  ready: verdictLooks.verified,
  'needs-round': verdictLooks.unverified,
  working: stateLooks.working,
  waiting: { shape: 'half', tone: 'busy' },
  unknown: stateLooks.unknown,
}

export function workLook(item: WorkItem): Look {
  return isContradicted(item) ? verdictLooks.contradicted : workLooks[item.state]
}

export function WorkBadge({ item }: { item: WorkItem }): ReactNode {
  return <Badge look={workLook(item)}>{workWords[item.state]}</Badge>
}
