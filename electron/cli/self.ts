/** How this CLI can be run again, by a hook or on another machine. */
import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import type { EngineOptions } from '../engine/contract.ts'
import { vantagePaths } from '../store/paths.ts'

export function thisCli(): EngineOptions['cli'] {
  const file = fs.realpathSync(fileURLToPath(import.meta.url))
  // Inside the app there is no Node: a launcher that the app keeps current runs Electron as one.
  const launcher = path.join(vantagePaths().dataFolder, 'bin', 'vantage')
  return { file, command: process.versions.electron ? [launcher] : [process.execPath, file] }
}
