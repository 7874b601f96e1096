/** What an agent made of a prompt, which often tells a complaint from a request better than the prompt's own words. */
import type { Cycle } from '../../../../shared/audit.ts'
import type { Said } from '../../read/account.ts'
import { baseName, unnamedFiles } from '../../read/files.ts'
import { type HistoryTurn, momentOf } from '../history.ts'
import type { Reaction } from '../../read/language/reaction.ts'

export interface Answer {
  reaction: Reaction | null
  /** The names of the files that it edited. */
  names: string[]
  /** It asked CI before it edited anything, and CI had failed. */
  sawCiFail: boolean
  /** It ended with a question, which the next prompt answers. */
  asks: boolean
  /** When each thing in the turn happened, from the prompt to its end. */
  times: number[]
  reply: Cycle['reply']
}

function replyOf({ own, entries }: HistoryTurn): Cycle['reply'] {
  const root = entries.find(({ by }) => by === null)?.ledger
  if (!own.account || !root) return undefined
  const { opening, change, closingCause, cause = closingCause } = own.account
  const placed = (name: keyof NonNullable<Cycle['reply']>, said: Said | undefined): Cycle['reply'] =>
    said && { [name]: { text: said.text, position: momentOf(said, root, null).position } }
  const edited = entries.some(({ step }) => step.kind === 'edit')
  const closed = entries.some(({ step }) => step.kind === 'statement' && !step.interim)
  return {
    ...(cause ? placed('cause', cause) : placed('opening', opening)),
    ...(edited && closed && change?.text !== cause?.text && placed('mend', change)),
  }
}

export function answerOf(turn: HistoryTurn): Answer {
  const { own, entries } = turn
  // Later apologies are for slips made within the turn.
  const closesOnFault = entries.some(
    ({ step }) => step.kind === 'statement' && (step.says.includes('admits') || step.says.includes('diagnoses')),
  )
  const files = entries.flatMap(({ step }) => (step.kind === 'edit' ? step.files : []))
  const first = entries.find(({ step }) => step.kind === 'edit' || (step.kind === 'check' && step.remote))?.step
  return {
    reaction: own.reaction ?? (closesOnFault ? 'diagnoses' : null),
    names: files.filter((file) => file !== unnamedFiles).map(baseName),
    sawCiFail: first?.kind === 'check' && first.result === 'failed',
    asks: entries.some(({ step }) => step.kind === 'statement' && step.says.includes('asks')),
    times: [own.at, ...entries.map(({ step }) => step.at), own.endedAt],
    reply: replyOf(turn),
  }
}
