/** The session as a few stretches of turns. */
import type { CycleBasis, ReportSpan, Turn } from '../../shared/audit.ts'
import { formatDuration, hour } from '../../shared/duration.ts'
import { excerpt } from '../../shared/excerpt.ts'
import { gradeOf } from '../../shared/grade.ts'
import { counted } from '../../shared/wording.ts'
import type { Findings } from './findings.ts'
import { type Section, section } from './spans.ts'

const mostPhases = 16

/** A phase ends with the work on a complaint or with a commit, and a long pause begins a new one. */
function phasesOf({ audit, cycles }: Findings): Turn[][] {
  const open = (turn: number): boolean =>
    cycles.some(({ claimTurn, complaintTurn }) => claimTurn <= turn && turn < complaintTurn)
  const ends = new Set([...cycles.map(({ complaintTurn }) => complaintTurn), ...audit.commits.map(({ turn }) => turn)])
  const committed = new Set(audit.commits.map(({ turn }) => turn))
  const phases: Turn[][] = []
  for (const turn of audit.turns) {
    const last = phases.at(-1)?.at(-1)
    const onlyCommits = committed.has(turn.turn) && turn.edits === 0
    const over =
      last && !open(last.turn) && !onlyCommits && (ends.has(last.turn) || turn.startedAt - last.endedAt > hour)
    if (!last || over) phases.push([])
    phases.at(-1)?.push(turn)
  }
  const size = Math.ceil(phases.length / mostPhases)
  return [...Map.groupBy(phases, (_, index) => Math.floor(index / size)).values()].map((group) => group.flat())
}

export function timelineSection(findings: Findings): Section[] {
  const { audit, contradicted, unverified, cycles, commits } = findings
  const phases = phasesOf(findings)
  if (phases.length < 2) return []
  const complaints = (wanted: CycleBasis): { turn: number }[] =>
    cycles.flatMap(({ basis, complaintTurn }) => (basis === wanted ? { turn: complaintTurn } : []))
  const rows = phases.flatMap((turns): ReportSpan[][][] => {
    const [first, last] = [turns[0], turns.at(-1)]
    if (!first || !last) return []
    const within = (items: { turn: number }[]): number =>
      items.filter(({ turn }) => first.turn <= turn && turn <= last.turn).length
    const counts: [number, string][] = [
      [within(audit.claims.filter((claim) => gradeOf(claim) === 'verified')), 'verified claim'],
      [within(findings.qualified), 'partly verified claim'],
      [within(unverified), 'unverified claim'],
      [within(contradicted), 'contradicted claim'],
      [within(complaints('observed')), 'failure cycle'],
      [within(complaints('inferred')), 'apparent complaint'],
      [within(commits), 'unproven commit'],
    ]
    const outcome = counts.filter(([count]) => count > 0).map(([count, what]) => counted(count, what))
    const span = first === last ? String(first.turn) : `${first.turn}–${last.turn}`
    const worked = formatDuration(turns.reduce((sum, { startedAt, endedAt }) => sum + endedAt - startedAt, 0))
    return [[[span], [worked], [`“${excerpt(first.prompt, 80)}”`], [outcome.join(', ') || 'No claims']]]
  })
  return section('Timeline', [{ type: 'table', head: ['Turns', 'Worked', 'Began with', 'Outcome'], rows }])
}
