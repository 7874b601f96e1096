import { ChevronDown, ChevronUp } from 'lucide-react'
import { type ReactNode, useRef } from 'react'
import type { Position } from '../../shared/events.ts'
import { counted } from '../../shared/wording.ts'
import { Button } from '../controls/Button.tsx'
import { commandLabel, useCommandKeys } from '../controls/keys.ts'
import { type Marks, stopFrom, turnAt } from './marks.ts'
import type { Target } from './Stretch.tsx'

interface Props {
  marks: Marks
  target: Target
  onGo: (place: Position) => void
}

/** The offset to step on from: the cited row while it is in view, and otherwise the edge of what is in view. */
function originIn(view: Element | null | undefined, { place }: Target, step: 1 | -1): number {
  if (!view) return place.offset
  const { top, bottom } = view.getBoundingClientRect()
  const rows = [...view.querySelectorAll<HTMLElement>('[data-offset]')].filter((row) => {
    const box = row.getBoundingClientRect()
    return box.bottom > top && box.top < bottom
  })
  const edge = rows.at(step === 1 ? 0 : -1)
  return !edge || rows.some((row) => row.ariaCurrent === 'true') ? place.offset : Number(edge.dataset.offset) - step
}

/** Steps through the audit's findings, which are known for the whole file however little of it is loaded. */
export function FindingSteps({ marks, target, onGo }: Props): ReactNode {
  const bar = useRef<HTMLDivElement>(null)
  const go = (step: 1 | -1): void => {
    const view = bar.current?.parentElement?.querySelector('.reader-body')
    const stop = stopFrom(marks, originIn(view, target, step), step)
    if (stop) onGo(stop.position)
  }
  useCommandKeys({ n: () => go(1), p: () => go(-1) })
  const { stops } = marks
  if (stops.length === 0) return null
  const { offset } = target.place
  const index = target.show === 'cited' ? stops.findIndex(({ position }) => position.offset === offset) : -1
  const turn = turnAt(marks, offset)
  return (
    <div ref={bar} className="toolbar reader-steps">
      <output>
        {index < 0
          ? counted(stops.length, 'finding')
          : `Finding ${index + 1} of ${stops.length}${turn === undefined ? '' : `, in turn ${turn}`}`}
      </output>
      <span title={commandLabel('P')}>
        <Button icon={ChevronUp} onPress={() => go(-1)}>
          Previous finding
        </Button>
      </span>
      <span title={commandLabel('N')}>
        <Button icon={ChevronDown} onPress={() => go(1)}>
          Next finding
        </Button>
      </span>
    </div>
  )
}
