/** What an agent made of a prompt, which often tells a complaint from a request better than the prompt's own words. */
import { baseName, unnamedFiles } from '../../read/files.ts'
import type { HistoryTurn } from '../history.ts'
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
}

export function answerOf({ own, entries }: HistoryTurn): Answer {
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
  }
}
