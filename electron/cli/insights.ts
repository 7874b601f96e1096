/** `vantage insights` */
import type { Report, ReportBlock, ReportSpan } from '../../shared/audit.ts'
import { oneLine } from '../../shared/excerpt.ts'
import { insightsReport } from '../../shared/insights-report.ts'
import type { InsightsQuery } from '../../shared/insights.ts'
import { periodGaps } from '../../shared/left-out.ts'
import { markdownOf } from '../report/markdown.ts'
import { withCurrentIndex } from './history-index.ts'
import { publicInsights } from './history-json.ts'
import { jsonText, print, styled, table, warn } from './output.ts'

export interface InsightsOptions extends Pick<InsightsQuery, 'since' | 'until' | 'by'> {
  json?: boolean
  markdown?: boolean
}

export function insights({ json, markdown, since, until, by }: InsightsOptions): Promise<void> {
  return withCurrentIndex(({ index, config, gaps: unread }) => {
    const figures = index.insights({ since, until, by }, config, Date.now())
    const gaps = [...unread, ...periodGaps(index.leftOut({ since, until }, config), Date.now()), ...index.losses]
    const found = { ...figures, gaps }
    if (json) print(jsonText(publicInsights(found), 2))
    else print(markdown ? markdownOf(insightsReport(found)).trimEnd() : textOf(insightsReport(found)))
    if (json) for (const gap of gaps) warn(`The index is incomplete. ${gap}`)
  })
}

function textOf({ title, sections }: Report): string {
  const parts = sections.map(({ heading, blocks }) =>
    [styled('bold', heading ?? title), ...blocks.map(blockText)].join('\n'),
  )
  return parts.join('\n\n')
}

function blockText(block: ReportBlock): string {
  const plain = (spans: ReportSpan[]): string =>
    oneLine(spans.map((span) => (typeof span === 'string' ? span : span.text)).join(''))
  if (block.type === 'table')
    return table(
      block.head,
      block.rows.map((cells) => cells.map(plain)),
    )
  return block.type === 'paragraph' ? plain(block.spans) : ''
}
