import { second } from '../../../shared/duration.ts'
import type { EventBody } from '../../../shared/events.ts'
import { type JsonObject, listOf, numberOf, objectOf, stringOf, timeOf } from '../../../shared/json.ts'
import { blockOpening } from '../gate-message.ts'
import type { Emit } from '../row-format.ts'
import type { State } from './state.ts'
import { resultOf, toolOf } from './tools.ts'

const keptReplies = 4
/** A headless run writes its prompt 20 ms after the start, or 900 ms on a busy machine. */
const soonerThanTyped = second
const summary = /^\s*<summary>|<state_snapshot>[^]*<\/state_snapshot>/
const userCommand = /^I ran the following shell command:\s*```sh\n([^]*?)\n```/

/** The CLI compresses at half of the window. */
export function limitOf(model: string): EventBody & { type: 'limit' } {
  const window = model.startsWith('gemma-4') ? 256_000 : 1_048_576
  const source = /^(gemini|gemma-4)/.test(model) ? 'model' : 'assumed'
  return { type: 'limit', limitTokens: window / 2, source, why: `Half of a window of ${window.toLocaleString('en')}` }
}

/** `content` is a string or a list of parts. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content
  return listOf(content)
    .map((part) => stringOf(objectOf(part).text) ?? '')
    .filter((text) => text !== '' && !text.startsWith('<hook_context>'))
    .join('\n')
}

export function noteUser(state: State, row: JsonObject, emit: Emit): void {
  const text = textOf(row.content)
  if (text.startsWith('<session_context>')) {
    const cwd = /(?:Workspace Directories:\*\*\n\s*- |working in the directory: )(\/.*)/.exec(text)?.[1]
    if (cwd !== undefined) emit({ type: 'details', details: { cwd } })
    return
  }
  if (summary.test(text)) state.replaying = true
  if (state.replaying || text === '' || listOf(row.content).some((part) => 'functionResponse' in objectOf(part))) return
  const command = userCommand.exec(text)?.[1]
  if (command !== undefined) {
    const callId = stringOf(row.id) ?? ''
    emit({ type: 'tool-start', callId, tool: { kind: 'shell', command, cwd: null }, byUser: true })
    emit({
      type: 'tool-end',
      callId,
      result: { outcome: 'unknown', exitCode: null, output: text.split('```')[3] ?? '' },
    })
    return
  }
  if (text.startsWith("Here is the user's editor context") || text.startsWith('Here is a summary of changes in the'))
    return
  const at = timeOf(row.timestamp) ?? 0
  if (/^(System: |Please continue\.$)/.test(text)) emit({ type: 'wake', cause: 'other' })
  else if (text.startsWith(blockOpening) || isHookFeedback(state, at)) emit({ type: 'wake', cause: 'hook' })
  else {
    setScripted(state, state.startedAt !== null && at - state.startedAt < soonerThanTyped, emit)
    state.startedAt = null
    emit({ type: 'prompt', text: textOf(row.displayContent) || text, id: stringOf(row.id) })
  }
  Object.assign(state, { turnOpen: true, repliedAt: null, blocked: false })
}

export function setScripted(state: State, scripted: boolean, emit: Emit): void {
  if (scripted !== state.scripted) emit({ type: 'details', details: { headless: scripted } })
  state.scripted = scripted
}

/** A blocking hook's reason is recorded as a user's message. Only in the terminal does a warning announce it. */
function isHookFeedback({ blocked, scripted, repliedAt }: State, at: number): boolean {
  return repliedAt !== null && (blocked || (scripted && at - repliedAt < 3 * second))
}

export function noteReply(state: State, row: JsonObject, emit: Emit): void {
  const model = stringOf(row.model)
  // The CLI's own stand-ins for a reply name no model.
  if (model === null) {
    if (textOf(row.content).startsWith('Got it. Thanks for the additional context')) state.replaying = true
    return
  }
  state.replaying = false
  if (model !== state.model) {
    state.model = model
    emit({ type: 'details', details: { model } })
    emit(limitOf(model))
  }
  const id = stringOf(row.id) ?? ''
  const known = state.replies.find((each) => each.id === id)
  const reply: State['replies'][number] = known ?? { id, calls: [] }
  const text = known ? '' : textOf(row.content)
  if (!known) {
    state.replies = [...state.replies.slice(1 - keptReplies), reply]
    emit({ type: 'model-call' })
  }
  const tokens = numberOf(objectOf(row.tokens).total) ?? 0
  const { cached, output, thoughts } = objectOf(row.tokens)
  const parts = { cacheRead: numberOf(cached), output: (numberOf(output) ?? 0) + (numberOf(thoughts) ?? 0) }
  if (tokens > 0) emit({ type: 'spend', tokens, parts, replyId: id || undefined })
  const usedTokens = numberOf(objectOf(row.tokens).input) ?? 0
  if (usedTokens > 0 && usedTokens !== state.usedTokens) {
    state.usedTokens = usedTokens
    emit({ type: 'usage', usedTokens })
  }
  if (text.trim() !== '') emit({ type: 'text', text })
  const calls = listOf(row.toolCalls)
  for (const call of calls) noteCall(state, reply.calls, objectOf(call), emit)
  // No row ends a turn. A reply with calls is written again at once, and its first call then reopens the turn.
  if (text.trim() !== '' && calls.length === 0) {
    Object.assign(state, { turnOpen: false, repliedAt: timeOf(row.timestamp) })
    emit({ type: 'turn-end', reason: 'finished' })
  }
}

function noteCall(state: State, calls: State['replies'][number]['calls'], call: JsonObject, emit: Emit): void {
  const callId = stringOf(call.id) ?? ''
  let progress = calls.find((each) => each.id === callId)
  if (!progress) {
    calls.push((progress = { id: callId, over: false }))
    Object.assign(state, { turnOpen: true, repliedAt: null })
    const tool = toolOf(call)
    emit({ type: 'tool-start', callId, tool, input: objectOf(call.args) })
    if (tool.kind === 'question') emit({ type: 'asked', about: 'question', request: tool.question })
    if (call.name === 'exit_plan_mode') emit({ type: 'asked', about: 'approval', request: 'Go ahead with the plan' })
  }
  const result = progress.over ? null : resultOf(call)
  if (!result) return
  progress.over = true
  emit({ type: 'tool-end', callId, result })
  if (call.name === 'ask_user' || call.name === 'exit_plan_mode') emit({ type: 'answered' })
  if (call.name === 'complete_task' && result.outcome === 'ok') {
    const [text] = Object.values(objectOf(call.args)).flatMap((value) => [
      stringOf(value) ?? stringOf(objectOf(value).response),
    ])
    if (text) emit({ type: 'text', text })
    state.turnOpen = false
    emit({ type: 'turn-end', reason: 'finished' })
  }
}
