/** What a session is doing, in a few words. */
import { unreachable } from '../../shared/exhaustive.ts'
import type { Digest, OpenCall } from '../agents/digest.ts'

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

export function workingWords(digest: Digest, cwd: string): string {
  const call = digest.calls.at(-1)
  const words = call ? callWords(call, cwd) : (digest.said?.text ?? 'Thinking')
  return digest.parentId === null ? words : `${digest.name ?? 'Sub-agent'}: ${words}`
}

export function restingWords(digest: Digest | null): string | null {
  if (!digest?.turn) return 'No prompt yet'
  if (digest.turn.phase === 'interrupted') return 'Interrupted'
  if (digest.turn.phase === 'error') return digest.turn.error.message
  return digest.said?.text ?? null
}
