import './charts.css'
import { useVirtualizer } from '@tanstack/react-virtual'
import {
  Bot,
  CircleAlert,
  FoldVertical,
  GitCommitHorizontal,
  type LucideIcon,
  MessageSquareQuote,
  Pencil,
  Play,
  User,
} from 'lucide-react'
import { type KeyboardEvent, memo, type ReactNode, use, useMemo, useRef, useState } from 'react'
import type { SessionAudit, TimelineItem } from '../../shared/audit.ts'
import type { Evidence } from '../../shared/evidence.ts'
import { cycleCounts } from '../../shared/stories.ts'
import { cycleCountWords, counted } from '../../shared/wording.ts'
import { usePrivacy } from '../bridge/view.ts'
import { Choice } from '../controls/Choice.tsx'
import { Empty } from '../controls/Empty.tsx'
import { SearchBox } from '../controls/SearchBox.tsx'
import { Name, Quote } from '../controls/text.tsx'
import { formatMoment } from '../controls/time.tsx'
import { Badge, verdictLooks } from '../marks/Mark.tsx'
import { AuditPending } from './AuditPending.tsx'
import { checkLooks } from './JudgementCard.tsx'
import { OpenTranscript } from './SourceLink.tsx'
import { type Lane, laneOf, lanes, layOut, stripWidth, type Weight, weightOf } from './strip.ts'

const kinds: Record<TimelineItem['kind'], { word: string; icon: LucideIcon }> = {
  prompt: { word: 'Prompt', icon: User },
  complaint: { word: 'Complaint', icon: CircleAlert },
  edit: { word: 'Edit', icon: Pencil },
  check: { word: 'Check', icon: Play },
  claim: { word: 'Claim', icon: MessageSquareQuote },
  commit: { word: 'Commit', icon: GitCommitHorizontal },
  'sub-agent': { word: 'Sub-agent', icon: Bot },
  compaction: { word: 'Compaction', icon: FoldVertical },
}
const outcomeLooks = { ...verdictLooks, ...checkLooks }

type Filter = Lane | 'all' | 'trouble'
const filters: [Filter, string][] = [
  ['all', 'Everything'],
  ['trouble', 'Only trouble'],
  ...lanes.map((lane): [Filter, string] => [lane, `${kinds[lane].word}s`]),
]

function passes(item: TimelineItem, filter: Filter): boolean {
  return filter === 'trouble' ? ['warn', 'bad'].includes(weightOf(item)) : filter === 'all' || laneOf(item) === filter
}

export function TimelineTab({ evidence }: { evidence: Evidence }): ReactNode {
  const { audit, timeline } = evidence
  if (!audit) return <AuditPending evidence={evidence} />
  if (timeline.length === 0)
    return <Empty title="Nothing has happened yet">The timeline starts with the first prompt.</Empty>
  return <Timeline audit={audit} timeline={timeline} />
}

function Timeline({ audit, timeline }: { audit: SessionAudit; timeline: TimelineItem[] }): ReactNode {
  const [filter, setFilter] = useState<Filter>('all')
  const [typed, setTyped] = useState('')
  const privacy = usePrivacy()
  const words = privacy ? '' : typed.trim().toLowerCase()
  const shown = useMemo(
    () =>
      [...timeline.entries()].filter(([, item]) => passes(item, filter) && item.label.toLowerCase().includes(words)),
    [timeline, filter, words],
  )
  const scroller = useRef<HTMLDivElement>(null)
  // oxlint-disable-next-line react/incompatible-library -- the React Compiler is not used
  const list = useVirtualizer({
    count: shown.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => 28,
    overscan: 8,
  })
  const rows = list.getVirtualItems()
  const shareAt = (row: number | undefined): number => (shown[row ?? 0]?.[0] ?? 0) / timeline.length

  function goTo(share: number): void {
    list.scrollToIndex(
      Math.max(
        0,
        shown.findLastIndex(([index]) => index <= share * timeline.length),
      ),
      { align: 'center' },
    )
  }

  return (
    <>
      <Strip
        audit={audit}
        timeline={timeline}
        inView={[shareAt(list.range?.startIndex), shareAt(list.range?.endIndex) + 1 / timeline.length]}
        onPick={goTo}
      />
      <div className="toolbar">
        <Choice label="Show" value={filter} options={filters} onChange={setFilter} />
        {!privacy && <SearchBox label="Find" value={typed} onChange={setTyped} />}
        <span className="quiet">
          {counted(shown.length, 'item')} in {counted(audit.figures.turns, 'turn')}
        </span>
        {audit.cycles.length > 0 && (
          <span className="cycle-key">{cycleCountWords(cycleCounts(audit.cycles))}, from claim to complaint</span>
        )}
      </div>
      <div ref={scroller} className="timeline">
        <ul className="virtual" style={{ height: list.getTotalSize() }}>
          {rows.map(
            ({ index, start }) =>
              shown[index] && (
                <li key={index} style={{ top: start }}>
                  <Item item={shown[index][1]} />
                </li>
              ),
          )}
        </ul>
      </div>
    </>
  )
}

