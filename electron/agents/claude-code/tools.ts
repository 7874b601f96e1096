/** Claude Code's tool calls and results, including commands whose outcome arrives later. */
import type { EditedFile, Tool, ToolResult } from '../../../shared/events.ts'
import { type JsonObject, listOf, numberOf, objectOf, stringOf } from '../../../shared/json.ts'
import { mcpShell } from '../mcp-shell.ts'
import type { Emit } from '../row-format.ts'

export interface Calls {
  /** Commands and sub-agents that go on in the background. */
  tasks: { taskId: string; callId: string }[]
  /** Open calls that look at one of those, or stop it. */
  polls: { callId: string; taskId: string; stops: boolean }[]
  questions: string[]
}

const remembered = 40
const refusal =
  /^(<tool_use_error>|The user doesn't want to|User rejected|Permission (to use|for this)|Claude requested permissions|This (Bash )?command (requires approval|contains multiple)|PreToolUse:|Hook PreToolUse|\w+ operation blocked by hook|Tool permission request failed)/
const interruption =
  /^(Exit code \d+\n)?(\[Request interrupted|\[Tool call interrupted|Interrupted by user|Command timed out)/
const launch = /^Command (?:running in background|was manually backgrounded|did not complete)[^\n]*?ID: (\w+)/

/** The text of a message's content, which is a string or a list of blocks. */
export function textsOf(content: unknown): string[] {
  if (typeof content === 'string') return [content]
  return listOf(content)
    .map((block) => objectOf(block).text)
    .filter((text) => typeof text === 'string')
}

export function tagged(text: string, tag: string): string | null {
  const start = text.indexOf(`<${tag}>`)
  const end = start < 0 ? -1 : text.indexOf(`</${tag}>`, start)
  return end < 0 ? null : text.slice(start + tag.length + 2, end)
}

function editedFile(name: string, input: JsonObject): EditedFile {
  const edits = input.edits === undefined ? [input] : listOf(input.edits).map(objectOf)
  const joined = (key: string): string | null => {
    const texts = edits.flatMap((edit) => stringOf(edit[key]) ?? [])
    return texts.length > 0 ? texts.join('\n') : null
  }
  return {
    path: stringOf(input.file_path ?? input.notebook_path) ?? '',
    added: joined('new_string') ?? stringOf(input.content ?? input.new_source),
    removed: joined('old_string') ?? undefined,
    created: name === 'Write' || input.old_string === '',
  }
}

export function toolOf(name: string, input: JsonObject, cwd: string | null): Tool {
  // Editors that embed Claude Code supply the same tools through an MCP server.
  const plain = name.replace(/^mcp__acp__/, '')
  switch (plain) {
    case 'Bash':
    case 'PowerShell':
      return { kind: 'shell', command: stringOf(input.command) ?? '', cwd }
    case 'Edit':
    case 'MultiEdit':
    case 'Write':
    case 'NotebookEdit':
      return { kind: 'edit', files: [editedFile(plain, input)] }
    case 'Task':
    case 'Agent':
      return {
        kind: 'spawn',
        agent: stringOf(input.subagent_type),
        task: stringOf(input.description ?? input.prompt) ?? '',
      }
    case 'AskUserQuestion': {
      const questions = listOf(input.questions).flatMap((asked) => stringOf(objectOf(asked).question) ?? [])
      return { kind: 'question', question: questions.join(' ') }
    }
    default: {
      const subject = input.file_path ?? input.pattern ?? input.url ?? input.query ?? input.path ?? input.skill
      return mcpShell(name, input, cwd) ?? { kind: 'other', name, subject: stringOf(subject) }
    }
  }
}

export function startCall(calls: Calls, block: JsonObject, cwd: string | null, emit: Emit): void {
  const callId = stringOf(block.id) ?? ''
  const name = stringOf(block.name) ?? ''
  const input = objectOf(block.input)
  const tool = toolOf(name, input, cwd)
  emit({ type: 'tool-start', callId, tool, input })
  if (tool.kind === 'question' || name === 'ExitPlanMode') {
    calls.questions = [...calls.questions.slice(-remembered), callId]
    if (tool.kind === 'question') emit({ type: 'asked', about: 'question', request: tool.question })
    else emit({ type: 'asked', about: 'approval', request: 'Approve the plan' })
  }
  const taskId = stringOf(input.bash_id ?? input.shell_id ?? input.task_id)
  if (taskId !== null && calls.tasks.some((task) => task.taskId === taskId)) {
    calls.polls = [...calls.polls.slice(-remembered), { callId, taskId, stops: /Kill|Stop/.test(name) }]
  }
}

export function endCall(calls: Calls, block: JsonObject, row: JsonObject, emit: Emit): void {
  const callId = stringOf(block.tool_use_id) ?? ''
  const output = textsOf(block.content).join('\n')
  const detail = objectOf(row.toolUseResult)
  const result = block.is_error === true ? failure(output, row) : success(output, detail)
  if (result.outcome === 'background') {
    const taskId = stringOf(detail.backgroundTaskId) ?? result.childId ?? launch.exec(output)?.[1] ?? ''
    calls.tasks = [...calls.tasks.slice(-remembered), { taskId, callId }]
  }
  emit({ type: 'tool-end', callId, result })
  if (calls.questions.includes(callId)) {
    calls.questions = calls.questions.filter((id) => id !== callId)
    emit({ type: 'answered' })
  }
  const poll = calls.polls.find((open) => open.callId === callId)
  if (!poll) return
  calls.polls = calls.polls.filter((open) => open !== poll)
  if (block.is_error === true) return
  const streams = ['output', 'stdout', 'stderr'].flatMap((tag) => tagged(output, tag) ?? [])
  const status = poll.stops ? 'killed' : tagged(output, 'status')
  reportTask(calls, poll.taskId, null, taskResult(status, tagged(output, 'exit_code'), streams.join('\n')), emit)
}

function failure(output: string, row: JsonObject): ToolResult {
  if (row.toolDenialKind === 'interrupted' || interruption.test(output)) {
    return { outcome: 'interrupted', exitCode: null, output }
  }
  const exit = /^(?:Error: )?Exit code (\d+)\n?/.exec(output)
  if (exit) return { outcome: 'error', exitCode: Number(exit[1]), output: output.slice(exit[0].length) }
  const refused = typeof row.toolDenialKind === 'string' || refusal.test(output)
  return { outcome: refused ? 'refused' : 'error', exitCode: null, output }
}

function success(output: string, detail: JsonObject): ToolResult {
  const result: ToolResult = { outcome: 'ok', exitCode: null, output }
  if (typeof detail.agentId === 'string') result.childId = detail.agentId
  if (detail.backgroundTaskId || detail.status === 'async_launched' || launch.test(output)) {
    return { ...result, outcome: 'background', endsWithAgent: 'running', output: stringOf(detail.stdout) ?? '' }
  }
  if (detail.interrupted === true) return { ...result, outcome: 'interrupted' }
  if (typeof detail.stdout !== 'string') return result
  // An interpretation stands for a non-zero status that Claude Code took as no error, such as grep's 1.
  if (detail.returnCodeInterpretation === undefined) result.exitCode = 0
  if (numberOf(detail.persistedOutputSize) !== null && detail.stdout !== '') result.output = detail.stdout
  const changed = listOf(objectOf(detail.bashEditDiff).changedFiles).filter((path) => typeof path === 'string')
  if (changed.length > 0) result.changedFiles = changed
  return result
}

function taskResult(status: string | null, code: string | null, output: string): ToolResult {
  const exitCode = code === null ? null : numberOf(Number.parseInt(code))
  if (status === 'killed' || status === 'stopped') return { outcome: 'interrupted', exitCode: null, output }
  if (status !== 'completed' && status !== 'failed') return { outcome: 'background', exitCode: null, output }
  return { outcome: status === 'failed' || exitCode ? 'error' : 'ok', exitCode, output }
}

function reportTask(calls: Calls, taskId: string, namedCall: string | null, result: ToolResult, emit: Emit): void {
  const task = calls.tasks.find((open) => open.taskId === taskId)
  const callId = task?.callId ?? namedCall
  if (callId === null) return
  if (result.outcome !== 'background') calls.tasks = calls.tasks.filter((open) => open !== task)
  emit({ type: 'tool-end', callId, result })
}

/** The messages with which Claude Code tells the model that background work has ended. */
export function noteNotifications(calls: Calls, text: string, emit: Emit): void {
  for (const notice of text.split(/<(?:task|bash|agent)-notification>/).slice(1)) {
    const code = /exit code:? (\d+)\)?$/.exec(tagged(notice, 'summary') ?? '')?.[1] ?? null
    const result = taskResult(tagged(notice, 'status'), code, tagged(notice, 'result') ?? '')
    const taskId = tagged(notice, 'task-id') ?? tagged(notice, 'shell-id') ?? tagged(notice, 'agent-id') ?? ''
    if (result.output === '') result.unprinted = true
    reportTask(calls, taskId, tagged(notice, 'tool-use-id'), result, emit)
  }
}
