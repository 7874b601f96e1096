/** Folds one source's events into what the audit needs of them. Plain JSON, bounded for each turn. */
import type { Pressure } from '../../../shared/audit.ts'
import type { SessionEvent, ToolResult } from '../../../shared/events.ts'
import { detached, excerpt } from '../../../shared/excerpt.ts'
import { unreachable } from '../../../shared/exhaustive.ts'
import { type Account, addToAccount } from './account.ts'
import { intentOf, stepsOf, type Intent } from './calls.ts'
import { endingOf } from './commands/status.ts'
import type { Workspace } from './edits.ts'
import { type PromptReading, readPrompt } from './language/prompt.ts'
import { type Reaction, reactionIn } from './language/reaction.ts'
import { addDeclaration, addRemark, addStatement, type LastWords, maskedEnds } from './last-words.ts'
import { emptyPressure, noteUsage } from './pressure.ts'
import { addRan, type Asked, askedIn, type CommandLog } from './ran.ts'
import { addStep, type Mark, type Step, type StepBody } from './steps.ts'

export interface LedgerTurn extends Mark {
  /** Null for work that came before any prompt, as in a session that continues another. */
  prompt: PromptReading | null
  promptId: string | null
  /** What its prompt sets as the check, or that it takes the check back. */
  doneWhen?: Asked | 'dropped'
  /** How the agent's first words took the prompt. Absent until it has spoken. */
  reaction?: Reaction | null
  /** What the agent said of the fault, where the prompt may have reported one. */
  account?: Account
  endedAt: number
  /** When a sub-agent ended it. It can be woken and end it again. */
  returns?: number[]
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

export interface Ledger extends Workspace, CommandLog {
  turns: LedgerTurn[]
  source: string
  /** The sources that came before `source`, each with the `order` of its last event. */
  earlier: { source: string; until: number }[]
  sessionId: string | null
  parentId: string | null
  name: string | null
  spawnCallId: string | null
  startedAt: number | null
  /** The time of the newest event. It never goes back. */
  at: number
  events: number
  prompts: number
  /** Whether it has started a sub-agent. */
  delegates: boolean
  /** Whether the agent has recorded the end of the last turn. */
  stopped: boolean
  /** Of the last turn. */
  said: LastWords | null
  calls: OpenCall[]
  /** How the latest call ended whose result was written before the call itself, as Claude Code sometimes does. */
  early: (Pick<ToolResult, 'outcome' | 'exitCode'> & { callId: string }) | null
  pressure: Pressure
  /** The sub-agents whose calls this source repeats. */
  relayed?: Ledger[]
}

type EventOf<Type> = SessionEvent & { type: Type }

const maxCalls = 60

export function emptyLedger(): Ledger {
  return {
    source: '',
    earlier: [],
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
    prompts: 0,
    delegates: false,
    stopped: false,
    said: null,
    calls: [],
    early: null,
    pressure: emptyPressure(),
  }
}

/** `checks` are the user's own commands that count as tests. */
export function recordEvent(ledger: Ledger, event: SessionEvent, options: { checks: readonly string[] }): void {
  if (event.position.source !== ledger.source) {
    if (ledger.events > 0) ledger.earlier.push({ source: ledger.source, until: ledger.events })
    ledger.source = event.position.source
  }
  ledger.events++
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
      startTurn(ledger, event)
      break
    case 'wake':
      settle(ledger)
      if (event.cause === 'hook' && ledger.stopped) ledger.turns.at(-1)?.returns?.pop()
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
      endRelay(ledger, event)
      break
    case 'relayed':
      recordEvent(relayedLedger(ledger, event), { ...event.event, at: ledger.at, position: event.position }, options)
      break
    case 'assignment':
      if (event.status !== 'done') break
      settle(ledger)
      addDeclaration(turnOf(ledger, event).steps, markOf(ledger, event))
      break
    case 'compaction':
      noteCompaction(ledger, event)
      break
    case 'rewind': {
      settle(ledger)
      const isTarget = ({ promptId }: LedgerTurn): boolean => promptId === event.promptId
      const target = ledger.turns.findLast(isTarget)
      const since = target && { at: target.at, order: target.order }
      if (since) addStep(turnOf(ledger, event).steps, { ...markOf(ledger, event), kind: 'rewind', since })
      break
    }
    case 'turn-end':
    case 'continued':
    case 'exit': {
      settle(ledger)
      const turn = ledger.turns.at(-1)
      if (turn && ledger.parentId !== null && !ledger.stopped) (turn.returns ??= []).push(ledger.at)
      ledger.stopped = true
      break
    }
    case 'quota':
    case 'retry':
    case 'spend':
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

function startTurn(ledger: Ledger, event: SessionEvent): LedgerTurn {
  const [prompt, promptId] = event.type === 'prompt' ? [readPrompt(event.text), event.id] : [null, null]
  const counts = { llmCalls: 0, agentSpawns: 0, compactions: 0, shellCommands: 0 }
  const turn: LedgerTurn = { ...markOf(ledger, event), prompt, promptId, endedAt: ledger.at, steps: [], ...counts }
  // A sub-agent's prompts are another agent's words.
  const doneWhen = event.type === 'prompt' && ledger.parentId === null && askedIn(event.text, ledger.cwd, ledger)
  if (doneWhen) turn.doneWhen = doneWhen
  ledger.turns.push(turn)
  if (prompt) ledger.prompts++
  ledger.stopped = false
  return turn
}

function turnOf(ledger: Ledger, event: SessionEvent): LedgerTurn {
  return ledger.turns.at(-1) ?? startTurn(ledger, event)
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
  if (ledger.said) addRemark(turn.steps, ledger.said)
  ledger.said = { ...markOf(ledger, event), text: maskedEnds(text), interim: false }
  if (ledger.parentId === null && (turn.prompt?.fault !== undefined || turn.reaction))
    turn.account = addToAccount(turn.account ?? {}, ledger.said, turn.steps)
}

/** Replaces the turn's statement with its latest words. */
function settle(ledger: Ledger): void {
  const turn = ledger.turns.at(-1)
  if (turn && ledger.said) addStatement(turn.steps, ledger.said)
  ledger.said = null
}

function startCall(ledger: Ledger, event: EventOf<'tool-start'>, checks: readonly string[]): void {
  const { tool, callId, byUser } = event
  const turn = turnOf(ledger, event)
  if (!byUser) {
    turn.endedAt = ledger.at
    ledger.stopped = false
    // Ticking off a to-do list after the summary does not take the summary back.
    if (ledger.said && !(tool.kind === 'other' && /todo|plan|task_?update/i.test(tool.name))) ledger.said.interim = true
    if (tool.kind === 'shell' && !event.restated) turn.shellCommands++
  }
  const intent = intentOf(tool, ledger, checks)
  if (!intent && tool.kind !== 'spawn') return
  const mark = markOf(ledger, event)
  if (tool.kind === 'spawn') {
    turn.agentSpawns++
    ledger.delegates = true
    const agent = tool.agent === null ? null : excerpt(tool.agent, 60)
    const task = excerpt(tool.task, 160)
    addStep(turn.steps, { ...mark, kind: 'spawn', callId, agent, task, childId: null })
  }
  if (ledger.calls.length >= maxCalls) ledger.calls.shift()
  ledger.calls.push({ ...mark, callId, turn: ledger.turns.length - 1, intent })
  if (ledger.early?.callId === callId) endCall(ledger, { callId, result: { ...ledger.early, output: '' } })
}

function endCall(ledger: Ledger, { callId, result }: Pick<EventOf<'tool-end'>, 'callId' | 'result'>): void {
  const index = ledger.calls.findLastIndex((call) => call.callId === callId)
  const call = ledger.calls[index]
  ledger.early = call ? null : { callId, outcome: result.outcome, exitCode: result.exitCode }
  if (!call) return
  if (result.outcome !== 'background') ledger.calls.splice(index, 1)
  const turn = ledger.turns[call.turn]
  if (turn) addResult(turn, call, result, ledger)
  const { at, order, line, offset, intent } = call
  if (!intent?.programs || result.outcome === 'refused') return
  const ending = endingOf(intent.programs, result, { cwd: null, root: ledger.cwd })
  addRan(ledger, { at, order, line, offset, ...ending }, ledger.parentId !== null)
}

function relayedLedger(ledger: Ledger, { childId, spawnCallId }: EventOf<'relayed'>): Ledger {
  const known = ledger.relayed?.findLast((child) => child.spawnCallId === spawnCallId)
  if (known) return known
  const spawn = ledger.turns.at(-1)?.steps.findLast((step) => step.kind === 'spawn' && step.callId === spawnCallId)
  const name = spawn?.kind === 'spawn' ? spawn.agent : null
  const child = { ...emptyLedger(), sessionId: childId, parentId: ledger.sessionId, cwd: ledger.cwd, name, spawnCallId }
  ;(ledger.relayed ??= []).push(child)
  return child
}

/** A sub-agent's report is its last words. One that goes on in the background is no longer repeated, so its record is partial. */
function endRelay(ledger: Ledger, event: EventOf<'tool-end'>): void {
  const child = ledger.relayed?.findLast(({ spawnCallId }) => spawnCallId === event.callId)
  if (!child) return
  if (event.result.outcome === 'background') ledger.relayed = ledger.relayed?.filter((each) => each !== child)
  recordEvent(child, { ...event, type: 'text', text: event.result.output }, { checks: [] })
  settle(child)
  child.stopped = true
}

function addResult(turn: LedgerTurn, call: OpenCall, result: ToolResult, workspace: Workspace): void {
  const { at, order, line, offset, intent } = call
  if (!intent) {
    const spawn = turn.steps.findLast((step) => step.order === order)
    if (spawn?.kind === 'spawn') spawn.childId = result.childId ?? spawn.childId
    if (result.outcome !== 'refused') return
    turn.agentSpawns--
  }
  const bodies = intent ? stepsOf(intent, result, workspace) : []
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
  if (event.trimming.userWordsDropped) pressure.userWordsDroppedInTurn ??= ledger.prompts
}
