/* oxlint-disable jsx-a11y/prefer-tag-over-role, jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus,
   jsx-a11y/no-static-element-interactions --
   a virtual grid can't be a table, and its keys are handled by the filter box, which keeps the focus */
/// <reference lib="es2025.collection" />
import './fleet.css'
import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual'
import { SearchX } from 'lucide-react'
import {
  type KeyboardEvent,
  type ReactNode,
  useCallback,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
} from 'react'
import { ContextActions } from '../actions/ContextActions.tsx'
import { RequestCard } from '../actions/RequestCard.tsx'
import { SendBack, takesMessage } from '../actions/SendBack.tsx'
import { Stop } from '../actions/Stop.tsx'
import { send } from '../bridge/requests.ts'
import { shown, useView } from '../bridge/view.ts'
import { Choice } from '../controls/Choice.tsx'
import { Empty } from '../controls/Empty.tsx'
import { useCommandKeys, withCommand } from '../controls/keys.ts'
import { SearchBox } from '../controls/SearchBox.tsx'
import { contextTone } from '../marks/ContextMeter.tsx'
import { useDrawer } from './drawer.ts'
import { isItem, listEntries } from './entries.ts'
import { FleetRow, rowHeights } from './FleetRow.tsx'
import { intentsFor } from './intents.ts'

const groupings = [
  ['machine', 'By machine'],
  ['repository', 'By repository'],
  ['issue', 'By issue'],
] as const
const steps: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8 }

interface Props {
  /** The popover's: it starts afresh, with the focus in the filter box, when shown, and agents are answered in it. */
  transient?: boolean
  /** The key of the entry whose page is open. */
  current?: string
  /** Drawn when there is nothing to list. */
  empty: ReactNode
}

