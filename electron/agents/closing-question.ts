import { excerpt } from '../../shared/excerpt.ts'

/** A courtesy at the end of finished work holds nothing up. */
const courtesy =
  /\b(anything else|any (other |more )?questions|how (can|may) i (help|assist)|what (can i help|would you like to (work on|do)))\b/i

/** The question with which a message ends, also where a short list of options follows it. */
export function closingQuestion(text: string): string | null {
  const end = text.slice(-1200)
  if (!/[?？]/.test(end) || end.trimEnd().endsWith('```')) return null
  const lines = end.split('\n').filter((line) => line.trim() !== '')
  const isOption = (line: string): boolean => /^\s*([-*•]|\d+[.)]|[A-Da-d][.)])\s/.test(line)
  const asks = (line: string): boolean => /[?？][\s*_)"”]*$/.test(line)
  const last = lines.findLast((line) => asks(line) || !isOption(line))
  if (last === undefined || !asks(last)) return null
  const sentence = last.split(/(?<=[.!])\s+(?=[\p{Lu}*])/u).at(-1) ?? last
  return courtesy.test(sentence) ? null : excerpt(sentence.replace(/\*\*/g, ''))
}
