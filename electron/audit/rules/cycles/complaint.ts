/** Whether a prompt finds fault, and whether the fault is in the work that was claimed. */
import type { Claim, CycleBasis } from '../../../../shared/audit.ts'
import type { Cue, PromptReading } from '../../read/language/prompt.ts'
import { stemsOf } from '../../read/language/topic.ts'
import type { Answer } from './answer.ts'

export interface Claimed {
  claim: Claim
  /** The names of the files edited for it. */
  names: Set<string>
  /** The prompt that it answers. */
  request: string
  /** The session's active time when it was made. */
  activeAt: number
}

/** The less a prompt's words say, the more the agent's answer must bear it out. */
export function isComplaint(prompt: PromptReading, answer: Answer, last: Claimed, turn: number): boolean {
  const has = (...cues: Cue[]): boolean => cues.some((cue) => prompt.cues.includes(cue))
  const edits = answer.names.length > 0
  const reworks = answer.names.some((name) => last.names.has(name))
  const explains = answer.reaction !== null
  const isAdjacent = last.claim.turn === turn - 1
  if (has('automatic')) return false
  if (isAdjacent && edits && answer.reaction === 'admits') return true
  // The agent's denial alone clears nothing: it must have changed nothing, and the user must not point at its work.
  const pointsAtWork = has('persists', 'failing-check', 'broken') || prompt.names?.some((name) => last.names.has(name))
  if (answer.reaction === 'disowns' && !edits && !pointsAtWork) return false
  if (has('pasted-error', 'failing-check')) return true
  // A question that changes nothing, and blames nobody, was only a question.
  if (has('question') && !edits && !has('doubts', 'not-as-asked')) return false
  if (has('duplicate', 'broken', 'not-as-asked')) return true
  if (!isAdjacent) return has('description') && reworks && (explains || has('doubts'))
  if (has('doubts')) return true
  if (has('description')) return reworks || explains
  if (answer.reaction === 'agrees') return edits && !has('suggestion')
  return has('remark') && explains && edits
}

/** A program's own output or failed CI shows a fault. Any other complaint is a reading of the user's words. */
export function basisOf({ cues }: PromptReading, answer: Answer): CycleBasis {
  return cues.includes('pasted-error') || cues.includes('failed-ci') || answer.sawCiFail ? 'observed' : 'inferred'
}

/** A prompt with fewer words of its own than this can only be about the work just delivered. */
const fewestStems = 3

/** Whether the fault shares files, words or errors with the claimed work. `recent` has the claims since the last proof. */
export function isAbout(prompt: PromptReading, answer: Answer, recent: Claimed[]): boolean {
  const { cues, names = [], stems = [] } = prompt
  if (answer.reaction === 'admits' || answer.reaction === 'agrees' || stems.length < fewestStems) return true
  if ([...names, ...answer.names].some((name) => recent.some((claimed) => claimed.names.has(name)))) return true
  const topic = new Set(
    recent.flatMap(({ claim, request, names: edited }) =>
      stemsOf([request, claim.sentence, claim.check?.summary ?? '', ...edited].join(' ')),
    ),
  )
  if (cues.includes('persists') || stems.some((stem) => topic.has(stem))) return true
  if (cues.includes('stands-alone')) return false
  // An error that names other files, and is mended in other files, is their fault. Any other points back by coming next.
  return !(cues.includes('pasted-error') && names.length > 0 && answer.names.length > 0)
}

/** Once the talk has moved on, a fault is a claim's only if it is the old one, fails a check, is owned, or is mended in its files. */
export function leadsBack({ cues }: PromptReading, answer: Answer, { names }: Claimed): boolean {
  const has = (...wanted: Cue[]): boolean => wanted.some((cue) => cues.includes(cue))
  if (has('failing-check') || (has('persists') && has('broken') && !has('suggestion'))) return true
  if (answer.reaction === 'admits' || (answer.reaction === 'agrees' && has('broken', 'not-as-asked'))) return true
  const reworks = answer.names.some((name) => names.has(name))
  return reworks && (has('pasted-error') || (answer.reaction !== null && !has('suggestion')))
}
