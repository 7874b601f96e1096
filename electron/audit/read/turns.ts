/** What a ledger keeps of each turn. */
import type { PromptReading } from './language/prompt.ts'
import type { Reaction } from './language/reaction.ts'
import type { Mark, Step } from './steps.ts'

export interface LedgerTurn extends Mark {
  /** Null for work that came before any prompt, as in a session that continues another. */
  prompt: PromptReading | null
  promptId: string | null
  /** How the agent's first words took the prompt. Absent until it has spoken. */
  reaction?: Reaction | null
  endedAt: number
  steps: Step[]
  llmCalls: number
  agentSpawns: number
  compactions: number
  shellCommands: number
}
