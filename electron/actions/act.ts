/** Every action passes through here, which checks that it is switched on and logs it. */
import { actionsAreOn, type LoggedAction } from '../../shared/actions.ts'
import type { Config } from '../../shared/config.ts'
import { messageOf } from '../../shared/errors.ts'
import type { Machine, Obstacle } from '../../shared/machine.ts'
import type { Storage } from '../../shared/storage.ts'
import { logAction } from './log.ts'
import { Cancelled, Refused, Unconfirmed } from './outcome.ts'
import type { Host } from './shell.ts'

/** The app or the command, as the one who acts. */
export interface Actor {
  by: LoggedAction['by']
  config(): Config
  storage: Storage
  dataFolder: string
  environment: NodeJS.ProcessEnv
  /** Shows the user that a login waits for a sign-in. What this returns is called when the wait is over. */
  onSignIn(machine: string, obstacle: Obstacle): () => void
}

export type ActedOn = Pick<Machine, 'name' | 'local' | 'ssh'>

/** For a script that only looks, such as one that reads a pane. Whatever changes something gets its host from `act`. */
export function hostOf(actor: Actor, { name, local, ssh }: ActedOn): Host {
  // With no ssh target the script would run here, under another machine's name.
  if (!local && !ssh) throw new Refused(`${name} is not reached over ssh.`)
  const { dataFolder, environment } = actor
  return {
    name,
    ssh: local ? null : ssh,
    sshConfigFile: actor.config().ssh.configFile,
    dataFolder,
    environment,
    onSignIn: (obstacle) => actor.onSignIn(name, obstacle),
  }
}

export function requireActions(actor: Actor, machine: ActedOn): void {
  if (actionsAreOn(actor.config().actions, machine)) return
  const setting = machine.local ? '"local": true' : `"machines": [${JSON.stringify(machine.name)}]`
  throw new Refused(
    `Actions are off for ${machine.name}. With them on, Vantage can answer agents and run commands there when you ask. ` +
      `Switch them on in Settings, or put "actions": { ${setting} } in the config.`,
  )
}

/** `work` resolves with a `note` of what came of it, for the log, and rejects with an error of `outcome.ts`. */
export async function act<Result extends { note: string }>(
  actor: Actor,
  machine: ActedOn,
  action: Pick<LoggedAction, 'kind' | 'agentId' | 'subject'>,
  work: (host: Host, describe: (subject: string) => void) => Promise<Result>,
): Promise<Result> {
  const finish = logAction(actor.storage, { ...action, by: actor.by, machine: machine.name })
  let { subject } = action
  try {
    requireActions(actor, machine)
    const result = await work(hostOf(actor, machine), (better) => (subject = better))
    finish({ subject, outcome: 'done', note: result.note })
    return result
  } catch (error) {
    finish({ subject, outcome: outcomeOf(error), note: messageOf(error) })
    throw error
  }
}

function outcomeOf(error: unknown): LoggedAction['outcome'] {
  if (error instanceof Refused) return 'refused'
  if (error instanceof Unconfirmed) return 'unconfirmed'
  return error instanceof Cancelled ? 'cancelled' : 'failed'
}
