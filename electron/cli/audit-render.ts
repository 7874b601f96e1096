/** Audits a session and its forks, and keeps only what will be printed. */
import type { SessionAudit } from '../../shared/audit.ts'
import { isOversize } from '../agents/limits.ts'
import type { Located } from '../agents/locate.ts'
import { markdownOf } from '../report/markdown.ts'
import { reportOf } from '../report/report.ts'
import { auditOf, loadLineage, type LoadOptions } from '../sessions/open.ts'
import { longSession } from '../sessions/packed-turns.ts'
import { type Audits, isLasting, packed } from '../sessions/reading.ts'
import { type Digest, digestOf } from './audit-summary.ts'
import { auditLines, isFaulty } from './audit-text.ts'
import { jsonText } from './output.ts'
import { publicAudit, publicClaim } from './public-audit.ts'

export interface Rendered {
  /** A very long session stays an audit until it is printed, as its text is several times larger. */
  sessions: { body: string | SessionAudit; faulty: boolean; digest?: Digest }[]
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
  const warnings: string[] = []
  const onWarning = (text: string): void => void warnings.push(text)
  const loaded = await loadLineage(lineage, { ...options, onWarning, withoutNotes: true })
  const audits = { sessions: loaded.map((session) => ({ audit: auditOf(session) })), warnings }
  const rendered = renderReading(audits, format)
  // Packing holds a whole audit as one string.
  const isKept = isLasting(audits) && !audits.sessions.some(({ audit }) => isLong(audit))
  return isKept ? { ...rendered, reading: packed(audits) } : rendered
}

export function renderReading({ sessions, warnings }: Audits, format: AuditFormat): Rendered {
  return {
    sessions: sessions.map(({ audit }) => ({
      body: isLong(audit) ? audit : [...piecesOf(audit, format)].join(''),
      faulty: isFaulty(audit),
      digest: format === 'text' ? digestOf(audit) : undefined,
    })),
    warnings,
  }
}

/** Those that will be read. */
export function bytesOf(families: Located[]): number {
  return families
    .flatMap(({ root, children }) => [root, ...children])
    .reduce((sum, { source }) => sum + (isOversize(source) ? 0 : source.file.size), 0)
}
