/** The session as a few stretches of turns. */
import type { ReportSpan, Turn } from '../../shared/audit.ts'
import { isCheckedByHand } from '../../shared/correction.ts'
import { formatDuration, hour } from '../../shared/duration.ts'
import { excerpt } from '../../shared/excerpt.ts'
import { gradeOf } from '../../shared/grade.ts'
import { counted } from '../../shared/wording.ts'
import type { Findings } from './findings.ts'
import { link, type Section, section } from './spans.ts'

const mostPhases = 16
const cycleWords = { observed: 'failure cycle', inferred: 'apparent complaint' }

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
  const { audit, cycles, commits } = findings
  const phases = phasesOf(findings)
  if (phases.length < 2) return []
  const events = [
    ...audit.claims.map((claim) => ({
      turn: claim.turn,
      what: `${isCheckedByHand(claim) ? 'hand-checked' : gradeOf(claim).replace('qualified', 'partly verified')} claim`,
    })),
    ...cycles.map(({ basis, complaintTurn: turn }) => ({ turn, what: cycleWords[basis] })),
    ...commits.map(({ turn }) => ({ turn, what: 'unproven commit' })),
  ]
  const rows = phases.flatMap((turns): ReportSpan[][][] => {
    const [first, last] = [turns[0], turns.at(-1)]
    if (!first || !last) return []
    // Work that came before any prompt belongs to the first phase.
    const within = events.filter(({ turn }) => (turns === phases[0] || first.turn <= turn) && turn <= last.turn)
    const outcome = [...Map.groupBy(within, ({ what }) => what)].map(([what, { length }]) => counted(length, what))
    const span = first === last ? String(first.turn) : `${first.turn}–${last.turn}`
    const worked = formatDuration(turns.reduce((sum, { startedAt, endedAt }) => sum + endedAt - startedAt, 0))
    return [
      [[link(span, first.position)], [worked], [`“${excerpt(first.prompt, 80)}”`], [outcome.join(', ') || 'No claims']],
    ]
  })
  return section('Timeline', [{ type: 'table', head: ['Turns', 'Worked', 'Began with', 'Outcome'], rows }])
}
