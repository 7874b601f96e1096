/** Insights as a document, which the CLI prints and the app exports. */
import type { Report, ReportBlock } from './audit.ts'
import { gradeCounts, unproven } from './grade-counts.ts'
import type { Counts } from './history.ts'
import type { Cause, Estimate, GateEffect, Group, Insights, ModelEstimate, Totals } from './insights.ts'
import { agentKinds } from './vocabulary.ts'
import { agentWords, counted, cycleCauseWords, formatShare, shortSessionId } from './wording.ts'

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

/** A plus says that some tokens have no price. */
export function formatEstimate({ cost, unpricedTokens }: Estimate): string {
  if (cost === null) return unpricedTokens > 0 ? 'No price' : ''
  return `~${formatCost(cost)}${unpricedTokens > 0 ? '+' : ''}`
}

export function causeName({ cause }: Cause): string {
  return cause === null ? 'No cause shown' : cycleCauseWords[cause]
}

export function causeCounts({ claims, cycles }: Cause): string {
  return [claims > 0 && counted(claims, 'claim'), cycles > 0 && counted(cycles, 'cycle')].filter(Boolean).join(', ')
}

export function unprovenWords(counts: Counts): string {
  return counts.claims === 0 ? 'No claims' : `${unproven(counts)} of ${counts.claims}`
}

/** The tables are many and narrow, so that each fits a terminal of 80 columns. */
export function insightsReport(insights: Insights): Report {
  const { since, until, by, total, previous, models, groups, intervals, step, costliest, gates, gaps } = insights
  const period = `${since === null ? '' : ` since ${formatDay(since)}`}${until === null ? '' : ` until ${formatDay(until - 1)}`}`
  const byGroup = (head: string[], cells: (group: Group) => string[]): ReportBlock[] =>
    table(
      [capitalised(by), ...head],
      groups.map((group) => [groupName(group, by), ...cells(group)]),
    )
  const parts: [string | null, ReportBlock[]][] = [
    [null, [summaryOf(total), ...gaps.map((gap) => `Incomplete: ${gap}`)].map(paragraph)],
    ['Against the period before', comparisonOf(insights)],
    [
      `By ${by}`,
      byGroup(['Sessions', 'Cycles', 'No proof', ...(previous ? ['Before'] : [])], (group) => [
        `${group.sessions}`,
        formatCycles(group),
        unprovenWords(group),
        ...(previous ? [group.previous ? unprovenWords(group.previous) : '–'] : []),
      ]),
    ],
    [`Claims by ${by}`, total.claims > 0 ? byGroup(claimHeads, claimCells) : []],
    ['Causes', causeBlocks(insights)],
    [`Work by ${by}`, byGroup(['Unproven pushes', 'Compactions', 'Tokens', 'Estimate', 'Recorded'], otherCells)],
    [
      `Claims by ${step}`,
      table(
        [step === 'day' ? 'Day' : 'Week of', ...claimHeads],
        intervals.filter(({ claims }) => claims > 0).map((each) => [formatDay(each.since), ...claimCells(each)]),
      ),
    ],
    [
      'Estimated cost',
      [
        ...table(
          ['Model', ...costHeads],
          models.map((each) => [each.model, ...costCells(each)]),
        ),
        ...costSentences(total).map(paragraph),
      ],
    ],
    [
      'Costliest sessions',
      table(['Estimate', 'Recorded', 'Tokens', 'Day', 'Repository', 'Session', 'About'], costliest.map(sessionCells)),
    ],
    ['Gates on this machine', gateSentences(gates).map(paragraph)],
  ]
  return {
    title: `Insights${period}`,
    sections: parts.flatMap(([heading, blocks]) => (blocks.length > 0 ? { heading, level: 2, blocks } : [])),
  }
}

/** What is set beside the period before. */
export const compared: [label: string, words: (totals: Totals) => string][] = [
  [
    'Claims without proof',
    (totals) =>
      `${unprovenWords(totals)}${totals.claims > 0 ? ` (${formatShare(unproven(totals) / totals.claims)})` : ''}`,
  ],
  ['Sessions', ({ sessions }) => `${sessions}`],
  ['Failure cycles', formatCycles],
  ['Unproven pushes', ({ unprovenPushes }) => `${unprovenPushes}`],
  ['Estimated cost', ({ estimate }) => formatEstimate(estimate) || '–'],
]

export function previousGapWords(gaps: string[]): string {
  return `The period before is not fully indexed. ${gaps.join(' ')}`
}

