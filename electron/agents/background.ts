/** Commands and sub-agents that a session's latest turn put in the background, and that have not come to an end of their own. */
import type { Tool, ToolResult } from '../../shared/events.ts'

export interface BackgroundWork<Call> {
  call: Call
  childId: string | null
  /**
   * `running` would have had its end recorded. `last-seen` was running when the agent last looked. `unknown` may have
   * ended, or may outlive the agent. `killed` was stopped after the turn had ended.
   */
  state: 'running' | 'last-seen' | 'unknown' | 'killed'
}

const most = 20

/** `call` is the open call that this result answers, if there is one. */
export function withResult<Call extends { callId: string; kind: Tool['kind'] }>(
  work: BackgroundWork<Call>[],
  call: Call | undefined,
  { callId, result }: { callId: string; result: ToolResult },
  turnOver: boolean,
): BackgroundWork<Call>[] {
  const { outcome, childId = null, endsWithAgent } = result
  if (outcome === 'background') {
    if (call) return [...work.slice(1 - most), { call, childId, state: endsWithAgent ?? 'unknown' }]
    return work.map((each) => (endsWithAgent && each.call.callId === callId ? { ...each, state: endsWithAgent } : each))
  }
  // Such a call may have waited for the work, or stopped it.
  const mayHaveEnded = call?.kind === 'shell' || call?.kind === 'other'
  return work.flatMap((each) => {
    if (each.call.callId !== callId)
      return mayHaveEnded && each.state === 'last-seen' ? { ...each, state: 'unknown' } : each
    return outcome === 'interrupted' && turnOver ? { ...each, state: 'killed' } : []
  })
}
