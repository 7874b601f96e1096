/** Folds what only the index needs of each turn: its passages, and what it spent. Plain JSON, masked. */
import type { SessionEvent } from '../../shared/events.ts'
import { notePassages, type PassageTally, type TurnPassages } from './passages.ts'

export interface TurnNote extends TurnPassages {
  promptId: string | null
  at: number
  /** Those that no reply's id came with. */
  tokens: number | null
  /** The tokens of each reply, by the end of its id. */
  replies: Record<string, number>
  /** How far the agent's own total of tokens grew. */
  reported: number
  cost: number | null
}

export interface TurnNotes extends PassageTally {
  turns: TurnNote[]
}

/** Ids end in random characters, and this many tell a session's replies apart. */
const idLength = 12

function unspent(promptId: string | null, { at, position }: SessionEvent): TurnNote {
  return { promptId, at, source: position.source, passages: [], tokens: null, replies: {}, reported: 0, cost: null }
}

export function emptyNotes(): TurnNotes {
  return { turns: [], kept: {}, committing: null }
}

export function noteTurn(notes: TurnNotes, event: SessionEvent): void {
  const { turns } = notes
  if (event.type === 'prompt') turns.push(unspent(event.id, event))
  if (!/^(prompt|text|tool-start|tool-end|relayed|spend)$/.test(event.type)) return
  const turn = turns.at(-1) ?? (turns[0] = unspent(null, event))
  notePassages(turn, notes, event)
  if (event.type === 'spend') {
    if (event.replyId === undefined) turn.tokens = added(turn.tokens, event.tokens)
    else {
      const key = `#${event.replyId.slice(-idLength)}`
      turn.replies[key] = Math.max(turn.replies[key] ?? 0, event.tokens ?? 0)
    }
    turn.reported += event.reported ?? 0
    turn.cost = added(turn.cost, event.cost)
  }
}

/** Null stands for nothing recorded, which is not the same as nothing spent. */
export function added(sum: number | null, more: number | null | undefined): number | null {
  return typeof more === 'number' && Number.isFinite(more) && more > 0 ? (sum ?? 0) + more : sum
}
