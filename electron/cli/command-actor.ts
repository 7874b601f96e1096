import type { Config } from '../../shared/config.ts'
import type { Storage } from '../../shared/storage.ts'
import type { Actor } from '../actions/act.ts'
import { vantagePaths } from '../store/paths.ts'
import { printSignIn } from './sign-in.ts'

/** This command, as the one who acts. */
export function commandActor(config: Config, storage: Storage): Actor {
  const { dataFolder } = vantagePaths()
  return { by: 'command', config: () => config, storage, dataFolder, environment: process.env, onSignIn: printSignIn }
}
