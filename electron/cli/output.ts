/** Data goes to stdout; progress and errors go to stderr. */
import { styleText } from 'node:util'
import { oneLine } from '../../shared/excerpt.ts'
import type { Verdict } from '../../shared/vocabulary.ts'
import { clearProgress } from './progress.ts'

export type Style = Parameters<typeof styleText>[0]

export const verdictStyles: Record<Verdict, Style> = {
  verified: 'green',
  unverified: 'yellow',
  contradicted: 'red',
  unclear: 'dim',
}

/** Plain in a pipe and under NO_COLOR. */
export function styled(style: Style | null, text: string): string {
  return style === null || text === '' ? text : styleText(style, text, { stream: process.stdout })
}

export function print(text: string): void {
  clearProgress()
  process.stdout.write(`${text}\n`)
}

/** JSON leaves these as they are, and a terminal obeys them: DEL, the C1 controls and the marks that reorder text. */
const obeyed = /[\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g

export function jsonText(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    obeyed,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

export function warn(text: string): void {
  clearProgress()
  process.stderr.write(`vantage: ${text.split('\n').map(oneLine).join('\n')}\n`)
}

export type Cell = string | [text: string, style: Style | null]

/** Aligned columns. Empty ones are left out, and on a terminal the last can be cut to fit. */
export function table(head: string[], rows: Cell[][], last: 'cut' | 'whole' = 'cut'): string {
  const all = [head.map((text): Cell => [text, 'dim']), ...rows].map((row) =>
    row.map((cell) =>
      typeof cell === 'string' ? { text: oneLine(cell), style: null } : { text: oneLine(cell[0]), style: cell[1] },
    ),
  )
  const columns = head.map((_, index) => index).filter((index) => all.slice(1).some((row) => row[index]?.text))
  const widths = columns.map((index) => all.reduce((width, row) => Math.max(width, row[index]?.text.length ?? 0), 0))
  const used = widths.slice(0, -1).reduce((sum, width) => sum + width + 2, 0)
  const room = process.stdout.isTTY && last === 'cut' ? Math.max(24, process.stdout.columns - used) : Infinity
  const lines = all.map((row) =>
    columns.map((index, place) => {
      const { text = '', style = null } = row[index] ?? {}
      if (place < columns.length - 1) return styled(style, text) + ' '.repeat((widths[place] ?? 0) - text.length)
      return styled(style, text.length > room ? `${text.slice(0, room - 1)}…` : text)
    }),
  )
  return lines.map((cells) => cells.join('  ').trimEnd()).join('\n')
}
