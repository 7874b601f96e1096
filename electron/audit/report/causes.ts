/** The root causes that the evidence shows, each with the remedy that fits it. */
import type { Claim, CycleCause, ReportSpan } from '../../../shared/audit.ts'
import { formatDuration } from '../../../shared/duration.ts'
import { counted, cycleCauseWords } from '../../../shared/wording.ts'
import { editSpans } from './episodes.ts'
import type { Findings } from './findings.ts'
import { checkSpans, list, type Section, section, strong, turnsOf } from './spans.ts'

export interface Cause {
  kind: CycleCause
  claims: Claim[]
  cycles: Findings['cycles']
  timeLost: number
}

function causeOf({ verdict, check }: Claim): CycleCause {
  if (verdict === 'contradicted') return 'failure-ignored'
  return check?.strength === 'canned' ? 'only-demo' : 'never-run'
}

/** Costliest first. */
export function causesOf({ cycles, contradicted, unverified }: Findings): Cause[] {
  const kinds = new Map([...contradicted, ...unverified].map((claim) => [claim, causeOf(claim)]))
  for (const { claim, cause } of cycles) if (claim && cause) kinds.set(claim, cause.kind)
  const causes = [...Map.groupBy(kinds, ([, kind]) => kind)].map(([kind, entries]) => {
    const own = cycles.filter(({ cause }) => cause?.kind === kind)
    return {
      kind,
      claims: entries.map(([claim]) => claim),
      cycles: own,
      timeLost: own.reduce((sum, { timeLost }) => sum + timeLost, 0),
    }
  })
  return causes.sort((a, b) => b.timeLost - a.timeLost || b.claims.length - a.claims.length)
}

export function causeSection(findings: Findings): Section[] {
  const items = causesOf(findings).map((cause): ReportSpan[] => {
    const { kind, claims, cycles } = cause
    const cost = cycles.length > 0 ? ` It led to ${counted(cycles.length, 'cycle')}.` : ''
    return [
      strong(`${cycleCauseWords[kind]}.`),
      ` ${counted(claims.length, 'claim')}, in ${turnsOf(claims)}.${cost} `,
      ...example(cause, findings),
    ]
  })
  const missed = findings.cycles.filter(({ cause, claim }) => !cause && claim?.verdict === 'verified')
  const check = missed[0]?.claim?.check
  if (check) {
    const turns = turnsOf(missed.map(({ claimTurn }) => ({ turn: claimTurn })))
    const lost = formatDuration(missed.reduce((sum, { timeLost }) => sum + timeLost, 0))
    items.push([
      strong('The checks missed it.'),
      ` In ${turns} a check passed and the user still met a failure, which cost about ${lost}. The first time, `,
      ...checkSpans(check),
    ])
  }
  return section('Root causes', list(items, true))
}

function example({ kind, claims, cycles }: Cause, { audit }: Findings): ReportSpan[] {
  const cycle = cycles.toSorted((a, b) => b.timeLost - a.timeLost)[0]
  const claim = cycle?.claim ?? claims[0]
  if (!claim) return []
  if (cycle && (kind === 'rebuilt-existing' || kind === 'previous-fix-broke'))
    return [`In turn ${cycle.complaintTurn} the user wrote: “${cycle.complaint.quote}”`]
  if (claim.check && kind !== 'never-run')
    return [`Before the claim of turn ${claim.turn}, `, ...checkSpans(claim.check)]
  if (!claim.lastEdit) return [claim.why]
  return [`Before the claim of turn ${claim.turn}, the last edit was to `, ...editSpans(claim, audit), `. ${claim.why}`]
}
