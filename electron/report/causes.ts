/** The root causes that the evidence shows, each with the remedy that fits it. */
import type { Claim, CycleCause, ReportSpan } from '../../shared/audit.ts'
import { cycleCounts } from '../../shared/stories.ts'
import { counted, cycleCauseWords, cycleCountWords } from '../../shared/wording.ts'
import { lapseOf } from '../audit/rules/cycles/cause.ts'
import type { Findings } from './findings.ts'
import { list, type Section, section, strong, firstTurn } from './spans.ts'

interface Cause {
  kind: CycleCause
  claims: Claim[]
  cycles: Findings['cycles']
}

/** "Never run" would be untrue of work on which something did run, too early or too weakly to count. */
export function causeWords(kind: CycleCause, claims: Claim[]): string {
  return kind === 'never-run' && claims.some(({ check }) => check) ? 'No run proved it' : cycleCauseWords[kind]
}

/** Those behind the most cycles come first. */
export function causesOf({ cycles, contradicted, unverified }: Findings): Cause[] {
  const inCycles = new Map(cycles.map(({ claim, cause }) => [claim, cause?.kind ?? null]))
  const faulty = new Set([...contradicted, ...unverified, ...cycles.flatMap(({ claim }) => claim ?? [])])
  const byKind = Map.groupBy(faulty, (claim) => (inCycles.has(claim) ? inCycles.get(claim) : lapseOf(claim)))
  const causes = [...byKind].flatMap(([kind, claims]) =>
    kind ? { kind, claims, cycles: cycles.filter(({ cause }) => cause?.kind === kind) } : [],
  )
  return causes.sort((a, b) => b.cycles.length - a.cycles.length || b.claims.length - a.claims.length)
}

export function causeSection(findings: Findings): Section[] {
  const items = causesOf(findings).map(({ kind, claims, cycles }): ReportSpan[] => [
    strong(`${causeWords(kind, claims)}.`),
    ` ${counted(claims.length, 'claim')}`,
    ...firstTurn(claims),
    cycles.length > 0 ? `. ${cycleCountWords(cycleCounts(cycles))}.` : '.',
  ])
  return section('Root causes', list(items, true))
}
