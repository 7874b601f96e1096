/** Folds one source's events into what its session is doing now. Plain JSON of bounded size, with masked text. */
import { crc32 } from 'node:zlib'
import type { ContextSample } from '../../shared/audit.ts'
import type {
  AssignmentStatus,
  Position,
  QuotaWindow,
  SessionDetails,
  SessionEvent,
  Tool,
  ToolResult,
  Trimming,
  TurnError,
} from '../../shared/events.ts'
import { detached, excerpt, proseExcerpt } from '../../shared/excerpt.ts'
import { unreachable } from '../../shared/exhaustive.ts'
import type { LimitSource } from '../../shared/vocabulary.ts'
import { type BackgroundWork, withResult } from './background.ts'
import { type Ending, readEnding } from './ending.ts'
import { isQuestion } from './ending-sentences.ts'
import type { TurnFacts } from './ending-signs.ts'
import { optionsOf } from './questions.ts'

/** Claude Code puts this before every plan that it carries into a new session, so it tells none of them apart. */
const planPreamble = /^Implement the following plan:\s+(?:# Plan ?: )?/

/** What a session with no title of its own goes by. */
export function promptTitle(prompt: string): string {
  return proseExcerpt(prompt.replace(planPreamble, ''), 120)
}

export interface Mark {
  at: number
  position: Position
}

export interface OpenCall extends Mark {
  callId: string
  kind: Tool['kind']
  /** The command, files, task or question. */
  subject: string
  /** The agent's own name for a tool of kind `other`. */
  name: string | null
  /** A question's. */
  options?: string[]
  /** When the latest of the calls before it ended, and its own turn may have come. */
  reachedAt?: number
}

export type TurnState = Mark &
  (
    | { phase: 'running' | 'finished' | 'interrupted' | 'exited' }
    | { phase: 'error'; error: TurnError }
    | { phase: 'halted'; why: string }
  )

export interface Situation {
  sessionId: string | null
  parentId: string | null
  /** The session whose worker it is. */
  foremanId: string | null
  /** What a worker last made of its issue. */
  assignment: (Mark & { status: AssignmentStatus; note: string | null }) | null
  /** A sub-agent's name. */
  name: string | null
  /** Equal in a session and the forks that copied it. */
  firstPromptId: string | null
  forkedFrom: string | null
  /** Its file says that it began as a copy. */
  copied: boolean
  continuedIn: string | null
  details: SessionDetails
  startedAt: number | null
  /** The newest event that shows progress. */
  last: Mark | null
  firstPrompt: string | null
  /** A checksum of the whole of it, since the prompts of a batch often begin alike. */
  firstPromptSum: number | null
  lastPromptAt: number | null
  /** Null before the first turn. Its mark is where that phase began. */
  turn: TurnState | null
  /** How the latest turn ended, which an exit does not change. Null while it runs. */
  lastEnd: TurnState | null
  /** A call of this turn that was not allowed, unless one like it succeeded afterwards. */
  refused: OpenCall | null
  /** Calls of this turn that have no result yet, oldest first. */
  calls: OpenCall[]
  lastResultAt: number | null
  background: BackgroundWork<OpenCall>[]
  asked:
    | (Mark & {
        about: 'approval' | 'question'
        request: string
        outlastsTurn: boolean
        options?: string[]
        callId?: string
      })
    | null
  thisTurn: TurnFacts
  /** The model's latest words, unless a call or a prompt came after them. */
  said: (Mark & { text: string; ending: Ending | null }) | null
  usage: (Mark & { usedTokens: number }) | null
  limit: { limitTokens: number; source: LimitSource; why: string } | null
  quotas: (QuotaWindow & { at: number })[]
  trimming: Trimming | null
  /** Usage since the last compaction, newest last. */
  growth: ContextSample[]
  /** When the latest automatic compactions that replaced history happened. */
  compactedAt: number[]
  /** The provider has refused each request `since` then, and the agent tries again at `until`. */
  retry?: Mark & { error: string; since: number; until: number }
  /** The same command failing the same way, with no other command or edit between. */
  failing: (Mark & { command: string; output: string; count: number; since: number }) | null
}

const maxCalls = 50
const maxSamples = 20
const maxWindows = 8
/** A call that the model got wrong, or that an interrupt cut off, never runs either, though nothing forbade it. */
const notForbidden = /^(<tool_use_error>(?!.*(no such tool|permission|denied))|failed to parse|The user doesn't want)/i

export function emptySituation(): Situation {
  return {
    sessionId: null,
    parentId: null,
    foremanId: null,
    assignment: null,
    name: null,
    firstPromptId: null,
    forkedFrom: null,
    copied: false,
    continuedIn: null,
    details: {},
    startedAt: null,
    last: null,
    firstPrompt: null,
    firstPromptSum: null,
    lastPromptAt: null,
    turn: null,
    lastEnd: null,
    refused: null,
    calls: [],
    lastResultAt: null,
    background: [],
    asked: null,
    thisTurn: { answersQuestion: false, edited: false, lastCallFailed: false },
    said: null,
    usage: null,
    limit: null,
    quotas: [],
    trimming: null,
    growth: [],
    compactedAt: [],
    failing: null,
  }
}

export function updateSituation(situation: Situation, event: SessionEvent): void {
  const mark = { at: event.at, position: event.position }
  if (event.at > 0) situation.startedAt ??= event.at
  switch (event.type) {
    case 'session':
      situation.sessionId = event.sessionId
      situation.parentId = event.parentId
      situation.foremanId = event.foremanId ?? null
      situation.forkedFrom = event.forkedFrom ?? null
      situation.copied = event.copied ?? event.forkedFrom !== undefined
      situation.name = event.name === undefined ? null : excerpt(event.name, 60)
      return
    case 'details':
      situation.details = { ...situation.details, ...maskedDetails(event.details) }
      return
    case 'limit':
      situation.limit = { limitTokens: event.limitTokens, source: event.source, why: event.why }
      return
    case 'usage':
      noteUsage(situation, mark, event.usedTokens)
      return
    case 'relayed':
    case 'spend':
      return
    case 'quota': {
      const others = situation.quotas.filter(({ name }) => !event.windows.some((window) => window.name === name))
      situation.quotas = [...others, ...event.windows.map((window) => ({ ...window, at: event.at }))].slice(-maxWindows)
      return
    }
    case 'rewind':
      Object.assign(situation, { calls: [], asked: null, said: null, failing: null })
      break
    case 'continued':
      Object.assign(situation, { calls: [], asked: null, continuedIn: event.sessionId })
      situation.turn = { ...mark, phase: 'exited' }
      break
    case 'prompt':
      if (situation.lastPromptAt === null && !event.inherited) situation.firstPromptId = event.id
      situation.continuedIn = null
      Object.assign(situation, { calls: [], asked: null, said: null, failing: null, lastEnd: null, refused: null })
      // A prompt in mid-turn steers the same run.
      if (situation.turn?.phase !== 'running') situation.background = []
      situation.thisTurn = { answersQuestion: isQuestion(event.text.slice(-200)), edited: false, lastCallFailed: false }
      situation.lastPromptAt = event.at
      situation.turn = { ...mark, phase: 'running' }
      situation.firstPromptSum ??= crc32(event.text)
      situation.firstPrompt ||= promptTitle(event.text)
      break
    case 'wake':
      // The model is told what was killed, and has the last word.
      situation.background = situation.background.filter(({ state }) => state !== 'killed')
      situation.said = null
      resume(situation, mark)
      break
    case 'model-call':
      // A reply shows that the limit no longer holds.
      if (situation.quotas.length > 0) situation.quotas = situation.quotas.filter(({ usedShare }) => usedShare < 1)
      // Agents also call the model between turns, to name a session or to compact it.
      if (situation.turn === null) resume(situation, mark)
      break
    case 'retry': {
      const { retry, last } = situation
      const since = retry && retry.at === last?.at ? retry.since : event.at
      situation.retry = { ...mark, error: excerpt(event.error), since, until: event.at + event.delay }
      break
    }
    case 'text':
      situation.said = { ...mark, ...readReply(event.text, situation.thisTurn) }
      if (situation.turn === null) resume(situation, mark)
      break
    case 'tool-start':
      if (event.byUser) break
      situation.said = null
      situation.calls = keepLast(
        event.restated ? situation.calls.filter(({ callId }) => callId !== event.callId) : situation.calls,
        { ...mark, callId: event.callId, ...describe(event.tool), ...optionsOf(event) },
        maxCalls,
      )
      resume(situation, mark)
      break
    case 'tool-end':
      endCall(situation, event, mark)
      break
    case 'asked':
      situation.asked = {
        ...mark,
        about: event.about,
        request: excerpt(event.request),
        outlastsTurn: !!event.outlastsTurn,
        options: situation.calls.at(-1)?.options,
        ...(event.callId !== undefined && { callId: event.callId }),
      }
      break
    case 'assignment':
      situation.assignment = { ...mark, status: event.status, note: event.note && excerpt(event.note) }
      break
    case 'answered':
      situation.asked = null
      break
    case 'compaction':
      noteCompaction(situation, event, mark)
      break
    case 'turn-end':
      situation.turn = situation.lastEnd = endOf(event, mark)
      situation.calls = []
      situation.failing = null
      if (!situation.asked?.outlastsTurn) situation.asked = null
      break
    case 'exit':
      situation.calls = []
      if (!situation.asked?.outlastsTurn) situation.asked = null
      situation.turn = { ...mark, phase: 'exited' }
      break
    default:
      unreachable(event)
  }
  situation.last = mark
}

export function readReply(text: string, turn: TurnFacts): { text: string; ending: Ending | null } {
  return text === '' ? { text, ending: null } : { text: proseExcerpt(text), ending: readEnding(text, turn) }
}

function resume(situation: Situation, mark: Mark): void {
  if (situation.turn?.phase !== 'running') situation.turn = { ...mark, phase: 'running' }
  situation.lastEnd = null
}

function endOf(event: SessionEvent & { type: 'turn-end' }, mark: Mark): TurnState {
  if (event.reason === 'error')
    return { ...mark, phase: 'error', error: { ...event.error, message: excerpt(event.error.message) } }
  return event.reason === 'halted' ? { ...mark, phase: 'halted', why: event.why } : { ...mark, phase: event.reason }
}

/** Some formats write no end of turn, so a reply with no call after it may be the end. */
export function spokeLast(situation: Situation): boolean {
  return situation.said !== null && situation.calls.length === 0
}

function keepLast<Item>(items: Item[], item: Item, most: number): Item[] {
  return [...items.slice(1 - most), item]
}

function maskedDetails(details: SessionDetails): SessionDetails {
  const { title, remote } = details
  return {
    ...details,
    ...(title !== undefined && { title: excerpt(title, 120) }),
    ...(remote !== undefined && { remote: detached(remote.replace(/^(https?:\/\/)[^/]*@/i, '$1')) }),
  }
}

function describe(tool: Tool): Pick<OpenCall, 'kind' | 'subject' | 'name'> {
  switch (tool.kind) {
    case 'shell':
      return { kind: tool.kind, subject: excerpt(tool.command), name: null }
    case 'edit':
      return { kind: tool.kind, subject: excerpt(tool.files.map(({ path }) => path).join(', ')), name: null }
    case 'spawn':
      return { kind: tool.kind, subject: excerpt(tool.task), name: null }
    case 'question':
      return { kind: tool.kind, subject: excerpt(tool.question), name: null }
    case 'other':
      return { kind: tool.kind, subject: excerpt(tool.subject ?? ''), name: excerpt(tool.name, 60) }
    default:
      return unreachable(tool)
  }
}

function endCall(situation: Situation, { callId, result }: SessionEvent & { type: 'tool-end' }, mark: Mark): void {
  const call = situation.calls.find((open) => open.callId === callId)
  situation.background = withResult(situation.background, call, { callId, result }, situation.lastEnd !== null)
  if (!call) return
  const place = situation.calls.indexOf(call)
  const behind = situation.calls.slice(place + 1).map((open) => ({ ...open, reachedAt: mark.at }))
  situation.calls = [...situation.calls.slice(0, place), ...behind]
  situation.lastResultAt = mark.at
  noteRefusal(situation, call, result)
  situation.thisTurn.lastCallFailed = result.outcome === 'error' || result.outcome === 'refused'
  situation.thisTurn.edited ||= call.kind === 'edit' && result.outcome === 'ok'
  if (call.kind !== 'shell') {
    if (call.kind === 'edit' && result.outcome === 'ok') situation.failing = null
  } else if (result.outcome === 'error') {
    // Times and counters differ between runs that fail in the same way.
    const output = excerpt(result.output.slice(-300).replace(/\d+/g, '0'), 300)
    const same =
      situation.failing?.command === call.subject && situation.failing.output === output ? situation.failing : null
    situation.failing = {
      ...mark,
      command: call.subject,
      output,
      count: (same?.count ?? 0) + 1,
      since: same?.since ?? mark.at,
    }
  } else situation.failing = null
}

function noteRefusal(situation: Situation, call: OpenCall, { outcome, output }: ToolResult): void {
  const { refused } = situation
  if (outcome === 'refused' && !notForbidden.test(output)) situation.refused = call
  else if (refused && outcome === 'ok') {
    const alike = call.kind === refused.kind && call.name === refused.name
    if (alike || (call.kind === 'edit' && refused.kind !== 'shell')) situation.refused = null
  }
}

function noteUsage(situation: Situation, mark: Mark, usedTokens: number): void {
  if (usedTokens === situation.usage?.usedTokens) return
  situation.usage = { ...mark, usedTokens }
  situation.growth = keepLast(situation.growth, { at: mark.at, usedTokens }, maxSamples)
}

function noteCompaction(situation: Situation, event: SessionEvent & { type: 'compaction' }, mark: Mark): void {
  if (event.trimming) situation.trimming = event.trimming
  else {
    situation.growth = []
    situation.usage = null
    if (event.trigger === 'auto') situation.compactedAt = keepLast(situation.compactedAt, event.at, maxSamples)
  }
  if (event.usedTokens !== null) noteUsage(situation, mark, event.usedTokens)
}
