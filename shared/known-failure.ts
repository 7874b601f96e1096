/** A command that is known to fail, which is offered as a Done when, and how the field's content joins a message. */
import { doneWhenLine } from './done-when.ts'
import { oneLine } from './excerpt.ts'

export interface KnownFailure {
  /** One line, whole, and with no secret in it. */
  command: string
  /** `message` is the one that is being written. */
  from: 'message' | 'prompt' | 'terminal' | 'check' | 'ci'
  /** The job of CI. */
  job?: string
}

export const failureSourceWords: Record<KnownFailure['from'], string> = {
  message: 'From the error that you pasted here',
  prompt: 'From the error that you pasted earlier',
  terminal: 'It failed when you ran it in the agent’s terminal',
  check: 'The check that failed',
  ci: 'From the job of CI that failed',
}

/** Masking has taken a part of it, so it is no longer the command that ran. */
export function lacksSecret(command: string): boolean {
  return command.includes('[masked]')
}

/** Code in backticks, or a sentence, is already written as in a prompt. Anything else is one command. */
function isAsInPrompt(content: string): boolean {
  const prose = content.replace(/`[^`]*`/g, '')
  const onlyWords = /^[\p{L}\d\s,'’]*[.!。]?$/u.test(prose)
  return (
    content.startsWith('`') || (onlyWords && /^[^\P{L}a-z]|\b(?:the|it|is|are|no|not|can|should|and)\b/u.test(prose))
  )
}

export function withDoneWhen(message: string, field: string): string {
  const content = /[\n\r]/.test(field) ? oneLine(field) : field.trim()
  if (content === '') return message
  const line = isAsInPrompt(content) ? `Done when: ${content}` : doneWhenLine([content])
  // In a block of code that a paste left open, the line would be a quotation.
  const fences = message.match(/^ {0,3}(?:`{3,}(?!.*`)|~{3,})/gm) ?? []
  const closing = fences.length % 2 === 1 ? `\n${fences.at(-1)}` : ''
  return `${message.trimEnd()}${closing}\n\n${line}`.trimStart()
}
