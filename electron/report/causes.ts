/** The root causes that the evidence shows, each with the remedy that fits it. */
import type { Claim, CycleCause, ReportSpan } from '../../shared/audit.ts'
import { cycleCounts } from '../../shared/stories.ts'
import { counted, cycleCauseWords, cycleCountWords } from '../../shared/wording.ts'
import { lapseOf } from '../audit/rules/cycles/cause.ts'
import type { Findings } from './findings.ts'
import { list, type Section, section, strong, turnsOf } from './spans.ts'

export interface Cause {
  kind: CycleCause
  claims: Claim[]
  cycles: Findings['cycles']
}

/** Those behind the most cycles come first. */
export function causesOf({ cycles, contradicted, unverified }: Findings): Cause[] {
  const kinds = new Map<Claim, CycleCause>()
  const inCycles = new Map(cycles.map(({ claim, cause }) => [claim, cause?.kind ?? null]))
  for (const claim of [...contradicted, ...unverified, ...cycles.flatMap((cycle) => cycle.claim ?? [])]) {
    const kind = inCycles.has(claim) ? inCycles.get(claim) : lapseOf(claim)
    if (kind) kinds.set(claim, kind)
  }
  const causes = [...Map.groupBy(kinds, ([, kind]) => kind)].map(([kind, entries]) => ({
    kind,
    claims: entries.map(([claim]) => claim),
    cycles: cycles.filter(({ cause }) => cause?.kind === kind),
  }))
  return causes.sort((a, b) => b.cycles.length - a.cycles.length || b.claims.length - a.claims.length)
}

export function causeSection(findings: Findings): Section[] {
  const items = causesOf(findings).map(({ kind, claims, cycles }): ReportSpan[] => [
    strong(`${cycleCauseWords[kind]}.`),
    ` ${counted(claims.length, 'claim')}, in ${turnsOf(claims)}.`,
    cycles.length > 0 ? ` ${cycleCountWords(cycleCounts(cycles))}.` : '',
  ])
  return section('Root causes', list(items, true))
}
