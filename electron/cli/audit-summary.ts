/** What an audit of many sessions opens with: the totals, and the gravest findings. */
import type { SessionAudit } from '../../shared/audit.ts'
import { oneLine } from '../../shared/excerpt.ts'
import { cycleCounts } from '../../shared/stories.ts'
import { counted } from '../../shared/wording.ts'
import { findingsOf } from '../report/findings.ts'
import { projectOf } from '../report/spans.ts'
import { cutTo, hanging, lineWidth } from './columns.ts'
import { styled } from './output.ts'
import { shortenerFor } from './session-ids.ts'

/** The gravest first. */
const kinds = {
  contradicted: 'contradicted claim',
  cycles: 'failure cycle',
  bypasses: 'skipped commit hook',
  commits: 'unproven commit',
  unverified: 'unverified claim',
  inferredCycles: 'inferred cycle',
  unread: 'unreadable session',
}
type Kind = keyof typeof kinds
const gravestFirst = Object.keys(kinds) as Kind[]
const mostShown = 8

export interface Digest {
  sessionId: string
  source: string
  project: string
  claims: number
  counts: Record<Kind, number>
  /** Its gravest finding, in words. */
  example: string[]
}

export function digestOf(audit: SessionAudit): Digest {
  const { contradicted, unverified, cycles, commits, bypasses } = findingsOf(audit)
  const { observedCycles } = cycleCounts(cycles)
  const [claim, cycle, commit] = [contradicted.at(-1), cycles.at(-1), bypasses[0] ?? commits[0]]
  const quoted = ({ turn, sentence, why }: SessionAudit['claims'][number]): string[] => [
    `Turn ${turn}: “${sentence}”`,
    why,
  ]
  const examples = [
    claim && quoted(claim),
    cycle && [`Turn ${cycle.complaintTurn}: “${cycle.complaint.quote}”`],
    commit && [`Turn ${commit.turn}: ${commit.command}`, commit.why],
    ...unverified.slice(-1).map(quoted),
  ]
  return {
    sessionId: audit.sessionId,
    source: audit.source,
    project: projectOf(audit),
    claims: audit.claims.length,
    counts: {
      contradicted: contradicted.length,
      cycles: observedCycles,
      bypasses: bypasses.length,
      commits: commits.length,
      unverified: unverified.length,
      inferredCycles: cycles.length - observedCycles,
      unread: Number(audit.problem !== null),
    },
    example: examples.find(Boolean) ?? (audit.problem === null ? [] : [audit.problem]),
  }
}

function countWords(digests: Digest[]): string[] {
  return gravestFirst.flatMap((kind) => {
    const count = digests.reduce((sum, { counts }) => sum + counts[kind], 0)
    return count > 0 ? counted(count, kinds[kind]) : []
  })
}

/** `isWatched` says whether `vantage audit` finds a session in this file by its id. */
export function summaryText(digests: Digest[], isWatched: (source: string) => boolean): string {
  const short = shortenerFor(digests.map(({ sessionId }) => sessionId))
  const faulty = digests
    .filter(({ counts }) => gravestFirst.some((kind) => counts[kind] > 0))
    .sort((a, b) => gravestFirst.map((kind) => b.counts[kind] - a.counts[kind]).find(Boolean) ?? 0)
  const claims = digests.reduce((sum, digest) => sum + digest.claims, 0)
  const fitted = (text: string): string => cutTo(oneLine(text), lineWidth() - 2)
  const shown = faulty.slice(0, mostShown).map((digest) => {
    const { sessionId, source, project, example } = digest
    return [
      styled('bold', fitted(`${short(sessionId)}  ${project}`)),
      ...hanging('  ', countWords([digest]).join(', ')),
      ...example.map((line) => `  ${styled('dim', fitted(line))}`),
      ...(isWatched(source) ? [] : [`  ${styled('dim', oneLine(source))}`]),
    ].join('\n')
  })
  return [
    [
      styled('bold', `${counted(digests.length, 'session')}, ${faulty.length} with findings.`),
      ...[`${counted(claims, 'claim')} in all`, ...countWords(digests)].map((line) => `  ${line}`),
    ].join('\n'),
    ...(faulty.length > mostShown ? [`The ${mostShown} sessions with the gravest findings:`] : []),
    ...shown,
  ].join('\n\n')
}
