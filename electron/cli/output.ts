/** Data goes to stdout; progress and errors go to stderr. */
import { styleText } from 'node:util'
import { oneLine } from '../../shared/excerpt.ts'
import type { Verdict } from '../../shared/vocabulary.ts'
import { cutTo, lineWidth, linesOf, widthOf } from './columns.ts'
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

const gap = 2
/** The least room in which text of any length is still worth reading. */
const leastForText = 40
/** A last column that is wider holds running text, and not a name or a figure. */
const mostForName = 24

/**
 * Aligned columns that fit the terminal. Empty ones are left out. Where the last has too little room it goes below its
 * row, and then the widest of the others wrap. A session's id never wraps, so that it can be copied.
 */
export function table(head: string[], rows: Cell[][], last: 'cut' | 'whole' = 'cut'): string {
  const filled = head.map((_, index) => index).filter((index) => rows.some((row) => cellOf(row[index]).text))
  const all = [head.map((text): Cell => [text, 'dim']), ...rows].map((row) => filled.map((index) => cellOf(row[index])))
  const widths = filled.map((_, place) => all.reduce((most, row) => Math.max(most, widthOf(row[place]?.text ?? '')), 0))
  const excess = (): number => widths.reduce((sum, width) => sum + width + gap, -gap) - lineWidth()
  const end = filled.length - 1
  const isText = filled[end] === head.length - 1 && (widths[end] ?? 0) > mostForName
  const isBelow = isText && excess() > 0 && (widths[end] ?? 0) - excess() < leastForText
  if (isBelow) widths.pop()
  else if (isText) widths[end] = (widths[end] ?? 0) - Math.max(0, excess())
  const isId = all[0]?.map(({ text }) => text.toUpperCase() === 'SESSION') ?? []
  while (excess() > 0) {
    const loose = widths.map((width, place) => (isId[place] ? 0 : width))
    const widest = Math.max(...loose)
    if (widest <= gap) break
    widths[loose.indexOf(widest)] = widest - 1
  }
  const fitted = (text: string, width: number, isLast: boolean): string[] =>
    isLast && isText && last === 'cut' ? [cutTo(text, width)] : linesOf(text, width)
  return all
    .flatMap((row, number) => {
      const cells = widths.map((width, place) => fitted(row[place]?.text ?? '', width, place === end))
      const lines = Array.from({ length: Math.max(...cells.map(({ length }) => length)) }, (_, line) =>
        widths
          .map((width, place) => {
            const text = cells[place]?.[line] ?? ''
            return styled(row[place]?.style ?? null, text) + ' '.repeat(Math.max(0, width - widthOf(text)))
          })
          .join(' '.repeat(gap))
          .trimEnd(),
      )
      const { text, style } = row[end] ?? cellOf('')
      const below = isBelow && number > 0 && text ? fitted(text, lineWidth() - gap, true) : []
      return [...lines, ...below.map((line) => ' '.repeat(gap) + styled(style ?? 'dim', line))]
    })
    .join('\n')
}

function cellOf(cell: Cell = ''): { text: string; style: Style | null } {
  return typeof cell === 'string' ? { text: oneLine(cell), style: null } : { text: oneLine(cell[0]), style: cell[1] }
}
