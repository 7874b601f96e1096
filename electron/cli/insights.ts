/** `vantage insights` */
import type { Report, ReportBlock, ReportSpan } from '../../shared/audit.ts'
import { oneLine } from '../../shared/excerpt.ts'
import { insightsReport } from '../../shared/insights-report.ts'
import { type InsightsQuery, withGaps } from '../../shared/insights.ts'
import { listPrices } from '../prices/price-list.ts'
import { markdownOf } from '../report/markdown.ts'
import { lineWidth, linesOf } from './columns.ts'
import { withCurrentIndex } from './history-index.ts'
import { publicInsights } from './history-json.ts'
import { jsonText, print, styled, table, warn } from './output.ts'

export interface InsightsOptions extends Pick<InsightsQuery, 'since' | 'until' | 'by'> {
  json?: boolean
  markdown?: boolean
}

export function insights({ json, markdown, since, until, by }: InsightsOptions): Promise<void> {
  return withCurrentIndex(({ index, config, gaps: unread }) => {
    const figures = index.insights({ since, until, by }, config, Date.now(), listPrices)
    const found = withGaps(figures, [...unread, ...index.losses])
    if (json) print(jsonText(publicInsights(found), 2))
    else print(markdown ? markdownOf(insightsReport(found)).trimEnd() : textOf(insightsReport(found)))
    if (json) for (const gap of found.gaps) warn(`The index is incomplete. ${gap}`)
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
  return block.type === 'paragraph' ? linesOf(plain(block.spans), lineWidth()).join('\n') : ''
}
