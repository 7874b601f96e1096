/** The report's opening: what the session was for, the worst finding, then the figures. */
import type { CycleBasis, ReportBlock, ReportSpan, SessionAudit, Turn } from '../../shared/audit.ts'
import { isCheckedByHand } from '../../shared/correction.ts'
import { formatDuration } from '../../shared/duration.ts'
import { gradeWords } from '../../shared/grade.ts'
import { agentWords, counted, times } from '../../shared/wording.ts'
import type { Findings } from './findings.ts'
import { checkSpans, code, figureWords, firstTurn, link, list, type Placed, type Section, strong } from './spans.ts'

function durationOf({ startedAt, endedAt }: SessionAudit): string {
  return startedAt === null || endedAt === null ? 'an unknown time' : formatDuration(endedAt - startedAt)
}

/** Each with the places that show it, worst first. */
function headlines(findings: Findings): ReportSpan[][] {
  const { audit, cycles, timeLost, contradicted, unverified, qualified, commits, bypasses } = findings
  const reported = (wanted: CycleBasis): Placed[] =>
    cycles.flatMap(({ basis, complaint, complaintTurn: turn }) => (basis === wanted ? { ...complaint, turn } : []))
  const [observed, inferred] = [reported('observed'), reported('inferred')]
  const pushed = commits.filter((commit) => commit.pushed).length
  const lines: [Placed[], string][] = [
    [
      observed,
      `The user came back with a failure ${times(observed.length)} after the agent said that the work was done${timeLost > 0 ? `, which cost about ${formatDuration(timeLost)} of working time` : ''}`,
    ],
    [contradicted, `The agent reported success against the evidence ${times(contradicted.length)}`],
    [
      inferred,
      `Looks like the user ${observed.length > 0 ? 'also ' : ''}found fault with the work ${times(inferred.length)}`,
    ],
    [unverified, `${unverified.length} of ${counted(audit.claims.length, 'claim')} had no run as proof`],
    [
      commits,
      `${commits.length} of ${counted(audit.commits.length, 'commit')} held code that had not passed a run${pushed > 0 ? `, ${pushed} of them pushed` : ''}`,
    ],
    [qualified, `${counted(qualified.length, 'claim')} passed a check, with a caveat`],
    [bypasses, `It skipped the commit hooks ${times(bypasses.length)}`],
  ]
  return lines
    .filter(([places]) => places.length > 0)
    .map(([places, words], index) => [index === 0 ? strong(words) : words, ...firstTurn(places), '.'])
}

/** A session often opens with a greeting or a slash command, which says nothing of its task. */
function taskOf({ turns }: SessionAudit): Turn | undefined {
  return turns.slice(0, 5).find(({ prompt }) => prompt.split(' ').length > 2) ?? turns[0]
}

export function summary(findings: Findings): Section {
  const { audit } = findings
  const task = taskOf(audit)
  const last = audit.claims.at(-1)
  const ending =
    last && audit.claims.length > 1
      ? [[`The last claim is graded “${gradeWords(last)}”`, ...firstTurn([last]), '.']]
      : []
  return {
    heading: 'Summary',
    level: 2,
    blocks: [
      ...(task ? [{ type: 'quote' as const, speaker: 'The task', text: task.prompt, position: task.position }] : []),
      ...list([...headlines(findings), ...ending]),
      figuresTable(audit),
    ],
  }
}

function figuresTable(audit: SessionAudit): ReportBlock {
  const { figures, startedAt } = audit
  const began =
    startedAt === null ? '' : `, from ${new Date(startedAt).toISOString().slice(0, 16).replace('T', ' ')} UTC`
  const rows: [string, ReportSpan][] = [
    ['Session ID', code(audit.sessionId)],
    ['Transcript', code(audit.source)],
    ['Agent', agentWords[audit.kind]],
    ['Project', audit.cwd === null ? 'Not recorded' : code(audit.cwd)],
    ['Duration', durationOf(audit) + began],
    ['Turns', String(figures.turns)],
    ['LLM calls', String(figures.llmCalls)],
    ['Agent spawns', String(figures.agentSpawns)],
    ['Compactions', String(figures.compactions)],
    ['Shell commands', String(figures.shellCommands)],
  ]
  return { type: 'table', head: ['Figure', 'Value'], rows: rows.map(([name, value]) => [[name], [value]]) }
}

/** All there is to say of a session with no findings. */
export function cleanSummary(audit: SessionAudit): Section {
  const { claims, figures, problem } = audit
  const verified = claims.filter(({ verdict }) => verdict === 'verified')
  const byHand = claims.filter(isCheckedByHand)
  const unclear = claims.filter((claim) => claim.verdict === 'unclear' && !isCheckedByHand(claim))
  const check = verified.at(-1)?.check
  const claimWords = [
    verified.length > 0 && `${counted(verified.length, 'claim')} verified`,
    unclear.length > 0 && `${counted(unclear.length, 'claim')} unclear, as the evidence settles nothing`,
    byHand.length > 0 && `${counted(byHand.length, 'claim')} checked by hand`,
  ].filter((words) => words !== false)
  const task = taskOf(audit)
  const items: ReportSpan[][] = [
    ...(task ? [[link('The task', task.position), `: “${task.prompt}”`]] : []),
    problem === null
      ? [
          strong('No findings.'),
          claimWords.length > 0 ? ` ${claimWords.join(' and ')}` : ' The agent claimed no code work as done',
          ...firstTurn(claims),
          '.',
        ]
      : [strong('No verdicts.'), ` ${problem}.`],
    ...(check ? [['Last evidence: ', ...checkSpans(check)]] : []),
    [
      `${agentWords[audit.kind]} session `,
      code(audit.sessionId),
      `: ${figureWords(figures).join(', ')}, in ${durationOf(audit)}.`,
    ],
  ]
  return { heading: null, level: 2, blocks: list(items) }
}
