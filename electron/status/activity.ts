/** What a session is doing, in a few words. */
import { unreachable } from '../../shared/exhaustive.ts'
import type { Situation, OpenCall } from '../agents/situation.ts'

export function callWords(call: OpenCall, cwd: string): string {
  const subject = cwd.length > 1 ? call.subject.replaceAll(`${cwd}/`, '') : call.subject
  switch (call.kind) {
    case 'shell':
      return `Running ${subject}`
    case 'edit':
      return `Editing ${subject}`
    case 'spawn':
      return `Delegating: ${subject}`
    case 'question':
      return `Asking: ${subject}`
    case 'other':
      return `${call.name ?? 'Using a tool'} ${subject}`.trim()
    default:
      return unreachable(call.kind)
  }
}

export function workingWords(situation: Situation, cwd: string): string {
  const call = situation.calls.at(-1)
  const words = call ? callWords(call, cwd) : (situation.said?.text ?? 'Thinking')
  return situation.parentId === null ? words : `${situation.name ?? 'Sub-agent'}: ${words}`
}

export function restingWords(situation: Situation | null): string | null {
  if (!situation?.turn) return 'No prompt yet'
  if (situation.turn.phase === 'interrupted') return 'Interrupted'
  if (situation.turn.phase === 'error') return situation.turn.error.message
  if (situation.turn.phase === 'halted') return situation.turn.why
  return situation.said?.ending?.question ?? situation.said?.text ?? null
}
