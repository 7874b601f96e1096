/** The shell script that takes a terminal to a session. Every name and path in it is data. */
import { shellCommand } from '../../shared/shell-quote.ts'
import loginExports from '../actions/login-exports.sh?raw'
import type { Whereabouts } from '../engine/contract.ts'

/**
 * A command that runs `script` in sh, whichever shell parses it. fish and tcsh read quotes in their own ways, so all
 * but a few harmless bytes travel as octal escapes.
 */
function forAnyShell(script: string): string {
  const escaped = [...Buffer.from(script)].map((byte) => {
    const character = String.fromCharCode(byte)
    return /[\w /.=-]/.test(character) ? character : `\\${byte.toString(8).padStart(3, '0')}`
  })
  return `exec /bin/sh -c 'eval "$(printf "${escaped.join('')}")"'`
}

/** What runs on the session's own machine. */
function arrival({ pane, live, cwd, resumeCommand, attachCommand }: Whereabouts): string {
  if (live && pane && !attachCommand) {
    const server = pane.socket ? ['-S', pane.socket] : []
    const steps = ['select-window', 'select-pane', 'attach-session'].flatMap((step) => [';', step, '-t', pane.id])
    const tmux = shellCommand(['tmux', '-u', ...server, ...steps.slice(1)])
    return `unset TMUX; PATH=$PATH:/opt/homebrew/bin:/usr/local/bin; exec ${tmux}`
  }
  const enter = `cd -- ${shellCommand([cwd])} || exit`
  const shell = 'exec "${SHELL:-/bin/sh}" -l'
  // Resuming a running session would put two agents on one transcript.
  if (live && !attachCommand)
    return `echo 'This session runs outside tmux, so it cannot be attached. This is its folder.'; ${enter}; ${shell}`
  const agent = `exec ${shellCommand(attachCommand ?? resumeCommand)}`
  // The agent is often on the PATH only of an interactive login shell, which csh can't be while it runs a command.
  return `${loginExports}
case $SHELL in *csh) take_login_exports; ${enter}; ${agent} ;; esac
${enter}; ${shell} -i -c ${shellCommand([forAnyShell(agent)])}`
}

/** Some terminals close with their command, and would take its error with them. */
export function pausingOnError(script: string): string {
  return `(${script}) || { echo 'Press Return to close.'; read -r _; exit 0; }`
}

export function jumpScript(where: Whereabouts, sshFlags: string[]): string {
  const { ssh } = where
  if (!ssh) return arrival(where)
  const options = ['RemoteCommand=none', ...ssh.options].flatMap((option) => ['-o', option])
  // The machine pauses for its own errors, since Tailscale SSH into a Mac exits 0 whatever happened there.
  const there = forAnyShell(pausingOnError(arrival(where)))
  return `exec ${shellCommand(['ssh', '-t', ...sshFlags, ...options, '--', ssh.destination, there])}`
}
