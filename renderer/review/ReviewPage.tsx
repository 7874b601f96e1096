import './review.css'
import { EyeOff, Inbox, Moon, SearchX } from 'lucide-react'
import { type ReactNode, useEffect, useMemo, useState } from 'react'
import { ToggleButton } from 'react-aria-components'
import { formatDuration } from '../../shared/duration.ts'
import type { AwaySummary } from '../../shared/notice.ts'
import { scopeOf } from '../../shared/wording.ts'
import type { WorkItem } from '../../shared/work.ts'
import { cell } from '../bridge/cell.ts'
import { send, show } from '../bridge/requests.ts'
import { useShown, useView } from '../bridge/view.ts'
import { Banner } from '../controls/Banner.tsx'
import { Button } from '../controls/Button.tsx'
import { Empty } from '../controls/Empty.tsx'
import { formatMoment } from '../controls/time.tsx'
import { ProblemBanners } from '../fleet/Conditions.tsx'
import { PageFrame } from '../page/PageFrame.tsx'
import { VerifyAll } from '../verify/VerifyAll.tsx'
import { MergeSheet } from '../work/MergeSheet.tsx'
import { RoundSheet } from '../work/RoundSheet.tsx'
import { dropWork } from './drop.ts'
import { Queue, type Selection } from './Queue.tsx'
import { queueOf } from './queue.ts'
import { RetryFailed } from './RetryFailed.tsx'
import { tallyOf, titleOf } from './words.ts'
import type { WorkIntents } from './WorkRow.tsx'

/** Going back from a row's page lands on that row, under the same filters. */
const left = cell<{ away: boolean; filter: string; awayOnly: boolean; selection: Selection } | null>(null)

/** `away` opens it on what happened while the user was away. */
export function ReviewPage({ away = false }: { away?: boolean }): ReactNode {
  const view = useView()
  const { work, digest } = view.snapshot
  const [before] = useState(() => (left.get()?.away === away ? left.get() : null))
  useEffect(() => left.set(null), [])
  const [filter, setFilter] = useState(before?.filter ?? '')
  const [awayOnly, setAwayOnly] = useState(before?.awayOnly ?? away)
  const [sheet, setSheet] = useState<{ kind: 'merge' | 'round'; item: WorkItem } | null>(null)
  const absence = awayOnly ? digest : null
  const lines = useMemo(() => queueOf(view, filter, absence), [view, filter, absence])
  const listed = lines.flatMap((line) => (line.type === 'work' ? line.item : []))
  useLooking()

  const intentsFor = (item: WorkItem): WorkIntents => ({
    merge: () => setSheet({ kind: 'merge', item }),
    round: () => setSheet({ kind: 'round', item }),
    drop: () => dropWork(item),
  })
  const finished = listed.flatMap((item) => {
    const agentId = item.sessions.at(-1)?.agentId
    if (!agentId || item.state === 'working' || item.state === 'unknown') return []
    const machine = view.snapshot.agents.find(({ id }) => id === agentId)?.machine ?? item.machine
    return { agentId, machine, title: titleOf(item, view.settings.privacy) }
  })
  const tally = tallyOf(work, ['ready', 'needs-round', 'working', 'waiting', 'unknown'])
  return (
    <PageFrame
      title="Review"
      subtitle={<output>{tally.join(', ')}</output>}
      tools={
        <>
          <RetryFailed runs={view.snapshot.agents} />
          <VerifyAll targets={finished} />
        </>
      }
    >
      <Queue
        lines={lines}
        filter={filter}
        onFilter={setFilter}
        intentsFor={intentsFor}
        first={before?.selection ?? null}
        onOpen={(selection) => left.set({ away, filter, awayOnly, selection })}
        tools={
          digest && (
            <ToggleButton className="button away-filter" isSelected={awayOnly} onChange={setAwayOnly}>
              <Moon />
              While you were away
            </ToggleButton>
          )
        }
      >
        {absence ? <Absence summary={absence} /> : <UnseenMachines />}
        <ProblemBanners problems={view.snapshot.problems.filter(({ kind }) => kind === 'work')} />
        {lines.length === 0 &&
          (filter.trim() ? (
            <Empty icon={SearchX} title="Nothing matches">
              Try a title, repository, branch, machine, blocker or number.
            </Empty>
          ) : (
            <Empty icon={Inbox} title={absence ? 'Nothing from that time is left' : 'No work to review'}>
              A branch appears here once an agent changes it, and stays until it is merged or dropped.
            </Empty>
          ))}
      </Queue>
      {sheet?.kind === 'merge' && <MergeSheet item={sheet.item} onClose={() => setSheet(null)} />}
      {sheet?.kind === 'round' && <RoundSheet item={sheet.item} onClose={() => setSheet(null)} />}
    </PageFrame>
  )
}

/** Has the engine look at the repositories each time the page comes on screen. */
function useLooking(): void {
  const visible = useShown()
  useEffect(() => {
    if (!visible) return undefined
    const look = (): void => send('lookAtWork', {})
    look()
    window.addEventListener('focus', look)
    return () => window.removeEventListener('focus', look)
  }, [visible])
}

function Absence({ summary: { from, to, unobserved } }: { summary: AwaySummary }): ReactNode {
  return (
    <Banner
      icon={Moon}
      title={`Away from ${formatMoment(from)} to ${formatMoment(to)} (${formatDuration(to - from)})`}
      action={<Button onPress={() => send('dismissDigest', undefined)}>Dismiss</Button>}
    >
      {unobserved.length > 0 && `Unobserved: ${unobserved.join('; ')}`}
    </Banner>
  )
}

/** A machine that can't be read may hold work that the queue has never heard of. */
function UnseenMachines(): ReactNode {
  const { watched, visible } = scopeOf(useView().snapshot)
  return (
    visible < watched && (
      <Banner
        icon={EyeOff}
        title={`Only ${visible} of ${watched} machines can be seen, so work may be missing`}
        action={<Button onPress={() => show({ type: 'fleet' })}>Show why</Button>}
      />
    )
  )
}
