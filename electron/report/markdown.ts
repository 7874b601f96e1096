/** Writes a report as Markdown. All of its text is escaped here, so that none can leave its place. */
import type { Report, ReportBlock, ReportSpan } from '../../shared/audit.ts'
import { plainText } from '../../shared/excerpt.ts'
import { unreachable } from '../../shared/exhaustive.ts'
import { maskSecrets } from '../../shared/secrets.ts'

export function markdownOf({ title, sections }: Report): string {
  const parts = sections.flatMap(({ heading, level, blocks }) => [
    ...(heading === null ? [] : [`${'#'.repeat(level)} ${escaped(heading)}`]),
    ...blocks.map(blockText),
  ])
  return `${[`# ${escaped(title)}`, ...parts].join('\n\n')}\n`
}

function blockText(block: ReportBlock): string {
  switch (block.type) {
    case 'paragraph':
      return line(block.spans)
    case 'quote':
      return `> **${escaped(block.speaker)}:** ${escaped(block.text)}`
    case 'list':
      return block.items.map((spans, index) => `${block.ordered ? `${index + 1}.` : '-'} ${line(spans)}`).join('\n')
    case 'table': {
      const row = (cells: string[]): string => `| ${cells.join(' | ')} |`
      const body = block.rows.map((cells) => row(cells.map((spans) => inline(spans, true).trim())))
      return [row(block.head.map(escaped)), row(block.head.map(() => '---')), ...body].join('\n')
    }
    default:
      return unreachable(block)
  }
}

/** At the start of a line, more characters have a meaning. */
function line(spans: ReportSpan[]): string {
  return inline(spans, false)
    .trim()
    .replace(/^(\d*)([-+=.)])/, '$1\\$2')
}

function inline(spans: ReportSpan[], inTable: boolean): string {
  return spans
    .map((span) =>
      typeof span === 'string'
        ? escaped(span)
        : span.style === 'strong'
          ? `**${escaped(span.text.trim())}**`
          : codeSpan(span.text, inTable),
    )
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
