import { startEngine } from '../engine/engine.ts'
import { launch } from './lifecycle.ts'
import { startShell } from './shell.ts'

launch((environment) => startShell(startEngine, environment))
