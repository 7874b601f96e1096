/** Reads `events.jsonl`, in the logger's envelope and in that of context-intelligence, which lifts nothing out of `data`. */
import { second } from '../../../shared/duration.ts'
import { type JsonObject, numberOf, objectOf, stringOf, timeOf } from '../../../shared/json.ts'
import { providerError } from '../provider-error.ts'
import type { Emit, RowFormat } from '../row-format.ts'
import { noteAnswered, noteAsked } from './approvals.ts'
import { beginCall, type Call, endCall, noteBatch, redacted, requestCall, settleCalls } from './calls.ts'
import {
  type ContextState,
  emitBudget,
  emitCompaction,
  emitModelLimit,
  emitSpend,
  emitUsage,
  noteSettings,
} from './context.ts'
import { folderIn, placeOf, subagentName } from './layout.ts'
import { envelopeOfRawRow, rawLogging } from './raw-logging.ts'
import { noteApproval, noteNextStep, noteRecipeResult, spawningStep } from './recipes.ts'
import { messageIn, resultOf } from './tools.ts'

interface State extends ContextState {
  folderId: string | null
  slug: string | null
  named: boolean
  located: boolean
  model: string | null
  calls: Call[]
  /** `continuing` is between the rounds of a `/goal`. */
  turn: 'unknown' | 'running' | 'continuing' | 'over' | 'failed'
  /** The loop's own request has no reply yet. Hooks call the model too, with a context of their own. */
  awaitingReply: boolean
  errorTold: boolean
  spoke: boolean
}

const uuid = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/

/** Families of events that say nothing that Vantage shows. */
const routine =
  /^(llm|provider|content_block|thinking|execution|cleanup|artifact|apply-patch|skills?|session|session-naming|task|delegate|context|orchestrator|prompt|tool|approval|policy|plan|cancel|hook|mode|mentions?|recipe|user|goal|module|bundle|todo):/

export const amplifierRows: RowFormat<State> = {
  start: (path) => ({
    folderId: placeOf(path)?.id ?? null,
    slug: placeOf(path)?.slug ?? null,
    named: false,
    located: false,
    model: null,
    calls: [],
    turn: 'unknown',
    awaitingReply: false,
    errorTold: false,
    spoke: false,
    limitTokens: null,
    hiddenTokens: 0,
    historyTokens: null,
  }),
  // A clipped context-intelligence request has lost its time, so a whole one goes without it too.
  timeOf: (row) => timeOf(row.ts ?? (row.event === 'llm:request' ? null : row.timestamp)),
  parse,
  skim: (state, start) => (state.named ? envelopeOfRawRow(start) : null),
  clip: rawLogging,
}

