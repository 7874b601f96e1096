/** Shows a change to this machine's gates, and then makes exactly that change. */
import path from 'node:path'
import type { GateOutcome, GatePlan, GateRequest } from '../../../shared/gate.ts'
import { expandHome } from '../../probe/patterns.ts'
import { Outdated, planId } from '../remote-call.ts'
import { type Repository, requireRepository } from '../repository.ts'
import type { Cli } from './launcher.ts'
import type { Machine } from './machine.ts'
import { applyPlan, changesOf, planGates, type Request } from './plan.ts'
import { selfTest } from './self-test.ts'

export interface Gates {
  plan(request: GateRequest): Promise<GatePlan>
  /** `id` is that of the plan that was shown. */
  apply(request: GateRequest, id: string): Promise<GateOutcome>
}

/** `current` is the repository that the user is in. */
export function gatesHere(machine: Machine, cli: Cli, current: Repository | null = null): Gates {
  function resolved({ repository, ...rest }: GateRequest): Request {
    if (repository === undefined) return { ...rest, current }
    const folder = path.resolve(machine.home, expandHome(repository, machine.home))
    return { ...rest, repository: requireRepository(folder, machine.environment) }
  }
  return {
    async plan(request) {
      const plan = planGates(machine, resolved(request), cli)
      return {
        id: planId(plan.edits),
        changes: changesOf(plan, machine),
        notes: plan.notes,
        briefings: plan.briefings,
        chosen: plan.chosen,
      }
    },
    async apply(asked, id) {
      const request = resolved(asked)
      const plan = planGates(machine, request, cli)
      if (planId(plan.edits) !== id)
        throw new Outdated('These files have changed since the plan was shown. Nothing was changed: look at it again.')
      if (plan.edits.length > 0) applyPlan(plan, machine.dataFolder)
      return {
        files: new Set(plan.edits.map((edit) => edit.path)).size,
        selfTests: request.action === 'install' ? await selfTest(machine, request) : [],
        notes: plan.notes,
      }
    },
  }
}
