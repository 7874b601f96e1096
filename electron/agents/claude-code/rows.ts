/** Claude Code's transcript rows, from 1.0 on, as common events. */
import { crc32 } from 'node:zlib'
import type { SessionDetails } from '../../../shared/events.ts'
import { type JsonObject, listOf, numberOf, objectOf, stringOf, timeOf } from '../../../shared/json.ts'
import type { Emit, RowFormat } from '../row-format.ts'
import { apiError, spentWindow } from './api-error.ts'
import { type Branches, noteBranch } from './branches.ts'
import { modelLimit, type Reach } from './limits.ts'
import { recordedPermissions } from './resuming.ts'
import { noteRelayedTokens, noteReplyTokens, noteTotals, type Spending } from './spend.ts'
import { nameIn, teammateOf } from './teams.ts'
import { type Calls, endCall, noteNotifications, startCall, textsOf } from './tools.ts'
import { readUserText } from './user-text.ts'

interface State extends Branches, Calls, Reach, Spending {
  /** A resumed session can open with rows that bear its predecessor's id, so the file's name comes first. */
  fileId: string | null
  role: 'root' | 'subagent' | null
  /** When the first prompt was queued, which in a fork is later than the rows that it copied. */
  queuedAt?: number | null
  cwd?: string
  branch?: string
  version?: string
  entrypoint?: string
  permissionMode?: string
  model?: string
  titleSum: number
  titledByUser: boolean
  limitWhy: string
  messageId: string | null
  usedTokens: number
  /** `prompted` lasts from a prompt, and `blocked` from a stop hook's refusal, to the model's next reply. */
  turn: 'prompted' | 'open' | 'blocked' | 'over'
  userCommand: string | null
  /** The most that the run may cost, in dollars. */
  budget?: number
  /** Those of the sub-agents whose rows are repeated here. */
  relayedCalls?: Calls
}

const bookkeeping = new Set([
  'mode',
  'permission-mode',
  'last-prompt',
  'atis-latch',
  'tools-used',
  'tag',
  'file-history-snapshot',
  'file-history-delta',
  'call-started',
  'declined-call',
  'summary',
  'api-request',
  'api-request-route',
  'api-request-shape',
  'api-request-blob',
  'attribution-snapshot',
  'agent-name',
  'agent-color',
  'agent-setting',
  'worktree-state',
  'content-replacement',
  'bridge-session',
])

