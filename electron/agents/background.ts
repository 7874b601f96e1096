/** Commands and sub-agents that a session's latest turn put in the background, and that have not come to an end of their own. */
import type { ToolResult } from '../../shared/events.ts'

export interface BackgroundWork<Call> {
  call: Call
  childId: string | null
  /** `detached` may outlive the agent. `killed` was stopped after the turn had ended. */
  state: 'running' | 'detached' | 'killed'
}

const most = 20

/** `call` is the open call that this result answers, if there is one. */
export function withResult<Call extends { callId: string }>(
  work: BackgroundWork<Call>[],
  call: Call | undefined,
  { callId, result }: { callId: string; result: ToolResult },
  turnOver: boolean,
): BackgroundWork<Call>[] {
  const { outcome, childId = null, endsWithAgent } = result
  if (outcome === 'background')
    return call ? [...work.slice(1 - most), { call, childId, state: endsWithAgent ? 'running' : 'detached' }] : work
  return work.flatMap((each) => {
    if (each.call.callId !== callId) return each
    return outcome === 'interrupted' && turnOver ? { ...each, state: 'killed' } : []
  })
}
