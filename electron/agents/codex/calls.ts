/**
 * Pairs Codex's tool calls with their outcomes. An outcome can come in the call's output, in a later poll, or in a
 * record of its own, and often comes twice. In code mode the record does not even bear the call's id.
 */
import { crc32 } from 'node:zlib'
import type { Tool, ToolResult } from '../../../shared/events.ts'
import { type JsonObject, listOf, numberOf, objectOf, stringOf } from '../../../shared/json.ts'
import type { Emit } from '../row-format.ts'
import { exited, type Reading, readOutput, readScriptOutput, textsOf, unrecorded } from './output.ts'
import { readScript } from './script.ts'
import { commandOf, filesOfChanges, folderOf, toolOf } from './tools.ts'

interface Call {
  id: string
  kind: Tool['kind']
  /** The call whose output reports on this one: itself, or the script that made it. Null once that has come. */
  via: string | null
  /** A checksum of the command. */
  sum?: number
  process?: string
  /** The running command that this call looks at. */
  polls?: string
  /** The id under which its script goes on after yielding. */
  cell?: string
  asks?: boolean
  childId?: string
}

export interface Calls {
  open: Call[]
  closed: string[]
  cwd: string | null
  /** Every command and patch that runs gets a record of its own. */
  itemised: boolean
  /** A request to leave the sandbox is put to the user, rather than refused or judged by a model. */
  asksUser: boolean
}

const remembered = 64

function begin(calls: Calls, id: string, via: string, tool: Tool, input: JsonObject, emit: Emit): void {
  const call: Call = { id, via, kind: tool.kind }
  if (calls.open.push(call) > remembered) calls.open.shift()
  emit({ type: 'tool-start', callId: id, tool, input })
  if (tool.kind === 'shell') {
    call.sum = crc32(tool.command)
    call.asks =
      calls.asksUser && (input.sandbox_permissions === 'require_escalated' || input.with_escalated_permissions === true)
    // No row says whether the dialog is open: `presence.ts` weighs this against the processes.
    if (call.asks) emit({ type: 'asked', about: 'approval', request: tool.command })
  } else if (tool.kind === 'other' && numberOf(input.session_id) !== null) call.polls = String(input.session_id)
}

export function startCall(calls: Calls, id: string, name: string, input: JsonObject, emit: Emit): void {
  if (name === 'exec' && typeof input.input === 'string') return startScript(calls, id, input.input, emit)
  const waitedFor = name === 'wait' ? calls.open.filter(({ cell }) => cell !== undefined && cell === input.cell_id) : []
  for (const call of waitedFor) call.via = id
  if (waitedFor.length === 0) startTool(calls, id, id, name, input, emit)
}

function startTool(calls: Calls, id: string, via: string, name: string, input: JsonObject, emit: Emit): void {
  const tool = toolOf(name, input, calls.cwd)
  begin(calls, id, via, tool, input, emit)
  if (tool.kind !== 'question') return
  const outlastsTurn = name.endsWith('_async')
  Object.assign(calls.open.at(-1) ?? {}, { asks: !outlastsTurn })
  emit({ type: 'asked', about: 'question', request: tool.question, outlastsTurn })
}

function startScript(calls: Calls, id: string, script: string, emit: Emit): void {
  const { calls: written, literal } = readScript(script)
  const whole = literal && written.length <= remembered
  const marked: Emit = (event) =>
    emit(event.type === 'tool-start' ? { ...event, script: { id, literal: whole } } : event)
  const found = written.filter(({ name, input }) => {
    const tool = toolOf(name, input, null)
    // What the script works out as it runs is left to the records, where there are any.
    if (tool.kind === 'shell') return tool.command !== '' && !(calls.itemised && tool.command.includes('…'))
    return tool.kind !== 'edit' || tool.files.length > 0
  })
  if (found.length === 0) found.push({ name: 'script', input: {} })
  found
    .slice(0, remembered)
    .forEach(({ name, input }, index) => startTool(calls, index === 0 ? id : `${id}#${index}`, id, name, input, marked))
}

function close(calls: Calls, id: string): void {
  if (calls.closed.push(id) > remembered) calls.closed.shift()
}

function finish(calls: Calls, call: Call, { result, process }: Reading, emit: Emit): void {
  if (call.via !== null) close(calls, call.via)
  if (call.asks) emit({ type: 'answered' })
  if (result.outcome === 'background') Object.assign(call, { via: null, asks: false, process: process ?? call.process })
  else {
    calls.open = calls.open.filter((open) => open !== call)
    if (call.via !== call.id) close(calls, call.id)
  }
  emit({ type: 'tool-end', callId: call.id, result: call.childId ? { ...result, childId: call.childId } : result })
}

function finishWithOutput(calls: Calls, call: Call, reading: Reading | null, text: string, emit: Emit): void {
  if (call.kind === 'shell') return finish(calls, call, reading ?? unrecorded('unknown', text), emit)
  if (call.kind === 'edit') {
    return finish(
      calls,
      call,
      reading ?? unrecorded(/^(apply_patch|invalid|error|failed)/i.test(text) ? 'error' : 'ok', text),
      emit,
    )
  }
  const polled = call.polls === undefined ? undefined : calls.open.find(({ process }) => process === call.polls)
  const stopped = reading?.result.outcome === 'interrupted'
  const launched = call.kind === 'spawn' && text.startsWith('{')
  if (launched) call.childId ??= /"agent_id":\s*"([^"]+)"/.exec(text)?.[1]
  finish(calls, call, unrecorded(stopped ? 'interrupted' : launched ? 'background' : 'ok', text), emit)
  if (polled && !stopped) finish(calls, polled, reading ?? unrecorded('background', text), emit)
}

