import type { Diagnosis } from '../../shared/evidence.ts'
import type { Handlers } from '../../shared/ipc.ts'
import type { Parts } from './parts.ts'

function notBuilt(): never {
  throw new Error('This version has no gates.')
}

export function gateHandlers(_parts: Parts): Handlers<'gateStatus' | 'planGates' | 'applyGates' | 'gateCommand'> {
  return { gateStatus: notBuilt, planGates: notBuilt, applyGates: notBuilt, gateCommand: notBuilt }
}

export function diagnoseGates(_environment: NodeJS.ProcessEnv): Promise<Diagnosis[]> {
  return Promise.resolve([])
}
