import './reader.css'
import { ChevronLeft } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import type { Position } from '../../shared/events.ts'
import type { Evidence } from '../../shared/evidence.ts'
import { useReply } from '../bridge/reply.ts'
import { usePrivacy } from '../bridge/view.ts'
import { Button } from '../controls/Button.tsx'
import { Choice } from '../controls/Choice.tsx'
import { Empty } from '../controls/Empty.tsx'
import { FindBox } from '../controls/FindBox.tsx'
import { fileName } from '../evidence/SourceLink.tsx'
import { FindingSteps } from './FindingSteps.tsx'
import { marksOf } from './marks.ts'
import { Stretch, type Target } from './Stretch.tsx'

interface Props {
  evidence: Evidence
  /** The cited place. Without one, the reader opens at the end. */
  place?: Position
  /** What to mark at the cited place. */
  words?: string
  onBack?: () => void
}

function endOf({ recent, files }: Evidence): Target | null {
  const last = recent.at(-1)?.position
  if (last) return { place: last, show: 'end' }
  return files[0] ? startOf(files[0].path) : null
}

function startOf(source: string): Target {
  return { place: { source, line: 1, offset: 0 }, show: 'start' }
}

export function Reader({ evidence, place, words = '', onBack }: Props): ReactNode {
  const { agent, files } = evidence
  const [chosen, setChosen] = useState<Target | null>(() => (place ? { place, show: 'cited' } : endOf(evidence)))
  const [visits, setVisits] = useState(0)
  const [typed, setTyped] = useState('')
  const [search, setSearch] = useState({ text: '', steps: 0 })
  const privacy = usePrivacy()
  const source = chosen?.place.source ?? '?'
  const text = privacy ? '' : search.text
  const found = useReply('findInTranscript', { agentId: agent.id, source, text })
  const marks = useMemo(() => marksOf(evidence, source), [evidence, source])
  if (!chosen) return <Empty title="No transcript yet">It appears once the agent has been given a prompt.</Empty>

  // A search starts from the place at which the reader was opened, and from the end it goes to the newest match.
  const places = text && !found.busy && !found.error ? (found.value?.places ?? []) : []
  const nearest = chosen.show === 'end' ? -1 : places.findIndex(({ offset }) => offset >= chosen.place.offset)
  const index = (((nearest + search.steps) % places.length) + places.length) % places.length
  const match = places[index]
  const status = (): string => {
    if (typed === '' || privacy) return ''
    if (typed !== text) return 'Press Return'
    if (found.busy) return 'Searching…'
    return found.error ?? (match ? `${index + 1} of ${places.length}${found.value?.more ? '+' : ''}` : 'Not found')
  }
  const goTo = (target: Target | null): void => {
    setChosen(target)
    setVisits(visits + 1)
    setTyped('')
    setSearch({ text: '', steps: 0 })
  }
  const target: Target = match ? { place: match, show: 'cited' } : chosen
  const sources = new Map([
    [source, fileName(source)],
    ...files.map(({ path, subagent }) => [path, subagent ?? 'Main session'] as const),
  ])
  const subagent = files.find(({ path }) => path === source)?.subagent
  const end = endOf(evidence)

  return (
    <section className="reader" aria-label="Transcript">
      <div className="toolbar">
        {onBack && (
          <Button icon={ChevronLeft} onPress={onBack}>
            Back
          </Button>
        )}
        {sources.size > 1 && (
          <Choice
            label="Transcript of"
            value={source}
            options={[...sources]}
            onChange={(key) => goTo(key === end?.place.source ? end : startOf(key))}
          />
        )}
        <Button onPress={() => goTo(startOf(source))}>Start</Button>
        {end?.place.source === source && <Button onPress={() => goTo(end)}>End</Button>}
        {!privacy && (
          <search className="reader-find">
            <FindBox
              label="Find in the transcript"
              text={typed}
              status={status()}
              onChange={setTyped}
              onStep={(step) => setSearch({ text: typed, steps: typed === text ? search.steps + step : 0 })}
              onEscape={() => (typed === '' ? onBack?.() : goTo(target))}
            />
          </search>
        )}
      </div>
      <Stretch
        key={`${visits} ${target.show} ${target.place.offset}`}
        agent={agent}
        target={target}
        words={text || (visits === 0 && !privacy ? words : '')}
        marks={marks}
        takesKeys={visits > 0 && !match}
        speakers={subagent ? { user: 'Instruction', agent: subagent } : { user: 'You', agent: agent.label }}
      />
      <FindingSteps marks={marks} target={target} onGo={(next) => goTo({ place: next, show: 'cited' })} />
    </section>
  )
}
