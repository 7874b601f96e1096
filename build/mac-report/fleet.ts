/** fleet.ts processes|logins: the steps that use Vantage's own engine and the user's config. They run as a bundle. */
import { commandActor } from '../../electron/cli/command-actor.ts'
import { type Pass, withOnePass } from '../../electron/engine/one-pass.ts'
import { localName } from '../../electron/discovery/host-name.ts'
import { actionsAreOn } from '../../shared/actions.ts'
import { messageOf } from '../../shared/errors.ts'
import { tryLogin } from './logins.ts'
import { processLines } from './processes.ts'

function processes({ fleet }: Pass): void {
  const lines = fleet.members.filter(({ machine }) => machine.local).flatMap(processLines)
  console.log(lines.join('\n') || 'No process looks like an agent. Start your agents, and run the report again.')
}

async function logins({ fleet, config, store }: Pass): Promise<void> {
  const machines = fleet.members.map(({ machine }) => machine).filter((each) => actionsAreOn(config.actions, each))
  const unknown = config.actions.machines.filter(
    (wanted) => !machines.some(({ name }) => name.toLowerCase() === wanted.toLowerCase()),
  )
  function tell(name: string, { passed, detail }: { passed: boolean; detail: string }): void {
    console.log(`${name} ${passed ? 'answered' : 'FAILED'}: ${detail}`)
    if (!passed) process.exitCode = 1
  }
  if (machines.length + unknown.length === 0) console.log('Actions are off on every machine, so no login was tried.')
  for (const name of unknown) tell(name, { passed: false, detail: 'No machine of that name was found.' })
  const actor = commandActor(config, store)
  await Promise.all(machines.map(async (machine) => tell(machine.name, await tryLogin(actor, machine))))
}

withOnePass(process.env, process.argv[2] === 'logins' ? logins : processes, localName()).catch((error: unknown) => {
  console.error(messageOf(error))
  process.exitCode = 1
})
