/** A call is logged as the model's content block, then as `tool:pre` and `tool:post` unless something refuses it. */
import type { EventBody, ToolResult } from '../../../shared/events.ts'
import { type JsonObject, listOf, objectOf, stringOf } from '../../../shared/json.ts'
import type { Emit } from '../row-format.ts'
import { type Askable, noteBegun, wordingOf } from './approvals.ts'
import { shadowCommand } from './shadow.ts'
import { resultOf, toolOf } from './tools.ts'

export interface Call extends Askable {
  /** Its content block was scrubbed, and `tool:pre` may tell it whole. */
  scrubbed?: true
}

export const redacted = '[REDACTED'
const maxOpen = 200

export function requestCall(calls: Call[], block: JsonObject, emit: Emit): void {
  const id = stringOf(block.id)
  if (id === null || calls.some((call) => call.id === id)) return
  const input = block.arguments ?? block.input
  open(calls, { id, began: false, wording: wordingOf(block.name, input), ...(isScrubbed(input) && { scrubbed: true }) })
  emit(startOf(id, block.name, input))
}

export function beginCall(calls: Call[], data: JsonObject, emit: Emit): void {
  const id = idOf(data)
  const call = calls.find((each) => !each.began && sameId(each.id, id))
  const start = startOf(call?.id ?? id, data.tool_name, data.tool_input)
  if (call) {
    call.began = true
    noteBegun(calls, call, emit)
    if (call.scrubbed && !isScrubbed(data.tool_input) && start.tool.kind !== 'spawn') emit({ ...start, restated: true })
  } else if (!calls.some((each) => each.id === id)) {
    open(calls, { id, began: true })
    emit(start)
  }
}

export function endCall(calls: Call[], data: JsonObject, result: ToolResult, emit: Emit): void {
  const id = idOf(data)
  const index = calls.findIndex((each) => sameId(each.id, id))
  const callId = index < 0 ? id : (calls.splice(index, 1)[0]?.id ?? id)
  emit({ type: 'tool-end', callId, result })
}

/** Each command of the `shadow` tool's `exec_batch` has a result of its own. */
export function noteBatch(data: JsonObject, emit: Emit): void {
  const { steps } = objectOf(objectOf(data.result).output)
  const shadow = stringOf(objectOf(data.tool_input).shadow_id) ?? ''
  for (const [index, step] of listOf(steps).map(objectOf).entries()) {
    const callId = `${idOf(data)}:${index}`
    emit({ type: 'tool-start', callId, tool: shadowCommand(shadow, stringOf(step.command) ?? '') })
    emit({ type: 'tool-end', callId, result: resultOf('shadow', {}, { output: step }) })
  }
}

/** The model is called again, or the turn is over: a call that never began was refused, and logs nothing of it. */
export function settleCalls(calls: Call[], emit: Emit): void {
  for (const { id, began } of calls.splice(0)) {
    emit({
      type: 'tool-end',
      callId: id,
      result: { outcome: began ? 'unknown' : 'refused', exitCode: null, output: '' },
    })
  }
}

function open(calls: Call[], call: Call): void {
  if (calls.push(call) > maxOpen) calls.shift()
}

function startOf(callId: string, name: unknown, logged: unknown): EventBody & { type: 'tool-start' } {
  const input = objectOf(logged)
  return { type: 'tool-start', callId, tool: toolOf(stringOf(name) ?? 'tool', input), input }
}

function isScrubbed(input: unknown): boolean {
  return Object.values(objectOf(input)).some((value) => stringOf(value)?.includes(redacted))
}

function idOf(data: JsonObject): string {
  return stringOf(data.tool_call_id) ?? stringOf(data.tool_name) ?? ''
}

/** The log's scrubber replaces runs of digits, even inside ids: in January's tool events, and in later content blocks. */
function sameId(one: string, other: string): boolean {
  if (one === other) return true
  const [whole, logged] = one.includes(redacted) ? [other, one] : [one, other]
  const cut = logged.indexOf(redacted)
  return cut >= 0 && whole.startsWith(logged.slice(0, cut)) && whole.endsWith(logged.slice(logged.lastIndexOf(']') + 1))
}