export const claudeRows: RowFormat<State> = {
  start: (path) => ({
    fileId: /(?:^|\/)([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.jsonl$/.exec(path)?.[1] ?? null,
    role: null,
    prompts: [],
    linked: false,
    titleSum: 0,
    titledByUser: false,
    limitWhy: '',
    messageId: null,
    usedTokens: 0,
    peak: 0,
    held: 0,
    turn: 'open',
    userCommand: null,
    tasks: [],
    polls: [],
    questions: [],
  }),
  timeOf: (row) => timeOf(row.timestamp),
  parse,
}

function parse(state: State, row: JsonObject, emit: Emit): boolean {
  switch (row.type) {
    case 'user':
    case 'assistant':
    case 'system':
    case 'attachment':
      return conversationRow(state, row, emit)
    case 'ai-title':
    case 'custom-title':
      noteTitle(state, row, emit)
      return true
    case 'cost-state':
      noteTotals(state, row, emit)
      noteLeaving(state, row, emit)
      return true
    case 'progress':
      noteRelayedTokens(row, emit)
      relayCalls(state, row, emit)
      return true
    case 'relocated':
      if (typeof row.relocatedCwd === 'string' && row.relocatedCwd !== state.cwd)
        emit({ type: 'details', details: { cwd: (state.cwd = row.relocatedCwd) } })
      return true
    case 'continued-in':
      if (typeof row.continuedInSessionId === 'string') emit({ type: 'continued', sessionId: row.continuedInSessionId })
      return true
    case 'queue-operation':
      state.queuedAt ??= timeOf(row.timestamp)
      return true
    case 'pr-link':
      if (typeof row.prUrl === 'string') emit({ type: 'details', details: { pullRequestUrl: row.prUrl } })
      return true
    default:
      return typeof row.type === 'string' && bookkeeping.has(row.type)
  }
}

function conversationRow(state: State, row: JsonObject, emit: Emit): boolean {
  if (state.role === null) identify(state, row, emit)
  const message = objectOf(row.message)
  const hasContent = typeof message.content === 'string' || Array.isArray(message.content)
  if (row.isSidechain === true && state.role === 'root') {
    // Version 1 wrote sub-agents into the parent's file. Their work counts; their words and context are not the parent's.
    noteReplyTokens(row, emit)
    noteTools(state, row, message.content, emit)
    return true
  }
  noteDetails(state, row, emit)
  state.linked ||= typeof row.parentUuid === 'string'
  if (row.type === 'system') systemRow(state, row, emit)
  else if (row.type === 'attachment') attachmentRow(state, row, emit)
  else if (!hasContent) return false
  else if (row.type === 'assistant') assistantRow(state, row, message, emit)
  else if (!noteTools(state, row, message.content, emit)) userRow(state, row, message.content, emit)
  return true
}

function identify(state: State, row: JsonObject, emit: Emit): void {
  const rowId = stringOf(row.sessionId)
  const agentId = row.isSidechain === true ? stringOf(row.agentId) : null
  const sessionId = agentId ?? state.fileId ?? rowId
  if (sessionId === null) return
  const teammate = agentId === null ? teammateOf(row, sessionId) : null
  state.role = agentId === null && !teammate ? 'root' : 'subagent'
  if (teammate) return emit({ type: 'session', sessionId, ...teammate })
  const forkedFrom = stringOf(objectOf(row.forkedFrom).sessionId)
  const copied = (state.queuedAt ?? 0) > (timeOf(row.timestamp) ?? Infinity) + 250
  const origin = { ...(forkedFrom && { forkedFrom }), ...(copied && { copied }) }
  const name = nameIn(agentId)
  emit({ type: 'session', sessionId, parentId: agentId === null ? null : rowId, ...origin, ...(name && { name }) })
}

function noteDetails(state: State, row: JsonObject, emit: Emit): void {
  const { cwd, gitBranch, version, entrypoint, permissionMode } = row
  let details: SessionDetails | undefined
  // A row's `cwd` follows the shell into sub-folders, which are still the same project.
  if (typeof cwd === 'string' && cwd !== state.cwd && !isBelow(cwd, state.cwd)) {
    details = { cwd: (state.cwd = cwd) }
  }
  if (typeof gitBranch === 'string' && gitBranch !== state.branch && gitBranch !== '' && gitBranch !== 'HEAD') {
    details = { ...details, branch: (state.branch = gitBranch) }
  }
  if (typeof version === 'string' && version !== state.version)
    details = { ...details, version: (state.version = version) }
  if (typeof entrypoint === 'string' && entrypoint !== state.entrypoint) {
    state.entrypoint = entrypoint
    details = { ...details, headless: entrypoint === 'sdk-cli' }
  }
  if (typeof permissionMode === 'string' && permissionMode !== state.permissionMode)
    details = { ...details, permissions: recordedPermissions((state.permissionMode = permissionMode)) }
  if (details) emit({ type: 'details', details })
}

function isBelow(folder: string, project: string | undefined): boolean {
  return (
    project !== undefined && folder.startsWith(`${project}/`) && !folder.includes('/.claude/worktrees/', project.length)
  )
}

function noteTitle(state: State, row: JsonObject, emit: Emit): void {
  const byUser = row.type === 'custom-title'
  const title = stringOf(byUser ? row.customTitle : row.aiTitle)
  if (!title || (state.titledByUser && !byUser) || crc32(title) === state.titleSum) return
  state.titleSum = crc32(title)
  state.titledByUser = byUser
  emit({ type: 'details', details: { title } })
}

/** Whether the content held a call or a result. */
function noteTools(state: Calls, row: JsonObject, content: unknown, emit: Emit): boolean {
  let found = false
  for (const item of listOf(content)) {
    const block = objectOf(item)
    if (block.type === 'tool_use') startCall(state, block, stringOf(row.cwd), emit)
    else if (block.type === 'tool_result') endCall(state, block, row, emit)
    else continue
    found = true
  }
  return found
}

/** Some 2.1 versions repeat a sub-agent's calls and results in its parent's file, for as long as the parent waits. */
function relayCalls(state: State, row: JsonObject, emit: Emit): void {
  const { type, agentId, message } = objectOf(row.data)
  const spawnCallId = stringOf(row.parentToolUseID)
  if (type !== 'agent_progress' || spawnCallId === null) return
  const inner: JsonObject = { cwd: row.cwd, ...objectOf(message) }
  state.relayedCalls ??= { tasks: [], polls: [], questions: [] }
  noteTools(state.relayedCalls, inner, objectOf(inner.message).content, (event) => {
    if (event.type === 'tool-start' || event.type === 'tool-end')
      emit({ type: 'relayed', childId: stringOf(agentId) ?? spawnCallId, spawnCallId, event })
  })
}

function endTurn(state: State, reason: 'finished' | 'interrupted', emit: Emit): void {
  state.turn = 'over'
  emit({ type: 'turn-end', reason })
}

function halt(state: State, why: string, emit: Emit): void {
  state.turn = 'over'
  emit({ type: 'turn-end', reason: 'halted', why })
}

/** The cost is written on leaving a session. Neither Escape before any reply nor a spent budget has a row of its own. */
function noteLeaving(state: State, row: JsonObject, emit: Emit): void {
  if (state.turn === 'over') return
  if ((numberOf(row.totalCostUSD) ?? 0) >= (state.budget ?? Infinity)) halt(state, 'It spent its budget', emit)
  else if (state.turn === 'prompted') endTurn(state, 'interrupted', emit)
}

function userRow(state: State, row: JsonObject, content: unknown, emit: Emit): void {
  const said = readUserText(row, content)
  noteBranch(state, row, said.is === 'prompt', emit)
  switch (said.is) {
    case 'prompt':
      state.turn = 'prompted'
      return emit({ type: 'prompt', text: said.text, id: stringOf(row.uuid) })
    case 'notification':
      noteNotifications(state, said.text, emit)
      state.turn = 'open'
      return emit({ type: 'wake', cause: 'notification' })
    case 'peer':
      state.turn = 'open'
      // To a teammate, its lead's message is the instruction.
      return emit(
        state.role === 'subagent'
          ? { type: 'prompt', text: said.text, id: stringOf(row.uuid) }
          : { type: 'wake', cause: 'other' },
      )
    case 'hook-feedback':
      state.turn = 'blocked'
      return emit({ type: 'wake', cause: 'hook' })
    case 'interrupt':
    case 'prompt-blocked':
      return endTurn(state, 'interrupted', emit)
    case 'exit':
      state.turn = 'over'
      return emit({ type: 'exit' })
    case 'command': {
      const callId = (state.userCommand = stringOf(row.uuid) ?? 'user-command')
      return emit({
        type: 'tool-start',
        callId,
        tool: { kind: 'shell', command: said.text, cwd: stringOf(row.cwd) },
        byUser: true,
      })
    }
    case 'command-output':
      if (state.userCommand === null) return
      emit({
        type: 'tool-end',
        callId: state.userCommand,
        result: { outcome: 'unknown', exitCode: null, output: said.text },
      })
      state.userCommand = null
      return
    case 'aside':
  }
}

function assistantRow(state: State, row: JsonObject, message: JsonObject, emit: Emit): void {
  if (row.isApiErrorMessage === true) {
    state.turn = 'over'
    const spent = spentWindow(row)
    if (spent) emit({ type: 'quota', windows: [spent] })
    return emit({ type: 'turn-end', reason: 'error', error: apiError(row, textsOf(message.content).join('\n')) })
  }
  if (message.model === '<synthetic>') {
    // Written when a session that was cut off is resumed.
    if (state.turn !== 'over') endTurn(state, 'interrupted', emit)
    return
  }
  const messageId = stringOf(message.id ?? row.uuid)
  const isNewReply = messageId === null || messageId !== state.messageId
  if (isNewReply) {
    state.messageId = messageId
    if (state.turn === 'over') emit({ type: 'wake', cause: 'other' })
    state.turn = 'open'
    emit({ type: 'model-call' })
  }
  noteUsage(state, row, message, isNewReply, emit)
  noteReplyTokens(row, emit)
  const text = textsOf(message.content).join('\n')
  const speaks = text.trim() !== '' && text !== '(no content)'
  if (speaks) emit({ type: 'text', text })
  if (noteTools(state, row, message.content, emit)) state.turn = 'open'
  // Each row of a reply repeats its stop reason, the rows of its reasoning included.
  else if (speaks && (message.stop_reason === 'end_turn' || message.stop_reason === 'stop_sequence'))
    endTurn(state, 'finished', emit)
}

function noteUsage(state: State, row: JsonObject, message: JsonObject, isNewReply: boolean, emit: Emit): void {
  const usage = lastRequestOf(objectOf(message.usage))
  const used =
    (numberOf(usage.input_tokens) ?? 0) +
    (numberOf(usage.cache_creation_input_tokens) ?? 0) +
    (numberOf(usage.cache_read_input_tokens) ?? 0)
  if (used <= 0 || (!isNewReply && used === state.usedTokens)) return
  state.peak = Math.max(state.peak, used)
  if (isNewReply) state.held = Math.max(state.held, Math.min(used, state.usedTokens))
  state.usedTokens = used
  // Only the requested name shows the `[1m]` that widens the window.
  const requested = stringOf(row.requestedModel)
  const answered = stringOf(message.model) ?? ''
  const wide = requested === null ? state.model === `${answered}[1m]` : requested.endsWith('[1m]')
  noteModel(state, wide ? `${answered}[1m]` : answered, emit)
  emit({ type: 'usage', usedTokens: used })
}

/** A reply that took several requests, as with an advisor, reports their sum. The context is that of the last own one. */
function lastRequestOf(usage: JsonObject): JsonObject {
  const own = listOf(usage.iterations)
    .map(objectOf)
    .findLast(({ type }) => type !== 'advisor_message' && type !== 'compaction')
  return own ?? usage
}

function noteModel(state: State, model: string, emit: Emit): void {
  if (model !== state.model && model !== '') {
    if (state.model !== undefined) Object.assign(state, { peak: state.usedTokens, held: 0 })
    emit({ type: 'details', details: { model: (state.model = model) } })
  }
  const limit = modelLimit(model, state.version, state)
  if (limit.why === state.limitWhy) return
  state.limitWhy = limit.why
  emit({ type: 'limit', ...limit })
}

function systemRow(state: State, row: JsonObject, emit: Emit): void {
  if (row.subtype === 'compact_boundary') {
    const { trigger, postTokens } = objectOf(row.compactMetadata)
    state.usedTokens = 0
    emit({ type: 'compaction', trigger: trigger === 'manual' ? 'manual' : 'auto', usedTokens: numberOf(postTokens) })
  } else if (closesTurn(row.subtype, state.turn)) endTurn(state, 'finished', emit)
}

function closesTurn(subtype: unknown, turn: State['turn']): boolean {
  if (turn === 'over') return false
  // A hook that blocks too often is overridden, with only a notice to show for it.
  return subtype === 'turn_duration' || subtype === (turn === 'blocked' ? 'informational' : 'stop_hook_summary')
}

function attachmentRow(state: State, row: JsonObject, emit: Emit): void {
  const attachment = objectOf(row.attachment)
  if (attachment.type === 'model') {
    const model = stringOf(objectOf(attachment.identity).modelId)
    if (model !== null) noteModel(state, model, emit)
  } else if (attachment.type === 'max_turns_reached') halt(state, 'It reached its limit of turns', emit)
  else if (attachment.type === 'budget_usd') state.budget = numberOf(attachment.total) ?? undefined
  else if (attachment.type === 'queued_command') {
    // What arrives in mid-turn, from the user or from a background task, is handed to the model this way.
    userRow(state, { ...attachment, uuid: row.uuid }, attachment.prompt, emit)
  }
}
