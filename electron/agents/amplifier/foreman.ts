/** The foreman bundle brings its own loop, which logs less than the stock one. Its rows are read as the stock loop's would be. */
import { type JsonObject, objectOf, stringOf } from '../../../shared/json.ts'

export interface ForemanState {
  /** `stock` once a `provider:request` was seen, which the foreman never logs. `own` is a turn of any other loop. */
  loop: 'stock' | 'own' | null
  /** The foreman makes one call at a time, and gives it no id. */
  callId: string | null
}

const failedReply = 'Error communicating with LLM: '

export function asStockRows(state: ForemanState, row: JsonObject): JsonObject[] {
  if (row.event === 'provider:request') state.loop = 'stock'
  if (state.loop === 'stock') return [row]
  const data = objectOf(row.data)
  const changed = (more: JsonObject, event = row.event): JsonObject => ({ ...row, event, data: { ...data, ...more } })
  switch (row.event) {
    case 'execution:start':
      state.loop = 'own'
      break
    case 'llm:request':
      if (state.loop === 'own') return [changed({}, 'provider:request'), row]
      break
    case 'tool:pre':
      if (!('arguments' in data) || 'tool_call_id' in data) break
      state.callId = `call:${stringOf(data.timestamp ?? row.ts ?? row.timestamp) ?? ''}`
      return [changed({ tool_call_id: state.callId, tool_input: data.arguments })]
    case 'tool:post': {
      const { callId } = state
      if (callId === null) break
      state.callId = null
      // It logs a tool's output alone, and a tool that failed has none.
      const output = data.result ?? null
      const result = { success: output !== null, output, error: row.error ?? data.error ?? null }
      return [changed({ tool_call_id: callId, result })]
    }
    case 'orchestrator:complete':
      state.loop = null
      break
    case 'prompt:complete': {
      const response = stringOf(data.response) ?? ''
      const failed = state.loop === 'own' && response.startsWith(failedReply)
      state.loop = null
      if (failed) return [changed({ error: response.slice(failedReply.length) }, 'provider:error')]
      break
    }
  }
  return [row]
}
