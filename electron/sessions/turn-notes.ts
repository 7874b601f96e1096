/** Folds what only the index needs of each turn: the prompt's words, and what the turn spent. Plain JSON, masked. */
import type { SessionEvent } from '../../shared/events.ts'
import { excerpt } from '../../shared/excerpt.ts'

export interface TurnNote {
  promptId: string | null
  at: number
  prompt: string
  /** Those that no reply's id came with. */
  tokens: number | null
  /** The tokens of each reply, by the end of its id. */
  replies: Record<string, number>
  /** How far the agent's own total of tokens grew. */
  reported: number
  cost: number | null
}

export interface TurnNotes {
  turns: TurnNote[]
  promptLength: number
}

const longestPrompt = 4000
/** Past this, a prompt is found only by the start of it that the audit keeps. */
const mostPromptText = 100_000

/** Ids end in random characters, and this many tell a session's replies apart. */
const idLength = 12

function unspent(promptId: string | null, at: number, prompt: string): TurnNote {
  return { promptId, at, prompt, tokens: null, replies: {}, reported: 0, cost: null }
}

export function emptyNotes(): TurnNotes {
  return { turns: [], promptLength: 0 }
}

export function noteTurn(notes: TurnNotes, event: SessionEvent): void {
  const { turns } = notes
  if (event.type === 'prompt') {
    const prompt = notes.promptLength < mostPromptText ? excerpt(event.text, longestPrompt) : ''
    notes.promptLength += prompt.length
    turns.push(unspent(event.id, event.at, prompt))
  } else if (event.type === 'spend') {
    const turn = turns.at(-1) ?? (turns[0] = unspent(null, event.at, ''))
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
