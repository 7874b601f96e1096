import './charts.css'
import { type MouseEvent, type ReactNode, use, useMemo } from 'react'
import type { SessionAudit, TimelineItem } from '../../shared/audit.ts'
import { OpenTranscript } from './SourceLink.tsx'
import { itemNear, type Lane, layOut, stripWidth, type Weight } from './strip.ts'

const laneWords: Record<Lane, string> = {
  prompt: 'Prompts',
  edit: 'Edits',
  check: 'Checks',
  claim: 'Claims',
  commit: 'Commits',
  'sub-agent': 'Sub-agents',
  compaction: 'Compactions',
}

const laneHeight = 16
const arcHeight = 16
/** Trouble stands taller, so that it shows without colour. */
const reach: Record<Weight, number> = { quiet: 1, good: 1, warn: 3, bad: 5 }

/** The whole session on one strip. A click opens the transcript at the nearest mark. */
export function Timeline({ audit, timeline }: { audit: SessionAudit; timeline: TimelineItem[] }): ReactNode {
  const open = use(OpenTranscript)
  const { lanes, marks, cycles } = useMemo(() => layOut(timeline, audit.cycles), [timeline, audit])
  const height = arcHeight + lanes.length * laneHeight
  const yOf = (lane: Lane): number => arcHeight + (lanes.indexOf(lane) + 0.5) * laneHeight
  const onClick = ({ clientX, clientY, currentTarget }: MouseEvent): void => {
    const { left, top, width } = currentTarget.getBoundingClientRect()
    const lane = lanes[Math.max(0, Math.floor((clientY - top - arcHeight) / laneHeight))]
    const item = lane && itemNear(timeline, lane, (clientX - left) / width)
    if (item) open?.(item.position)
  }
  return (
    <div className="strip" data-roomy={timeline.length < 80} aria-hidden>
      <div className="strip-lanes">
        {lanes.map((lane) => (
          <span key={lane}>{laneWords[lane]}</span>
        ))}
      </div>
      {/* oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/no-static-element-interactions -- Next finding serves the keyboard */}
      <svg viewBox={`0 0 ${stripWidth} ${height}`} height={height} preserveAspectRatio="none" onClick={onClick}>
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
