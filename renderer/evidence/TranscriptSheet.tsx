import { type ReactNode, useState } from 'react'
import type { Position } from '../../shared/events.ts'
import type { TranscriptEntry } from '../../shared/evidence.ts'
import { useReply } from '../bridge/reply.ts'
import { Button } from '../controls/Button.tsx'
import { Empty } from '../controls/Empty.tsx'
import { Loaded } from '../controls/Loaded.tsx'
import { Name, Quote } from '../controls/text.tsx'
import { formatMoment } from '../controls/time.tsx'
import { Sheet } from '../page/Sheet.tsx'

export function TranscriptLine({
  entry: { role, label, text, at },
  look,
  end,
}: {
  entry: TranscriptEntry
  look: 'line' | 'block'
  end: ReactNode
}): ReactNode {
  return (
    <div className="transcript-line" data-role={role}>
      <Name text={label} className="speaker" />
      {text && (
        <div>
          <Quote text={text} look={look} code={role === 'tool' || role === 'result'} />
        </div>
      )}
      <span className="inline quiet">
        {at > 0 && <time>{formatMoment(at)}</time>}
        {end}
      </span>
    </div>
  )
}

const centre = (element: HTMLElement | null): void => element?.scrollIntoView({ block: 'center' })

/** One page of the transcript at a time, read when it is asked for. */
export function TranscriptSheet({
  agentId,
  place,
  onClose,
}: {
  agentId: string
  place: Position
  onClose: () => void
}): ReactNode {
  const [position, setPosition] = useState(place)
  const page = useReply('transcript', { agentId, position })
  const turnTo = (label: string, to: Position | null | undefined): ReactNode => (
    <Button isDisabled={!to} busy={page.busy} onPress={() => to && setPosition(to)}>
      {label}
    </Button>
  )
  const isAt = (entry: TranscriptEntry, { source, offset }: Position): boolean =>
    entry.position.source === source && entry.position.offset === offset
  return (
    <Sheet
      wide
      title="Transcript"
      lead={<Name className="mono" text={position.source} />}
      onClose={onClose}
      tools={
        <>
          {turnTo('Earlier', page.value?.earlier)}
          {turnTo('Later', page.value?.later)}
        </>
      }
    >
      <Loaded reply={page} doing="Reading the transcript">
        {({ entries }) => {
          if (entries.length === 0)
            return (
              <Empty title="Nothing is at this place">
                The file may have been replaced. Close this and open the item again.
              </Empty>
            )
          const landing = entries.find((entry) => isAt(entry, position)) ?? entries[0]
          return (
            <ul className="transcript">
              {entries.map((entry, index) => (
                <li
                  key={`${entry.position.offset}:${index}`}
                  aria-current={isAt(entry, place)}
                  ref={entry === landing && !page.busy ? centre : undefined}
                >
                  <TranscriptLine
                    entry={entry}
                    look="block"
                    end={entry.position.line && <span className="line-number">line {entry.position.line}</span>}
                  />
                </li>
              ))}
            </ul>
          )
        }}
      </Loaded>
    </Sheet>
  )
}
