import { type JsonObject, objectOf, stringOf } from '../../../shared/json.ts'
import type { BriefingHooks } from '../briefing.ts'

export const briefing: BriefingHooks = {
  // A background sub-agent comes back as a prompt, also in mid-turn. Context from `SubagentStop` would restart it.
  verdicts: [{ event: 'PostToolUse', matcher: 'Agent|Task' }, { event: 'UserPromptSubmit' }],
  recall: [{ event: 'SessionStart', matcher: 'compact' }],
  returned: {
    cues: ['"agentId"', '<task-notification>'],
    transcripts(input) {
      const folder = stringOf(input.transcript_path)?.replace(/\.jsonl$/, '/subagents')
      return folder ? returnedIds(input).map((id) => `${folder}/agent-${id}.jsonl`) : []
    },
  },
}

function returnedIds({ tool_response, prompt }: JsonObject): string[] {
  const { agentId, isAsync } = objectOf(tool_response)
  if (typeof agentId === 'string') return isAsync === true ? [] : [agentId]
  const notices = (stringOf(prompt) ?? '').matchAll(/<task-notification>\s*<task-id>([^<>/]+)<\/task-id>/g)
  return [...notices].flatMap(([, id]) => id ?? [])
}
