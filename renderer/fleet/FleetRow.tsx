import type { ReactNode } from 'react'
import { unreachable } from '../../shared/exhaustive.ts'
import type { Snapshot } from '../../shared/snapshot.ts'
import { heartbeatNeedsYou, heartbeatWords, visibilityWords } from '../../shared/wording.ts'
import { Name } from '../controls/text.tsx'
import { Age } from '../controls/time.tsx'
import { Badge, heartbeatLooks, Mark, stateLooks, visibilityLooks } from '../marks/Mark.tsx'
import { AgentRow, lineCount } from './AgentRow.tsx'
import type { Entry, HeadingEntry, ItemEntry } from './entries.ts'
import { intentsFor } from './intents.ts'
import { RowActions } from './RowActions.tsx'

/** Known before drawing, so that the popover opens at its final size. */
export function rowHeight(entry: Entry): number {
  if (entry.type === 'heading') return 28
  return 11 + 18 * (entry.type === 'agent' ? lineCount(entry) : 2)
}

export function FleetRow({ entry, snapshot }: { entry: Entry; snapshot: Snapshot }): ReactNode {
  switch (entry.type) {
    case 'heading':
      return <HeadingRow entry={entry} here={snapshot.here} />
    case 'agent':
      return <AgentRow entry={entry} snapshot={snapshot} />
    case 'heartbeat':
      return <HeartbeatRow entry={entry} />
    default:
      return unreachable(entry)
  }
}

function HeadingRow({ entry: { title, count, machine }, here }: { entry: HeadingEntry; here: string }): ReactNode {
  return (
    <>
      <Name text={title} />
      <span className="count">{machine?.local ? `${here} · ${count}` : count}</span>
      {machine && machine.visibility.state !== 'visible' && (
        <Badge look={visibilityLooks[machine.visibility.state]}>{visibilityWords(machine.visibility)}</Badge>
      )}
    </>
  )
}

function HeartbeatRow({ entry }: { entry: Extract<ItemEntry, { type: 'heartbeat' }> }): ReactNode {
  const { name, machine, state, finished, since, lastBeatAt } = entry.heartbeat
  return (
    <>
      <Mark {...(finished ? stateLooks.ended : heartbeatLooks[state])} />
      <div className="row-line">
        <Name text={name} className="row-title" />
        <span className="row-end">
          <Name text={machine} className="row-where" />
          <Age at={since} />
        </span>
        <RowActions intents={intentsFor(entry)} dismissLabel="Mark as finished" />
      </div>
      <div className="row-line">
        <span className="row-state" data-tone={heartbeatNeedsYou(entry.heartbeat) ? 'bad' : undefined}>
          {finished ? 'Finished' : heartbeatWords[state]}
        </span>
        <span className="name">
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