export function FleetList({ transient = false, current, empty }: Props): ReactNode {
  const view = useView()
  const [filter, setFilter] = useState('')
  const [chosen, setChosen] = useState<string | null>(null)
  const input = useRef<HTMLInputElement>(null)
  const scroller = useRef<HTMLDivElement>(null)
  const [opened, setOpened] = useState<ReadonlySet<string>>(new Set())
  const entries = useMemo(
    () => listEntries(view, { filter, opened, current, withQuotas: transient }),
    [view, filter, opened, current, transient],
  )
  const items = entries.filter(isItem)
  const active = items.find(({ key }) => key === (chosen ?? current)) ?? items[0]
  const { drawerOf, openAt } = useDrawer(transient ? entries : [])
  const toggle = (key: string): void => setOpened((keys) => keys.symmetricDifference(new Set([key])))

  // oxlint-disable-next-line react/incompatible-library -- the React Compiler is not used
  const list = useVirtualizer({
    count: entries.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => rowHeights[entries[index]?.type ?? 'agent'],
    // An open drawer may hold typed words, so it stays when it is scrolled away.
    rangeExtractor: (range) =>
      [...new Set([...defaultRangeExtractor(range), openAt])].filter((index) => index >= 0).sort((a, b) => a - b),
    // A new function makes the list work out its heights again.
    getItemKey: useCallback((index: number) => entries[index]?.key ?? index, [entries]),
    overscan: 4,
    paddingEnd: 6,
  })
  const rows = list.getVirtualItems()

  const changeFilter = useCallback((text: string): void => {
    setFilter(text)
    setChosen(null)
    scroller.current?.scrollTo(0, 0)
  }, [])

  useEffect(() => {
    if (!transient) return undefined
    input.current?.focus()
    return shown.subscribe(() => {
      if (shown.get()) return input.current?.focus()
      changeFilter('')
      setOpened(new Set())
    })
  }, [transient, changeFilter])
  const revealCurrent = useEffectEvent((key: string | undefined) => {
    const index = entries.findIndex((entry) => entry.key === key)
    if (index >= 0) list.scrollToIndex(index)
  })
  useEffect(() => revealCurrent(current), [current])
  useCommandKeys({ [transient ? 'f' : 'k']: () => input.current?.select() })

  function onKeyDown(event: KeyboardEvent): void {
    const action = event.nativeEvent.isComposing ? undefined : actionFor(event)
    if (!action) return
    event.preventDefault()
    action()
  }

  function actionFor(event: KeyboardEvent): (() => void) | undefined {
    if (event.key === 'Escape' && filter) return () => changeFilter('')
    if (!active) return undefined
    const { open, jump, verify, openIssue, openWork, dismiss, undismiss } = intentsFor(active, toggle)
    // The selection stays at its place in the queue, and does not follow the dismissed row down the list.
    const dismissAndMoveOn = (): void => {
      dismiss?.()
      setChosen(items[items.indexOf(active) + 1]?.key ?? null)
    }
    const commands = {
      e: verify,
      j: jump,
      i: openIssue,
      b: openWork,
      d: dismiss && dismissAndMoveOn,
      z: undismiss,
      Enter: drawerOf(active)?.toggle,
    }
    if (withCommand(event)) return Object.entries(commands).find(([key]) => key === event.key)?.[1]
    const step = steps[event.key]
    if (step === undefined) return event.key === 'Enter' ? open : undefined
    const next = items[Math.max(0, Math.min(items.length - 1, items.indexOf(active) + step))] ?? active
    return () => {
      setChosen(next.key)
      list.scrollToIndex(next === items[0] ? 0 : entries.indexOf(next))
    }
  }

  const activeRow = rows.find(({ key }) => key === active?.key)
  return (
    <div className="fleet">
      <div className="fleet-tools">
        <SearchBox
          ref={input}
          label="Filter"
          value={filter}
          onChange={changeFilter}
          onKeyDown={onKeyDown}
          role="combobox"
          aria-haspopup="grid"
          aria-expanded={entries.length > 0}
          aria-controls="fleet-grid"
          aria-activedescendant={activeRow && `fleet-cell-${activeRow.index}`}
        />
        <Choice
          label="Grouping"
          value={view.settings.groupBy}
          options={groupings}
          onChange={(value) => send('editConfig', [{ path: ['app', 'groupBy'], value }])}
        />
      </div>
      <div
        ref={scroller}
        className="fleet-scroller"
        id="fleet-grid"
        role="grid"
        aria-label="Agents and heartbeats"
        aria-rowcount={entries.length}
        tabIndex={-1}
        onFocus={({ target }) => target.closest('.fleet-drawer') ?? input.current?.focus()}
        hidden={entries.length === 0}
      >
        <div role="rowgroup" className="virtual" style={{ height: list.getTotalSize() }}>
          {rows.map(({ index, start }) => {
            const entry = entries[index]
            if (!entry) return null
            const item = isItem(entry) ? entry : undefined
            const drawer = drawerOf(entry)
            const open = (): void => {
              setChosen(item && 'open' in item ? item.key : null)
              if (item) intentsFor(item, toggle).open()
            }
            return (
              <div
                key={entry.key}
                ref={list.measureElement}
                data-index={index}
                role="row"
                aria-rowindex={index + 1}
                aria-selected={entry === active}
                aria-current={entry.key === current}
                style={{ top: start }}
              >
                <div
                  id={`fleet-cell-${index}`}
                  role={entry.type === 'heading' ? 'rowheader' : 'gridcell'}
                  className={item && item.type !== 'fold' ? 'fleet-row' : `fleet-${entry.type}`}
                  aria-expanded={'open' in entry ? entry.open : undefined}
                  data-nested={entry.type === 'agent' && entry.nested}
                  style={{ height: rowHeights[entry.type] }}
                  onClick={open}
                  onMouseMove={transient && item ? () => setChosen(item.key) : undefined}
                >
                  <FleetRow entry={entry} snapshot={view.snapshot} toggle={toggle} drawer={drawer} />
                </div>
                {drawer?.open && entry.type === 'agent' && (
                  <div role="gridcell" className="fleet-drawer" tabIndex={-1}>
                    <RequestCard agent={entry.agent} />
                    {entry.agent.state !== 'needs-you' && takesMessage(entry.agent) && (
                      <SendBack agent={entry.agent} onSent={drawer.toggle} />
                    )}
                    <Stop agent={entry.agent} onStopped={drawer.toggle} />
                    {entry.agent.state === 'idle' &&
                      entry.agent.context &&
                      contextTone(entry.agent.context) !== 'quiet' && <ContextActions agent={entry.agent} />}
                  </div>
                )}
              </div>
            )
          })}
        </div>
      </div>
      {entries.length === 0 &&
        (filter.trim() ? (
          <Empty icon={SearchX} title="Nothing matches">
            Try a topic, project, branch, machine, state or issue number.
          </Empty>
        ) : (
          empty
        ))}
    </div>
  )
}
