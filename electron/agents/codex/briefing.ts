import type { BriefingHooks } from '../briefing.ts'

export const briefing: BriefingHooks = {
  // A parent that does not wait is handed its sub-agent's answer after any call, or with the next prompt.
  verdicts: [{ event: 'PostToolUse' }, { event: 'UserPromptSubmit' }],
  recall: [{ event: 'SessionStart', matcher: 'compact' }],
}
