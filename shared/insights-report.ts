/** Insights as a document, which the CLI prints and the app exports. */
import type { Report, ReportBlock } from './audit.ts'
import type { Counts, PastSession } from './history.ts'
import type { GateEffect, Group, Insights, Totals } from './insights.ts'
import { agentKinds } from './vocabulary.ts'
import { agentWords, counted, formatShare, shortSessionId } from './wording.ts'

/** `2026-03-09`, in local time. */
export function formatDay(at: number): string {
  const date = new Date(at)
  return [date.getFullYear(), date.getMonth() + 1, date.getDate()]
    .map((part) => String(part).padStart(2, '0'))
    .join('-')
}

/** Empty where none is recorded. */
export function formatCost(cost: number | null): string {
  if (cost === null) return ''
  return cost > 0 && cost < 0.005 ? '<$0.01' : cost.toLocaleString('en', { style: 'currency', currency: 'USD' })
}

export function formatSpent(tokens: number | null): string {
  return tokens?.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 3 }) ?? ''
}

export function formatCycles({ cycles, observedCycles }: Counts): string {
  if (cycles === observedCycles) return `${cycles}`
  return `Looks like ${cycles}${observedCycles > 0 ? `, ${observedCycles} observed` : ''}`
}

export function groupName({ name }: Group, by: Insights['by']): string {
  const kind = by === 'agent' ? agentKinds.find((each) => each === name) : undefined
  return kind ? agentWords[kind] : name
}

export function insightsReport(insights: Insights): Report {
  const { since, until, by, total, groups, intervals, step, costliest, gates, gaps } = insights
  const period = `${since === null ? '' : ` since ${formatDay(since)}`}${until === null ? '' : ` until ${formatDay(until)}`}`
  const parts: [string | null, ReportBlock[]][] = [
    [null, [summaryOf(total), ...gaps.map((gap) => `Incomplete: ${gap}`)].map(paragraph)],
    [
      `By ${by}`,
      table(
        [capitalised(by), 'Sessions', ...claimHeads, 'Cycles', 'Unproven pushes', 'Compactions', 'Tokens', 'Cost'],
        groups.map((group) => [groupName(group, by), `${group.sessions}`, ...claimCells(group), ...otherCells(group)]),
      ),
    ],
    [
      `Claims by ${step}`,
      table(
        [step === 'day' ? 'Day' : 'Week of', ...claimHeads],
        intervals.filter(({ claims }) => claims > 0).map((each) => [formatDay(each.since), ...claimCells(each)]),
      ),
    ],
    [
      'Costliest sessions',
      table(['Cost', 'Tokens', 'Day', 'Repository', 'Session', 'About'], costliest.map(sessionCells)),
    ],
    ['Gates on this machine', gateSentences(gates).map(paragraph)],
  ]
  return {
    title: `Insights${period}`,
    sections: parts.flatMap(([heading, blocks]) => (blocks.length > 0 ? { heading, level: 2, blocks } : [])),
  }
}

const claimHeads = ['Claims', 'Verified', 'Unverified', 'Contradicted', 'Unclear']

const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1)
const paragraph = (text: string): ReportBlock => ({ type: 'paragraph', spans: [text] })

function table(head: string[], rows: string[][]): ReportBlock[] {
  return rows.length === 0 ? [] : [{ type: 'table', head, rows: rows.map((cells) => cells.map((cell) => [cell])) }]
}

function claimCells({ claims, verdicts }: Pick<Counts, 'claims' | 'verdicts'>): string[] {
  const { verified, unverified, contradicted, unclear } = verdicts
  const share = claims > 0 ? ` (${formatShare(verified / claims)})` : ''
  return [`${claims}`, `${verified}${share}`, `${unverified}`, `${contradicted}`, `${unclear}`]
}

function otherCells(counts: Counts): string[] {
  const { pushes, unprovenPushes, compactions, tokens, cost } = counts
  const unproven = pushes > 0 ? `${unprovenPushes} of ${pushes}` : '0'
  return [formatCycles(counts), unproven, `${compactions}`, formatSpent(tokens), formatCost(cost)]
}

function sessionCells({ cost, tokens, lastActivityAt, repository, sessionId, title }: PastSession): string[] {
  return [
    formatCost(cost),
    formatSpent(tokens),
    formatDay(lastActivityAt),
    repository,
    shortSessionId(sessionId),
    title ?? '',
  ]
}

function summaryOf({ sessions, claims, verdicts, verifiedWithCaveats, cost, sessionsWithCost }: Totals): string {
  if (sessions === 0) return 'No sessions.'
  const caveats = verifiedWithCaveats > 0 ? ` (${verifiedWithCaveats} with a caveat)` : ''
  const grades = `: ${verdicts.verified} verified${caveats}, ${verdicts.unverified} unverified, ${verdicts.contradicted} contradicted and ${verdicts.unclear} unclear`
  const spent =
    cost === null ? 'None recorded its cost.' : `${sessionsWithCost} recorded a cost, ${formatCost(cost)} in all.`
  return `${counted(sessions, 'session')} made ${counted(claims, 'claim')}${claims > 0 ? grades : ''}. ${spent}`
}

export function gateSentences({ turns, outcomes, commitsRefused }: GateEffect): string[] {
  const endings = Object.entries({
    'ended verified': outcomes.verified,
    'took the claim back': outcomes['no-claim'],
    'still lacked proof': outcomes.unverified + outcomes.contradicted,
    'ended unclear': outcomes.unclear,
    'could not be followed up': outcomes.unknown,
  }).flatMap(([words, count]) => (count > 0 ? `${count} ${words}` : []))
  return [
    ...(turns > 0 ? [`The stop gate sent back ${counted(turns, 'turn')}: ${endings.join(', ')}.`] : []),
    ...(commitsRefused > 0 ? [`The commit gate refused ${counted(commitsRefused, 'commit')}.`] : []),
  ]
}
