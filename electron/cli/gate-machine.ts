/** `--machine`, for the `vantage gate` commands. */
import { gatesOn, type MachineGates } from '../actions/gates/gates.ts'
import { withOnePass } from '../engine/one-pass.ts'
import { vantagePaths } from '../store/paths.ts'
import { fellShort } from './acting.ts'
import { thisCli } from './self.ts'
import { printSignIn } from './sign-in.ts'

export function withGatesOn(name: string, work: (gates: MachineGates) => Promise<void>): Promise<void> {
  const environment = process.env
  return withOnePass(
    environment,
    ({ fleet, config, store }) => {
      const { dataFolder } = vantagePaths()
      const actor = {
        by: 'command',
        config: () => config,
        storage: store,
        dataFolder,
        environment,
        onSignIn: printSignIn,
      } as const
      return work(gatesOn(actor, fleet.member(name).machine, thisCli()))
    },
    name,
  ).catch(fellShort)
}
