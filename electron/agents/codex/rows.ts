/** Codex's rollout rows as common events. Messages come twice; the `response_item` is the one that is used. */
import { crc32 } from 'node:zlib'
import type { EventBody, SessionDetails } from '../../../shared/events.ts'
import {
  isObject,
  type JsonObject,
  listOf,
  numberOf,
  objectOf,
  parseObject,
  stringOf,
  timeOf,
} from '../../../shared/json.ts'
import type { Emit, RowFormat } from '../row-format.ts'
import { abandonCalls, type Calls, endCall, noteRecord, noteSubagent, startCall } from './calls.ts'
import { type Copying, isCopied } from './copied-rows.ts'
import { historyBaseOf } from './history-base.ts'
import { errorOf, promptOf, replyOf } from './messages.ts'
import { textsOf } from './output.ts'
import { quotaWindows } from './quota.ts'
import { recordedPermissions } from './resuming.ts'
import { loadScriptParser } from './script.ts'
import { noteCount, noteUsageRecord, type Spending } from './spend.ts'

interface State extends Calls, Copying, Spending {
  isSubagent: boolean
  model: string | null
  /** A checksum of the permissions last emitted. */
  permissionsSum?: number
  limitTokens: number
  usedTokens: number
  resetsAt: number | null
  quotaSum: number
  turnId: string | null
  /** `starting` is a turn that has had no prompt so far. */
  turn: 'starting' | 'open' | 'over'
  /** The model's words are announced by an item just before them; a compaction's summary is not. Null if no item was seen. */
  announced: boolean | null
  /** A checksum of the last user message that was taken for Codex's own. */
  passedOver: number | null
  /** Of the latest prompts that still stand. */
  promptIds: string[]
}

const bookkeeping = new Set(['world_state', 'retained_context', 'inter_agent_communication_metadata'])
const quietItems = new Set([
  'reasoning',
  'additional_tools',
  'web_search_call',
  'tool_search_call',
  'tool_search_output',
  'ghost_snapshot',
  'compaction',
  'compaction_summary',
  'image_generation_call',
])
const quietEvents =
  /^(agent_(message|reasoning)|context_compacted|thread_|item_|collab_|guardian_|(entered|exited)_review_mode|undo_|view_image|dynamic_tool|stream_error|warning)|_(begin|end)$/

export const codexRows: RowFormat<State> = {
  prepare: loadScriptParser,
  start: () => ({
    id: null,
    isSubagent: false,
    forked: false,
    ownFrom: 0,
    copy: null,
    writtenAt: 0,
    model: null,
    limitTokens: 0,
    usedTokens: 0,
    spentTokens: 0,
    shownBy: null,
    resetsAt: null,
    quotaSum: 0,
    turnId: null,
    turn: 'open',
    announced: null,
    passedOver: null,
    promptIds: [],
    open: [],
    closed: [],
    cwd: null,
    itemised: false,
    asksUser: true,
  }),
  timeOf: (row) => timeOf(row.timestamp),
  parse,
}

/** The first releases wrote a bare header and bare items. */
export function isBareHeader(row: JsonObject): boolean {
  return row.type === undefined && typeof row.id === 'string' && 'timestamp' in row && 'instructions' in row
}

function parse(state: State, row: JsonObject, emit: Emit): boolean {
  const { payload } = row
  if (!isObject(payload)) {
    if (!isBareHeader(row)) return row.record_type === 'state' || responseItem(state, row, emit)
    noteHeader(state, row, emit)
    return true
  }
  const copied = isCopied(state, row, payload)
  if (payload.type === 'token_count') noteTokens(state, payload, timeOf(row.timestamp) ?? 0, copied, emit)
  // What a sub-agent takes over is no work of its own. A fork's copied turns stay, and its lineage says whose they are.
  if (payload.type === 'token_count' || (copied && state.isSubagent)) return true
  switch (row.type) {
    case 'response_item':
      return responseItem(state, payload, emit)
    case 'event_msg':
      return eventMessage(state, payload, emit)
    case 'session_meta':
      noteHeader(state, payload, emit)
      return true
    case 'token_usage_record':
      if (!copied) noteUsageRecord(state, payload, emit)
      return true
    case 'turn_context':
      noteSettings(state, payload, emit)
      return true
    case 'compacted': {
      // `/compact` is a turn with no prompt, and so far is one that compacts before it takes its prompt.
      const asked = state.turn === 'starting' && state.usedTokens < state.limitTokens
      emit({ type: 'compaction', trigger: asked ? 'manual' : 'auto', usedTokens: null })
      return true
    }
    default:
      return typeof row.type === 'string' && bookkeeping.has(row.type)
  }
}

