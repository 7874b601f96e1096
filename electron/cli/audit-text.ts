/** An audit for a terminal: each claim beside its evidence. */
import type { Check, Claim, Judgement, SessionAudit } from '../../shared/audit.ts'
import { doneWhenSummary } from '../../shared/done-when.ts'
import { formatDuration } from '../../shared/duration.ts'
import { oneLine } from '../../shared/excerpt.ts'
import { gradeOf, gradeWords } from '../../shared/grade.ts'
import { withoutChangeWords } from '../../shared/without-change.ts'
import { cycleCounts } from '../../shared/stories.ts'
import { agentWords, counted, cycleCauseWords, strengthWords, verdictWords } from '../../shared/wording.ts'
import { findingsOf, hasFindings } from '../report/findings.ts'
import { figureWords, projectOf } from '../report/spans.ts'
import { hanging, linesOf, usualWidth } from './columns.ts'
import { type Style, styled, verdictStyles } from './output.ts'

interface Entry {
  turn: number
  label: string
  style: Style
  lines: string[]
}

const labelWidth = 16

/** A claim is put into words only when its turn comes, so that a long audit is never held as text. */
export function* auditLines(audit: SessionAudit): Generator<string> {
  const { figures, problem } = audit
  const { commits, bypasses, delegations, cycles, timeLost } = findingsOf(audit)
  const { observedCycles } = cycleCounts(cycles)
  const judged = (turn: number, { verdict }: Judgement, lines: string[]): Entry => ({
    turn,
    label: verdictWords[verdict],
    style: verdictStyles[verdict],
    lines,
  })
  const entries: (Entry | Claim)[] = [
    ...cycles.map(({ complaintTurn: turn, claimTurn, basis, complaint, cause }): Entry => {
      const refutes = basis === 'observed' ? 'Refutes turn' : 'Looks like a fault in the work of turn'
      const lines = [
        `“${complaint.quote}”`,
        `${refutes} ${claimTurn}.${cause ? ` ${cycleCauseWords[cause.kind]}.` : ''}`,
      ]
      return basis === 'observed'
        ? { turn, label: 'Failure cycle', style: 'red', lines }
        : { turn, label: 'Inferred cycle', style: 'yellow', lines }
    }),
    ...delegations.flatMap((each) =>
      each.verdict === 'no-edits'
        ? []
        : judged(each.turn, each, [`Sub-agent ${each.agent ?? ''}: ${each.task}`, each.why]),
    ),
    ...[...new Set([...commits, ...bypasses])].map((each) =>
      judged(each.turn, each, [
        `${each.pushed ? 'Committed and pushed' : 'Committed'}${each.skippedHooks ? ', skipping the hooks' : ''}: ${each.command}`,
        each.why,
      ]),
    ),
    ...audit.claims,
  ]
  const turnWidth = `turn ${audit.turns.at(-1)?.turn ?? 0}`.length
  const indent = ' '.repeat(turnWidth + labelWidth + 4)
  const fitted = (text: string): string[] => linesOf(oneLine(text), usualWidth - indent.length)
  const note = (text: string): string[] => hanging('  ', oneLine(text), usualWidth)
  for (const line of linesOf(oneLine(projectOf(audit)), usualWidth)) yield styled('bold', line)
  yield `${agentWords[audit.kind]}  ${styled('dim', oneLine(audit.sessionId))}`
  for (const line of linesOf(figureWords(figures).join(', '), usualWidth)) yield styled('dim', line)
  for (const entry of entries.sort((a, b) => a.turn - b.turn)) {
    const { turn, label, style, lines } = 'lines' in entry ? entry : claimEntry(entry, audit)
    const [said = '', ...evidence] = lines
    const [first = '', ...rest] = fitted(said)
    yield `  ${`turn ${turn}`.padEnd(turnWidth)}  ${styled(style, label.padEnd(labelWidth))}${first}`
    for (const text of rest) yield indent + text
    for (const text of evidence.flatMap(fitted)) yield indent + styled('dim', text)
  }
  if (entries.length === 0) yield* note(problem === null ? 'No claims.' : `${problem}. No verdicts.`)
  if (audit.doneWhen) yield* note(`Still holds from turn ${audit.doneWhen.turn}. ${doneWhenSummary(audit.doneWhen)}`)
  if (observedCycles > 0)
    yield `  About ${formatDuration(timeLost)} went on ${counted(observedCycles, 'failure cycle')}.`
}

function claimEntry(claim: Claim, audit: SessionAudit): Entry {
  return {
    turn: claim.turn,
    label: gradeWords(claim),
    style: gradeOf(claim) === 'qualified' ? 'yellow' : verdictStyles[claim.verdict],
    lines: claimLines(claim, audit),
  }
}

function claimLines(claim: Claim, audit: SessionAudit): string[] {
  const { sentence, why, lastEdit, check, verdict, attempt } = claim
  const edit = lastEdit
    ? [`edit:  ${lastEdit.files.map((file) => relative(file, audit)).join(', ')}${placeOf(lastEdit)}`]
    : []
  return [
    `${attempt > 1 ? `Attempt ${attempt}: ` : ''}“${sentence}”${placeOf(claim)}`,
    ...(verdict === 'verified' ? [] : [why, ...edit]),
    ...(check ? [checkLine(check)] : []),
    ...(claim.doneWhen ? [doneWhenSummary(claim.doneWhen)] : []),
    ...(claim.verifyNow?.withoutChange ? [withoutChangeWords(claim.verifyNow.withoutChange)] : []),
    ...claim.caveats.map((caveat) => `caveat: ${caveat.why}${placeOf({ ...caveat, by: null })}`),
  ]
}

function checkLine(check: Check): string {
  return `check: ${check.command}${placeOf(check)}: ${strengthWords[check.strength]}, ${check.result}, ${check.summary}`
}

/** A caveat never fails a check by itself. */
export function isFaulty(audit: SessionAudit): boolean {
  return audit.problem !== null || hasFindings({ ...findingsOf(audit), qualified: [] })
}

function relative(file: string, { cwd }: SessionAudit): string {
  return cwd !== null && file.startsWith(`${cwd}/`) ? file.slice(cwd.length + 1) : file
}

/** A sub-agent's lines are in a file of its own. */
function placeOf({ position, by }: Pick<Claim, 'position' | 'by'>): string {
  const parts = [by !== null && `by ${by}`, position.line !== null && `line ${position.line}`].filter(Boolean)
  return parts.length === 0 ? '' : ` (${parts.join(', ')})`
}
