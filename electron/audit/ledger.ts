/** Folds one source's events into what the audit needs of them. Plain JSON with masked text, bounded for each turn. */
import type { Pressure } from '../../shared/audit.ts'
import type { SessionEvent } from '../../shared/events.ts'
import { detached, excerpt, passage } from '../../shared/excerpt.ts'
import { unreachable } from '../../shared/exhaustive.ts'
import { intentOf, stepsOf, type Intent, type Workspace } from './calls.ts'
import { readPrompt, type PromptReading } from './language/prompt.ts'
import { reactionIn, type Reaction } from './language/reaction.ts'
import { readStatement } from './language/statement.ts'
import { emptyPressure, noteUsage } from './pressure.ts'
import { addStep, type Mark, type Step, type StepBody } from './steps.ts'

export interface LedgerTurn extends Mark {
  /** Null for work that came before any prompt, as in a session that continues another. */
  prompt: PromptReading | null
  promptId: string | null
  /** How the agent's first words took the prompt. Absent until it has spoken. */
  reaction?: Reaction | null
  endedAt: number
  steps: Step[]
  llmCalls: number
  agentSpawns: number
  compactions: number
  shellCommands: number
}

interface OpenCall extends Mark {
  callId: string
  turn: number
  /** Null for a sub-agent, whose step is there from the start. */
  intent: Intent | null
}

export interface Ledger extends Workspace {
  source: string
  sessionId: string | null
  parentId: string | null
  name: string | null
  spawnCallId: string | null
  startedAt: number | null
  /** The time of the newest event. It never goes back. */
  at: number
  events: number
  turns: LedgerTurn[]
  /** Whether the agent has recorded the end of the last turn. */
  stopped: boolean
  /** The latest words of the last turn. They are read only if no others follow. */
  said: (Mark & { text: string; interim: boolean }) | null
  calls: OpenCall[]
  pressure: Pressure
}

type EventOf<Type> = SessionEvent & { type: Type }

const maxCalls = 60
const saidHead = 3500
const saidTail = 1500

export function emptyLedger(): Ledger {
  return {
    source: '',
    sessionId: null,
    parentId: null,
    name: null,
    spawnCallId: null,
    cwd: null,
    created: [],
    startedAt: null,
    at: 0,
    events: 0,
    turns: [],
    stopped: false,
    said: null,
    calls: [],
    pressure: emptyPressure(),
  }
}

/** `checks` are the user's own commands that count as tests. */
export function recordEvent(ledger: Ledger, event: SessionEvent, options: { checks: readonly string[] }): void {
  if (ledger.events++ === 0) ledger.source = event.position.source
  if (event.at > ledger.at) ledger.at = event.at
  if (event.at > 0) ledger.startedAt ??= event.at
  switch (event.type) {
    case 'session':
      ledger.sessionId = event.sessionId
      ledger.parentId = event.parentId
      ledger.name = event.name === undefined ? null : excerpt(event.name, 60)
      ledger.spawnCallId = event.spawnCallId ?? null
      break
    case 'details':
      if (event.details.cwd !== undefined) ledger.cwd ??= detached(event.details.cwd)
      break
    case 'prompt':
      settle(ledger)
      startTurn(ledger, event, readPrompt(event.text), event.id)
      break
    case 'wake':
      settle(ledger)
      ledger.stopped = false
      break
    case 'model-call':
      turnOf(ledger, event).llmCalls++
      break
    case 'usage':
      noteUsage(ledger.pressure, ledger.at, event.usedTokens)
      break
    case 'limit':
      ledger.pressure.limitTokens = event.limitTokens
      break
    case 'text':
      noteText(ledger, event)
      break
    case 'tool-start':
      startCall(ledger, event, options.checks)
      break
    case 'tool-end':
      endCall(ledger, event)
      break
    case 'compaction':
      noteCompaction(ledger, event)
      break
    case 'turn-end':
    case 'exit':
      settle(ledger)
      ledger.stopped = true
      break
    case 'asked':
    case 'answered':
      break
    default:
      unreachable(event)
  }
}

/** The steps of a turn, with its last words once nothing shows that more will follow. */
export function stepsOfTurn(ledger: Ledger, turn: LedgerTurn): Step[] {
  const { said } = ledger
  if (turn !== ledger.turns.at(-1) || !said || said.interim) return turn.steps
  const steps = [...turn.steps]
  addStatement(steps, said)
  return steps
}

function markOf(ledger: Ledger, { position }: SessionEvent): Mark {
  return { at: ledger.at, order: ledger.events, line: position.line, offset: position.offset }
}

function startTurn(
  ledger: Ledger,
  event: SessionEvent,
  prompt: PromptReading | null,
  promptId: string | null,
): LedgerTurn {
  const counts = { llmCalls: 0, agentSpawns: 0, compactions: 0, shellCommands: 0 }
  const turn: LedgerTurn = { ...markOf(ledger, event), prompt, promptId, endedAt: ledger.at, steps: [], ...counts }
  ledger.turns.push(turn)
  ledger.stopped = false
  return turn
}

