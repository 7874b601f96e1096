/** `--machine`, for the `vantage gate` commands. */
import { gatesOn, type MachineGates } from '../actions/gates/gates.ts'
import { withOnePass } from '../engine/one-pass.ts'
import { fellShort } from './acting.ts'
import { commandActor } from './command-actor.ts'
import { thisCli } from './self.ts'

export function withGatesOn(name: string, work: (gates: MachineGates) => Promise<void>): Promise<void> {
  return withOnePass(
    process.env,
    ({ fleet, config, store }) => work(gatesOn(commandActor(config, store), fleet.member(name).machine, thisCli())),
    name,
  ).catch(fellShort)
}