function stepWithArrows(event: KeyboardEvent): void {
  const row = event.currentTarget.parentElement
  const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[event.key]
  if (!next) return
  event.preventDefault()
  next.querySelector('button')?.focus()
}

const Item = memo(function Item({ item }: { item: TimelineItem }): ReactNode {
  const open = use(OpenTranscript)
  const { kind, turn, label, outcome, by, at, position } = item
  const { word, icon: Icon } = kinds[kind]
  return (
    <button className="timeline-item" data-kind={kind} onClick={() => open?.(position)} onKeyDown={stepWithArrows}>
      <span className="turn">{laneOf(item) === 'prompt' && `Turn ${turn}`}</span>
      <span className="kind">
        <Icon />
        {word}
      </span>
      <Quote text={label} code={kind === 'check' || kind === 'commit' || kind === 'edit'} />
      {by && <Name text={by} className="tag" />}
      {outcome && <Badge look={outcomeLooks[outcome]}>{outcome}</Badge>}
      <time>{formatMoment(at)}</time>
    </button>
  )
})

const laneHeight = 16
const arcHeight = 16
/** Trouble stands taller, so that it shows without colour. */
const reach: Record<Weight, number> = { quiet: 1, good: 1, warn: 3, bad: 5 }

function Strip({
  audit,
  timeline,
  inView: [start, end],
  onPick,
}: {
  audit: SessionAudit
  timeline: TimelineItem[]
  inView: [number, number]
  onPick: (share: number) => void
}): ReactNode {
  const { marks, cycles } = useMemo(() => layOut(timeline, audit.cycles), [timeline, audit])
  const height = arcHeight + lanes.length * laneHeight
  const yOf = (lane: Lane): number => arcHeight + (lanes.indexOf(lane) + 0.5) * laneHeight
  return (
    <div className="strip" data-roomy={timeline.length < 80} aria-hidden>
      <div className="strip-lanes">
        {lanes.map((lane) => (
          <span key={lane}>{kinds[lane].word}s</span>
        ))}
      </div>
      {/* oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/no-static-element-interactions -- the list below serves the keyboard */}
      <svg
        viewBox={`0 0 ${stripWidth} ${height}`}
        height={height}
        preserveAspectRatio="none"
        onClick={({ clientX, currentTarget }) => {
          const { left, width } = currentTarget.getBoundingClientRect()
          onPick((clientX - left) / width)
        }}
      >
        <rect
          className="in-view"
          x={start * stripWidth}
          width={Math.max(3, (end - start) * stripWidth)}
          y={arcHeight}
          height={height}
        />
        <path className="grid" d={lanes.map((lane) => `M0 ${yOf(lane)}H${stripWidth}`).join('')} />
        <path
          className="cycle-band"
          d={cycles.map(({ from, to }) => `M${from - 5} ${height}V${arcHeight - 4}H${to + 5}V${height}z`).join('')}
        />
        <path
          className="cycle-arc"
          d={cycles
            .map(({ from, to }) => `M${from - 5} ${arcHeight - 4}C${from - 5} 1 ${to + 5} 1 ${to + 5} ${arcHeight - 4}`)
            .join('')}
        />
        {marks.map(({ lane, weight, xs }) => (
          <path
            key={lane + weight}
            className="ticks"
            data-tone={weight}
            d={xs.map((x) => `M${x} ${yOf(lane) - reach[weight]}v${2 * reach[weight]}`).join('')}
          />
        ))}
      </svg>
    </div>
  )
}
