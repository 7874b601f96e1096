/** Each check that the user set, beside its outcome. */
import type { ReportSpan, SessionAudit } from '../../shared/audit.ts'
import { type PastDoneWhen, standingWords } from '../../shared/done-when.ts'
import { checkSpans, code, type Section, section, strong } from './spans.ts'

function askedSpans({ commands, words }: PastDoneWhen): ReportSpan[] {
  return [...commands.map(code), ...(words === null ? [] : [`“${words}”`])].flatMap((span, index) =>
    index > 0 ? [', ', span] : [span],
  )
}

function outcomeSpans({ standing, ended, results, reproduced }: PastDoneWhen): ReportSpan[] {
  return [
    standing === null ? 'It names no command, so it judged nothing.' : strong(`Done when: ${standingWords[standing]}.`),
    ...(ended
      ? [ended.how === 'met' ? ` Met in turn ${ended.turn}.` : ` The user ${ended.how} it in turn ${ended.turn}.`]
      : []),
    ...(standing === 'met' && reproduced ? [' It had failed before the fix.'] : []),
    ...results.flatMap((each) => (each.check && each.standing !== 'not-run' ? [' ', ...checkSpans(each.check)] : [])),
  ]
}

export function doneWhenSection({ doneWhens = [] }: SessionAudit): Section[] {
  const rows = doneWhens.map((each) => [[String(each.turn)], askedSpans(each), outcomeSpans(each)])
  return section(
    'Done when',
    rows.length > 0 ? [{ type: 'table', head: ['Turn', 'The user asked for', 'Outcome'], rows }] : [],
  )
}
