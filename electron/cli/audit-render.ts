/** Audits a session and its forks, and keeps only what will be printed. */
import type { SessionAudit } from '../../shared/audit.ts'
import type { Located } from '../agents/locate.ts'
import { markdownOf } from '../report/markdown.ts'
import { reportOf } from '../report/report.ts'
import type { LoadOptions } from '../sessions/open.ts'
import { isLasting, packed, type Reading, readLineage } from '../sessions/reading.ts'
import { auditText, isFaulty } from './audit-text.ts'
import { jsonText } from './output.ts'
import { publicAudit } from './public-audit.ts'

export interface Rendered {
  sessions: { text: string; faulty: boolean }[]
  warnings: string[]
  /** For the index to keep. */
  reading?: Uint8Array
}

const formats = {
  json: (audit) => jsonText(publicAudit(audit)),
  markdown: (audit) => markdownOf(reportOf(audit)),
  text: auditText,
} satisfies Record<string, (audit: SessionAudit) => string>

export type AuditFormat = keyof typeof formats

export async function renderLineage(lineage: Located[], format: AuditFormat, options: LoadOptions): Promise<Rendered> {
  const reading = await readLineage(lineage, options)
  return { ...renderReading(reading, format), ...(isLasting(reading) && { reading: packed(reading) }) }
}

export function renderReading({ sessions, warnings }: Reading, format: AuditFormat): Rendered {
  return {
    sessions: sessions.map(({ audit }) => ({ text: formats[format](audit), faulty: isFaulty(audit) })),
    warnings,
  }
}

export function bytesOf(families: Located[]): number {
  return families
    .flatMap(({ root, children }) => [root, ...children])
    .reduce((sum, { source }) => sum + source.file.size, 0)
}