export function endCall(calls: Calls, id: string, output: unknown, emit: Emit): void {
  const parts = textsOf(output)
  const waiting = calls.open.filter(({ via }) => via === id)
  const [header = ''] = parts
  if (header.startsWith('Script ')) return endScript(calls, waiting, header, parts.slice(1), emit)
  const text = parts.join('\n')
  const reading = readOutput(text)
  for (const call of waiting) finishWithOutput(calls, call, reading, text, emit)
  // Reading began after the call.
  if (waiting.length === 0 && !calls.closed.includes(id)) {
    emit({ type: 'tool-end', callId: id, result: (reading ?? unrecorded('unknown', text)).result })
  }
}

function endScript(calls: Calls, waiting: Call[], header: string, printed: string[], emit: Emit): void {
  const cell = /^Script running with cell ID (\S+)/.exec(header)?.[1]
  if (cell !== undefined) {
    for (const call of waiting) call.cell = cell
    return
  }
  const parts = [header.split('\nOutput:\n')[1] ?? '', ...printed].filter(Boolean)
  const text = parts.join('\n')
  const failed = !header.startsWith('Script completed')
  const commands = waiting.filter((call) => call.kind === 'shell' || call.polls !== undefined)
  // A command that has ended has had its record, so only those still running are left to match.
  const readings = readScriptOutput(parts).filter(({ process }) => !calls.itemised || process !== null)
  for (const call of waiting) {
    const index = commands.indexOf(call)
    const own = parts.length === commands.length ? (parts[index] ?? text) : text
    let reading = readings.length === commands.length ? (readings[index] ?? null) : null
    if (call.kind === 'edit') reading = unrecorded(failed ? 'error' : calls.itemised ? 'refused' : 'ok', text)
    else if (call.kind === 'shell' && calls.itemised) reading ??= unrecorded(failed ? 'refused' : 'background', '')
    finishWithOutput(calls, call, reading, own, emit)
  }
}

function recordedResult(record: JsonObject): ToolResult {
  const output =
    stringOf(record.aggregated_output) ||
    [record.stdout, record.stderr].flatMap((text) => stringOf(text) || []).join('\n')
  const exitCode = numberOf(record.exit_code)
  // A command whose approval nobody could give has failed with no exit code.
  const neverRan = record.status === 'failed' && 'command' in record && exitCode === null && output === ''
  if (record.status === 'declined' || neverRan) return { outcome: 'refused', exitCode: null, output }
  // Codex gives -1 to a command that it ended itself.
  if (exitCode === -1) return { outcome: 'interrupted', exitCode: null, output }
  if (exitCode !== null) return exited(exitCode, output)
  return { outcome: record.status === 'failed' || record.success === false ? 'error' : 'ok', exitCode, output }
}

/** The record of a command that has ended, or of a patch that was applied. */
export function noteRecord(calls: Calls, kind: 'shell' | 'edit', record: JsonObject, emit: Emit): void {
  const id = stringOf(record.call_id ?? record.id) ?? ''
  if (record.source === 'unified_exec_interaction') return
  const command = commandOf(record.command)
  if (listOf(record.command)[0] === 'apply_patch') return
  const sum = crc32(command)
  const alike = calls.open.filter((open) => open.kind === kind && (kind === 'edit' || open.sum === sum))
  const call =
    calls.open.find((open) => open.id === id || (open.process !== undefined && open.process === record.process_id)) ??
    (calls.closed.includes(id) ? null : (alike.find(({ via }) => via !== null) ?? alike[0]))
  if (call === null) return
  const result = recordedResult(record)
  if (call) {
    if (call.kind === 'shell' && kind === 'edit') result.changedFiles = Object.keys(objectOf(record.changes))
    return finish(calls, call, { result, process: null }, emit)
  }
  const tool: Tool =
    kind === 'shell' ? { kind, command, cwd: folderOf(record.cwd) } : { kind, files: filesOfChanges(record.changes) }
  emit({ type: 'tool-start', callId: id, tool, ...(record.source === 'user_shell' && { byUser: true }) })
  emit({ type: 'tool-end', callId: id, result })
}

export function noteSubagent(calls: Calls, record: JsonObject, emit: Emit): void {
  const childId = stringOf(record.agent_thread_id ?? record.new_thread_id)
  if (childId === null) return
  const id = record.event_id ?? record.call_id ?? record.id
  const spawn = calls.open.find((call) => call.kind === 'spawn' && (call.childId === childId || call.id === id))
  if (!spawn) return
  spawn.childId = childId
  if (record.kind === 'completed') finish(calls, spawn, unrecorded('ok', ''), emit)
}

/** Calls that a turn's end cut off get no output, but their commands may run on and still get a record. */
export function abandonCalls(calls: Calls): void {
  calls.open = calls.open.filter(({ kind }) => kind === 'shell' || kind === 'spawn')
  for (const call of calls.open) call.asks = false
}
