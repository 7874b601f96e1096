/** The gates of any machine of the fleet. */
import {
  type GateOutcome,
  gateOutcomeSchema,
  gatePlanSchema,
  type GateRequest,
  type GateStatus,
  gateStatusSchema,
  outcomeText,
} from '../../../shared/gate.ts'
import { type Gates, gatesHere } from '../../gate/install/change.ts'
import type { Cli } from '../../gate/install/launcher.ts'
import { thisMachine } from '../../gate/install/machine.ts'
import { gateStatus } from '../../gate/install/status.ts'
import { act, type ActedOn, type Actor, hostOf, requireActions } from '../act.ts'
import type { Host, ScriptOptions } from '../shell.ts'
import { callRemote } from './remote-call.ts'

export interface MachineGates extends Gates {
  status(options?: Pick<ScriptOptions, 'timeout'>): Promise<GateStatus>
}

/** This machine's gates are the user's own files, and need no switch. Even a look at another's runs a program there. */
export function gatesOn(actor: Actor, machine: ActedOn, cli: Cli): MachineGates {
  if (machine.local) {
    const here = thisMachine(actor.environment)
    const gates = gatesHere(here, cli)
    const config = actor.config()
    const allowed = { ...actor, config: () => ({ ...config, actions: { ...config.actions, local: true } }) }
    return {
      status: () => gateStatus(here, cli.file),
      plan: (request) => gates.plan(request),
      apply: (request, id) => logged(allowed, machine, request, () => gates.apply(request, id)),
    }
  }
  const looking = (): { host: Host; cli: Cli } => {
    requireActions(actor, machine)
    return { host: hostOf(actor, machine), cli }
  }
  return {
    status: async (options) => callRemote(looking(), { task: 'gate-status' }, gateStatusSchema, options),
    plan: async (request) => callRemote(looking(), { task: 'gate-plan', request }, gatePlanSchema),
    apply: (request, id) =>
      logged(actor, machine, request, (host) =>
        callRemote({ host, cli }, { task: 'gate-apply', request, id }, gateOutcomeSchema),
      ),
  }
}

async function logged(
  actor: Actor,
  machine: ActedOn,
  { action, kinds = [], repository }: GateRequest,
  change: (host: Host) => Promise<GateOutcome>,
): Promise<GateOutcome> {
  const subject = [...kinds, repository ?? []].flat().join(', ') || 'All gates'
  const result = await act(actor, machine, { kind: `gate-${action}`, agentId: null, subject }, async (host) => {
    const outcome = await change(host)
    const failed = outcome.selfTests.flatMap((test) => (test.failure === null ? [] : `${test.subject} does not block.`))
    return { outcome, note: [outcomeText(action, outcome), ...failed].join(' ') }
  })
  return result.outcome
}
