import type { Agent } from './agent.ts'

export const agents: readonly Agent[] = []
