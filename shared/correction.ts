/** What the user says of a finding. It outranks the rules. */
import type { Position } from './events.ts'
import type { Proof } from './proof.ts'

/** Public: add to these, never rename or remove one. */
export const marks = ['not-a-claim', 'checked-by-hand', 'not-a-complaint', 'about-something-else', 'confirmed'] as const

export type Mark = (typeof marks)[number]

export const markWords: Record<Mark, string> = {
  'not-a-claim': 'Not a claim',
  'checked-by-hand': 'Checked by hand',
  'not-a-complaint': 'Not a complaint',
  'about-something-else': 'About something else',
  confirmed: 'Confirmed as a fault',
}

/** A turn has at most one mark on its claim, and one on the cycle that its prompt began. */
export function findingOf(mark: Mark): 'claim' | 'cycle' {
  return mark === 'not-a-claim' || mark === 'checked-by-hand' ? 'claim' : 'cycle'
}

/** Names a turn by what its transcript records. Its number can change with the readers, and in the stop gate. */
export interface TurnKey {
  promptId: string | null
  at: number
  offset: number
}

export function isSameTurn(a: TurnKey, b: TurnKey): boolean {
  if (a.promptId !== null && b.promptId !== null) return a.promptId === b.promptId
  // A row with no time has 0.
  return a.at === b.at && (a.at > 0 || a.offset === b.offset)
}

/** As it is stored. It holds no text, verdict or rule. Times are on the clock of the session's machine. */
export interface Correction {
  by: 'user'
  mark: Mark
  turn: TurnKey
  /** When it was made. It says nothing of a later edit or a later failure. */
  at: number
  /** The time of the claim that a confirmed cycle blames. */
  claimAt?: number
}

/** A correction as an audit lists it, with the words that it is about. */
export interface CorrectedFinding {
  turn: number
  mark: Mark
  quote: string
  position: Position
}

/** What is stored about a session, and no transcript holds. */
export type StoredFact = Proof | Correction

export const isCorrection = (fact: StoredFact): fact is Correction => fact.by === 'user'
export const isProof = (fact: StoredFact): fact is Proof => fact.by !== 'user'

export const isCheckedByHand = ({ rule }: { rule?: string }): boolean => rule === 'checked-by-hand'
