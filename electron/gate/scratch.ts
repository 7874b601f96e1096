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

/**
 * The TMPDIR of commands that run in `scratch`, as short and plain as `/tmp` itself. A socket's whole path must fit in 104
 * bytes on a Mac, Maven's launcher splits it at spaces, and tests that make a name of a path stumble over hyphens and dots.
 */
export function commandsTemporaryFolder(scratch: string): string {
  const [inner, short] = [path.join(scratch, 'tmp'), shortFolderOf(scratch)]
  if (isOwnFolder(short)) return short
  try {
    fs.mkdirSync(short, { mode: 0o700 })
    return short
  } catch {
    // A sandbox may forbid /tmp.
    fs.mkdirSync(inner, { recursive: true })
    return inner
  }
}

function shortFolderOf(scratch: string): string {
  return `/tmp/vantage${path.basename(scratch).slice(prefix.length)}`
}

/** It exists while a run has a teardown to come. */
export function teardownFile(scratch: string): string {
  return path.join(scratch, 'teardown.json')
}

export function removeScratch(scratch: string): void {
  for (const folder of [shortFolderOf(scratch), scratch].filter(isOwnFolder)) {
    try {
      fs.rmSync(folder, { recursive: true, force: true })
    } catch {
      // Go makes the folders of its module cache read-only.
      spawnSync('chmod', ['-R', 'u+rwx', folder])
      spawnSync('rm', ['-rf', folder])
    }
  }
}

export function ownScratches(folder: string): string[] {
  try {
    const names = fs.readdirSync(folder).filter((name) => name.startsWith(prefix))
    return names.map((name) => path.join(folder, name)).filter(isOwnFolder)
  } catch {
    // A sandbox may forbid the folder.
    return []
  }
}

function isOwnFolder(folder: string): boolean {
  try {
    const stats = fs.lstatSync(folder)
    return stats.isDirectory() && stats.uid === process.getuid?.()
  } catch {
    return false
  }
}

/** What no later run has cleared away. A teardown waits longer, for a run in its own repository. */
function removeAbandoned(folder: string): void {
  for (const scratch of ownScratches(folder)) {
    const age = Date.now() - (fs.lstatSync(scratch, { throwIfNoEntry: false })?.mtimeMs ?? Date.now())
    if (age > (fs.existsSync(teardownFile(scratch)) ? 30 : 2) * day) removeScratch(scratch)
  }
}
