/** What the user's prompts and the agent's set-up contributed. */
import type { PromptPattern, ReportSpan, Turn } from '../../shared/audit.ts'
import { counted, formatShare, formatTokens } from '../../shared/wording.ts'
import type { Findings } from './findings.ts'
import { firstTurn, list, type Section, section, strong, titledList } from './spans.ts'

const patternWords: Record<PromptPattern['kind'], { helped: boolean; words: string }> = {
  'pasted-error': { helped: true, words: 'Pasted the error itself' },
  'asked-for-proof': { helped: true, words: 'Asked for a run or its output' },
  'gave-criteria': { helped: true, words: 'Said what would count as done' },
  'blind-approval': { helped: false, words: 'Approved work with no proof on screen' },
  'no-criteria': { helped: false, words: 'Asked for it to work, without saying how to tell' },
}

export function promptingSection({ audit, cycles }: Findings): Section[] {
  const quoted = new Set(cycles.map(({ complaintTurn }) => complaintTurn))
  const kinds = [...Map.groupBy(audit.patterns, ({ kind }) => kind)]
  const items = (helped: boolean): ReportSpan[][] =>
    kinds
      .filter(([kind]) => patternWords[kind].helped === helped)
      .map(([kind, found]) => [
        patternWords[kind].words,
        ...firstTurn(found),
        found[0] && !quoted.has(found[0].turn) ? `: “${found[0].quote}”` : '.',
      ])
  const blocks = [...titledList('What helped', items(true)), ...titledList('What let faults through', items(false))]
  return section('Prompting', blocks)
}

/** The first turn with a compaction, if the session lost enough history for that to matter. */
export function pressedTurn({ audit: { pressure, figures, turns } }: Findings): Turn | undefined {
  const hidden = pressure.peakHiddenShare
  const pressed = hidden === null ? figures.compactions >= 3 : hidden >= 0.3 || pressure.userWordsDroppedInTurn !== null
  return turns.find(({ compactions }) => pressed && compactions > 0)
}

export function systemicSection(findings: Findings): Section[] {
  const { audit, delegations, commits } = findings
  const items: ReportSpan[][] = []
  if (delegations.length > 0) {
    const editing = audit.delegations.filter((each) => each.verdict !== 'no-edits' && each.lastEdit).length
    items.push([
      strong('Sub-agents’ work was taken on trust.'),
      ` ${delegations.length} of ${counted(editing, 'sub-agent')} that edited code returned without a passing run, and no later check in that turn made up for it`,
      ...firstTurn(delegations),
      '.',
    ])
  }
  const delegated = commits.filter(({ by }) => by !== null)
  if (delegated.length > 0) items.push([strong('Sub-agents committed unproven code'), ...firstTurn(delegated), '.'])
  const pressed = pressedTurn(findings)
  if (pressed)
    items.push([strong('The context was under pressure'), ...firstTurn([pressed]), `. ${pressureWords(findings)}`])
  return section('Systemic issues', list(items))
}

function pressureWords({ audit: { pressure } }: Findings): string {
  const { peakHiddenShare, peakTokens, limitTokens, userWordsDroppedInTurn } = pressure
  return [
    peakHiddenShare === null
      ? 'From then on it was compacted again and again.'
      : `From then on, requests were trimmed, and up to ${formatShare(peakHiddenShare)} of the history was hidden from the model.`,
    limitTokens !== null &&
      `It peaked at ${formatTokens(peakTokens)} tokens against a limit of ${formatTokens(limitTokens)}.`,
    userWordsDroppedInTurn !== null && `The user’s own words were dropped in turn ${userWordsDroppedInTurn}.`,
  ]
    .filter((sentence) => sentence !== false)
    .join(' ')
}
