/** A tool call in full, for the user who must decide on it. The agents name the same inputs in a few ways. */
import { posix } from 'node:path'
import { diffLines } from 'diff'
import { commandWords, type WholeRequest } from '../../shared/actions.ts'
import type { Tool } from '../../shared/events.ts'
import { type JsonObject, listOf, objectOf, stringOf } from '../../shared/json.ts'
import type { Shown } from './dialog.ts'
import { questionsOf } from './questions.ts'

export function marked(mark: string, text: string): string[] {
  return text
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => mark + line)
}

/** A notebook's edit names a cell, and does not hold the text that it removes. */
function cellChange({ edit_mode: mode, cell_id: id }: JsonObject): string {
  const cell = stringOf(id)
  if (mode === 'insert') return `@@ insert a cell ${cell ? `after cell ${cell}` : 'at the top'}`
  return `@@ ${mode === 'delete' ? 'delete' : 'replace'} cell ${cell ?? '(not named)'}`
}

function changeOf(edit: JsonObject): string[] {
  const before = stringOf(edit.old_string ?? edit.oldString) ?? ''
  const after = stringOf(edit.new_string ?? edit.newString ?? edit.content ?? edit.new_source) ?? ''
  const parts = diffLines(before, after, { maxEditLength: 1000 }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ]
  const lines = parts.flatMap(({ value, added, removed }) => marked(added ? '+' : removed ? '-' : ' ', value))
  if ('notebook_path' in edit) return [cellChange(edit), ...(edit.edit_mode === 'delete' ? [] : lines)]
  return (edit.replace_all ?? edit.replaceAll ?? edit.allow_multiple) === true
    ? ['@@ wherever it occurs', ...lines]
    : lines
}

function diffOf(path: string, input: JsonObject): string {
  const patch = stringOf(input.input ?? input.patch ?? input.patchText ?? input.cmd)
  if (patch !== null) return patch.replace(/^\*\*\* Begin Patch\n|\n\*\*\* End Patch\s*$/g, '')
  const edits = Array.isArray(input.edits) ? listOf(input.edits).map(objectOf) : [input]
  return [`*** ${path}`, ...edits.flatMap((edit, index) => [...(index > 0 ? ['@@'] : []), ...changeOf(edit)])].join(
    '\n',
  )
}

export const outsideSandbox = ', outside the sandbox'

/** Where and how a command runs is part of what is allowed. */
export function commandHeading(folder: string | null, unconfined: boolean): string {
  return `${commandWords}${folder ? ` in ${folder}` : ''}${unconfined ? outsideSandbox : ''}`
}

function headingOf(cwd: string | null, input: JsonObject, sessionFolder: string | null): string {
  const named = stringOf(input.workdir ?? input.dir_path ?? input.directory) ?? cwd
  const folder = sessionFolder?.startsWith('/') ? posix.resolve(sessionFolder, named ?? '') : named
  const unconfined = input.dangerouslyDisableSandbox === true || input.sandbox_permissions === 'require_escalated'
  return commandHeading(folder, unconfined)
}

export function wholeRequestOf(tool: Tool, input: JsonObject, sessionFolder: string | null = null): WholeRequest {
  const reason = stringOf(input.justification ?? input.description ?? input.instruction)
  const plain = { format: 'text', reason, questions: [] } satisfies Partial<WholeRequest>
  if (tool.kind === 'shell')
    return { ...plain, heading: headingOf(tool.cwd, input, sessionFolder), body: tool.command, format: 'command' }
  if (tool.kind === 'question') return { ...plain, heading: 'Question', body: '', questions: questionsOf(input) }
  if (tool.kind === 'edit') {
    const heading = tool.files.length > 1 ? 'Edit files' : 'content' in input ? 'Write a whole file' : 'Edit a file'
    return { ...plain, heading, body: diffOf(tool.files[0]?.path ?? '', input), format: 'diff' }
  }
  if (typeof input.plan === 'string') return { ...plain, heading: 'Go ahead with a plan', body: input.plan }
  const body = Object.entries(input).map(
    ([name, value]) => `${name}: ${stringOf(value) ?? JSON.stringify(value, null, 2)}`,
  )
  return {
    ...plain,
    heading: tool.kind === 'spawn' ? 'Start a sub-agent' : `Use ${tool.name}`,
    body: body.join('\n'),
    reason: null,
  }
}

export function subjectOf({ kind }: Tool, input: JsonObject): Shown['subject'] {
  if (kind === 'edit' || kind === 'question') return kind
  return kind === 'shell' ? 'command' : 'plan' in input ? 'plan' : 'other'
}