function comparisonOf({ total, previous }: Insights): ReportBlock[] {
  if (!previous) return []
  const head = ['Figure', 'This period', `${formatDay(previous.since)} to ${formatDay(previous.until - 1)}`]
  return [
    ...table(
      head,
      compared.map(([label, words]) => [label, words(total), words(previous.total)]),
    ),
    ...(previous.gaps.length > 0 ? [paragraph(previousGapWords(previous.gaps))] : []),
  ]
}

const mostWithCauses = 5

function causeBlocks({ groups, by }: Insights): ReportBlock[] {
  const worst = groups.filter(({ causes }) => causes.length > 0).slice(0, mostWithCauses)
  const rows = worst.flatMap((group) =>
    group.causes.map((cause, place) => [
      place === 0 ? groupName(group, by) : '',
      causeName(cause),
      `${cause.claims}`,
      `${cause.cycles}`,
    ]),
  )
  const [first] = worst
  const offer =
    first?.checkout &&
    `To gate ${first.name}, run "vantage gate install" in ${first.checkout.folder} on ${first.checkout.machine}.`
  return [...table([capitalised(by), 'Cause', 'Claims', 'Cycles'], rows), ...(offer ? [paragraph(offer)] : [])]
}

export const costHeads = ['Input', 'Cache read', 'Cache write', 'Output', 'Estimate']

export function costCells({ costs, cost }: ModelEstimate): string[] {
  if (!costs) return ['–', '–', '–', '–', 'No price']
  const kinds = [costs.input, costs.cacheRead, costs.cacheWrite + costs.cacheWriteHour, costs.output]
  return [...kinds.map(formatCost), `~${formatCost(cost)}`]
}

export function costSentences({ estimate, cost, sessionsWithCost }: Totals): string[] {
  const { unpricedTokens, unpricedModels } = estimate
  return [
    estimate.cost !== null && `About ${formatCost(estimate.cost)} at list prices. This is an estimate, not a bill.`,
    unpricedTokens > 0 && `The estimate leaves out ${formatSpent(unpricedTokens)} tokens that could not be priced.`,
    unpricedModels.length > 0 && `No price is known for: ${unpricedModels.join(', ')}.`,
    cost !== null &&
      `${counted(sessionsWithCost, 'session')} recorded a cost, ${formatCost(cost)} in all. It is not added to the estimate.`,
  ].filter((sentence) => sentence !== false)
}

const claimHeads = ['Verified', 'Caveat', 'Unverified', 'Contradicted', 'Unclear']

const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1)
const paragraph = (text: string): ReportBlock => ({ type: 'paragraph', spans: [text] })

function table(head: string[], rows: string[][]): ReportBlock[] {
  return rows.length === 0 ? [] : [{ type: 'table', head, rows: rows.map((cells) => cells.map((cell) => [cell])) }]
}

function claimCells(counts: Pick<Counts, 'claims' | 'verdicts' | 'verifiedWithCaveats'>): string[] {
  const { verified, qualified, unverified, contradicted, unclear } = gradeCounts(counts)
  const share = counts.claims > 0 ? ` (${formatShare(verified / counts.claims)})` : ''
  return [`${verified}${share}`, `${qualified}`, `${unverified}`, `${contradicted}`, `${unclear}`]
}

function otherCells({ pushes, unprovenPushes, compactions, tokens, estimate, cost }: Totals): string[] {
  const pushed = pushes > 0 ? `${unprovenPushes} of ${pushes}` : '0'
  return [pushed, `${compactions}`, formatSpent(tokens), formatEstimate(estimate), formatCost(cost)]
}

function sessionCells(session: Insights['costliest'][number]): string[] {
  const { estimate, cost, tokens, lastActivityAt, repository, sessionId, title } = session
  const spent = [formatEstimate(estimate), formatCost(cost), formatSpent(tokens)]
  return [...spent, formatDay(lastActivityAt), repository, shortSessionId(sessionId), title ?? '']
}

function summaryOf(totals: Totals): string {
  const { sessions, claims } = totals
  if (sessions === 0) return 'No sessions.'
  const { verified, qualified, unverified, contradicted, unclear } = gradeCounts(totals)
  const grades = `: ${verified} verified, ${qualified} with a caveat, ${unverified} unverified, ${contradicted} contradicted and ${unclear} unclear`
  return `${counted(sessions, 'session')} made ${counted(claims, 'claim')}${claims > 0 ? grades : ''}.`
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
