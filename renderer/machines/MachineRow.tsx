import { ChevronDown, ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { MachineView } from '../../shared/snapshot.ts'
import { counted, obstacleWords, visibilityWords } from '../../shared/wording.ts'
import { changeConfig, perform } from '../bridge/requests.ts'
import { useView } from '../bridge/view.ts'
import { Button, IconButton } from '../controls/Button.tsx'
import { Name } from '../controls/text.tsx'
import { Age, formatMoment } from '../controls/time.tsx'
import { SnoozeMenu } from '../fleet/SnoozeMenu.tsx'
import { Mark, visibilityLooks } from '../marks/Mark.tsx'
import { Details } from '../page/PageFrame.tsx'
import { Row } from '../page/Rows.tsx'
import { removeWithUndo } from '../settings/edits.ts'
import { Fixes } from './Fixes.tsx'
import { isWatched, unwatchEdits, watchEdits } from './watch-list.ts'

const reveal = (element: HTMLElement | null): void => element?.scrollIntoView({ block: 'center' })
const watch = (entry: string): void => perform(() => changeConfig((written) => watchEdits(written, [entry])))

export function MachineRow({
  machine,
  opened,
  onReviewKey,
}: {
  machine: MachineView
  opened: boolean
  onReviewKey: () => void
}): ReactNode {
  const { snapshot } = useView()
  const { name, local, visibility, tailnet, watchable } = machine
  const [expanded, setExpanded] = useState(opened)
  const agents = snapshot.agents.filter((agent) => agent.machine === name && agent.state !== 'ended').length
  return (
    <div ref={opened ? reveal : undefined}>
      <Row
        mark={<Mark {...visibilityLooks[visibility.state]} />}
        title={
          <>
            <Name text={name} className="machine-name" />
            {local && <span className="tag">{snapshot.here}</span>}
            <Name
              className="quiet"
              text={[agents > 0 && counted(agents, 'agent'), ...(tailnet?.tags ?? [])].filter(Boolean).join(' · ')}
            />
          </>
        }
        end={
          <>
            <Fixes machine={machine} onReviewKey={onReviewKey} />
            {watchable && !isWatched(machine) && (
              <Button aria-label={`Watch ${name}`} onPress={() => watch(name)}>
                Watch
              </Button>
            )}
            <IconButton
              icon={expanded ? ChevronDown : ChevronRight}
              label={`Details of ${name}`}
              aria-expanded={expanded}
              onPress={() => setExpanded(!expanded)}
            />
          </>
        }
      >
        <MachineStatus machine={machine} />
      </Row>
      {expanded && <MachineDetails machine={machine} />}
    </div>
  )
}

function MachineStatus({
  machine: { visibility, user, os, tailnet, checkedAt, unseenAgents },
}: {
  machine: MachineView
}): ReactNode {
  if (visibility.state === 'not-watched') {
    return [
      os ?? tailnet?.os,
      !tailnet?.mine && tailnet?.owner,
      visibility.obstacle && obstacleWords[visibility.obstacle.reason],
    ]
      .filter(Boolean)
      .join(' · ')
  }
  if (visibility.state === 'not-visible') {
    return (
      <>
        <div>
          <strong className="warning">{visibilityWords(visibility)}</strong> for <Age at={visibility.since} />.{' '}
          {visibility.detail}
        </div>
        <div className="fix">{visibility.fix}</div>
      </>
    )
  }
  const gaps = visibility.state === 'partial' ? visibility.gaps : []
  return (
    <>
      <div>
        {visibilityWords(visibility)}
        {user && ` as ${user}`}
        {checkedAt !== null && (
          <>
            , checked <Age at={checkedAt} ago />
          </>
        )}
      </div>
      {gaps.map(({ detail }) => (
        <div key={detail} className="warning">
          {detail}
        </div>
      ))}
      {unseenAgents > 0 && gaps.every(({ reason }) => reason !== 'unseen-agents') && (
        <div className="warning">{counted(unseenAgents, 'agent')} can’t be read</div>
      )}
    </>
  )
}

function MachineDetails({ machine }: { machine: MachineView }): ReactNode {
  const { machines } = useView().snapshot
  const { name, local, ssh, os, tailnet, checked, checkedAt, rebootedAt } = machine
  return (
    <div className="machine-details">
      <Details
        rows={[
          ['Reached by', local ? 'A local shell' : ssh && <code key="ssh">ssh {ssh}</code>],
          ['System', os ?? tailnet?.os],
          ['Tailnet', tailnet && [tailnet.dnsName, ...tailnet.addresses].filter(Boolean).join(', ')],
          ['Last online', tailnet && !tailnet.online && tailnet.lastSeen !== null && formatMoment(tailnet.lastSeen)],
          ['Last answered', checkedAt !== null && formatMoment(checkedAt)],
          ['Restarted', rebootedAt !== null && `Noticed at ${formatMoment(rebootedAt)}`],
          [
            'Checks',
            checked.length > 0 && (
              <ul key="checks">
                {checked.map((words) => (
                  <li key={words}>{words}</li>
                ))}
              </ul>
            ),
          ],
        ]}
      />
      <div className="actions">
        {isWatched(machine) ? (
          <>
            {!local && (
              <Button
                onPress={() =>
                  perform(() =>
                    removeWithUndo(`Stopped watching ${name}`, (written) => unwatchEdits(written, machine, machines)),
                  )
                }
              >
                Stop watching
              </Button>
            )}
            <SnoozeMenu subject={{ type: 'machine', id: name }} label={`Snooze ${name}`} />
          </>
        ) : (
          machine.watchable &&
          tailnet?.tags.map((tag) => (
            <Button key={tag} onPress={() => watch(tag)}>
              Watch all with {tag}
            </Button>
          ))
        )}
      </div>
    </div>
  )
}