function noteHeader(state: State, header: JsonObject, emit: Emit): void {
  const id = stringOf(header.id)
  if (id === null) return
  if (state.id === null) {
    const spawn = objectOf(objectOf(objectOf(header.source).subagent).thread_spawn)
    const parentId = stringOf(header.parent_thread_id ?? spawn.parent_thread_id)
    const name = stringOf(header.agent_path)?.split('/').at(-1) ?? stringOf(header.agent_nickname)
    const forkedFrom = parentId === null ? stringOf(header.forked_from_id) : null
    state.id = id
    state.isSubagent = parentId !== null
    state.ownFrom = numberOf(header.subagent_history_start_ordinal) ?? 0
    state.itemised = header.history_mode === 'paginated'
    const base = historyBaseOf(header, id)
    state.forked = base === null && typeof header.forked_from_id === 'string'
    if (base !== null || state.ownFrom > 0) state.spentTokens = null
    const origin = { ...(forkedFrom && { forkedFrom }), ...(base && parentId === null && { base }) }
    emit({ type: 'session', sessionId: id, parentId, ...(name && { name }), ...origin })
  } else if (id !== state.id) return
  const git = objectOf(header.git)
  const details: SessionDetails = { headless: header.originator === 'codex_exec' || header.source === 'exec' }
  if (typeof header.cwd === 'string') details.cwd = state.cwd = header.cwd
  if (typeof header.cli_version === 'string') details.version = header.cli_version
  if (typeof git.branch === 'string') details.branch = git.branch
  if (typeof git.repository_url === 'string') details.remote = git.repository_url
  emit({ type: 'details', details })
}

function noteSettings(state: State, turn: JsonObject, emit: Emit): void {
  const { cwd, model, approval_policy, approvals_reviewer } = turn
  const permissions = recordedPermissions(turn)
  const sum = permissions ? crc32(permissions.join()) : undefined
  if (sum !== state.permissionsSum) emit({ type: 'details', details: { permissions } })
  state.permissionsSum = sum
  state.asksUser = approval_policy !== 'never' && (approvals_reviewer ?? 'user') === 'user'
  if (typeof cwd === 'string' && cwd !== state.cwd) emit({ type: 'details', details: { cwd: (state.cwd = cwd) } })
  if (typeof model === 'string' && model !== state.model)
    emit({ type: 'details', details: { model: (state.model = model) } })
}

function prompt(state: State, text: string, id: unknown, emit: Emit): void {
  state.turn = 'open'
  // Where a prompt had no id, a later version's fork gives its copy a new one. The turn's id stays.
  const inTurn = state.turnId && `${state.turnId}:${crc32(text)}`
  const promptId = state.itemised ? (stringOf(id) ?? inTurn) : (inTurn ?? stringOf(id))
  if (promptId) state.promptIds = [...state.promptIds.slice(-49), promptId]
  emit({ type: 'prompt', text, id: promptId })
}

/** A turn can start with no prompt, as when a sub-agent reports back. */
function wake(state: State, emit: Emit): void {
  if (state.turn !== 'open') emit({ type: 'wake', cause: 'other' })
  state.turn = 'open'
}

function responseItem(state: State, item: JsonObject, emit: Emit): boolean {
  const callId = stringOf(item.call_id ?? item.id) ?? ''
  if (item.role === 'assistant' || item.type === 'reasoning' || 'call_id' in item) state.shownBy ??= 'reply'
  switch (item.type) {
    case 'message':
      message(state, item, emit)
      return true
    case 'agent_message': {
      const text = textsOf(item.content).join('\n')
      if (state.isSubagent && text.startsWith('Message Type: NEW_TASK'))
        prompt(state, text.split('Payload:\n')[1] ?? '', item.id, emit)
      return true
    }
    case 'function_call':
    case 'custom_tool_call':
    case 'local_shell_call': {
      wake(state, emit)
      const input =
        typeof item.arguments === 'string' ? (parseObject(item.arguments) ?? {}) : objectOf(item.action ?? item)
      startCall(state, callId, stringOf(item.name) ?? 'local_shell', input, emit)
      return true
    }
    case 'function_call_output':
    case 'custom_tool_call_output':
      endCall(state, callId, item.output, emit)
      return true
    default:
      return typeof item.type === 'string' && quietItems.has(item.type)
  }
}

function message(state: State, item: JsonObject, emit: Emit): void {
  if (item.role === 'assistant') {
    if (state.announced === false) return
    state.announced &&= false
    const text = replyOf(textsOf(item.content).join('\n'))
    if (text === '') return
    if (state.turn === 'starting') wake(state, emit)
    emit({ type: 'text', text })
  } else if (item.role === 'user') {
    const parts = textsOf(item.content)
    const text = promptOf(
      parts,
      listOf(item.content).some((part) => objectOf(part).type === 'input_image'),
    )
    state.passedOver = text === null ? crc32(parts.join('')) : null
    if (text !== null) prompt(state, text, item.id, emit)
    else if (parts[0]?.startsWith('<hook_prompt')) emit({ type: 'wake', cause: 'hook' })
  }
}

