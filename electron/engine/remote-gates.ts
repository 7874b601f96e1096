/** Doctor's rows for the gates of other machines. Asking runs a program there, so it needs actions to be on. */
import { actionsAreOn } from '../../shared/actions.ts'
import { minute } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import type { Diagnosis } from '../../shared/evidence.ts'
import type { Actor } from '../actions/act.ts'
import { gatesOn } from '../actions/gates/gates.ts'
import type { FleetMember } from '../fleet/fleet-member.ts'
import type { Fleet } from '../fleet/fleet.ts'
import { diagnosesOf } from '../gate/diagnose.ts'
import type { Cli } from '../gate/install/launcher.ts'
import { onObserverClock } from '../status/observer-clock.ts'

export async function diagnoseRemoteGates({ members }: Fleet, actor: Actor, cli: Cli): Promise<Diagnosis[]> {
  const others = members.filter(
    ({ machine, view }) => !machine.local && machine.ssh && view.visibility.state !== 'not-watched',
  )
  const { on = [], off = [] } = Object.groupBy(others, ({ machine }) =>
    actionsAreOn(actor.config().actions, machine) ? 'on' : 'off',
  )
  const asked = await Promise.all(on.map((member) => ask(member, actor, cli)))
  const notAsked: Diagnosis = {
    subject: `Gates on ${off.map(({ machine }) => machine.name).join(', ')}`,
    result: 'skipped',
    detail: 'They are unknown. Asking runs a program there, and actions are off.',
    fix: 'To have them checked, switch actions on for the machine in Settings, or under "actions" in the config.',
    remedy: { type: 'settings', tab: 'Actions', replacesFix: true },
  }
  return [...asked.flat(), ...(off.length > 0 ? [notAsked] : [])]
}

async function ask({ machine, view, watch }: FleetMember, actor: Actor, cli: Cli): Promise<Diagnosis[]> {
  const { name } = machine
  const subject = `Gates on ${name}`
  if (view.visibility.state === 'not-visible')
    return [{ subject, result: 'skipped', detail: `They are unknown, as ${name} can’t be seen.`, fix: null }]
  try {
    const status = await gatesOn(actor, machine, cli).status({ timeout: minute / 2 })
    return diagnosesOf(onObserverClock(status, watch?.clockOffset ?? 0), name)
  } catch (error) {
    const detail = `They are unknown, as ${name} could not be asked. ${messageOf(error)}`
    return [{ subject, result: 'warning', detail, fix: 'Mend that, then check again.' }]
  }
}
