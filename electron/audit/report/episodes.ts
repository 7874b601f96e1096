/** Each failure cycle, and each other claim that lacks proof, with its quotes and evidence. */
import type { Check, Claim, ReportBlock, ReportSpan, SessionAudit } from '../../../shared/audit.ts'
import { formatDuration } from '../../../shared/duration.ts'
import { counted, cycleCauseWords, verdictWords } from '../../../shared/wording.ts'
import type { Findings } from './findings.ts'
import {
  checkSpans,
  code,
  list,
  paragraph,
  placeOf,
  relative,
  type Section,
  section,
  strong,
  turnsOf,
} from './spans.ts'

const mostShown = 30

export function editSpans({ lastEdit }: Claim, audit: SessionAudit): ReportSpan[] {
  if (!lastEdit) return []
  const more = lastEdit.files.length - 3
  return [
    code(
      lastEdit.files
        .slice(0, 3)
        .map((file) => relative(file, audit))
        .join(', '),
    ),
    `${more > 0 ? ` and ${more} more` : ''}${placeOf(lastEdit)}`,
  ]
}

function checkRole({ verdict, lastEdit }: Claim, check: Check): string {
  if (verdict !== 'unverified') return 'Deciding check: '
  return lastEdit && check.at < lastEdit.at ? 'Before that edit, ' : 'Too weak to count: '
}

function evidenceItems(claim: Claim, audit: SessionAudit): ReportSpan[][] {
  return [
    [strong(`${verdictWords[claim.verdict]}.`), ` ${claim.why}`],
    ...(claim.lastEdit ? [['Last edit: ', ...editSpans(claim, audit), '.']] : []),
    ...(claim.check ? [[checkRole(claim, claim.check), ...checkSpans(claim.check)]] : []),
  ]
}

export function cycleSections({ audit, cycles }: Findings): Section[] {
  if (cycles.length === 0) return []
  const rest = cycles.slice(mostShown).map(({ complaintTurn }) => ({ turn: complaintTurn }))
  const sections = cycles
    .slice(0, mostShown)
    .flatMap(({ claim, claimTurn, complaint, complaintTurn, cause, timeLost }, index) => {
      const blocks: ReportBlock[] = [
        ...(claim
          ? [
              {
                type: 'quote' as const,
                speaker: `Agent, turn ${claimTurn}`,
                text: claim.sentence,
                position: claim.position,
              },
            ]
          : []),
        { type: 'quote', speaker: `User, turn ${complaintTurn}`, text: complaint.quote, position: complaint.position },
        ...list([
          ...(claim ? evidenceItems(claim, audit) : []),
          ...(cause && cause.why !== claim?.why ? [[cause.why]] : []),
          [`Cost: about ${formatDuration(timeLost)}.`],
        ]),
      ]
      return section(
        `Cycle ${index + 1}: turns ${claimTurn} to ${complaintTurn}${cause ? `, ${cycleCauseWords[cause.kind].toLowerCase()}` : ''}`,
        blocks,
        3,
      )
    })
  const note =
    rest.length > 0
      ? [paragraph(`The first ${mostShown} follow. ${counted(rest.length, 'more cycle')} ended in ${turnsOf(rest)}.`)]
      : []
  return [{ heading: 'Failure cycles', level: 2, blocks: note }, ...sections]
}

export function otherClaims({ audit, cycles, contradicted, unverified }: Findings): Section[] {
  const inCycles = new Set(cycles.map(({ claimTurn }) => claimTurn))
  const claims = [...contradicted, ...unverified].filter(({ turn }) => !inCycles.has(turn))
  const rows = claims
    .slice(0, mostShown)
    .sort((a, b) => a.turn - b.turn)
    .map((claim) => [
      [String(claim.turn)],
      [`“${claim.sentence}”`],
      evidenceItems(claim, audit).flatMap((spans) => [...spans, ' ']),
    ])
  const rest = claims.slice(mostShown)
  return section(cycles.length > 0 ? 'Other claims without proof' : 'Claims without proof', [
    ...(rows.length > 0 ? [{ type: 'table' as const, head: ['Turn', 'The agent said', 'The evidence'], rows }] : []),
    ...(rest.length > 0 ? [paragraph(`${rest.length} more are in ${turnsOf(rest)}.`)] : []),
  ])
}
