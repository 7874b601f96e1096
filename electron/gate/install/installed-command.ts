/** The command that installed gates run: which version it is, and keeping it as new as the one in use. */
import fs from 'node:fs'
import { version as ownVersion } from '../../../package.json'
import { messageOf } from '../../../shared/errors.ts'
import { shellCommand } from '../../../shared/shell-quote.ts'
import { makeEdit, readText } from './edits.ts'
import { addingLauncher, type Cli, launcherFile, removingCompiledCode, spareFile } from './launcher.ts'
import { type Machine, thisMachine } from './machine.ts'
import { runHook } from './shell.ts'

export async function askLauncher(machine: Machine): Promise<{ version: string | null; fault: string | null }> {
  const launcher = launcherFile(machine.dataFolder)
  if (!fs.existsSync(launcher))
    return { version: null, fault: 'Its hook names a file that is gone. Install the gates again.' }
  const { status, stdout, complaint } = await runHook(shellCommand([launcher, '--version']), machine.environment)
  return status === 0
    ? { version: stdout.trim(), fault: null }
    : { version: null, fault: complaint || 'It can’t start.' }
}

export function isLater(version: string | null): boolean {
  return (version ?? '').localeCompare(ownVersion, 'en', { numeric: true }) > 0
}

/**
 * An earlier command may not understand the receipts that `cli` files, so the gates' launcher and spare copy become
 * those of `cli`. No file of the user's is touched. Returns why that failed, as it does in an agent's sandbox.
 */
export async function refreshGates(environment: NodeJS.ProcessEnv, cli: Cli): Promise<string | null> {
  try {
    const machine = thisMachine(environment)
    const { dataFolder } = machine
    const isStale =
      fs.existsSync(launcherFile(dataFolder)) &&
      readText(spareFile(dataFolder)) !== readText(cli.file) &&
      !isLater((await askLauncher(machine)).version)
    const edits = isStale ? addingLauncher(dataFolder, cli, environment) : removingCompiledCode(dataFolder)
    for (const edit of edits) makeEdit(edit)
    return null
  } catch (error) {
    return `The gates' copy of the vantage command could not be brought up to date: ${messageOf(error)}`
  }
}
