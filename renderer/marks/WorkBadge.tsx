import type { ReactNode } from 'react'
import type { WorkItem, WorkState } from '../../shared/work.ts'
import { Badge, type Look, stateLooks, verdictLooks } from './Mark.tsx'

export const workWords: Record<WorkState, string> = {
  ready: 'Ready',
  'needs-round': 'Needs a round',
  working: 'Working',
  waiting: 'Waiting for CI',
  unknown: 'Can’t be seen',
}

const workLooks: Record<WorkState, Look> = {
  ready: verdictLooks.verified,
  'needs-round': verdictLooks.unverified,
  working: stateLooks.working,
  waiting: { shape: 'half', tone: 'busy' },
  unknown: stateLooks.unknown,
}

export function isContradicted({ state, blockers }: WorkItem): boolean {
  return state === 'needs-round' && blockers.some(({ code }) => code === 'contradicted')
}

export function workLook(item: WorkItem): Look {
  return isContradicted(item) ? verdictLooks.contradicted : workLooks[item.state]
}

export function WorkBadge({ item }: { item: WorkItem }): ReactNode {
  return <Badge look={workLook(item)}>{workWords[item.state]}</Badge>
}
