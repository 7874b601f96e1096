/** The command that a user runs to put the gates on another machine. */
import type { SshTarget } from '../../../shared/machine.ts'
import { shellCommand } from '../../../shared/shell-quote.ts'

/** Below the remote home, where ssh starts. */
const folder = '.local/share/vantage'

export function remoteInstallCommand(target: SshTarget, sshConfigFile: string | null, cliFile: string): string {
  const options = ['RemoteCommand=none', ...target.options].flatMap((option) => ['-o', option])
  const ssh = (flag: string, remote: string): string =>
    shellCommand([
      'ssh',
      flag,
      ...(sshConfigFile ? ['-F', sshConfigFile] : []),
      ...options,
      '--',
      target.destination,
      remote,
    ])
  const file = `${folder}/vantage.mjs`
  const copy = `umask 077 && mkdir -p ${folder} && cat > ${file}.new && mv ${file}.new ${file}`
  // Version managers put Node on the PATH only in an interactive login shell.
  const install = `exec $SHELL -lic "node ${file} gate install --no-repository"`
  return `${ssh('-T', copy)} < ${shellCommand([cliFile])} && ${ssh('-t', install)}`
}
