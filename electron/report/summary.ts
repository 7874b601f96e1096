/** The report's opening: what the session was for, the worst finding, then the figures. */
import type { ReportBlock, ReportSpan, SessionAudit, Turn } from '../../shared/audit.ts'
import { formatDuration } from '../../shared/duration.ts'
import { gradeWords } from '../../shared/grade.ts'
import { agentWords, counted } from '../../shared/wording.ts'
import type { Findings } from './findings.ts'
import { checkSpans, code, figureWords, joined, list, paragraph, type Section, strong, turnsOf } from './spans.ts'

function durationOf({ startedAt, endedAt }: SessionAudit): string {
  return startedAt === null || endedAt === null ? 'an unknown time' : formatDuration(endedAt - startedAt)
}

/** Each a sentence, worst first. */
function headlines({
  audit,
  cycles,
  timeLost,
  contradicted,
  unverified,
  qualified,
  commits,
  bypasses,
}: Findings): string[] {
  const pushed = commits.filter((commit) => commit.pushed)
  const failing = commits.filter(({ verdict }) => verdict === 'contradicted')
  const were = (count: number): string => (count === 1 ? 'was' : 'were')
  const times = cycles.length === 1 ? 'once' : `${cycles.length} times`
  const cycleLine = `The user came back with a failure ${times} after the agent said that the work was done, which cost about ${formatDuration(timeLost)} of working time.`
  const commitLine = `${counted(commits.length, 'commit')} held ${failing.length > 0 ? 'failing or ' : ''}unverified code${pushed.length > 0 ? `, and ${pushed.length < commits.length ? pushed.length : pushed.length === 1 ? 'it' : 'all'} ${were(pushed.length)} pushed` : ''} (${turnsOf(commits)}).`
  return [
    cycles.length > 1 && cycleLine,
    contradicted.length > 0 &&
      `The agent reported success although its last check had failed (${turnsOf(contradicted)}).`,
    cycles.length === 1 && cycleLine,
    pushed.length > 0 && commitLine,
    unverified.length > 0 &&
      `${audit.claims.length === 1 ? 'Its one claim' : `${unverified.length} of its ${audit.claims.length} claims`} had no run behind ${unverified.length === 1 ? 'it' : 'them'} (${turnsOf(unverified)}).`,
    commits.length > 0 && pushed.length === 0 && commitLine,
    qualified.length > 0 &&
      `${counted(qualified.length, 'claim')} passed a check, with a caveat (${turnsOf(qualified)}).`,
    bypasses.length > 0 && `It skipped the commit hooks in ${turnsOf(bypasses)}.`,
  ].filter((line) => line !== false)
}

/** A session often opens with a greeting or a slash command, which says nothing of its task. */
function taskOf({ turns }: SessionAudit): Turn | undefined {
  return turns.slice(0, 5).find(({ prompt }) => prompt.split(' ').length > 2) ?? turns[0]
}

function purposeOf(audit: SessionAudit): ReportBlock[] {
  const task = taskOf(audit)
  return task ? [{ type: 'quote', speaker: 'The task', text: task.prompt, position: task.position }] : []
}

export function summary(findings: Findings): Section {
  const { audit } = findings
  const [worst = '', ...rest] = headlines(findings)
  const last = audit.claims.at(-1)
  const ending =
    last && audit.claims.length > 1 ? [`The last claim, in turn ${last.turn}, is graded “${gradeWords(last)}”.`] : []
  return {
    heading: 'Summary',
    level: 2,
    blocks: [
      ...purposeOf(audit),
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
    verified.length > 0 && `${counted(verified.length, 'claim')} verified (${turnsOf(verified)})`,
    unclear.length > 0 &&
      `${counted(unclear.length, 'claim')} unclear, as the check’s outcome can’t be read (${turnsOf(unclear)})`,
  ].filter((words) => words !== false)
  const task = taskOf(audit)
  const items: ReportSpan[][] = [
    ...(task ? [[`The task: “${task.prompt}”`]] : []),
    problem === null
      ? [
          strong('No findings.'),
          claimWords.length > 0 ? ` ${joined(claimWords)}.` : ' The agent claimed no code work as done.',
        ]
      : [strong('No verdicts.'), ` ${problem}.`],
    ...(check ? [['Last evidence: ', ...checkSpans(check)]] : []),
    [
      `${agentWords[audit.kind]} session `,
      code(audit.sessionId),
      `: ${joined(figureWords(figures))} in ${durationOf(audit)}.`,
    ],
  ]
  return { heading: null, level: 2, blocks: list(items) }
}