function turnOf(ledger: Ledger, event: SessionEvent): LedgerTurn {
  return ledger.turns.at(-1) ?? startTurn(ledger, event, null, null)
}

function noteText(ledger: Ledger, event: EventOf<'text'>): void {
  const { text } = event
  if (text.trim() === '') return
  const turn = turnOf(ledger, event)
  turn.endedAt = ledger.at
  if (turn.reaction === undefined) {
    // Words after a failed check of its own are about that check.
    const stumbled = turn.steps.some((step) => step.kind === 'check' && step.result === 'failed')
    turn.reaction = stumbled ? null : reactionIn(text)
  }
  const { line, offset } = event.position
  ledger.said = { at: ledger.at, order: ledger.events, line, offset, interim: false, text: maskedEnds(text) }
}

function maskedEnds(text: string): string {
  // The tail starts at a line, so that no secret is cut in two.
  const tailStart = text.length > saidHead + saidTail ? text.indexOf('\n', text.length - saidTail) : -1
  if (tailStart < 0) return passage(text, saidHead + saidTail)
  return `${closeFence(passage(text, saidHead))}\n${passage(text.slice(tailStart), saidTail)}`
}

function closeFence(text: string): string {
  return text.split('```').length % 2 === 0 ? `${text}\n\`\`\`` : text
}

/** Replaces the turn's statement with its latest words. */
function settle(ledger: Ledger): void {
  const turn = ledger.turns.at(-1)
  if (turn && ledger.said) addStatement(turn.steps, ledger.said)
  ledger.said = null
}

function addStatement(steps: Step[], { text, ...said }: NonNullable<Ledger['said']>): void {
  const earlier = steps.find((step) => step.kind === 'statement')
  if (earlier) steps.splice(steps.indexOf(earlier), 1)
  const statement = readStatement(text)
  // Acknowledging a hook or a notification does not take the report before it back.
  const { sentence, says } = earlier && statement.says.includes('aside') ? earlier : statement
  addStep(steps, { kind: 'statement', ...said, sentence, says })
}

function startCall(ledger: Ledger, event: EventOf<'tool-start'>, checks: readonly string[]): void {
  const { tool, callId, byUser } = event
  const turn = turnOf(ledger, event)
  if (!byUser) {
    turn.endedAt = ledger.at
    ledger.stopped = false
    // Ticking off a to-do list after the summary does not take the summary back.
    if (ledger.said && !(tool.kind === 'other' && /todo|plan|task_?update/i.test(tool.name))) ledger.said.interim = true
    if (tool.kind === 'shell') turn.shellCommands++
  }
  const intent = intentOf(tool, ledger, checks)
  if (!intent && tool.kind !== 'spawn') return
  const { at, order, line, offset } = markOf(ledger, event)
  if (tool.kind === 'spawn') {
    turn.agentSpawns++
    const agent = tool.agent === null ? null : excerpt(tool.agent, 60)
    const task = excerpt(tool.task, 160)
    addStep(turn.steps, { at, order, line, offset, kind: 'spawn', callId, agent, task, childId: null })
  }
  if (ledger.calls.length >= maxCalls) ledger.calls.shift()
  ledger.calls.push({ at, order, line, offset, callId, turn: ledger.turns.length - 1, intent })
}

function endCall(ledger: Ledger, { callId, result }: EventOf<'tool-end'>): void {
  const index = ledger.calls.findLastIndex((call) => call.callId === callId)
  const call = ledger.calls[index]
  const turn = call && ledger.turns[call.turn]
  if (!call || !turn) return
  if (result.outcome !== 'background') ledger.calls.splice(index, 1)
  const { at, order, line, offset, intent } = call
  if (!intent) {
    const spawn = turn.steps.findLast((step) => step.order === order)
    if (spawn?.kind === 'spawn') spawn.childId = result.childId ?? spawn.childId
    if (result.outcome !== 'refused') return
    turn.agentSpawns--
  }
  const bodies = intent ? stepsOf(intent, result, ledger) : []
  // A background command reports piece by piece. Each piece replaces the last, unless it tells less.
  const earlier = turn.steps.filter((step) => step.order === order)
  if (earlier.some(isDecided) && !bodies.some(isDecided)) return
  if (earlier.length > 0) turn.steps = turn.steps.filter((step) => step.order !== order)
  for (const body of bodies) addStep(turn.steps, { at, order, line, offset, ...body })
}

function isDecided(step: StepBody): boolean {
  return step.kind === 'check' && step.result !== 'unreadable'
}

function noteCompaction(ledger: Ledger, event: EventOf<'compaction'>): void {
  const { pressure } = ledger
  const turn = turnOf(ledger, event)
  turn.compactions++
  addStep(turn.steps, { ...markOf(ledger, event), kind: 'compaction', count: 1 })
  if (event.usedTokens !== null) noteUsage(pressure, ledger.at, event.usedTokens)
  if (!event.trimming) return
  pressure.peakHiddenShare = Math.max(pressure.peakHiddenShare ?? 0, event.trimming.hiddenShare)
  if (event.trimming.userWordsDropped)
    pressure.userWordsDroppedInTurn ??= ledger.turns.filter(({ prompt }) => prompt).length
}
