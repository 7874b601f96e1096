import type { Tool, ToolResult } from '../../../shared/events.ts'
import { type JsonObject, listOf, objectOf, stringOf } from '../../../shared/json.ts'

export function toolOf(call: JsonObject): Tool {
  const name = stringOf(call.name) ?? 'tool'
  const input = objectOf(call.args)
  const path = stringOf(input.file_path)
  const command = stringOf(input.command)
  if (name === 'run_shell_command' && command !== null) return { kind: 'shell', command, cwd: stringOf(input.dir_path) }
  if (path !== null && (name === 'replace' || name === 'write_file')) {
    const added = stringOf(input.new_string) ?? stringOf(input.content)
    return {
      kind: 'edit',
      files: [{ path, added, removed: stringOf(input.old_string) ?? undefined, created: name === 'write_file' }],
    }
  }
  if (name === 'invoke_agent')
    return { kind: 'spawn', agent: stringOf(input.agent_name), task: stringOf(input.prompt) ?? '' }
  if (name === 'ask_user') {
    return { kind: 'question', question: stringOf(objectOf(listOf(input.questions)[0]).question) ?? '' }
  }
  const subject = stringOf(input.pattern) ?? path ?? stringOf(input.dir_path) ?? stringOf(input.query)
  return { kind: 'other', name, subject }
}

/** Null while the call is not over. */
export function resultOf(call: JsonObject): ToolResult | null {
  const { status } = call
  if (status !== 'success' && status !== 'error' && status !== 'cancelled') return null
  const response = objectOf(objectOf(objectOf(listOf(call.result)[0]).functionResponse).response)
  const error = stringOf(response.error) ?? ''
  const output = stringOf(response.output) ?? error
  if (status === 'cancelled')
    return { outcome: /denied/i.test(error) ? 'refused' : 'interrupted', exitCode: null, output }
  if (status === 'error' && /denied by policy|execution blocked|not found in registry|" not found/i.test(error)) {
    return { outcome: 'refused', exitCode: null, output }
  }
  if (call.name === 'run_shell_command' && status === 'success') return shellResult(output)
  const childId = stringOf(call.agentId)
  return {
    outcome: status === 'success' ? 'ok' : 'error',
    exitCode: null,
    output,
    ...(childId !== null && { childId }),
  }
}

const trailer = /^(Exit Code|Signal|Background PIDs|Process Group PGID): (.*)$/

/** A command that failed is a `success` too. Its exit code is among the last lines, and is left out when it is 0. */
function shellResult(wrapped: string): ToolResult {
  const text = wrapped.replace(/^<untrusted_context>\n/, '').replace(/\n<\/untrusted_context>$/, '')
  if (/^Command (moved to|is running in) background/.test(text))
    return { outcome: 'background', endsWithAgent: 'last-seen', exitCode: null, output: text }
  if (/^Command was (automatically )?cancelled/.test(text))
    return { outcome: 'interrupted', exitCode: null, output: text }
  const fields = new Map<string, string>()
  let end = text.length
  while (end > 0) {
    const start = text.lastIndexOf('\n', end - 1) + 1
    const [, name, value = ''] = trailer.exec(text.slice(start, end)) ?? []
    if (name === undefined || fields.has(name)) break
    fields.set(name, value)
    end = Math.max(0, start - 1)
  }
  const output = text.slice(0, end).replace(/^Output: (\(empty\)$)?/, '')
  if (/^(?!\(none\))./.test(fields.get('Signal') ?? '')) return { outcome: 'interrupted', exitCode: null, output }
  const exitCode = Number(fields.get('Exit Code') ?? 0)
  // Output that was masked or cut to save context has lost its last lines.
  if (Number.isNaN(exitCode) || (fields.size === 0 && !text.startsWith('Output: '))) {
    return { outcome: 'unknown', exitCode: null, output }
  }
  return { outcome: exitCode === 0 ? 'ok' : 'error', exitCode, output }
}
