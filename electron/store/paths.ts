/** Where Vantage keeps its own files. */
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'

export interface Paths {
  configFile: string
  dataFolder: string
  logFile: string
}

/** What Vantage stores quotes transcripts, so no other account may read it. */
export const privateFileMode = 0o600

export function vantagePaths(
  environment: NodeJS.ProcessEnv = process.env,
  platform: NodeJS.Platform = process.platform,
): Paths {
  const home = environment.HOME || os.homedir()
  // launchd and systemd pass a `~` on as it is written.
  const chosen = environment.VANTAGE_HOME && path.resolve(environment.VANTAGE_HOME.replace(/^~(?=\/|$)/, () => home))
  const dataFolder = chosen || platformDataFolder(home, environment, platform)
  return {
    configFile: path.join(chosen || path.join(home, '.config', 'vantage'), 'config.jsonc'),
    dataFolder,
    logFile: path.join(dataFolder, 'vantage.log'),
  }
}

function platformDataFolder(home: string, environment: NodeJS.ProcessEnv, platform: NodeJS.Platform): string {
  if (platform === 'darwin') return path.join(home, 'Library', 'Application Support', 'Vantage')
  const base = environment.XDG_DATA_HOME
  // The XDG specification says to ignore a relative path.
  return path.join(base && path.isAbsolute(base) ? base : path.join(home, '.local', 'share'), 'vantage')
}

export function makePrivateFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 })
}
