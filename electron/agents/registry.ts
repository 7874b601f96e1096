import type { Agent } from './agent.ts'
import { amplifier } from './amplifier/amplifier.ts'
import { gemini } from './gemini/gemini.ts'
import { opencode } from './opencode/opencode.ts'

export const agents: readonly Agent[] = [amplifier, gemini, opencode]
