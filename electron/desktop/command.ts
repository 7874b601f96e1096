/** The `vantage` command of an installed app. It runs on the app's own copy of Node, so the Mac needs none. */
import fs from 'node:fs'
import path from 'node:path'
import { messageOf } from '../../shared/errors.ts'
import type { Diagnosis } from '../../shared/evidence.ts'
import { shellCommand } from '../../shared/shell-quote.ts'
import { fallingBack } from '../gate/install/launcher.ts'
import { makePrivateFolder, vantagePaths } from '../store/paths.ts'

const appIsGone = 'The app has moved or is gone, and there is no suitable Node. Open Vantage once.'

/**
 * Hooks and the link on the PATH point at the launcher. It is written anew at each start, so that they survive a move
 * of the app. Until that start it runs the gates' spare CLI, since a gate sees only that the launcher is there.
 */
export function bundledCli(bundled: string, environment: NodeJS.ProcessEnv): { launcher: string; file: string } {
  // Programs other than Electron can't read inside the archive, so the CLI is unpacked beside it.
  const file = bundled.replace('/app.asar/', '/app.asar.unpacked/')
  const { dataFolder } = vantagePaths(environment)
  const launcher = path.join(dataFolder, 'bin', 'vantage')
  const command = [process.execPath, file]
  // A gate names its own data folder in one of these variables.
  const text = `#!/bin/sh
if ${command.map((word) => `[ -f ${shellCommand([word])} ]`).join(' && ')}; then
  ELECTRON_RUN_AS_NODE=1 exec ${shellCommand(command)} "$@"
fi
data=\${VANTAGE_HOME:-$XDG_DATA_HOME/vantage}
[ -d "$data/gate" ] || data=${shellCommand([dataFolder])}
${fallingBack(['node'], appIsGone)}`
  try {
    makePrivateFolder(path.dirname(launcher))
    fs.writeFileSync(`${launcher}.new`, text, { mode: 0o755 })
    fs.renameSync(`${launcher}.new`, launcher)
  } catch {
    // A full disk must not stop the watching. The store reports it, and the last launcher stays.
  }
  return { launcher, file }
}

/** Links the launcher into `~/.local/bin`, which needs no administrator. A `vantage` that is already there is kept. */
export function installCommand(launcher: string, home: string, searchPath: string): Diagnosis {
  const subject = 'The vantage command'
  const folder = path.join(home, '.local', 'bin')
  const link = path.join(folder, 'vantage')
  try {
    const existing = fs.lstatSync(link, { throwIfNoEntry: false })
    if (!existing) {
      fs.mkdirSync(folder, { recursive: true })
      fs.symlinkSync(launcher, link)
    } else if (!existing.isSymbolicLink() || fs.readlinkSync(link) !== launcher) {
      return { subject, result: 'failed', detail: `${link} is something else.`, fix: 'Move it away, and try again.' }
    }
  } catch (error) {
    return {
      subject,
      result: 'failed',
      detail: messageOf(error),
      fix: `Make ${folder} a folder that you can write to.`,
    }
  }
  if (searchPath.split(':').some((entry) => path.resolve(entry) === folder)) {
    return { subject, result: 'ok', detail: `Installed as ${link}.`, fix: null }
  }
  return {
    subject,
    result: 'warning',
    detail: `Installed as ${link}, but that folder is not on your PATH.`,
    fix: 'Add this line to your shell’s profile: export PATH="$HOME/.local/bin:$PATH"',
  }
}
