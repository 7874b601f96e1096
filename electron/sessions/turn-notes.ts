/** Folds what only the index needs of each turn: its passages, and what it spent. Plain JSON, masked. */
import type { SessionEvent } from '../../shared/events.ts'
import { excerpt } from '../../shared/excerpt.ts'
import { addUsage, tokensIn, type Usage, usageOf } from '../../shared/usage.ts'
import { notePassages, type PassageTally, type TurnPassages } from './passages.ts'

export interface TurnNote extends TurnPassages {
  promptId: string | null
  at: number
  /** The calls that no reply's id came with. */
  usage: Usage[]
  /** Each reply, by the end of its id. */
  replies: Record<string, Usage>
  /** How far the agent's own total of tokens grew. */
  reported: number
  cost: number | null
}

export interface TurnNotes extends PassageTally {
  turns: TurnNote[]
  /** The one that the session last named. */
  model?: string
}

/** Ids end in random characters, and this many tell a session's replies apart. */
const idLength = 12

function unspent(promptId: string | null, { at, position }: SessionEvent): TurnNote {
  return { promptId, at, source: position.source, passages: [], usage: [], replies: {}, reported: 0, cost: null }
}

export function emptyNotes(): TurnNotes {
  return { turns: [], kept: {}, committing: null }
}

export function noteTurn(notes: TurnNotes, event: SessionEvent): void {
  const { turns } = notes
  if (event.type === 'prompt') turns.push(unspent(event.id, event))
  if (event.type === 'details' && event.details.model !== undefined) notes.model = event.details.model
  if (!/^(prompt|text|tool-start|tool-end|relayed|spend)$/.test(event.type)) return
  const turn = turns.at(-1) ?? (turns[0] = unspent(null, event))
  notePassages(turn, notes, event)
  if (event.type === 'spend') {
    const tokens = added(null, event.tokens)
    if (tokens !== null)
      noteCall(turn, usageOf(event.model ?? notes.model ?? '', tokens, event.parts ?? {}), event.replyId)
    turn.reported += event.reported ?? 0
    turn.cost = added(turn.cost, event.cost)
  }
}

function noteCall(turn: TurnNote, usage: Usage, replyId: string | undefined): void {
  usage[0] = excerpt(usage[0].replace(/\[1m\]$/, ''), 100)
  if (replyId === undefined) return addUsage(turn.usage, usage)
  const key = `#${replyId.slice(-idLength)}`
  const before = turn.replies[key]
  if (!before || tokensIn(before) < tokensIn(usage)) turn.replies[key] = usage
}

/** Null stands for nothing recorded, which is not the same as nothing spent. */
export function added(sum: number | null, more: number | null | undefined): number | null {
  return typeof more === 'number' && Number.isFinite(more) && more > 0 ? (sum ?? 0) + more : sum
}
