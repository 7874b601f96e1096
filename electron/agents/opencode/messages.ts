/** The events that a message stands for so far. Its rows change in place, so each event has a key that stays the same. */
import type { EventBody } from '../../../shared/events.ts'
import { type JsonObject, numberOf, objectOf, stringOf } from '../../../shared/json.ts'
import type { TokenParts } from '../../../shared/usage.ts'
import { blockOpening } from '../gate-message.ts'
import { providerError } from '../provider-error.ts'
import { limitOf } from './limits.ts'
import { resultOf, stopsTurn, toolOf } from './tools.ts'

export interface Message {
  id: string
  time: number
  fields: JsonObject
  parts: JsonObject[]
}

export interface KeyedEvent {
  key: string
  at: number
  event: EventBody
}

/** What a user's message asks for, which decides what the replies to it mean. */
export const requests = ['work', 'own-command', 'auto-compaction', 'manual-compaction'] as const
export type Request = (typeof requests)[number]

export function requestOf({ parts }: Message): Request {
  const compaction = parts.find((part) => part.type === 'compaction')
  if (compaction) return compaction.auto ? 'auto-compaction' : 'manual-compaction'
  const byUser = parts.some((part) => part.synthetic && part.text === 'The following tool was executed by the user')
  return byUser ? 'own-command' : 'work'
}

export function userEvents(message: Message): KeyedEvent[] {
  const { time: at, parts } = message
  if (requestOf(message) !== 'work') return []
  const text = parts.flatMap((part) => (part.synthetic || part.ignored ? [] : (stringOf(part.text) ?? []))).join('\n')
  // A fork gives its copies new ids and keeps their times.
  if (text !== '') return [{ key: 'prompt', at, event: { type: 'prompt', text, id: `opencode-${at}` } }]
  const wakes = parts.some((part) => !part.ignored)
  const cause = parts.some((part) => stringOf(part.text)?.startsWith(blockOpening)) ? 'hook' : 'other'
  return wakes ? [{ key: 'wake', at, event: { type: 'wake', cause } }] : []
}

export function replyEvents(message: Message, request: Request, lastModel: string | null): KeyedEvent[] {
  const { time, fields, parts } = message
  const completed = numberOf(fields.completed)
  const events: KeyedEvent[] = []
  const add = (key: string, at: number, event: EventBody): void => void events.push({ key, at, event })

  if (request !== 'own-command') add('call', time, { type: 'model-call' })
  const spent = {
    tokens: tokensOf(objectOf(fields.tokens)),
    parts: tokenParts(objectOf(fields.tokens)),
    model: stringOf(fields.model) ?? undefined,
    cost: numberOf(fields.cost) ?? 0,
  }
  if (completed !== null && spent.tokens > 0) add('spend', time, { type: 'spend', ...spent })
  if (fields.summary && !fields.errorName) {
    const trigger = request === 'manual-compaction' ? 'manual' : 'auto'
    if (completed !== null) add('compaction', completed, { type: 'compaction', trigger, usedTokens: null })
    return events
  }
  const agent = stringOf(fields.agent)
  if (agent !== null && /^\w[\w.-]*$/.test(agent))
    add('agent', time, { type: 'details', details: { permissions: ['--agent', agent] } })
  const model = stringOf(fields.model)
  if (model !== null && model !== lastModel) {
    add('model', time, { type: 'details', details: { model } })
    add('limit', time, limitOf(model))
  }
  const ofParts = parts.flatMap((part) => partEvents(part, request, completed !== null))
  events.push(...ofParts.sort((a, b) => a.at - b.at))
  const usedTokens = tokensOf(objectOf(fields.tokens))
  if (usedTokens > 0) add('usage', completed ?? events.at(-1)?.at ?? time, { type: 'usage', usedTokens })
  const end = request === 'own-command' ? null : endOf(message)
  if (completed !== null && end) add('end', completed, end)
  return events
}

function partEvents(part: JsonObject, request: Request, complete: boolean): KeyedEvent[] {
  const id = stringOf(part.id) ?? ''
  const time = numberOf(part.time) ?? 0
  const text = stringOf(part.text)
  if (part.type === 'text' && text && !part.synthetic && (complete || part.textEnded)) {
    return [{ key: id, at: time, event: { type: 'text', text } }]
  }
  // While `pending`, the model is still writing the call's input.
  if (part.type !== 'tool' || part.status === 'pending') return []
  const tool = toolOf(part)
  const result = resultOf(part)
  const started = numberOf(part.started) ?? time
  const ended = Math.max(started, numberOf(part.ended) ?? 0)
  const asks = tool.kind === 'question'
  const start: EventBody = {
    type: 'tool-start',
    callId: id,
    tool,
    input: objectOf(part.input),
    ...(request === 'own-command' && { byUser: true }),
  }
  const events: KeyedEvent[] = [{ key: id, at: started, event: start }]
  if (asks)
    events.push({ key: `${id}?`, at: started, event: { type: 'asked', about: 'question', request: tool.question } })
  if (result) events.push({ key: `${id}.`, at: ended, event: { type: 'tool-end', callId: id, result } })
  if (result && asks) events.push({ key: `${id}!`, at: ended, event: { type: 'answered' } })
  return events
}

function tokenParts({ cache, output, reasoning }: JsonObject): TokenParts {
  const { read, write } = objectOf(cache)
  const received = (numberOf(output) ?? 0) + (numberOf(reasoning) ?? 0)
  return { cacheRead: numberOf(read), cacheWrite: numberOf(write), output: received }
}

function tokensOf(tokens: JsonObject): number {
  const { read, write } = objectOf(tokens.cache)
  const counts = [tokens.input, tokens.output, tokens.reasoning, read, write].map((count) => numberOf(count) ?? 0)
  return numberOf(tokens.total) || counts.reduce((sum, count) => sum + count)
}

/** Null where the model is called again. */
function endOf({ fields, parts }: Message): EventBody | null {
  const errorName = stringOf(fields.errorName)
  if (errorName === 'MessageAbortedError' || parts.some(stopsTurn)) return { type: 'turn-end', reason: 'interrupted' }
  if (errorName !== null) {
    const code = `${numberOf(fields.errorStatus) ?? ''} ${errorName}`
    return { type: 'turn-end', reason: 'error', error: providerError(stringOf(fields.errorMessage) ?? errorName, code) }
  }
  const goesOn = !fields.finish || fields.finish === 'tool-calls' || parts.some((part) => part.type === 'tool')
  return goesOn ? null : { type: 'turn-end', reason: 'finished' }
}
