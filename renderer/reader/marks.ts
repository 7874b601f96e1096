/** What the audit found, by its place in one transcript file. The reader judges nothing itself. */
import type { Check, Claim, Cycle, Moment, Turn } from '../../shared/audit.ts'
import type { Evidence } from '../../shared/evidence.ts'
import { lacksProof, type Verdict } from '../../shared/vocabulary.ts'
import type { Item } from './items.ts'

export type Finding =
  | { kind: 'claim'; claim: Claim }
  | { kind: 'complaint'; cycle: Cycle }
  | { kind: 'check'; text: string; result: Check['result'] }
  | { kind: 'commit' | 'push' | 'sub-agent'; text: string; verdict: Verdict }

export type Placed = Finding & Pick<Moment, 'position'>

export interface Marks {
  byOffset: Map<number, Placed[]>
  /** Where Next finding stops, in the file's order. */
  stops: Placed[]
  turns: Turn[]
}

const roles = {
  claim: 'agent',
  complaint: 'user',
  check: 'tool',
  commit: 'tool',
  push: 'tool',
  'sub-agent': 'tool',
} as const

function findingsOf({ audit, timeline }: Evidence): Placed[] {
  if (!audit) return []
  return [
    ...audit.claims.map((claim): Placed => ({ kind: 'claim', claim, position: claim.position })),
    ...audit.cycles.map((cycle): Placed => ({ kind: 'complaint', cycle, position: cycle.complaint.position })),
    ...timeline.flatMap(({ label, outcome, position }): Placed[] =>
      outcome === 'passed' || outcome === 'failed' || outcome === 'unreadable'
        ? [{ kind: 'check', text: label, result: outcome, position }]
        : [],
    ),
    ...audit.commits.map(({ pushed, command, verdict, pushVerdict, position }): Placed => ({
      kind: pushed ? 'push' : 'commit',
      text: command,
      verdict: pushVerdict ?? verdict,
      position,
    })),
    ...audit.delegations.flatMap(({ task, verdict, position }): Placed[] =>
      verdict === 'no-edits' ? [] : [{ kind: 'sub-agent', text: task, verdict, position }],
    ),
  ]
}

function isStop(finding: Finding): boolean {
  if (finding.kind === 'check') return finding.result === 'failed'
  return finding.kind === 'claim' || finding.kind === 'complaint' || lacksProof(finding.verdict)
}

export function marksOf(evidence: Evidence, source: string): Marks {
  const isHere = ({ position }: Pick<Moment, 'position'>): boolean => position.source === source
  const findings = findingsOf(evidence)
    .filter(isHere)
    .sort((a, b) => a.position.offset - b.position.offset)
  const byOffset = Map.groupBy(findings, ({ position }) => position.offset)
  return {
    byOffset,
    stops: [...byOffset.values()].flatMap((row) => row.find(isStop) ?? []),
    turns: evidence.audit?.turns.filter(isHere) ?? [],
  }
}

export function turnAt({ turns }: Marks, offset: number): number | undefined {
  return turns.findLast(({ position }) => position.offset <= offset)?.turn
}

/** The audit keeps a command on one line, and cuts a long one short. */
const squeezed = (text: string): string => text.replace(/\s|…$/g, '')

/** Some agents write several calls in one row of the file, so there a finding goes to the call that has its words. */
export function findingsByItem({ byOffset }: Marks, items: Item[]): Map<Item, Finding[]> {
  const found = new Map<Item, Finding[]>()
  for (const [offset, row] of Map.groupBy(items, ({ entry }) => entry.position.offset)) {
    for (const finding of byOffset.get(offset) ?? []) {
      const fitting = row.filter(({ entry }) => entry.role === roles[finding.kind])
      const words = 'text' in finding ? squeezed(finding.text) : ''
      const worded = fitting.filter(({ entry }) => squeezed(entry.text).includes(words))
      const same = worded.filter(({ entry }) => squeezed(entry.text) === words)
      const choices = [same, worded, fitting.length === 0 ? row : fitting].find((each) => each.length > 0) ?? []
      const item = finding.kind === 'claim' ? choices.at(-1) : (choices.find((each) => !found.has(each)) ?? choices[0])
      if (item) found.set(item, [...(found.get(item) ?? []), finding])
    }
  }
  return found
}

/** The stop after or before an offset. Past either end it goes round to the other. */
export function stopFrom({ stops }: Marks, offset: number, step: 1 | -1): Placed | undefined {
  return step === 1
    ? (stops.find(({ position }) => position.offset > offset) ?? stops[0])
    : (stops.findLast(({ position }) => position.offset < offset) ?? stops.at(-1))
}
