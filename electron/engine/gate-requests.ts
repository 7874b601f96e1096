/** What the app asks about the gates, and Verify now. */
import type { Handlers } from '../../shared/ipc.ts'
import { gatesOn, type MachineGates } from '../actions/gates/gates.ts'
import { Refused } from '../actions/outcome.ts'
import { VerifyRuns } from '../actions/verify/runs.ts'
import { planVerify, type Verifier } from '../actions/verify/verify.ts'
import { onObserverClock } from '../status/observer-clock.ts'
import { actorOf } from './action-requests.ts'
import type { Parts } from './parts.ts'
import { traceStops } from './stop-traces.ts'

type Names =
  | 'gateStatus'
  | 'traceStops'
  | 'planGates'
  | 'applyGates'
  | 'planVerify'
  | 'startVerify'
  | 'verifyProgress'
  | 'cancelVerify'

export function gateHandlers(parts: Parts): Handlers<Names> {
  const { fleet, saved, cli, config } = parts
  const actor = actorOf(parts)
  const runs = new VerifyRuns()
  const gates = (machine: string): MachineGates => gatesOn(actor, fleet.member(machine).machine, cli)

  function verifier(agentId: string): Verifier {
    if (config().app.privacy) throw new Refused('Privacy mode hides the commands, so they can’t be run from here.')
    const member = fleet.members.find((each) => each.sessionOf(agentId) ?? each.agents.find(({ id }) => id === agentId))
    if (!member) throw new Refused('This session is no longer there.')
    return { actor, cli, member, agentId, saved }
  }

  return {
    async gateStatus({ machine }) {
      const status = await gates(machine).status()
      // Only here are another machine's stops seen.
      parts.filler.attempt(() => parts.index.noteStops(machine, status.stopped, config()))
      return onObserverClock(status, fleet.member(machine).watch?.clockOffset ?? 0)
    },
    traceStops: (stops) => traceStops(parts, stops),
    planGates: ({ machine, ...request }) => gates(machine).plan(request),
    applyGates: ({ machine, id, ...request }) => gates(machine).apply(request, id),
    planVerify: ({ agentId }) => planVerify(verifier(agentId)),
    startVerify: ({ agentId, id, withoutChange }) =>
      void runs.start(verifier(agentId), id, withoutChange).then(() => fleet.touch()),
    verifyProgress: ({ agentId }) => runs.progress(agentId),
    cancelVerify: ({ agentId }) => runs.cancel(agentId),
  }
}
