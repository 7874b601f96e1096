import { powerMonitor } from 'electron'
import type { Engine } from '../engine/contract.ts'

export function relayPower(engine: Engine): void {
  powerMonitor.on('suspend', () => engine.power('suspend'))
  powerMonitor.on('resume', () => engine.power('resume'))
  powerMonitor.on('on-battery', () => engine.power('on-battery'))
  powerMonitor.on('on-ac', () => engine.power('on-ac'))
  if (powerMonitor.isOnBatteryPower()) engine.power('on-battery')
}
