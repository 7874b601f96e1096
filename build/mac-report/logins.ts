/** Logs in to a machine by the route that actions take, and changes nothing there. */
import { type ActedOn, type Actor, hostOf } from '../../electron/actions/act.ts'
import { runScript } from '../../electron/actions/shell.ts'
import { messageOf } from '../../shared/errors.ts'

const script = 'echo "$(uname -sm), login shell ${SHELL:-not set}, sh is ${BASH_VERSION:-not bash}"'

export async function tryLogin(actor: Actor, machine: ActedOn): Promise<{ passed: boolean; detail: string }> {
  // A sign-in link must not get into the report, so the login is given up.
  const signIn = new AbortController()
  function onSignIn(): () => void {
    signIn.abort()
    return () => {}
  }
  try {
    const host = hostOf({ ...actor, onSignIn }, machine)
    const { status, stdout, stderr } = await runScript(host, script, { signal: signIn.signal })
    return { passed: status === 0, detail: `${stdout}${stderr}`.trim() }
  } catch (error) {
    return { passed: false, detail: signIn.signal.aborted ? 'It asks for a Tailscale sign-in.' : messageOf(error) }
  }
}
