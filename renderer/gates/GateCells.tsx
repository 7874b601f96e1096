/** One gate of one machine, as a cell of the table. */
import type { ReactNode } from 'react'
import type { GateStatus } from '../../shared/gate.ts'
import type { AgentKind } from '../../shared/vocabulary.ts'
import { counted } from '../../shared/wording.ts'
import { Age } from '../controls/time.tsx'
import { Badge, diagnosisLooks, stateLooks } from '../marks/Mark.tsx'

const failing = <Badge look={diagnosisLooks.failed}>Failing</Badge>
const gated = <Badge look={diagnosisLooks.ok}>Gated</Badge>
const notGated = <Badge look={stateLooks.idle}>Not gated</Badge>

function Counts({ status, kind }: { status: GateStatus; kind: AgentKind | null }): ReactNode {
  const count = (runs: GateStatus['letThrough']): number =>
    runs.filter((run) => (kind === null ? run.gate === 'commit' : run.kind === kind)).length
  const [stopped, letThrough] = [count(status.stopped), count(status.letThrough)]
  return (
    <>
      {stopped > 0 && <small>{stopped} stopped</small>}
      {letThrough > 0 && <small data-tone="warn">{letThrough} let through</small>}
    </>
  )
}

export function AgentCell({ status, kind }: { status: GateStatus; kind: AgentKind }): ReactNode {
  const agent = status.agents.find((each) => each.kind === kind)
  if (!agent)
    return (
      <td>
        <small>Not found</small>
      </td>
    )
  const { stopGate, note, lastRanAt } = agent
  const badges = {
    installed: note === null ? gated : <Badge look={diagnosisLooks.warning}>Not run yet</Badge>,
    failing,
    absent: notGated,
  }
  return (
    <td>
      {badges[stopGate]}
      {lastRanAt !== null && (
        <small>
          ran <Age at={lastRanAt} ago />
        </small>
      )}
      <Counts status={status} kind={kind} />
    </td>
  )
}

export function CommitCell({ status }: { status: GateStatus }): ReactNode {
  const { repositories, ungated } = status
  return (
    <td>
      {ungated.length > 0 ? failing : repositories.length > 0 ? gated : notGated}
      {repositories.length > 0 && <small>{counted(repositories.length, 'working tree')}</small>}
      <Counts status={status} kind={null} />
    </td>
  )
}
