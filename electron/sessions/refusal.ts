/** Applies the limits on a transcript to its fold. */
import type { Source } from '../agents/agent.ts'
import { refusalOf } from '../agents/limits.ts'
import type { Fold } from './fold.ts'

/**
 * Why the fold is to go no further, or null. Its turns are then let go and only their count stays, so that it is small to
 * keep, and refuses at once when it is restored.
 */
export function refuse(fold: Fold, source: Source): string | null {
  const refusal = refusalOf(source, fold.ledger.prompts)
  if (refusal === null) return null
  fold.ledger.turns = []
  fold.ledger.calls = []
  fold.notes.turns = []
  fold.version = null
  return refusal
}
