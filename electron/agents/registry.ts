import type { Agent } from './agent.ts'
import { amplifier } from './amplifier/amplifier.ts'
import { claudeCode } from './claude-code/claude-code.ts'
import { codex } from './codex/codex.ts'
import { gemini } from './gemini/gemini.ts'
import { opencode } from './opencode/opencode.ts'

export const agents: readonly Agent[] = [claudeCode, codex, amplifier, gemini, opencode]
