/** Before `history_base`, a fork or a sub-agent opened with a copy of its parent's rows, most often stamped anew. */
import { type JsonObject, numberOf, stringOf, timeOf } from '../../../shared/json.ts'

export interface Copying {
  id: string | null
  forked: boolean
  /** Where the header says so, the ordinal of a sub-agent's first own row. */
  ownFrom: number
  /** How it is known that the current row is a copy. Null if it is none. */
  copy: 'turn-id' | 'burst' | null
  /** The latest time in the header and the copy. */
  writtenAt: number
}

/** A copy is written all at once, and no model replies this soon. */
const longestPause = 100
const sortsByTime = /^[\da-f]{8}-[\da-f]{4}-7/

export function isCopied(state: Copying, row: JsonObject, payload: JsonObject): boolean {
  if (state.ownFrom > 0) return (numberOf(row.ordinal) ?? Infinity) < state.ownFrom
  const at = timeOf(row.timestamp) ?? 0
  if (state.id === null) {
    state.writtenAt = at
    return false
  }
  if (row.type === 'session_meta' && payload.id !== state.id) state.copy ??= 'burst'
  if (payload.type === 'task_started' && (state.forked || state.copy !== null)) {
    const turnId = stringOf(payload.turn_id) ?? ''
    if (sortsByTime.test(turnId) && sortsByTime.test(state.id)) state.copy = turnId < state.id ? 'turn-id' : null
    else state.copy &&= 'burst'
  }
  if (state.copy === 'burst' && at > state.writtenAt + longestPause) state.copy = null
  if (state.copy !== null) state.writtenAt = Math.max(state.writtenAt, at)
  else if (payload.type === 'task_started') state.forked = false
  return state.copy !== null
}
