/** The small pieces from which the report's sections are made. */
import type { Check, Figures, Report, ReportBlock, ReportSpan, SessionAudit } from '../../shared/audit.ts'
import type { Position } from '../../shared/events.ts'
import { excerpt } from '../../shared/excerpt.ts'
import { counted } from '../../shared/wording.ts'

export type Section = Report['sections'][number]

export const strong = (text: string): ReportSpan => ({ style: 'strong', text })
export const code = (text: string): ReportSpan => ({ style: 'code', text })
export const link = (text: string, position: Position): ReportSpan => ({ style: 'link', text, position })
export const paragraph = (...spans: ReportSpan[]): ReportBlock => ({ type: 'paragraph', spans })

export function list(items: ReportSpan[][], ordered = false): ReportBlock[] {
  return items.length === 0 ? [] : [{ type: 'list', ordered, items }]
}

export function titledList(title: string, items: ReportSpan[][], ordered = false): ReportBlock[] {
  return items.length === 0 ? [] : [paragraph(strong(title)), ...list(items, ordered)]
}

/** A section with nothing in it is left out. */
export function section(heading: string, blocks: ReportBlock[], level: 2 | 3 = 2): Section[] {
  return blocks.length === 0 ? [] : [{ heading, level, blocks }]
}

export interface Placed {
  turn: number
  position: Position
}

/** Where to start reading, to end a line with: ` (turn 3)`, or ` (first in turn 3)` if there are later ones. */
export function firstTurn(items: readonly Placed[]): ReportSpan[] {
  const [first, ...later] = items.toSorted((a, b) => a.turn - b.turn)
  if (!first) return []
  const opening = later.some(({ turn }) => turn > first.turn) ? ' (first in ' : ' ('
  return [opening, link(`turn ${first.turn}`, first.position), ')']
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

export function projectOf({ cwd, title }: SessionAudit): string {
  const folder = cwd?.split('/').findLast((part) => part !== '')
  return [folder, title && `“${title}”`].filter(Boolean).join(' ') || 'an unknown folder'
}

export function checkSpans(check: Check): ReportSpan[] {
  const outcome = { passed: 'passed', failed: 'failed', unreadable: 'gave no readable result' }[check.result]
  const summary = check.summary ? [': ', code(check.summary)] : []
  return [code(excerpt(check.command, 120)), ' ', link(outcome, check.position), ...summary, '.']
}
