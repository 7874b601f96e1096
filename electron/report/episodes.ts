/** Each fault as a story: what was claimed, what the user met, what was wrong and how it was mended. Then the other claims. */
import type { Claim, ReportBlock, ReportSpan } from '../../shared/audit.ts'
import { formatDuration } from '../../shared/duration.ts'
import type { Position } from '../../shared/events.ts'
import { gradeWords } from '../../shared/grade.ts'
import { storiesOf, type Story } from '../../shared/stories.ts'
import { causeWords } from './causes.ts'
import type { Findings } from './findings.ts'
import { checkSpans, code, link, list, paragraph, type Section, section, strong } from './spans.ts'

const mostShown = 30

type Round = Findings['cycles'][number]
type Said = { text: string; position: Position }

function evidenceSpans(claim: Claim): ReportSpan[] {
  const { verdict, why, caveats, check, lastEdit } = claim
  const isEarly = verdict === 'unverified' && check && lastEdit && check.at < lastEdit.at
  return [
    strong(`${gradeWords(claim)}.`),
    // Of a pass, the check itself says it all.
    ...(claim.rule === 'passed' && !claim.verifyNow ? [] : [` ${why}`]),
    ...(check ? [isEarly ? ' Before that edit, ' : ' ', ...checkSpans(check)] : []),
    ...caveats.flatMap((caveat) => [` ${caveat.why} `, link('See where', caveat.position), '.']),
    ...(verdict === 'unverified' || !check
      ? [' ', link(lastEdit ? 'See the edit' : 'See the claim', (lastEdit ?? claim).position), '.']
      : []),
  ]
}

export function cycleSections({ audit, cycles }: Findings): Section[] {
  const stories = storiesOf(cycles)
  if (stories.length === 0) return []
  const note =
    stories.length > mostShown ? [paragraph(`The first ${mostShown} of ${stories.length} faults follow.`)] : []
  const seen = new Map<string, string>()
  // One fault's mend is often the claim that the next fault refutes.
  const quote = (speaker: string, said: Said | undefined): ReportBlock[] => {
    if (!said) return []
    const where = seen.get(said.text)
    seen.set(said.text, 'above')
    return [where ? paragraph(link(speaker, said.position), `: quoted ${where}.`) : { type: 'quote', speaker, ...said }]
  }
  const told = stories.slice(0, mostShown).flatMap((story, index) => {
    const [first, ...later] = story.rounds
    const { claim, complaint, complaintTurn, reply } = first
    const title = titleOf(story)
    seen.set(title, 'in the title')
    const again = later.length > 0 ? `, reported ${story.rounds.length} times` : ''
    const heading = `${index + 1}. ${story.basis === 'inferred' ? 'Looks like a fault: ' : ''}“${title}”${again}`
    const blocks = [
      ...quote('The agent claimed', claim && { text: claim.sentence, position: claim.position }),
      ...(claim ? [paragraph(...evidenceSpans(claim))] : []),
      ...quote(`The user, in turn ${complaintTurn}`, { text: complaint.quote, position: complaint.position }),
      ...quote('What was wrong', reply?.cause),
      ...quote('The agent answered', reply?.opening),
      ...quote(later.length > 0 ? 'The first try at a mend' : 'The mend', reply?.mend),
      ...returnBlocks(later, first),
      ...list(lessons(story, audit.claims)),
    ]
    return section(heading, blocks, 3)
  })
  return [{ heading: 'Failure cycles', level: 2, blocks: note }, ...told]
}

/** A pasted error names a fault best. Without one, the cause that the agent found and mended says more than a grumble does. */
function titleOf({ rounds }: Story<Round>): string {
  const { basis, confirmed, fault, reply } = rounds.find((round) => round.basis === 'observed') ?? rounds[0]
  return (basis === 'inferred' || confirmed) && reply?.mend && reply.cause && reply.cause.text.length <= 160
    ? reply.cause.text
    : fault
}

function lessons({ rounds, timeLost }: Story<Round>, claims: Claim[]): ReportSpan[][] {
  const [{ cause, claim, complaint, ...first }] = rounds
  const ending = claims.find(({ turn }) => turn === rounds.at(-1)?.complaintTurn)
  const guess = first.basis === 'inferred' ? 'If it was a fault, why it got through: ' : 'Why it got through: '
  const cost = timeLost > 0 ? ` It cost about ${formatDuration(timeLost)} of working time.` : ''
  return [
    cause && claim
      ? [guess, link(causeWords(cause.kind, [claim]), claim.position), `.${cost}`]
      : cost && [link('The fault', complaint.position), ` has no cause in the record.${cost}`],
    ending && [link('The last word on it', ending.position), ` is graded “${gradeWords(ending)}”.`],
  ].filter((item) => Array.isArray(item))
}

/** A line for each later round shows how the fault kept coming back. */
function returnBlocks(rounds: Round[], first: Round): ReportBlock[] {
  const cell = (said: Said | undefined): ReportSpan[] =>
    said ? [`“${said.text}” `, link('Source', said.position)] : []
  const rows = rounds.map(({ claim, complaint, complaintTurn, basis, reply }) => [
    [
      link(`Turn ${complaintTurn}`, complaint.position),
      basis === 'inferred' ? ` seems to say so: “${complaint.quote}”` : '',
      basis === 'observed' && first.basis === 'inferred' ? `: “${complaint.quote}”` : '',
      claim ? `. The claim before it: ${gradeWords(claim)}.` : '',
    ],
    cell(reply?.cause ?? reply?.opening),
    cell(reply?.mend),
  ])
  return rows.length === 0 ? [] : [{ type: 'table', head: ['It came back', 'The agent answered', 'The mend'], rows }]
}

export function otherClaims({ cycles, contradicted, unverified, qualified }: Findings): Section[] {
  const inCycles = new Set(cycles.map(({ claimTurn }) => claimTurn))
  const claims = [...contradicted, ...unverified, ...qualified].filter(({ turn }) => !inCycles.has(turn))
  const rows = claims
    .slice(0, mostShown)
    .sort((a, b) => a.turn - b.turn)
    .map((claim) => [[link(String(claim.turn), claim.position)], [`“${claim.sentence}”`], evidenceSpans(claim)])
  return section(cycles.length > 0 ? 'Other claims short of proof' : 'Claims short of proof', [
    ...(rows.length > 0 ? [{ type: 'table' as const, head: ['Turn', 'The agent said', 'The evidence'], rows }] : []),
    ...(claims.length > mostShown ? [paragraph(code('vantage audit'), ` lists all ${claims.length}.`)] : []),
  ])
}
