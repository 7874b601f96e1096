/** Audits a session and its forks, and keeps only what will be printed. */
import type { SessionAudit } from '../../shared/audit.ts'
import type { Located } from '../agents/locate.ts'
import { markdownOf } from '../report/markdown.ts'
import { reportOf } from '../report/report.ts'
import type { LoadOptions } from '../sessions/open.ts'
import { longSession } from '../sessions/packed-turns.ts'
import { type Audits, isLasting, packed, readLineage } from '../sessions/reading.ts'
import { auditLines, isFaulty } from './audit-text.ts'
import { jsonText } from './output.ts'
import { publicAudit, publicClaim } from './public-audit.ts'

export interface Rendered {
  /** A very long session stays an audit until it is printed, as its text is several times larger. */
  sessions: { body: string | SessionAudit; faulty: boolean }[]
  warnings: string[]
  /** For the index to keep. */
  reading?: Uint8Array
}

const formats = {
  *json(audit) {
    // Quotes inside a string are escaped, so this can only be the field.
    const [before, after] = jsonText(publicAudit({ ...audit, claims: [] })).split('"claims":[]')
    yield `${before}"claims":[`
    for (const [index, claim] of audit.claims.entries()) yield `${index > 0 ? ',' : ''}${jsonText(publicClaim(claim))}`
    yield `]${after}`
  },
  markdown: (audit) => [markdownOf(reportOf(audit))],
  *text(audit) {
    let between = ''
    for (const line of auditLines(audit)) {
      yield between + line
      between = '\n'
    }
  },
} satisfies Record<string, (audit: SessionAudit) => Iterable<string>>

export type AuditFormat = keyof typeof formats

export function piecesOf(audit: SessionAudit, format: AuditFormat): Iterable<string> {
  return formats[format](audit)
}

const isLong = ({ turns }: SessionAudit): boolean => turns.length >= longSession

export async function renderLineage(lineage: Located[], format: AuditFormat, options: LoadOptions): Promise<Rendered> {
  const reading = await readLineage(lineage, options)
  // Packing holds the whole of a reading as one string.
  const isKept = isLasting(reading) && !reading.sessions.some(({ audit }) => isLong(audit))
  return { ...renderReading(reading, format), ...(isKept && { reading: packed(reading) }) }
}

export function renderReading({ sessions, warnings }: Audits, format: AuditFormat): Rendered {
  return {
    sessions: sessions.map(({ audit }) => ({
      body: isLong(audit) ? audit : [...piecesOf(audit, format)].join(''),
      faulty: isFaulty(audit),
    })),
    warnings,
  }
}

export function bytesOf(families: Located[]): number {
  return families
    .flatMap(({ root, children }) => [root, ...children])
    .reduce((sum, { source }) => sum + source.file.size, 0)
}
