/** A private temporary folder, outside the working tree. */
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { day } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import { isInside } from './repository.ts'

const prefix = 'vantage-check-'

/** An agent's sandbox may allow only one of these. */
export function temporaryFolders(root: string): string[] {
  const folders = [os.tmpdir(), '/tmp'].filter((folder) => fs.existsSync(folder))
  // A copy below the working tree would find its node_modules by looking upwards.
  return [...new Set(folders.map((folder) => fs.realpathSync(folder)))].filter((folder) => !isInside(root, folder))
}

export function makeScratch(root: string): string {
  let cause = 'there is none outside the working tree'
  for (const folder of temporaryFolders(root)) {
    try {
      const scratch = fs.mkdtempSync(path.join(folder, prefix))
      removeAbandoned(folder)
      return scratch
    } catch (error) {
      cause = messageOf(error)
    }
  }
  throw new Error(`No temporary folder can be written (${cause}). Set TMPDIR to one, or run this outside the sandbox.`)
}

export function removeScratch(scratch: string): void {
  try {
    fs.rmSync(scratch, { recursive: true, force: true })
  } catch {
    // Go makes the folders of its module cache read-only.
    spawnSync('chmod', ['-R', 'u+rwx', scratch])
    spawnSync('rm', ['-rf', scratch])
  }
}

/** A run that was killed outright could not clean up. */
function removeAbandoned(folder: string): void {
  for (const name of fs.readdirSync(folder).filter((each) => each.startsWith(prefix))) {
    const stats = fs.lstatSync(path.join(folder, name), { throwIfNoEntry: false })
    if (stats?.isDirectory() && stats.uid === process.getuid?.() && Date.now() - stats.mtimeMs > 2 * day)
      removeScratch(path.join(folder, name))
  }
}