function parse(state: State, row: JsonObject, emit: Emit): boolean {
  const { event } = row
  if (typeof event !== 'string') return false
  const data = objectOf(row.data)
  if (!state.named) name(state, row, data, emit)
  if (!state.located) locate(state, row, data, emit)
  switch (event) {
    case 'prompt:submit':
      settleCalls(state.calls, emit)
      if (state.turn === 'continuing') emit({ type: 'wake', cause: 'other' })
      else emit({ type: 'prompt', text: stringOf(data.prompt) ?? '', id: promptIdOf(row, data) })
      Object.assign(state, { turn: 'running', awaitingReply: false, errorTold: false, spoke: false })
      break
    case 'orchestrator:steering_injected':
      noteSteering(stringOf(data.content) ?? '', promptIdOf(row, data), emit)
      break
    case 'provider:retry':
      if (state.awaitingReply) noteRetry(data, emit)
      break
    case 'provider:request':
      settleCalls(state.calls, emit)
      Object.assign(state, { turn: 'running', awaitingReply: true })
      break
    case 'llm:request':
      emit({ type: 'model-call' })
      if (state.awaitingReply) noteRequest(state, data, emit)
      break
    case 'llm:response':
      emitSpend(objectOf(data.usage), stringOf(data.model) ?? undefined, emit)
      if (!state.awaitingReply || (row.status ?? data.status) === 'error') break
      state.awaitingReply = false
      emitUsage(state, objectOf(data.usage), emit)
      break
    case 'content_block:end':
      state.awaitingReply = false
      noteBlock(state, objectOf(data.block), emit)
      break
    case 'tool:pre':
      beginCall(state.calls, data, emit)
      break
    case 'tool:post':
      noteResult(state, data, emit)
      break
    case 'tool:error': {
      const output = messageIn(row.error ?? data.error) ?? ''
      endCall(state.calls, data, { outcome: 'error', exitCode: null, output }, emit)
      break
    }
    case 'approval:required':
      noteAsked(state.calls, data, emit)
      break
    case 'approval:granted':
    case 'approval:denied':
      noteAnswered(state.calls, data, emit)
      break
    case 'recipe:step':
      noteNextStep(data, emit)
      break
    case 'recipe:approval':
      noteApproval(data, emit)
      break
    case 'session:config':
      if (noteSettings(state, objectOf(data.raw))) state.model = null
      break
    case 'context:budget':
      emitBudget(state, numberOf(data.effective_budget), emit)
      break
    case 'context:compaction':
      emitCompaction(state, data, emit)
      break
    case 'provider:error':
      if (state.awaitingReply) noteProviderError(state, row.error ?? data.error, data, emit)
      break
    case 'orchestrator:complete':
      endTurn(state, row.status ?? data.status, data, emit)
      break
    case 'prompt:complete':
      noteResponse(state, stringOf(data.response) ?? '', emit)
      break
    case 'session:resume':
      if (state.turn === 'running') endTurn(state, 'cancelled', {}, emit)
      break
    case 'session:end':
      // The January version also logs this inside every turn.
      if (state.turn === 'over' || state.turn === 'failed') emit({ type: 'exit' })
      break
    case 'cleanup:finally_end':
      state.turn = 'over'
      emit({ type: 'exit' })
      break
    default:
      return routine.test(event)
  }
  return true
}

/** A fork's log opens with its parent's rows, unchanged. */
function promptIdOf(row: JsonObject, data: JsonObject): string | null {
  const sessionId = stringOf(row.session_id ?? data.session_id)
  const at = timeOf(row.ts ?? row.timestamp)
  return sessionId === null || at === null ? null : `${sessionId}:${at}`
}

/** Waits for a row in which the scrubber has spared the ids. */
function name(state: State, row: JsonObject, data: JsonObject, emit: Emit): void {
  const logged = stringOf(row.session_id ?? data.session_id)
  const sessionId = logged === null || logged.includes(redacted) ? state.folderId : logged
  const parentId = stringOf(data.parent_id) || null
  if (sessionId === null || parentId?.includes(redacted)) return
  state.named = true
  const agent = subagentName(sessionId)
  const { folderId } = state
  const spawnCallId = spawningStep(objectOf(data.metadata))
  if (agent !== null) emit({ type: 'session', sessionId, parentId, name: agent, ...(spawnCallId && { spawnCallId }) })
  else if (folderId !== null && folderId !== sessionId && uuid.test(folderId) && uuid.test(sessionId))
    emit({ type: 'session', sessionId: folderId, parentId: null, forkedFrom: sessionId })
  else emit({ type: 'session', sessionId, parentId: null, ...(parentId !== null && { forkedFrom: parentId }) })
}

