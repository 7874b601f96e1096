import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'

/** A new folder in the test file's HOME, which is removed with it. */
export function scratchFolder(prefix = 'scratch-'): string {
  return fs.mkdtempSync(path.join(os.homedir(), prefix))
}

export function writeScript(file: string, script: string): string {
  fs.mkdirSync(path.dirname(file), { recursive: true })
  fs.writeFileSync(file, `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  return file
}
