/** How the system's ssh is run. */
import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import type { SshTarget } from '../../shared/machine.ts'
import type { Command } from './channel.ts'
import { expandHome } from './patterns.ts'

export interface SshAccess {
  ssh: SshTarget
  sshConfigFile?: string | null
  dataFolder: string
  environment: NodeJS.ProcessEnv
}

/** These outrank the user's config, in which each could prompt, forward, share a stuck socket or garble the channel. */
const fixedOptions = [
  'IgnoreUnknown=StdinNull,ForkAfterAuthentication,SessionType,UseKeychain',
  'BatchMode=yes',
  'StrictHostKeyChecking=yes',
  'UpdateHostKeys=no',
  'VisualHostKey=no',
  'ConnectTimeout=10',
  'ConnectionAttempts=1',
  'ServerAliveInterval=20',
  'ServerAliveCountMax=2',
  'ControlMaster=no',
  'ControlPath=none',
  'ClearAllForwardings=yes',
  'PermitLocalCommand=no',
  'RemoteCommand=none',
  'StdinNull=no',
  'ForkAfterAuthentication=no',
  'SessionType=default',
  'Compression=yes',
  // Anything quieter hides Tailscale's sign-in banner.
  'LogLevel=INFO',
]

/** `flags` come first, and ssh keeps the first value that it gets for an option. */
export function sshCommand({ ssh, sshConfigFile, environment }: SshAccess, flags: string[], remote: string[]): Command {
  const options = [...fixedOptions, ...ssh.options].flatMap((option) => ['-o', option])
  const config = sshConfigFile ? ['-F', expandHome(sshConfigFile, environment.HOME ?? '')] : []
  return {
    program: 'ssh',
    args: [...flags, '-T', '-a', '-x', ...config, ...options, '--', ssh.destination, ...remote],
    environment: {
      ...environment,
      // An app started from the Finder has a bare PATH, and a ProxyCommand may need Homebrew's.
      PATH: [environment.PATH ?? '/usr/bin:/bin', ...['/opt/homebrew/bin', '/usr/local/bin'].filter(existsSync)].join(
        ':',
      ),
      // The ssh of a ProxyJump gets none of the options above.
      SSH_ASKPASS_REQUIRE: 'never',
    },
  }
}

/** Runs a short command. How it ended is told by what it printed. */
export function outputOf({ program, args, environment }: Command): Promise<{ stdout: string; stderr: string }> {
  return new Promise((resolve) => {
    const child = execFile(
      program,
      args,
      { env: environment, timeout: 15_000, killSignal: 'SIGKILL' },
      (error, stdout, stderr) => resolve({ stdout, stderr: stderr || (error?.message ?? '') }),
    )
    child.stdin?.end()
  })
}

/** The settings that ssh would use, by their lower-case names. */
export async function sshSettings(access: SshAccess): Promise<Map<string, string>> {
  const { stdout } = await outputOf(sshCommand(access, ['-G'], []))
  return new Map([...stdout.matchAll(/^(\S+) (.*)$/gm)].map(([, name = '', value = '']) => [name, value]))
}

/** An option whose value is a list of files. */
export function filesOption(name: string, files: string[]): string[] {
  return ['-o', `${name}=${files.map((file) => `"${file.replace(/["\\]/g, '\\$&')}"`).join(' ')}`]
}
