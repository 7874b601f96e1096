/* oxlint-disable jsx-a11y/prefer-tag-over-role, jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus --
   a virtual grid can't be a table, and its keys are handled by the filter box, which keeps the focus */
import { useVirtualizer } from '@tanstack/react-virtual'
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useEffectEvent, useRef, useState } from 'react'
import type { WorkItem } from '../../shared/work.ts'
import { send, show } from '../bridge/requests.ts'
import { useView } from '../bridge/view.ts'
import { commandLabel, useCommandKeys, withCommand } from '../controls/keys.ts'
import { SearchBox } from '../controls/SearchBox.tsx'
import { showClaim } from '../fleet/intents.ts'
import type { Line, SessionLine, WorkLine } from './queue.ts'
import { SessionRow } from './SessionRow.tsx'
import { type WorkIntents, WorkRow } from './WorkRow.tsx'

export interface Selection {
  key: string
  /** Among the rows, from 0. */
  place: number
}

interface Props {
  lines: Line[]
  filter: string
  onFilter: (text: string) => void
  intentsFor: (item: WorkItem) => WorkIntents
  /** The row to start on. */
  first: Selection | null
  onOpen: (selection: Selection) => void
  /** Beside the filter box. */
  tools: ReactNode
  /** Above the list. */
  children: ReactNode
}

const steps: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 5, PageUp: -5 }
const usualHeights: Record<Line['type'], number> = { heading: 38, work: 82, session: 62 }
const hints = [
  ['↑ ↓', 'Move'],
  ['↩', 'Open'],
  [commandLabel('↩'), 'Merge'],
  [commandLabel('R'), 'Another round'],
  [commandLabel('D'), 'Drop'],
]

function open(line: WorkLine | SessionLine): void {
  if (line.type === 'work') show({ type: 'work', id: line.item.id })
  else showClaim(line.session.agentId, line.agent?.audit?.unproven ?? line.agent?.audit?.claim)
}

export function Queue({ lines, filter, onFilter, intentsFor, first, onOpen, tools, children }: Props): ReactNode {
  const { work } = useView().snapshot
  const input = useRef<HTMLInputElement>(null)
  const scroller = useRef<HTMLDivElement>(null)
  const [chosen, setChosen] = useState(first)
  const rows = lines.filter((line) => line.type !== 'heading')
  // When the chosen row is merged or dropped, the one that takes its place is chosen.
  const active = rows.find(({ key }) => key === chosen?.key) ?? rows[chosen?.place ?? 0] ?? rows.at(-1)

  // oxlint-disable-next-line react/incompatible-library -- the React Compiler is not used
  const list = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => usualHeights[lines[index]?.type ?? 'work'],
    getItemKey: useCallback((index: number) => lines[index]?.key ?? index, [lines]),
    overscan: 3,
    paddingEnd: 16,
    scrollPaddingEnd: 8,
  })
  const drawn = list.getVirtualItems()
  const reveal = (row = active): void => list.scrollToIndex(!row || row === rows[0] ? 0 : lines.indexOf(row))
  const arrive = useEffectEvent(() => {
    input.current?.focus()
    reveal()
  })
  useEffect(() => arrive(), [])

  function choose(row: WorkLine | SessionLine, andOpen = false): void {
    const choice = { key: row.key, place: rows.indexOf(row) }
    setChosen(choice)
    if (!andOpen) return
    onOpen(choice)
    open(row)
  }

  function changeFilter(text: string): void {
    onFilter(text)
    setChosen(null)
    scroller.current?.scrollTo(0, 0)
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing || withCommand(event)) return
    if (event.key === 'Escape') changeFilter('')
    if (!active) return
    if (event.key === 'Enter') choose(active, true)
    const step = steps[event.key]
    if (step === undefined) return
    event.preventDefault()
    const next = rows[Math.max(0, rows.indexOf(active) + step)] ?? rows.at(-1) ?? active
    choose(next)
    reveal(next)
  }

  const item = active?.type === 'work' ? active.item : undefined
  const intents = item && intentsFor(item)
  const issueUrl = item?.issue?.url
  const inSight = (action?: () => void): (() => void) | undefined =>
    action &&
    (() => {
      reveal()
      action()
    })
  useCommandKeys({
    Enter: inSight(intents?.merge),
    r: inSight(intents?.round),
    d: inSight(intents?.drop),
    i: issueUrl ? () => send('openLink', { url: issueUrl }) : undefined,
  })

  const activeIndex = drawn.find(({ key }) => key === active?.key)?.index
  return (
    <>
      <div className="toolbar">
        <SearchBox
          ref={input}
          role="combobox"
          label="Filter work"
          aria-controls="queue"
          aria-haspopup="grid"
          aria-expanded={lines.length > 0}
          aria-activedescendant={activeIndex === undefined ? undefined : `queue-${activeIndex}`}
          value={filter}
          onChange={changeFilter}
          onKeyDown={onKeyDown}
        />
        {tools}
      </div>
      {children}
      <div
        id="queue"
        className="queue"
        ref={scroller}
        hidden={lines.length === 0}
        role="grid"
        aria-label="Work"
        aria-rowcount={lines.length}
        tabIndex={-1}
        onFocus={() => input.current?.focus()}
      >
        <div role="rowgroup" className="virtual" style={{ height: list.getTotalSize() }}>
          {drawn.map(({ index, start, key }) => {
            const line = lines[index]
            return (
              <div
                key={key}
                role="row"
                aria-rowindex={index + 1}
                aria-selected={line === active}
                data-index={index}
                ref={list.measureElement}
                style={{ top: start }}
              >
                {line?.type === 'heading' && (
                  <div role="rowheader" className="queue-heading">
                    {line.title} <span>{line.count}</span>
                  </div>
                )}
                {line && line.type !== 'heading' && (
                  <div
                    role="gridcell"
                    id={`queue-${index}`}
                    className="card queue-row"
                    onClick={() => choose(line, true)}
                  >
                    {line.type === 'work' ? (
                      <WorkRow item={line.item} all={work} intents={intentsFor(line.item)} />
                    ) : (
                      <SessionRow line={line} />
                    )}
                  </div>
                )}
              </div>
            )
          })}
        </div>
      </div>
      {lines.length > 0 && (
        <footer className="queue-keys">
          {hints.map(([keys, does]) => (
            <span key={does}>
              <kbd>{keys}</kbd> {does}
            </span>
          ))}
        </footer>
      )}
    </>
  )
}
