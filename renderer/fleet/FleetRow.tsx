import { ChevronRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { unreachable } from '../../shared/exhaustive.ts'
import type { HeartbeatView, Snapshot } from '../../shared/snapshot.ts'
import { batchWords, heartbeatNeedsYou, heartbeatWords, visibilityWords } from '../../shared/wording.ts'
import { Name } from '../controls/text.tsx'
import { Age } from '../controls/time.tsx'
import { GradeBadge } from '../marks/GradeBadge.tsx'
import { agentLook, Badge, heartbeatLooks, Mark, stateLooks, visibilityLooks } from '../marks/Mark.tsx'
import { AgentRow, type Drawer } from './AgentRow.tsx'
import { DismissAll } from './DismissAll.tsx'
import type { BatchEntry, Entry, HeadingEntry } from './entries.ts'
import { type Intents, intentsFor } from './intents.ts'
import { QuotaRow } from './QuotaRow.tsx'
import { RowActions } from './RowActions.tsx'
import { WorkEntryRow } from './WorkEntryRow.tsx'

/** Known before drawing, so that the popover opens at its final size. */
export const rowHeights: Record<Entry['type'], number> = {
  heading: 30,
  fold: 30,
  quota: 22,
  agent: 48,
  batch: 48,
  work: 48,
  heartbeat: 48,
}

interface Props {
  entry: Entry
  snapshot: Snapshot
  toggle: (key: string) => void
  drawer?: Drawer
}

export function FleetRow({ entry, snapshot, toggle, drawer }: Props): ReactNode {
  switch (entry.type) {
    case 'heading':
      return <HeadingRow entry={entry} here={snapshot.here} />
    case 'fold':
      return (
        <>
          <ChevronRight className="chevron" />
          {entry.title}
          <span className="count">{entry.count}</span>
        </>
      )
    case 'agent':
      return <AgentRow entry={entry} snapshot={snapshot} intents={intentsFor(entry, toggle)} drawer={drawer} />
    case 'work':
      return <WorkEntryRow item={entry.item} intents={intentsFor(entry, toggle)} />
    case 'batch':
      return <BatchRow entry={entry} intents={intentsFor(entry, toggle)} />
    case 'heartbeat':
      return <HeartbeatRow heartbeat={entry.heartbeat} intents={intentsFor(entry, toggle)} />
    case 'quota':
      return <QuotaRow quota={entry.quota} snapshot={snapshot} />
    default:
      return unreachable(entry)
  }
}

function HeadingRow({
  entry: { title, count, machine, dismissable },
  here,
}: {
  entry: HeadingEntry
  here: string
}): ReactNode {
  return (
    <>
      <Name text={title} />
      <span className="count">{machine?.local ? `${here} · ${count}` : count}</span>
      {dismissable && <DismissAll agents={dismissable} />}
      {machine && machine.visibility.state !== 'visible' && (
        <Badge look={visibilityLooks[machine.visibility.state]}>{visibilityWords(machine.visibility)}</Badge>
      )}
    </>
  )
}

function BatchRow({ entry: { batch, runs }, intents }: { entry: BatchEntry; intents: Intents }): ReactNode {
  const [{ agent, place }] = runs
  const labels = [...new Set(runs.map((run) => run.agent.label))].join(', ')
  const claim = place === 'review' && agent.audit?.unproven
  return (
    <>
      <Mark shape="stack" tone={agentLook(agent).tone} />
      <div className="row-line">
        <Name text={`${agent.project}: ${batchWords(batch)}`} className="row-title" />
        <ChevronRight className="chevron" />
        <span className="row-end">
          <Age at={Math.max(...runs.map((run) => run.agent.since))} />
        </span>
        <RowActions intents={intents} />
      </div>
      <div className="row-line">
        <Name text={`${batch.foremanId ? `${labels} foreman’s workers` : `Headless ${labels}`} on ${agent.machine}`} />
        <span className="row-badge">{claim && <GradeBadge claim={claim} />}</span>
      </div>
    </>
  )
}

function HeartbeatRow({ heartbeat, intents }: { heartbeat: HeartbeatView; intents: Intents }): ReactNode {
  const { name, machine, state, finished, since, lastBeatAt } = heartbeat
  return (
    <>
      <Mark {...(finished ? stateLooks.ended : heartbeatLooks[state])} />
      <div className="row-line">
        <Name text={name} className="row-title" />
        <span className="row-end">
          <Age at={since} />
        </span>
        <RowActions intents={intents} dismissLabel="Mark as finished" />
      </div>
      <div className="row-line">
        <Name text={machine} className="row-where" />
        <span className="name row-state" data-tone={heartbeatNeedsYou(heartbeat) ? 'bad' : undefined}>
          {finished ? 'Finished' : heartbeatWords[state]}
        </span>
        <span className="name row-text-end">
          {lastBeatAt === null ? (
            'waiting for its first beat'
          ) : (
            <>
              last heartbeat <Age at={lastBeatAt} ago />
            </>
          )}
        </span>
      </div>
    </>
  )
}
