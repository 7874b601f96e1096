/** Runs before a receipt is filed, so that the installed gates can read it. */
import { refreshGates } from '../gate/install/installed-command.ts'
import type { Cli } from '../gate/install/launcher.ts'
import { warn } from './output.ts'
import { thisCli } from './self.ts'

export async function gateRefresh(cli: Cli = thisCli()): Promise<void> {
  const fault = await refreshGates(process.env, cli)
  if (fault !== null) warn(fault)
}
