/** What the user can do with an entry of the list, whether by pointer or by key. */
import { day, hour, minute } from '../../shared/duration.ts'
import type { Subject } from '../../shared/notice.ts'
import type { AgentView, Snapshot } from '../../shared/snapshot.ts'
import { agentNeedsYou, heartbeatNeedsYou } from '../../shared/wording.ts'
import { send, show } from '../bridge/requests.ts'
import type { Action } from '../controls/ActionMenu.tsx'
import { dropWork } from '../review/drop.ts'
import { isOver, type ItemEntry } from './entries.ts'

export interface Intents {
  open: () => void
  jump?: () => void
  verify?: () => void
  openIssue?: () => void
  openWork?: () => void
  dismiss?: () => void
  undismiss?: () => void
}

/** `toggle` opens or closes a fold or a batch. */
export function intentsFor(entry: ItemEntry, toggle: (key: string) => void): Intents {
  if (entry.type === 'agent') return agentIntents(entry.agent)
  if (entry.type === 'work') {
    const { item } = entry
    const url = item.issue?.url
    return {
      open: () => show({ type: 'work', id: item.id }),
      openIssue: url ? () => send('openLink', { url }) : undefined,
      dismiss: () => dropWork(item),
    }
  }
  if (entry.type === 'heartbeat') {
    const { name } = entry.heartbeat
    return {
      open: () => show({ type: 'heartbeat', id: name }),
      dismiss: heartbeatNeedsYou(entry.heartbeat) ? () => send('finishHeartbeat', { name, on: true }) : undefined,
    }
  }
  const runs = entry.type === 'batch' ? entry.runs.filter(({ place }) => place === entry.runs[0].place) : []
  const dismissals = runs.flatMap(({ agent }) => agentIntents(agent).dismiss ?? [])
  return {
    open: () => toggle(entry.key),
    dismiss: dismissals.length > 0 ? () => dismissals.forEach((dismiss) => dismiss()) : undefined,
  }
}

export function agentIntents(agent: AgentView): Intents {
  const { id: agentId, attention, dismissed, review, state, issue, repository, workId } = agent
  const items = attention && agentNeedsYou(agent) ? [attention] : review
  const url = issue?.url ?? repository?.issuesUrl
  return {
    open: () => show({ type: 'agent', id: agentId }),
    jump: state === 'unknown' || isOver(agent) || agent.inApp ? undefined : () => send('jump', { agentId }),
    verify:
      agent.audit?.unproven && state !== 'unknown'
        ? () => show({ type: 'agent', id: agentId, verify: true })
        : undefined,
    openIssue: url ? () => send('openLink', { url }) : undefined,
    openWork: workId ? () => show({ type: 'work', id: workId }) : undefined,
    dismiss: items.length > 0 ? () => items.forEach(({ key }) => send('dismiss', { agentId, key })) : undefined,
    undismiss: attention && dismissed ? () => send('undismiss', { agentId, key: attention.key }) : undefined,
  }
}

/** Opens a session on the claim whose badge was shown, if there was one. */
export function showClaim(id: string, claim: { turn: number } | null | undefined): void {
  show(claim ? { type: 'agent', id, on: { finding: 'claim', turn: claim.turn } } : { type: 'agent', id })
}

export function subjectKey(subject: { type: string; id?: string }): string {
  return `${subject.type}:${subject.id ?? ''}`
}

export function snoozedUntil({ snoozes, at }: Snapshot, subject: Subject): number | null {
  return (
    snoozes.find((snooze) => snooze.until > at && subjectKey(snooze.subject) === subjectKey(subject))?.until ?? null
  )
}

const snoozeLengths = [
  ['15 minutes', 15 * minute],
  ['1 hour', hour],
  ['4 hours', 4 * hour],
  ['1 day', day],
] as const

export function snoozeActions(snapshot: Snapshot, subject: Subject): (Action | false)[][] {
  return [
    snoozeLengths.map(([words, length]) => ({
      label: `Snooze for ${words}`,
      run: () => send('snooze', { subject, until: Date.now() + length }),
    })),
    [
      snoozedUntil(snapshot, subject) !== null && {
        label: 'End snooze',
        run: () => send('snooze', { subject, until: null }),
      },
    ],
  ]
}
