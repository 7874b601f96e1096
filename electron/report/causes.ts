/** The root causes that the evidence shows, each with the remedy that fits it. */
import type { Claim, CycleCause, ReportSpan } from '../../shared/audit.ts'
import { formatDuration } from '../../shared/duration.ts'
import { counted, cycleCauseWords } from '../../shared/wording.ts'
import { lapseOf } from '../audit/rules/cycles/cause.ts'
import { editSpans } from './episodes.ts'
import type { Findings } from './findings.ts'
import { checkSpans, list, type Section, section, strong, turnsOf } from './spans.ts'

export interface Cause {
  kind: CycleCause
  claims: Claim[]
  cycles: Findings['cycles']
  timeLost: number
}

/** Costliest first. */
export function causesOf({ cycles, contradicted, unverified }: Findings): Cause[] {
  const kinds = new Map<Claim, CycleCause>()
  const inCycles = new Map(cycles.map(({ claim, cause }) => [claim, cause?.kind ?? null]))
  for (const claim of [...contradicted, ...unverified, ...cycles.flatMap((cycle) => cycle.claim ?? [])]) {
    const kind = inCycles.has(claim) ? inCycles.get(claim) : lapseOf(claim)
    if (kind) kinds.set(claim, kind)
  }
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
    const { kind, claims, cycles, timeLost } = cause
    const cost =
      cycles.length > 0
        ? ` It led to ${counted(cycles.length, 'cycle')}, and cost about ${formatDuration(timeLost)}.`
        : ''
    return [
      strong(`${cycleCauseWords[kind]}.`),
      ` ${counted(claims.length, 'claim')}, in ${turnsOf(claims)}.${cost} `,
      ...example(cause, findings),
    ]
  })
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
