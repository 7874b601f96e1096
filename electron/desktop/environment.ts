/** An app opened from the Finder has a bare PATH and none of the variables that the user's shell exports. */
import { execFile } from 'node:child_process'
import { second } from '../../shared/duration.ts'

/** What ssh, Tailscale, Docker in a verification and the search for sessions depend on. Tokens that a profile exports are left there. */
const wanted =
  /^(PATH|SSH_AUTH_SOCK|DOCKER_(HOST|CONTEXT|CONFIG|TLS_VERIFY|CERT_PATH)|XDG_(CONFIG|DATA|STATE)_HOME|CLAUDE_CONFIG_DIR|(CODEX|AMPLIFIER|GEMINI_CLI|VANTAGE)_HOME)$/
const usualFolders = ['/usr/bin', '/bin', '/usr/sbin', '/sbin', '/opt/homebrew/bin', '/usr/local/bin']
const marker = '--vantage-environment--'

function loginShellExports(shell: string, env: NodeJS.ProcessEnv, timeout: number): Promise<Record<string, string>> {
  return new Promise((resolve) => {
    // Profiles print greetings, hence the marker. An interactive shell ignores SIGTERM.
    const command = `echo ${marker}; exec /usr/bin/env`
    // csh and tcsh take -l only as their sole option, and so get the command as input.
    const isCsh = shell.endsWith('csh')
    const args = isCsh ? ['-l'] : ['-l', '-i', '-c', command]
    const child = execFile(shell, args, { env, timeout, killSignal: 'SIGKILL' }, (_, output) => {
      const lines = (output.split(marker)[1] ?? '').matchAll(/^(\w+)=(.*)$/gm)
      resolve(
        Object.fromEntries(
          [...lines].flatMap(([, name = '', value = '']) => (wanted.test(name) ? [[name, value]] : [])),
        ),
      )
    })
    // The blank lines are for a login script that reads some input.
    child.stdin?.on('error', () => {}).end(isCsh ? `\n\n\n\n${command}\n` : undefined)
  })
}

/** The environment that the app would have had from a terminal. A shell that fails or hangs only costs its exports. */
export async function usersEnvironment(given: NodeJS.ProcessEnv, timeout = 4 * second): Promise<NodeJS.ProcessEnv> {
  const fromTerminal = given.TERM !== undefined
  const exported = given.SHELL && !fromTerminal ? await loginShellExports(given.SHELL, given, timeout) : {}
  const merged = { ...given, ...exported }
  const folders = new Set([...(merged.PATH ?? '').split(':').filter(Boolean), ...usualFolders])
  return { ...merged, PATH: [...folders].join(':') }
}
