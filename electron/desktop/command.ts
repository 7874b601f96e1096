/** The `vantage` command of an installed app. It runs on the app's own copy of Node, so the Mac needs none. */
import fs from 'node:fs'
import path from 'node:path'
import { messageOf } from '../../shared/errors.ts'
import type { Diagnosis } from '../../shared/evidence.ts'
import { shellCommand } from '../../shared/shell-quote.ts'
import { makePrivateFolder, vantagePaths } from '../store/paths.ts'

/**
 * Hooks and the link on the PATH point at the launcher. It is written anew at each start, so that they survive a move
 * of the app.
 */
export function bundledCli(bundled: string, environment: NodeJS.ProcessEnv): { launcher: string; file: string } {
  // Programs other than Electron can't read inside the archive, so the CLI is unpacked beside it.
  const file = bundled.replace('/app.asar/', '/app.asar.unpacked/')
  const launcher = path.join(vantagePaths(environment).dataFolder, 'bin', 'vantage')
  const text = `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${shellCommand([process.execPath, file])} "$@"\n`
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
