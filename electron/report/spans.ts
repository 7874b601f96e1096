/** The small pieces from which the report's sections are made. */
import type { Check, Figures, Report, ReportBlock, ReportSpan, SessionAudit } from '../../shared/audit.ts'
import type { Position } from '../../shared/events.ts'
import { counted } from '../../shared/wording.ts'

export type Section = Report['sections'][number]

const mostTurnsCited = 12

export const strong = (text: string): ReportSpan => ({ style: 'strong', text })
export const code = (text: string): ReportSpan => ({ style: 'code', text })
export const paragraph = (...spans: ReportSpan[]): ReportBlock => ({ type: 'paragraph', spans })

export function list(items: ReportSpan[][], ordered = false): ReportBlock[] {
  return items.length === 0 ? [] : [{ type: 'list', ordered, items }]
}

/** A section with nothing in it is left out. */
export function section(heading: string, blocks: ReportBlock[], level: 2 | 3 = 2): Section[] {
  return blocks.length === 0 ? [] : [{ heading, level, blocks }]
}

export function joined(words: string[]): string {
  return words.length < 2 ? words.join('') : `${words.slice(0, -1).join(', ')} and ${words.at(-1)}`
}

/** `turn 3`, or `turns 3, 6 and 9`. */
export function turnsOf(items: readonly { turn: number }[]): string {
  const turns = [...new Set(items.map(({ turn }) => turn))].sort((a, b) => a - b)
  const more = turns.length - mostTurnsCited
  const cited = [...turns.slice(0, mostTurnsCited).map(String), ...(more > 0 ? [`${more} more`] : [])]
  return `${turns.length === 1 ? 'turn' : 'turns'} ${joined(cited)}`
}

export function figureWords({ turns, llmCalls, agentSpawns, compactions, shellCommands }: Figures): string[] {
  return [
    counted(turns, 'turn'),
    counted(llmCalls, 'LLM call'),
    counted(agentSpawns, 'agent spawn'),
    counted(compactions, 'compaction'),
    counted(shellCommands, 'shell command'),
  ]
}

export function projectOf({ cwd }: SessionAudit): string {
  return cwd?.split('/').findLast((part) => part !== '') ?? 'an unknown folder'
}

export function relative(file: string, { cwd }: SessionAudit): string {
  return cwd !== null && file.startsWith(`${cwd}/`) ? file.slice(cwd.length + 1) : file
}

/** A sub-agent's lines are in a file of its own. */
export function placeOf({ position, by }: { position: Position; by: string | null }): string {
  const parts = [by !== null && `by ${by}`, position.line !== null && `line ${position.line}`].filter(Boolean)
  return parts.length === 0 ? '' : ` (${parts.join(', ')})`
}

export function checkSpans(check: Check): ReportSpan[] {
  const outcome = { passed: 'passed', failed: 'failed', unreadable: 'gave no readable result' }[check.result]
  return [
    code(check.command),
    `${placeOf(check)} ${outcome}`,
    ...(check.summary ? [': ', code(check.summary)] : []),
    '.',
  ]
}