function locate(state: State, row: JsonObject, data: JsonObject, emit: Emit): void {
  const slug = stringOf(row.workspace) ?? state.slug
  let cwd = stringOf(data.working_dir)
  if (cwd === null && slug !== null) {
    // A call is first logged as a block, and whether it edits the project depends on the folder.
    const input = objectOf(data.tool_input ?? objectOf(data.block).arguments ?? objectOf(data.block).input)
    const path = stringOf(data.path ?? input.file_path ?? input.path)
    const paths =
      path === null
        ? (stringOf(input.command)
            ?.slice(0, 500)
            .match(/\/[^\s"';&|]+/g) ?? [])
        : [path]
    for (const each of paths) cwd ??= folderIn(each, slug)
  }
  if (cwd === null || cwd.includes(redacted)) return
  state.located = true
  emit({ type: 'details', details: { cwd } })
}

function noteRequest(state: State, data: JsonObject, emit: Emit): void {
  // `/clear` keeps the session and logs nothing.
  if (numberOf(data.message_count) === 1 && state.historyTokens === null) state.hiddenTokens = 0
  const model = stringOf(data.model)
  if (model === null || model === state.model) return
  state.model = model
  emit({ type: 'details', details: { model } })
  emitModelLimit(state, model, emit)
}

function noteBlock(state: State, block: JsonObject, emit: Emit): void {
  if (block.type === 'tool_call' || block.type === 'tool_use') requestCall(state.calls, block, emit)
  else if (block.type === 'text' && typeof block.text === 'string' && block.text !== '') {
    state.spoke = true
    emit({ type: 'text', text: block.text })
  }
}

/** What the user types in mid-turn and what Vantage's own hook sends both arrive this way. */
function noteSteering(text: string, id: string | null, emit: Emit): void {
  emit(text.startsWith('Vantage:') ? { type: 'wake', cause: 'hook' } : { type: 'prompt', text, id })
}

function noteResult(state: State, data: JsonObject, emit: Emit): void {
  const tool = stringOf(data.tool_name) ?? ''
  const [input, result] = [objectOf(data.tool_input), objectOf(data.result)]
  if (tool === 'shadow') noteBatch(data, emit)
  if (tool === 'recipes') noteRecipeResult(input, result, emit)
  endCall(state.calls, data, resultOf(tool, input, result), emit)
}

function noteRetry(data: JsonObject, emit: Emit): void {
  const { message } = providerError(stringOf(data.error_message) ?? stringOf(data.error_type) ?? '')
  emit({ type: 'retry', error: message, delay: (numberOf(data.delay) ?? 0) * second })
}

function noteProviderError(state: State, error: unknown, data: JsonObject, emit: Emit): void {
  const code = `${numberOf(data.status_code) ?? ''} ${stringOf(objectOf(error).type) ?? ''}`
  Object.assign(state, { turn: 'failed', errorTold: true })
  emit({ type: 'turn-end', reason: 'error', error: providerError(messageIn(error) ?? code, code) })
}

function endTurn(state: State, status: unknown, data: JsonObject, emit: Emit): void {
  settleCalls(state.calls, emit)
  // The January version reports success for a request that the provider refused.
  const failed = status === 'error' || (status !== 'cancelled' && state.awaitingReply)
  const told = state.turn === 'failed'
  state.awaitingReply = false
  state.turn = failed ? 'failed' : data.goal_final === false && status === 'success' ? 'continuing' : 'over'
  if (state.turn === 'over' && status === 'incomplete')
    emit({ type: 'turn-end', reason: 'halted', why: 'It left its turn incomplete' })
  else if (state.turn === 'over')
    emit({ type: 'turn-end', reason: status === 'cancelled' ? 'interrupted' : 'finished' })
  else if (failed && !told) {
    emit({ type: 'turn-end', reason: 'error', error: providerError('The turn stopped with no reply from the model') })
  }
}

/** The response repeats the turn's text. It adds only an error's wording, or a reply that had no content blocks. */
function noteResponse(state: State, response: string, emit: Emit): void {
  if (state.turn === 'failed' && !state.errorTold && response.includes('\nError:')) {
    const error = providerError(response.slice(response.lastIndexOf('\nError:') + '\nError:'.length))
    emit({ type: 'turn-end', reason: 'error', error })
  } else if (state.turn === 'running' || (state.turn === 'over' && !state.spoke && response.trim() !== '')) {
    if (!state.spoke) emit({ type: 'text', text: response })
    Object.assign(state, { turn: 'over', spoke: true })
    emit({ type: 'turn-end', reason: 'finished' })
  }
}
