import type { Tool, ToolResult } from '../../../shared/events.ts'
import { type JsonObject, numberOf, objectOf, stringOf } from '../../../shared/json.ts'
import { changedBy, filesOfPatch } from '../patch-files.ts'
import { copiedByCommand, copiedByTool, shadowCommand, shadowOf } from './shadow.ts'

/** `amplifier-shadow` exits with 1 here, as a check that failed in the shadow may. */
const noShadow = /^Error: (Shadow environment not found|Container not running for)/

export function toolOf(name: string, input: JsonObject): Tool {
  const path = stringOf(input.file_path) ?? stringOf(input.path)
  const command = stringOf(input.command)
  if (name === 'bash' && command !== null) return { kind: 'shell', command, cwd: null, inCopy: shadowOf(command) }
  if (name === 'shadow' && input.operation === 'exec' && command !== null)
    return shadowCommand(stringOf(input.shadow_id) ?? '', command)
  if (name === 'task' || name === 'delegate') {
    return { kind: 'spawn', agent: stringOf(input.agent), task: stringOf(input.instruction) ?? '' }
  }
  if (path !== null && (name === 'edit_file' || name === 'write_file')) {
    const added = stringOf(input.new_string) ?? stringOf(input.content)
    return {
      kind: 'edit',
      files: [{ path, added, removed: stringOf(input.old_string) ?? undefined, created: name === 'write_file' }],
    }
  }
  if (name === 'apply_patch') {
    if (path === null) return { kind: 'edit', files: filesOfPatch(stringOf(input.patch) ?? '') }
    const change = changedBy(stringOf(input.diff) ?? '')
    return { kind: 'edit', files: [{ path, ...change, created: input.type === 'create_file' }] }
  }
  const subject = stringOf(input.pattern) ?? path ?? stringOf(input.url) ?? stringOf(input.query)
  return { kind: 'other', name, subject: subject ?? stringOf(input.skill_name ?? input.recipe_path ?? input.operation) }
}

export function resultOf(name: string, input: JsonObject, logged: JsonObject): ToolResult {
  const result = outcomeOf(name, logged)
  const ok = result.outcome === 'ok'
  const copied =
    name === 'shadow'
      ? ok && copiedByTool(input, objectOf(logged.output))
      : name === 'bash' && copiedByCommand(stringOf(input.command) ?? '', result.output, ok)
  return copied ? { ...result, copied } : result
}

function outcomeOf(name: string, result: JsonObject): ToolResult {
  const output = objectOf(result.output)
  const exitCode = numberOf(name === 'shadow' ? output.exit_code : output.returncode)
  if (exitCode !== null) {
    const text = [stringOf(output.stdout), stringOf(output.stderr)].filter(Boolean).join('\n')
    if (noShadow.test(text)) return { outcome: 'unknown', exitCode: null, output: text }
    return { outcome: exitCode === 0 ? 'ok' : 'error', exitCode, output: text }
  }
  const text = stringOf(result.output) ?? stringOf(output.response) ?? messageIn(result.error) ?? ''
  if (name === 'bash') return { outcome: shellOutcome(result, text), exitCode, output: text }
  // With no exit code, a command in a shadow never ran or ran out of time.
  if (name === 'shadow' && result.success === false) return { outcome: 'unknown', exitCode, output: text }
  const outcome = result.success === true ? 'ok' : result.success === false ? 'error' : 'unknown'
  const childId = name === 'task' || name === 'delegate' ? stringOf(output.session_id) : null
  return { outcome, exitCode, output: text, ...(childId !== null && { childId }) }
}

/** For a command with no exit code. */
function shellOutcome(result: JsonObject, text: string): ToolResult['outcome'] {
  if (objectOf(result.output).pid !== undefined) return 'background'
  if (result.success !== false) return 'unknown'
  if (/timed out/i.test(text)) return 'interrupted'
  return /denied|not allowed|blocked/i.test(text) ? 'refused' : 'error'
}

export function messageIn(error: unknown): string | null {
  return stringOf(error) ?? stringOf(objectOf(error).msg) ?? stringOf(objectOf(error).message)
}
