/** Reads a command's outcome from the shapes in which Codex hands it to the model. */
import type { ToolResult } from '../../../shared/events.ts'
import { type JsonObject, listOf, numberOf, objectOf, parseObject, stringOf } from '../../../shared/json.ts'

export interface Reading {
  result: ToolResult
  /** Codex's number for a command that is still running. */
  process: string | null
}

export function textsOf(content: unknown): string[] {
  if (typeof content === 'string') return [content]
  if (!Array.isArray(content)) return [stringOf(objectOf(content).content) ?? '']
  return listOf(content).flatMap((part) => stringOf(objectOf(part).text) ?? [])
}

export function exited(exitCode: number, output: string): ToolResult {
  return { outcome: exitCode === 0 ? 'ok' : 'error', exitCode, output }
}

function running(process: string, output: string): Reading {
  return { result: { outcome: 'background', exitCode: null, output, endsWithAgent: 'last-seen' }, process }
}

export function unrecorded(outcome: ToolResult['outcome'], output: string): Reading {
  return { result: { outcome, exitCode: null, output }, process: null }
}

function readObject(value: JsonObject): Reading | null {
  const output = stringOf(value.output) ?? ''
  const exitCode = numberOf(value.exit_code ?? objectOf(value.metadata).exit_code)
  if (exitCode !== null) return { result: exited(exitCode, output), process: null }
  const process = numberOf(value.session_id)
  return process === null ? null : running(String(process), output)
}

/** Null if the text records no status. */
export function readOutput(text: string): Reading | null {
  if (text.startsWith('{')) return readObject(parseObject(text) ?? {})
  if (/^(Wall time: .*\n)?aborted( by user|$)/.test(text)) return unrecorded('interrupted', text)
  if (/^[^\n]{0,200}(rejected by user|Rejected\(|command rejected|patch rejected)/.test(text))
    return unrecorded('refused', text)
  const split = text.indexOf('\nOutput:')
  const header = split < 0 ? text.slice(0, 200) : text.slice(0, split)
  const output = split < 0 ? text : text.slice(split + 9)
  const [, code, process] =
    /^(?:(?:Process exited with code|Exit code:) (-?\d+)|Process running with session ID (\d+))$/m.exec(header) ?? []
  if (code !== undefined) return { result: exited(Number(code), output), process: null }
  if (process !== undefined) return running(process, output)
  return /^(exec_command failed|failed in sandbox|execution error|failed to parse function)/.test(text)
    ? unrecorded('refused', text)
    : null
}

/** The statuses that a script printed, in order. A script that prints only a command's output leaves none. */
export function readScriptOutput(parts: string[]): Reading[] {
  return parts.flatMap((part) => {
    if (part.startsWith('[{'))
      return listOf(parseObject(`{"all":${part}}`)?.all).flatMap((item) => readObject(objectOf(item)) ?? [])
    const whole = readOutput(part)
    if (whole) return [whole]
    const lines = part.split('\n').filter((line) => line.startsWith('{"chunk_id"'))
    if (lines.length > 0) return lines.flatMap((line) => readOutput(line) ?? [])
    const [, name, value] =
      /(?:^|\n)\W{0,3}(exit(?:[_ ]?code)?|session[_ ]?id)"?[=: ]+(\d+)\W{0,3}$/i.exec(part.slice(-60).trimEnd()) ?? []
    if (name === undefined || value === undefined) return []
    const output = parts.length === 2 ? parts.join('\n') : part
    return [/^exit/i.test(name) ? { result: exited(Number(value), output), process: null } : running(value, output)]
  })
}
