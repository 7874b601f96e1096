/** The part of a transcript around one place, which scrolls on in both directions. */
/* oxlint-disable jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it */
import { type ReactNode, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react'
import type { Position } from '../../shared/events.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import { Button } from '../controls/Button.tsx'
import { paintMatches, rangesOf } from '../controls/matches.ts'
import { focusBody } from '../page/PageFrame.tsx'
import { itemsOf } from './items.ts'
import { findingsByItem, type Marks, turnAt } from './marks.ts'
import { usePages } from './pages.ts'
import { ReaderItem } from './ReaderItem.tsx'

export interface Target {
  place: Position
  show: 'start' | 'cited' | 'end'
}

interface Props {
  agent: AgentView
  target: Target
  /** What is being looked for. */
  words: string
  marks: Marks
  /** It replaces a stretch that may have had the focus. */
  takesKeys: boolean
  speakers: Record<'user' | 'agent', string>
}

const citedRow = '[aria-current=true]'

export function Stretch({ agent, target: { place, show }, words, marks, takesKeys, speakers }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null)
  const options = { agentId: agent.id, start: place, toEnd: show === 'end', revision: agent.lastActivityAt, scroller }
  const { pages, error, fill, onScroll } = usePages(options)
  const items = useMemo(() => itemsOf(pages.flatMap(({ entries }) => entries)), [pages])
  const findings = useMemo(() => findingsByItem(marks, items), [marks, items])
  const arrived = pages.length > 0
  // Some cited rows, such as a count of tokens, show nothing. The next row that does stands in.
  const [landing, setLanding] = useState<number | null>(null)
  if (arrived && landing === null)
    setLanding((pages.at(-1)?.entries[0] ?? pages[0]?.entries.at(-1))?.position.offset ?? -1)

  useEffect(() => {
    if (takesKeys && document.activeElement === document.body) focusBody(scroller.current?.parentElement ?? null)
  }, [takesKeys])
  useLayoutEffect(() => {
    const view = scroller.current
    const row = view?.querySelector(citedRow)
    if (!arrived || !view || !row) return
    const [first] = rangesOf(row.querySelector('.reader-detail') ?? row, words)
    const { top } = (first ?? row.querySelector('.reader-claim') ?? row).getBoundingClientRect()
    view.scrollTop += top - view.getBoundingClientRect().top - view.clientHeight / 3
  }, [arrived, words])
  useEffect(() => {
    const view = scroller.current
    if (!view || words === '') return undefined
    const paint = (): (() => void) =>
      paintMatches(
        rangesOf(view, words),
        [...view.querySelectorAll(citedRow)].flatMap((row) => rangesOf(row, words)),
      )
    const unpaint = paint()
    const observer = new MutationObserver(paint)
    observer.observe(view, { childList: true, subtree: true })
    return () => {
      observer.disconnect()
      unpaint()
    }
  }, [words])

  const fault = error && (
    <p className="reader-note" role="alert">
      {error} <Button onPress={fill}>Try again</Button>
    </p>
  )
  return (
    <>
      <div ref={scroller} className="page-body reader-body" tabIndex={0} onScroll={onScroll}>
        <p className="reader-note">
          {!arrived || pages[0]?.earlier
            ? !error && 'Reading…'
            : items.length > 0
              ? 'Start of the transcript'
              : 'Nothing is here yet'}
        </p>
        <ul className="reader-items">
          {items.map((item) => {
            const cited =
              show === 'cited' && [item.entry, ...item.results].some(({ position }) => position.offset === landing)
            const { offset } = item.entry.position
            return (
              <li key={item.key} data-role={item.entry.role} data-offset={offset} aria-current={cited}>
                <ReaderItem
                  item={item}
                  cited={cited}
                  turn={turnAt(marks, offset)}
                  findings={findings.get(item) ?? []}
                  speakers={speakers}
                  cwd={agent.cwd}
                />
              </li>
            )
          })}
        </ul>
        {pages.at(-1)?.later && <p className="reader-note">Reading…</p>}
      </div>
      {fault}
    </>
  )
}
