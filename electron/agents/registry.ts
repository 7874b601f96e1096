import type { Agent } from './agent.ts'
import { amplifier } from './amplifier/amplifier.ts'

export const agents: readonly Agent[] = [amplifier]
