/** The stop gate's part of the config. Building the schema is a good part of a run, so the result is kept until the file changes. */
import fs from 'node:fs'
import type { Config } from '../../shared/config.ts'
import type { Storage } from '../../shared/storage.ts'

export type GateSettings = Pick<Config, 'audit' | 'ignore'>

export async function gateSettings(configFile: string, storage: Storage): Promise<GateSettings> {
  const stats = fs.statSync(configFile, { throwIfNoEntry: false })
  const version = stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : 'absent'
  const shelf = storage.shelf<Pick<Config, 'audit'> & Partial<GateSettings> & { version: string }>('gate/settings')
  const saved = shelf.get(configFile)
  // Format version 2 saved no `ignore`.
  if (saved?.version === version && saved.ignore) return { ...saved, ignore: saved.ignore }
  const config = (await import('../store/config-file.ts')).attemptLoad(configFile)
  if (config instanceof Error) {
    // A typo must not switch the gate off.
    if (saved) return { ignore: [], ...saved }
    throw config
  }
  const { audit, ignore } = config
  shelf.set(configFile, { audit, ignore, version })
  return { audit, ignore }
}
