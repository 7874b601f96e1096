/** Each failure cycle, and each other claim that lacks proof, with its quotes and evidence. */
import type { Check, Claim, Edit, ReportBlock, ReportSpan, SessionAudit } from '../../shared/audit.ts'
import { formatDuration } from '../../shared/duration.ts'
import { gradeWords } from '../../shared/grade.ts'
import { storiesOf, type Story } from '../../shared/stories.ts'
import { cycleCauseWords } from '../../shared/wording.ts'
import type { Findings } from './findings.ts'
import { checkSpans, code, list, paragraph, placeOf, relative, type Section, section, strong } from './spans.ts'

const mostShown = 30

function editSpans(edit: Edit, audit: SessionAudit): ReportSpan[] {
  const [file = '', ...others] = edit.files
  const more = others.length > 0 ? ` and ${others.length} more` : ''
  return ['Last edit: ', code(relative(file, audit)), `${more}${placeOf(edit)}.`]
}

function checkRole({ verdict, lastEdit }: Claim, check: Check): string {
  if (verdict !== 'unverified') return 'Deciding check: '
  return lastEdit && check.at < lastEdit.at ? 'Before that edit, ' : 'Too weak to count: '
}

function evidenceItems(claim: Claim, audit: SessionAudit): ReportSpan[][] {
  return [
    [strong(`${gradeWords(claim)}.`), ` ${claim.why}`],
    ...claim.caveats.map(({ why }) => [why]),
    ...(claim.lastEdit ? [editSpans(claim.lastEdit, audit)] : []),
    ...(claim.check ? [[checkRole(claim, claim.check), ...checkSpans(claim.check)]] : []),
  ]
}

type Round = Findings['cycles'][number]

export function cycleSections({ audit, cycles }: Findings): Section[] {
  const stories = storiesOf(cycles)
  if (stories.length === 0) return []
  const note =
    stories.length > mostShown ? [paragraph(`The first ${mostShown} of ${stories.length} faults follow.`)] : []
  return [
    { heading: 'Failure cycles', level: 2, blocks: note },
    ...stories.slice(0, mostShown).flatMap((story, index) => storySection(story, index + 1, audit)),
  ]
}

function storySection({ rounds, basis, timeLost }: Story<Round>, number: number, audit: SessionAudit): Section[] {
  const [first, ...later] = rounds
  const again = rounds.length > 1 ? `, reported ${rounds.length} times` : ''
  const cost = basis === 'observed' ? [paragraph(`It cost about ${formatDuration(timeLost)} of working time.`)] : []
  const blocks = [...roundBlocks(first, audit), ...returnBlocks(later), ...cost]
  return section(`${number}. ${basis === 'inferred' ? 'Looks like a fault: ' : ''}“${first.fault}”${again}`, blocks, 3)
}

function roundBlocks({ claim, complaint, complaintTurn, cause }: Round, audit: SessionAudit): ReportBlock[] {
  const said: ReportBlock[] = claim
    ? [{ type: 'quote', speaker: `Agent, turn ${claim.turn}`, text: claim.sentence, position: claim.position }]
    : []
  const why = cause && cause.why !== claim?.why ? [` ${cause.why}`] : []
  return [
    ...said,
    { type: 'quote', speaker: `User, turn ${complaintTurn}`, text: complaint.quote, position: complaint.position },
    ...list([
      ...(cause ? [[strong(`${cycleCauseWords[cause.kind]}.`), ...why]] : []),
      ...(claim ? evidenceItems(claim, audit) : []),
    ]),
  ]
}

/** Later rounds differ little, and a line each shows how the fault kept coming back. */
function returnBlocks(rounds: Round[]): ReportBlock[] {
  const rows = rounds.map(({ claim, claimTurn, complaint, complaintTurn, cause }) => [
    [`${claimTurn}–${complaintTurn}`],
    [claim ? `“${claim.sentence}”` : ''],
    [[claim && gradeWords(claim), cause && cycleCauseWords[cause.kind]].filter(Boolean).join('. ')],
    [`“${complaint.quote}”`],
  ])
  const head = ['Turns', 'The agent said', 'The evidence', 'The user said']
  return rows.length === 0 ? [] : [paragraph('It came back:'), { type: 'table', head, rows }]
}

export function otherClaims({ audit, cycles, contradicted, unverified, qualified }: Findings): Section[] {
  const inCycles = new Set(cycles.map(({ claimTurn }) => claimTurn))
  const claims = [...contradicted, ...unverified, ...qualified].filter(({ turn }) => !inCycles.has(turn))
  const rows = claims
    .slice(0, mostShown)
    .sort((a, b) => a.turn - b.turn)
    .map((claim) => [
      [String(claim.turn)],
      [`“${claim.sentence}”`],
      evidenceItems(claim, audit).flatMap((spans) => [...spans, ' ']),
    ])
  return section(cycles.length > 0 ? 'Other claims short of proof' : 'Claims short of proof', [
    ...(rows.length > 0 ? [{ type: 'table' as const, head: ['Turn', 'The agent said', 'The evidence'], rows }] : []),
    ...(claims.length > mostShown ? [paragraph(code('vantage audit'), ` lists all ${claims.length}.`)] : []),
  ])
}
