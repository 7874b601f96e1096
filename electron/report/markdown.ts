/** Writes a report as Markdown. All of its text is escaped here, so that none can leave its place. */
import { pathToFileURL } from 'node:url'
import type { Report, ReportBlock, ReportSpan } from '../../shared/audit.ts'
import type { Position } from '../../shared/events.ts'
import { plainText } from '../../shared/excerpt.ts'
import { unreachable } from '../../shared/exhaustive.ts'
import { maskSecrets } from '../../shared/secrets.ts'

/** Gives what follows a link's text. */
type Target = (position: Position) => string

export function markdownOf({ title, sections }: Report): string {
  const numbers = new Map<string, number>()
  // In a report of any length, addresses go at the end, so that the text can be read as it is.
  const target: Target = (position) => {
    const address = addressOf(position)
    if (sections.length === 1) return `(${address})`
    if (!numbers.has(address)) numbers.set(address, numbers.size + 1)
    return `[${numbers.get(address)}]`
  }
  const parts = sections.flatMap(({ heading, level, blocks }) => [
    ...(heading === null ? [] : [`${'#'.repeat(level)} ${escaped(heading)}`]),
    ...blocks.map((block) => blockText(block, target)),
  ])
  if (numbers.size > 0) parts.push([...numbers].map(([address, number]) => `[${number}]: ${address}`).join('\n'))
  return `${[`# ${escaped(title)}`, ...parts].join('\n\n')}\n`
}

function addressOf({ source, line: number }: Position): string {
  const file = pathToFileURL(number === null ? source.replace(/#[^#/]*$/, '') : source).href
  return (
    maskSecrets(file).replace(/[()[\]|&]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`) +
    (number === null ? '' : `#L${number}`)
  )
}

function blockText(block: ReportBlock, target: Target): string {
  switch (block.type) {
    case 'paragraph':
      return line(block.spans, target)
    case 'quote':
      return `> **[${escaped(block.speaker)}]${target(block.position)}:** ${escaped(block.text)}`
    case 'list':
      return block.items
        .map((spans, index) => `${block.ordered ? `${index + 1}.` : '-'} ${line(spans, target)}`)
        .join('\n')
    case 'table': {
      const row = (cells: string[]): string => `| ${cells.join(' | ')} |`
      const body = block.rows.map((cells) => row(cells.map((spans) => inline(spans, target, true).trim())))
      return [row(block.head.map(escaped)), row(block.head.map(() => '---')), ...body].join('\n')
    }
    default:
      return unreachable(block)
  }
}

/** At the start of a line, more characters have a meaning. */
function line(spans: ReportSpan[], target: Target): string {
  return inline(spans, target, false)
    .trim()
    .replace(/^(\d*)([-+=.)])/, '$1\\$2')
}

function inline(spans: ReportSpan[], target: Target, inTable: boolean): string {
  return spans
    .map((span) => {
      if (typeof span === 'string') return escaped(span)
      if (span.style === 'link') return `[${escaped(span.text)}]${target(span.position)}`
      return span.style === 'strong' ? `**${escaped(span.text.trim())}**` : codeSpan(span.text, inTable)
    })
    .join('')
}

function flat(text: string): string {
  return maskSecrets(plainText(text)).replace(/\s+/g, ' ')
}

/** Also keeps addresses from becoming links. */
function escaped(text: string): string {
  return flat(text).replace(/[\\`*_[\]<>|#~&$@]|:(?=\/\/)|(?<=www)\./gi, '\\$&')
}

function codeSpan(text: string, inTable: boolean): string {
  // A table's cells are split before code is recognised, and a backslash before a bar would undo its escape.
  const body = inTable
    ? flat(text)
        .replace(/\\(?=\|)/g, '\\ ')
        .replaceAll('|', '\\|')
    : flat(text)
  const longest = (body.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0)
  const fence = '`'.repeat(longest + 1)
  const pad = longest > 0 || body.endsWith('\\') || body.trim() === '' ? ' ' : ''
  return `${fence}${pad}${body}${pad}${fence}`
}
