/** Leads from each stop of the gate to its session, followed or past, and says how it ended. */
import { stopKey, type StopQuery, type StopTrace, type StopTraces } from '../../shared/stop-trace.ts'
import type { AgentState } from '../../shared/vocabulary.ts'
import type { FleetMember } from '../fleet/fleet-member.ts'
import { agentIdOf } from '../status/agent-view.ts'
import { membersOf } from '../status/observed-session.ts'
import type { Parts } from './parts.ts'

const inMidTurn = new Set<AgentState | undefined>(['working', 'needs-you', 'stalled'])

export async function traceStops({ fleet, index, filler }: Parts, stops: StopQuery[]): Promise<StopTraces> {
  await filler.saveFollowed('all')
  let indexed: ReturnType<typeof index.stoppedSessions> = []
  filler.attempt(() => (indexed = index.stoppedSessions(stops)))
  const traces = stops.map((stop, place): [string, StopTrace] => {
    const member = fleet.members.find(({ machine }) => machine.name === stop.machine)
    const live = member && followed(member, stop)
    const past = indexed[place]
    const session = live ? { id: live.id, gone: false } : past ? { id: past.id, gone: past.gone } : null
    const turn = past && past.id === session?.id ? past.turn : null
    const ending = stop.ending ?? (live?.goesOn ? 'working' : past?.verdict) ?? 'unknown'
    return [stopKey(stop), { session, turn, ending }]
  })
  return Object.fromEntries(traces)
}

/** `goesOn` is whether the turn that was stopped is still under way. */
function followed({ machine, watch, agents }: FleetMember, stop: StopQuery): { id: string; goesOn: boolean } | null {
  if (!watch) return null
  for (const session of watch.found.filter(({ kind }) => kind === stop.kind)) {
    const own = membersOf(session).find(({ source }) => source.key === stop.transcript)
    if (!own && session.sessionId !== stop.sessionId) continue
    const id = agentIdOf(machine.name, session)
    const sameTurn = (session.root?.situation.lastPromptAt ?? 0) <= stop.at + watch.clockOffset
    // A sub-agent in the background works on through its parent's later turns.
    const outlasts = own !== session.root && own?.situation.turn?.phase === 'running'
    return { id, goesOn: inMidTurn.has(agents.find((view) => view.id === id)?.state) && (sameTurn || outlasts) }
  }
  return null
}
