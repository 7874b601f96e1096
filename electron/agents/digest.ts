/** Folds one source's events into what its session is doing now. Plain JSON of bounded size, with masked text. */
import type { ContextSample } from '../../shared/audit.ts'
import type { Position, SessionDetails, SessionEvent, Tool, Trimming, TurnError } from '../../shared/events.ts'
import { detached, excerpt } from '../../shared/excerpt.ts'
import { unreachable } from '../../shared/exhaustive.ts'
import type { LimitSource } from '../../shared/vocabulary.ts'
import { closingQuestion } from './closing-question.ts'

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
}

export type TurnState = Mark &
  ({ phase: 'running' | 'finished' | 'interrupted' | 'exited' } | { phase: 'error'; error: TurnError })

export interface Digest {
  sessionId: string | null
  parentId: string | null
  /** A sub-agent's name. */
  name: string | null
  details: SessionDetails
  startedAt: number | null
  /** The newest event that shows progress. */
  last: Mark | null
  lastPromptAt: number | null
  /** Null before the first turn. Its mark is where that phase began. */
  turn: TurnState | null
  /** Calls of this turn that have no result yet, oldest first. */
  calls: OpenCall[]
  asked: (Mark & { about: 'approval' | 'question'; request: string; outlastsTurn: boolean }) | null
  /** The model's latest words, unless a call or a prompt came after them. */
  said: (Mark & { text: string; question: string | null }) | null
  usage: (Mark & { usedTokens: number }) | null
  limit: { limitTokens: number; source: LimitSource; why: string } | null
  trimming: Trimming | null
  /** Usage since the last compaction, newest last. */
  growth: ContextSample[]
  /** When the latest automatic compactions that replaced history happened. */
  compactedAt: number[]
  /** The same command failing the same way, with no other command or edit between. */
  failing: (Mark & { command: string; output: string; count: number; since: number }) | null
}

const maxCalls = 50
const maxSamples = 20

export function emptyDigest(): Digest {
  return {
    sessionId: null,
    parentId: null,
    name: null,
    details: {},
    startedAt: null,
    last: null,
    lastPromptAt: null,
    turn: null,
    calls: [],
    asked: null,
    said: null,
    usage: null,
    limit: null,
    trimming: null,
    growth: [],
    compactedAt: [],
    failing: null,
  }
}

export function digestEvent(digest: Digest, event: SessionEvent): void {
  const mark = { at: event.at, position: event.position }
  if (event.at > 0) digest.startedAt ??= event.at
  switch (event.type) {
    case 'session':
      digest.sessionId = event.sessionId
      digest.parentId = event.parentId
      digest.name = event.name === undefined ? null : excerpt(event.name, 60)
      return
    case 'details':
      digest.details = { ...digest.details, ...maskedDetails(event.details) }
      return
    case 'limit':
      digest.limit = { limitTokens: event.limitTokens, source: event.source, why: event.why }
      return
    case 'usage':
      noteUsage(digest, mark, event.usedTokens)
      return
    case 'prompt':
      Object.assign(digest, { calls: [], asked: null, said: null, failing: null, lastPromptAt: event.at })
      digest.turn = { ...mark, phase: 'running' }
      break
    case 'wake':
      digest.said = null
      resume(digest, mark)
      break
    case 'model-call':
      // Agents also call the model between turns, to name a session or to compact it.
      if (digest.turn === null) resume(digest, mark)
      break
    case 'text':
      digest.said = { ...mark, text: excerpt(event.text), question: closingQuestion(event.text) }
      if (digest.turn === null) resume(digest, mark)
      break
    case 'tool-start':
      if (event.byUser) break
      digest.said = null
      digest.calls = keepLast(digest.calls, { ...mark, callId: event.callId, ...describe(event.tool) }, maxCalls)
      resume(digest, mark)
      break
    case 'tool-end':
      endCall(digest, event, mark)
      break
    case 'asked':
      digest.asked = {
        ...mark,
        about: event.about,
        request: excerpt(event.request),
        outlastsTurn: !!event.outlastsTurn,
      }
      break
    case 'answered':
      digest.asked = null
      break
    case 'compaction':
      noteCompaction(digest, event, mark)
      break
    case 'turn-end':
      digest.turn =
        event.reason === 'error'
          ? { ...mark, phase: 'error', error: { ...event.error, message: excerpt(event.error.message) } }
          : { ...mark, phase: event.reason }
      digest.calls = []
      digest.failing = null
      if (!digest.asked?.outlastsTurn) digest.asked = null
      break
    case 'exit':
      Object.assign(digest, { calls: [], asked: null })
      digest.turn = { ...mark, phase: 'exited' }
      break
    default:
      unreachable(event)
  }
  digest.last = mark
}

function resume(digest: Digest, mark: Mark): void {
  if (digest.turn?.phase !== 'running') digest.turn = { ...mark, phase: 'running' }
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

function endCall(digest: Digest, { callId, result }: SessionEvent & { type: 'tool-end' }, mark: Mark): void {
  const call = digest.calls.find((open) => open.callId === callId)
  if (!call) return
  digest.calls = digest.calls.filter((open) => open !== call)
  if (call.kind !== 'shell') {
    if (call.kind === 'edit' && result.outcome === 'ok') digest.failing = null
  } else if (result.outcome === 'error') {
    // Times and counters differ between runs that fail in the same way.
    const output = excerpt(result.output.slice(-300).replace(/\d+/g, '0'), 300)
    const same = digest.failing?.command === call.subject && digest.failing.output === output ? digest.failing : null
    digest.failing = {
      ...mark,
      command: call.subject,
      output,
      count: (same?.count ?? 0) + 1,
      since: same?.since ?? mark.at,
    }
  } else digest.failing = null
}

function noteUsage(digest: Digest, mark: Mark, usedTokens: number): void {
  if (usedTokens === digest.usage?.usedTokens) return
  digest.usage = { ...mark, usedTokens }
  digest.growth = keepLast(digest.growth, { at: mark.at, usedTokens }, maxSamples)
}

function noteCompaction(digest: Digest, event: SessionEvent & { type: 'compaction' }, mark: Mark): void {
  if (event.trimming) digest.trimming = event.trimming
  else {
    digest.growth = []
    digest.usage = null
    if (event.trigger === 'auto') digest.compactedAt = keepLast(digest.compactedAt, event.at, maxSamples)
  }
  if (event.usedTokens !== null) noteUsage(digest, mark, event.usedTokens)
}
