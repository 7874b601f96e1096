/** The report's opening: what the session was for, the worst finding, then the figures. */
import type { ReportBlock, ReportSpan, SessionAudit, Turn } from '../../shared/audit.ts'
import { formatDuration } from '../../shared/duration.ts'
import { gradeWords } from '../../shared/grade.ts'
import { cycleCounts } from '../../shared/stories.ts'
import { agentWords, counted, times } from '../../shared/wording.ts'
import type { Findings } from './findings.ts'
import { checkSpans, code, figureWords, firstTurn, list, paragraph, type Section, strong } from './spans.ts'

function durationOf({ startedAt, endedAt }: SessionAudit): string {
  return startedAt === null || endedAt === null ? 'an unknown time' : formatDuration(endedAt - startedAt)
}

/** Each a sentence, worst first. */
function headlines(findings: Findings): string[] {
  const { audit, cycles, timeLost, contradicted, unverified, qualified, commits, bypasses } = findings
  const { observedCycles: observed } = cycleCounts(cycles)
  const inferred = cycles.length - observed
  const pushed = commits.filter((commit) => commit.pushed).length
  return [
    observed > 0 &&
      `The user came back with a failure ${times(observed)} after the agent said that the work was done, which cost about ${formatDuration(timeLost)} of working time.`,
    contradicted.length > 0 && `The agent reported success against the evidence ${times(contradicted.length)}.`,
    inferred > 0 && `Looks like the user ${observed > 0 ? 'also ' : ''}found fault with the work ${times(inferred)}.`,
    unverified.length > 0 && `${unverified.length} of ${counted(audit.claims.length, 'claim')} had no run as proof.`,
    commits.length > 0 &&
      `${commits.length} of ${counted(audit.commits.length, 'commit')} held code that had not passed a run${pushed > 0 ? `, ${pushed} of them pushed` : ''} (${firstTurn(commits)}).`,
    qualified.length > 0 && `${counted(qualified.length, 'claim')} passed a check, with a caveat.`,
    bypasses.length > 0 && `It skipped the commit hooks ${times(bypasses.length)}.`,
  ].filter((line) => line !== false)
}

/** A session often opens with a greeting or a slash command, which says nothing of its task. */
function taskOf({ turns }: SessionAudit): Turn | undefined {
  return turns.slice(0, 5).find(({ prompt }) => prompt.split(' ').length > 2) ?? turns[0]
}

export function summary(findings: Findings): Section {
  const { audit } = findings
  const [worst = '', ...rest] = headlines(findings)
  const task = taskOf(audit)
  const last = audit.claims.at(-1)
  const ending =
    last && audit.claims.length > 1 ? [`The last claim, in turn ${last.turn}, is graded “${gradeWords(last)}”.`] : []
  return {
    heading: 'Summary',
    level: 2,
    blocks: [
      ...(task ? [{ type: 'quote' as const, speaker: 'The task', text: task.prompt, position: task.position }] : []),
      paragraph(strong(worst), ...[...rest, ...ending].map((line) => ` ${line}`)),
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
  const unclear = claims.filter(({ verdict }) => verdict === 'unclear')
  const check = verified.at(-1)?.check
  const claimWords = [
    verified.length > 0 && `${counted(verified.length, 'claim')} verified (${firstTurn(verified)})`,
    unclear.length > 0 && `${counted(unclear.length, 'claim')} unclear, as the check’s outcome can’t be read`,
  ].filter((words) => words !== false)
  const task = taskOf(audit)
  const items: ReportSpan[][] = [
    ...(task ? [[`The task: “${task.prompt}”`]] : []),
    problem === null
      ? [
          strong('No findings.'),
          claimWords.length > 0 ? ` ${claimWords.join(' and ')}.` : ' The agent claimed no code work as done.',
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
