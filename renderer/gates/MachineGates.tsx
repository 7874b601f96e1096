/** A machine's rows in the table of gates. */
import { Ellipsis } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { second } from '../../shared/duration.ts'
import { oneLine } from '../../shared/excerpt.ts'
import type { GateRequest, GateStatus } from '../../shared/gate.ts'
import type { MachineView } from '../../shared/snapshot.ts'
import type { AgentKind } from '../../shared/vocabulary.ts'
import { useActionsGuard } from '../actions/FirstUse.tsx'
import { useReply } from '../bridge/reply.ts'
import { useView } from '../bridge/view.ts'
import { ActionMenu } from '../controls/ActionMenu.tsx'
import { Button, IconButton } from '../controls/Button.tsx'
import { Name } from '../controls/text.tsx'
import { ExtraList } from './Extras.tsx'
import { AgentCell, CommitCell } from './GateCells.tsx'
import { PlanSheet } from './PlanSheet.tsx'

interface Props {
  machine: MachineView
  kinds: AgentKind[]
  /** Goes up when the user asks for a new look. */
  looks: number
  onStatus: (machine: string, status: GateStatus) => void
}

export function MachineGates(props: Props): ReactNode {
  const { machine, kinds } = props
  const guard = useActionsGuard(machine.name)
  if (machine.visibility.state === 'not-visible' && !machine.local)
    return <Unread machine={machine} kinds={kinds} why="It can’t be seen, so its gates are unknown." />
  if (machine.local || machine.actions) return <ReadGates {...props} />
  return (
    <Unread
      machine={machine}
      kinds={kinds}
      why={guard.sheet ?? 'Actions are off, and looking at its gates runs a program there.'}
    >
      <Button aria-label={`Switch on actions for ${machine.name}`} onPress={() => guard.run(() => {})}>
        Switch on…
      </Button>
    </Unread>
  )
}

function Unread(props: Pick<Props, 'machine' | 'kinds'> & { why: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <tbody>
      <tr>
        <th scope="row">
          <Name text={props.machine.name} />
        </th>
        <td colSpan={props.kinds.length + 1} className="quiet">
          {props.why}
        </td>
        <td>
          <div className="actions">{props.children}</div>
        </td>
      </tr>
    </tbody>
  )
}

function notesOf({ agents, ungated, warnings }: GateStatus): string[] {
  return [
    ...agents.flatMap(({ label, note }) => (note === null ? [] : note.startsWith(label) ? note : `${label}: ${note}`)),
    ...ungated.map(({ root, reason }) => `Commits in ${root} are not gated. ${reason}`),
    ...warnings.map(({ text, fix }) => `${text} ${fix}`),
  ]
}

function ReadGates({ machine, kinds, looks, onStatus }: Props): ReactNode {
  const { name } = machine
  const { agents } = useView().snapshot
  const activity = Math.max(0, ...agents.filter((each) => each.machine === name).map((each) => each.lastActivityAt))
  // A look starts a program, often over ssh, so it waits until the agents pause. That is also when a gate runs.
  const [seen, setSeen] = useState(activity)
  useEffect(() => {
    const timer = setTimeout(() => setSeen(activity), 3 * second)
    return () => clearTimeout(timer)
  }, [activity])
  const { value: status, error, reload } = useReply('gateStatus', { machine: name }, [seen, looks])
  const [change, setChange] = useState<GateRequest | null>(null)
  useEffect(() => status && onStatus(name, status), [name, status, onStatus])

  if (!status)
    return (
      <Unread machine={machine} kinds={kinds} why={error ?? 'Looking…'}>
        {error && <Button onPress={reload}>Try again</Button>}
      </Unread>
    )
  const { version, outdated, repositories, ungated } = status
  const notes = [...(error ? [`This may be out of date. ${error}`] : []), ...notesOf(status)]
  const roots = [...repositories, ...ungated.map(({ root }) => root)]
  const hasAny = version !== null || roots.length > 0 || status.agents.some(({ skill }) => skill)
  const verb = outdated ? 'Upgrade' : version === null ? 'Install' : 'Change'
  const removals = roots.map((repository) => ({
    label: `Remove from ${oneLine(repository)}…`,
    run: () => setChange({ action: 'uninstall', repository }),
  }))
  return (
    <tbody>
      <tr>
        <th scope="row">
          <Name text={name} />
          {version !== null && <small>{`${oneLine(version)}${outdated ? ', outdated' : ''}`}</small>}
        </th>
        {kinds.map((kind) => (
          <AgentCell key={kind} status={status} kind={kind} />
        ))}
        <CommitCell status={status} />
        <td>
          <div className="actions">
            {hasAny && (
              <ActionMenu
                groups={[removals, [{ label: 'Remove all gates…', run: () => setChange({ action: 'uninstall' }) }]]}
              >
                <IconButton icon={Ellipsis} label={`More for ${name}`} />
              </ActionMenu>
            )}
            <Button aria-label={`${verb} on ${name}`} onPress={() => setChange({ action: 'install' })}>
              {verb}…
            </Button>
          </div>
          {change && (
            <PlanSheet
              machine={name}
              first={change}
              status={status}
              onClose={() => {
                setChange(null)
                reload()
              }}
            />
          )}
        </td>
      </tr>
      {(version !== null || notes.length > 0) && (
        <tr className="gate-notes">
          <td colSpan={kinds.length + 3}>
            {version !== null && <ExtraList agents={status.agents} />}
            {notes.map((note) => (
              <p key={note}>{oneLine(note)}</p>
            ))}
          </td>
        </tr>
      )}
    </tbody>
  )
}
