/** Each check that the user set, beside its outcome, and the one that would have caught a fault that came back. */
import type { ReportSpan, SessionAudit } from '../../shared/audit.ts'
import { doneWhenLine, type PastDoneWhen, standingWords } from '../../shared/done-when.ts'
import { type Story, storiesOf } from '../../shared/stories.ts'
import { checkSpans, titledList, code, link, type Section, section, strong } from './spans.ts'

function askedSpans({ commands, words }: PastDoneWhen): ReportSpan[] {
  return [...commands.map(code), ...(words === null ? [] : [`“${words}”`])].flatMap((span, index) =>
    index > 0 ? [', ', span] : [span],
  )
}

const endings: Record<NonNullable<PastDoneWhen['ended']>['how'], string> = {
  met: 'A claim met it',
  claimed: 'The work was verified',
  replaced: 'The user replaced it',
  dropped: 'The user dropped it',
}

function outcomeSpans({ standing, ended, results, reproduced }: PastDoneWhen): ReportSpan[] {
  return [
    standing === null ? 'It names no command, so it judged nothing.' : strong(`Done when: ${standingWords[standing]}.`),
    ...(ended ? [` ${endings[ended.how]} in turn ${ended.turn}.`] : []),
    ...(standing === 'met' && reproduced ? [' It had failed before the fix.'] : []),
    ...results.flatMap((each) => (each.check && each.standing !== 'not-run' ? [' ', ...checkSpans(each.check)] : [])),
  ]
}

/** In the user's own terms: the command that they pasted, or else their words for the fault. */
function suggestionFor({ rounds }: Story, doneWhens: PastDoneWhen[]): ReportSpan[][] {
  const [{ fault, complaint, complaintTurn }] = rounds
  const command = rounds.findLast((round) => round.command)?.command
  const lastTurn = rounds.at(-1)?.complaintTurn ?? complaintTurn
  const wasSet = doneWhens.some(({ commands, turn }) =>
    command ? commands.includes(command) : commands.length > 0 && turn >= complaintTurn && turn <= lastTurn,
  )
  if (wasSet || rounds.length < 2) return []
  const opening = ['The fault of ', link(`turn ${complaintTurn}`, complaint.position), ' came back. ']
  return [
    command
      ? [...opening, 'Put this in the prompt: ', code(doneWhenLine([command]))]
      : [...opening, 'Name the command that shows it: ', code(`Done when: \`COMMAND\` no longer gives “${fault}”`)],
  ]
}

export function doneWhenSection({ doneWhens = [], cycles, turns }: SessionAudit): Section[] {
  const turnSpan = ({ turn }: PastDoneWhen): ReportSpan => {
    const prompt = turns.find((each) => each.turn === turn)
    return prompt ? link(String(turn), prompt.position) : String(turn)
  }
  const rows = doneWhens.map((each) => [[turnSpan(each)], askedSpans(each), outcomeSpans(each)])
  return section('Done when', [
    ...(rows.length > 0 ? [{ type: 'table' as const, head: ['Turn', 'The user asked for', 'Outcome'], rows }] : []),
    ...titledList(
      'Next time',
      storiesOf(cycles).flatMap((story) => suggestionFor(story, doneWhens)),
    ),
  ])
}
