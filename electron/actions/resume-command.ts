/** The command with which the user resumes a session in a terminal. */
import type { SshTarget } from '../../shared/machine.ts'
import { shellCommand } from '../../shared/shell-quote.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import type { Agent } from '../agents/agent.ts'
import type { SavedState } from '../fleet/saved-state.ts'
import type { Session } from '../sessions/agent-sessions.ts'

/** Where its permissions were not seen, it gets the first choice. `session` is absent while its machine can't be seen. */
export function resumeInTerminal(
  saved: SavedState,
  { agent, view, session }: { agent: Agent; view: AgentView; session: Session | undefined },
  message?: string,
): string[] {
  const { resuming } = agent.acting
  const permissions = session ? saved.launches.permissionsOf(session) : resuming.permissions(null, null)
  const { flags } = 'flags' in permissions ? permissions : permissions.choices[0]
  return resuming.inTerminal(view.sessionId, flags, message)
}

/** As one line to paste on this machine. */
export function pastedCommand(where: {
  ssh: SshTarget | null
  sshConfigFile: string | null | undefined
  cwd: string
  resumeCommand: string[]
}): string {
  const { ssh, sshConfigFile, cwd, resumeCommand } = where
  const command = `${cwd === '' ? '' : `${shellCommand(['cd', cwd])} && `}${shellCommand(resumeCommand)}`
  if (!ssh) return command
  const flags = [...(sshConfigFile ? ['-F', sshConfigFile] : []), ...ssh.options.flatMap((option) => ['-o', option])]
  // The agent is often on the PATH only of an interactive login shell.
  return shellCommand(['ssh', '-t', ...flags, ssh.destination, `exec "$SHELL" -lic ${shellCommand([command])}`])
}
