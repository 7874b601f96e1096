import { type ReactNode, useCallback, useEffect, useRef, useState } from 'react'
import type { Position } from '../../shared/events.ts'
import type { Evidence } from '../../shared/evidence.ts'
import type { Opening } from '../../shared/ipc.ts'
import { focusBody } from '../page/PageFrame.tsx'
import { PageTabs } from '../page/PageTabs.tsx'
import { Reader } from '../reader/Reader.tsx'
import { ContextTab } from './ContextTab.tsx'
import { Correcting } from './Corrections.tsx'
import { FindingsTab } from './FindingsTab.tsx'
import { latestClaim, OverviewTab } from './OverviewTab.tsx'
import { ReportTab } from './ReportTab.tsx'
import { OpenTranscript } from './SourceLink.tsx'

/** A cited line opens the reader over the tabs, so that Back finds them just as they were. */
export function EvidenceTabs({ evidence, on }: { evidence: Evidence; on?: Opening }): ReactNode {
  const cited = on && 'place' in on ? on : null
  const [place, setPlace] = useState(cited?.place ?? null)
  // The claim that Overview shows is opened there, where it can also be answered.
  const [asked] = useState(() =>
    on && 'finding' in on && !(on.finding === 'claim' && on.turn && on.turn === latestClaim(evidence)?.turn)
      ? on
      : undefined,
  )
  const link = useRef<Element | null>(null)
  const open = useCallback((position: Position): void => {
    link.current = document.activeElement
    setPlace(position)
  }, [])

  useEffect(() => {
    if (!place) {
      if (link.current instanceof HTMLElement) link.current.focus()
      return undefined
    }
    const onKeyDown = (event: KeyboardEvent): void => {
      if (event.key === 'Escape' && !event.defaultPrevented && !document.querySelector('[role=dialog]')) setPlace(null)
    }
    window.addEventListener('keydown', onKeyDown)
    return () => window.removeEventListener('keydown', onKeyDown)
  }, [place])

  return (
    <div className="evidence">
      <div inert={place !== null}>
        <OpenTranscript value={open}>
          <Correcting value={evidence.agent.id}>
            <PageTabs
              label="Evidence"
              initial={asked && 'Findings'}
              focused={place === null}
              tabs={{
                Overview: <OverviewTab evidence={evidence} />,
                Transcript: <Reader evidence={evidence} />,
                Findings: <FindingsTab evidence={evidence} asked={asked} />,
                Context: <ContextTab evidence={evidence} />,
                Report: <ReportTab evidence={evidence} />,
              }}
            />
          </Correcting>
        </OpenTranscript>
      </div>
      {place && (
        <div ref={focusBody} className="cited">
          <Reader
            evidence={evidence}
            place={place}
            words={place === cited?.place ? cited.words : undefined}
            onBack={() => setPlace(null)}
          />
        </div>
      )}
    </div>
  )
}
