import path from 'node:path'
import type { Engine, EngineOptions } from '../engine/contract.ts'
import { startEngineThread } from '../engine/thread/host.ts'
import { giveUp, launch } from './lifecycle.ts'
import { startShell } from './shell.ts'

function startEngine(options: EngineOptions): Promise<Engine> {
  const entry = path.join(import.meta.dirname, 'engine.js')
  // A tray that went on showing its last state would look as if all were well.
  return startEngineThread(entry, options, (error) => giveUp('Vantage has stopped watching', error))
}

launch((environment) => startShell(startEngine, environment))