/** Only what the user typed has a twin, which corrects a prompt that looked like Codex's own text. */
function noteTyped(state: State, text: string, emit: Emit): void {
  if (state.passedOver === crc32(text)) prompt(state, text, null, emit)
  state.passedOver = null
}

function eventMessage(state: State, event: JsonObject, emit: Emit): boolean {
  switch (event.type) {
    case 'item_completed':
      completedItem(state, objectOf(event.item), emit)
      break
    case 'task_started':
    case 'turn_started':
      state.turn = 'starting'
      state.turnId = stringOf(event.turn_id)
      noteWindow(state, event.model_context_window, emit)
      break
    case 'task_complete':
    case 'turn_complete':
    case 'turn_aborted':
    case 'error':
      endTurn(state, event, emit)
      break
    case 'thread_rolled_back': {
      const [promptId] = state.promptIds.splice(Math.max(0, state.promptIds.length - (numberOf(event.num_turns) ?? 0)))
      if (promptId !== undefined) emit({ type: 'rewind', promptId })
      break
    }
    case 'user_message':
      noteTyped(state, stringOf(event.message) ?? '', emit)
      break
    case 'exec_command_end':
    case 'patch_apply_end':
      noteRecord(state, event.type === 'patch_apply_end' ? 'edit' : 'shell', event, emit)
      break
    case 'sub_agent_activity':
    case 'collab_agent_spawn_end':
      noteSubagent(state, event, emit)
      break
    default:
      return typeof event.type === 'string' && quietEvents.test(event.type)
  }
  return true
}

function completedItem(state: State, item: JsonObject, emit: Emit): void {
  if (item.type === 'CommandExecution') noteRecord(state, 'shell', item, emit)
  else if (item.type === 'FileChange') noteRecord(state, 'edit', item, emit)
  else if (item.type === 'SubAgentActivity') noteSubagent(state, item, emit)
  else if (item.type === 'UserMessage') noteTyped(state, textsOf(item.content).join(''), emit)
  else if (item.type === 'Plan') notePlan(state, stringOf(item.text) ?? '', emit)
  else if (item.type === 'AgentMessage' && item.delivery !== 'async') state.announced = true
}

/** Once the turn ends, the terminal asks whether to carry the plan out. No row records that dialog. */
function notePlan(state: State, plan: string, emit: Emit): void {
  if (state.announced !== null) state.announced = true
  const heading = plan
    .trim()
    .split('\n', 1)[0]
    ?.replace(/^#+\s*/, '')
  emit({ type: 'asked', about: 'approval', request: `Implement this plan? ${heading}`, outlastsTurn: true })
}

function endTurn(state: State, event: JsonObject, emit: Emit): void {
  const error = event.type === 'error' ? event : event.error
  if (isObject(error)) emit({ type: 'turn-end', reason: 'error', error: errorOf(error, state.resetsAt) })
  // Older versions follow an `error` event with a plain `task_complete`.
  else if (state.turn !== 'over')
    emit({ type: 'turn-end', reason: event.type === 'turn_aborted' ? 'interrupted' : 'finished' })
  state.turn = 'over'
  abandonCalls(state)
}

function noteWindow(state: State, value: unknown, emit: Emit): void {
  const window = numberOf(value) ?? 0
  // The recorded window is 95% of the model's, and Codex compacts at 90% of the model's.
  const limitTokens = Math.round((window * 90) / 95)
  if (limitTokens <= 0 || limitTokens === state.limitTokens) return
  state.limitTokens = limitTokens
  const why = `The session records a usable window of ${window.toLocaleString('en')} tokens, and Codex compacts at 90% of the full one`
  emit({ type: 'limit', limitTokens, source: 'recorded', why })
}

/** A copied row gives the context and the running sum. Its tokens were spent, and its quota seen, by another session. */
function noteTokens(state: State, event: JsonObject, at: number, copied: boolean, emit: Emit): void {
  const info = objectOf(event.info)
  const used = numberOf(objectOf(info.last_token_usage).total_tokens)
  const counted = (body: EventBody): void => {
    if (!copied || (!state.isSubagent && body.type !== 'spend')) emit(body)
  }
  const called = used !== null && noteCount(state, info, counted)
  if (used && !(copied && state.isSubagent)) {
    noteWindow(state, info.model_context_window, emit)
    emit({ type: 'usage', usedTokens: (state.usedTokens = used) })
  }
  const windows = quotaWindows(objectOf(event.rate_limits), at)
  if (windows.length === 0) return
  const quotaSum = crc32(JSON.stringify(event.rate_limits))
  // A row that only repeats the last figures must not make them look fresh.
  if (!called && quotaSum === state.quotaSum) return
  state.quotaSum = quotaSum
  state.resetsAt =
    Math.max(0, ...windows.map(({ usedShare, resetsAt }) => (usedShare >= 1 ? (resetsAt ?? 0) : 0))) || null
  if (!copied) emit({ type: 'quota', windows })
}
