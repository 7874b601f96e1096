/** Each check that the user set, beside its outcome, and the one that would have caught a fault that came back. */
import type { ReportSpan, SessionAudit } from '../../shared/audit.ts'
import { doneWhenLine, type PastDoneWhen, standingWords } from '../../shared/done-when.ts'
import { type Story, storiesOf } from '../../shared/stories.ts'
import { checkSpans, titledList, code, type Section, section, strong } from './spans.ts'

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
  const [{ fault, complaintTurn }] = rounds
  const command = rounds.findLast((round) => round.command)?.command
  const lastTurn = rounds.at(-1)?.complaintTurn ?? complaintTurn
  const wasSet = doneWhens.some(({ commands, turn }) =>
    command ? commands.includes(command) : commands.length > 0 && turn >= complaintTurn && turn <= lastTurn,
  )
  if (wasSet || rounds.length < 2) return []
  const opening = `“${fault}” came back after turn ${complaintTurn}. `
  return [
    command
      ? [opening, 'Put this in the prompt: ', code(doneWhenLine([command]))]
      : [opening, 'Name the command that shows it: ', code(`Done when: \`COMMAND\` no longer gives “${fault}”`)],
  ]
}

export function doneWhenSection({ doneWhens = [], cycles }: SessionAudit): Section[] {
  const rows = doneWhens.map((each) => [[String(each.turn)], askedSpans(each), outcomeSpans(each)])
  return section('Done when', [
    ...(rows.length > 0 ? [{ type: 'table' as const, head: ['Turn', 'The user asked for', 'Outcome'], rows }] : []),
    ...titledList(
      'Next time',
      storiesOf(cycles).flatMap((story) => suggestionFor(story, doneWhens)),
    ),
  ])
}
