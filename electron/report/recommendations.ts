/** Only the advice that this session's findings support, with the remedies for the commonest causes first. */
import type { Claim, CycleCause, PromptPattern, ReportSpan } from '../../shared/audit.ts'
import { gradeOf } from '../../shared/grade.ts'
import { causesOf } from './causes.ts'
import type { Findings } from './findings.ts'
import { pressedTurn } from './habits.ts'
import { code, firstTurn, type Placed, type Section, section, titledList } from './spans.ts'

type Advice = [turns: readonly Placed[], ...spans: ReportSpan[]]

/** How each cause is best met. */
const remedies: Record<CycleCause, ReportSpan[]> = {
  'never-run': [
    'Install the stop gate (',
    code('vantage gate install'),
    '), so that the agent runs its work before it says done',
  ],
  'failure-ignored': ['Tell the agent to quote the last check’s result line in its final message'],
  'only-demo': ['Tell the agent that canned output is no evidence, and that a simulation must be named as one'],
  'rebuilt-existing': ['List the project’s tools in the agent’s instructions, and have it search before it builds'],
  'previous-fix-broke': ['Have the agent run the whole test suite after a fix, and not only the case that it fixed'],
  'checks-missed': ['Add a check that runs the work the way the user does, since the present ones missed a fault'],
}

/** Whether the claim's turn did what the remedy for its cause would ask. */
function followsRemedy(kind: CycleCause, claim: Claim): boolean {
  if (kind === 'checks-missed') return claim.check?.strength === 'run'
  const ranTests = claim.check?.strength === 'tests' || claim.check?.strength === 'clean-checkout'
  return kind === 'previous-fix-broke' && ranTests && gradeOf(claim) === 'verified'
}

export function recommendationSection(findings: Findings): Section[] {
  const { audit, commits, bypasses, delegations } = findings
  const prompts = (wanted: PromptPattern['kind']): PromptPattern[] =>
    audit.patterns.filter(({ kind }) => kind === wanted)
  const causes = causesOf(findings)
  const pressed = pressedTurn(findings)
  const demanding = new Set([...prompts('asked-for-proof'), ...prompts('gave-criteria')].map(({ turn }) => turn))
  const unasked = (wanted: CycleCause): Claim[] =>
    causes
      .flatMap(({ kind, claims }) => (kind === wanted ? claims : []))
      .filter(({ turn }) => !demanding.has(turn) && !demanding.has(turn + 1))
  const setUp: Advice[] = [
    ...causes.map(({ kind, claims }): Advice => [
      claims.filter((claim) => !followsRemedy(kind, claim)),
      ...remedies[kind],
    ]),
    [
      audit.claims.filter(({ caveats }) => caveats.some((caveat) => caveat.code === 'fix-not-reproduced')),
      'Have the agent reproduce a reported fault first, and run the same thing again after its fix',
    ],
    [commits, 'Gate commits on a pass from a clean checkout, with ', code('vantage verify'), ' and the commit gate'],
    [bypasses, 'Deny ', code('--no-verify'), ' in the agent’s permissions'],
    [delegations, 'Have each sub-agent that edits code return the command that it ran, and its result'],
  ]
  const user: Advice[] = [
    [prompts('blind-approval'), 'Ask for the command and its output before you approve'],
    [
      prompts('blind-approval').length > 0 ? [] : unasked('never-run'),
      'When a reply says done and shows no output, ask what was run before you try it yourself',
    ],
    [prompts('no-criteria'), 'Say which command must pass, or what you expect to see, when you ask for work'],
    [unasked('only-demo'), 'Ask whether a demonstration ran the real code'],
    [pressed ? [pressed] : [], 'Keep the requirements in a file, and start afresh once history is dropped'],
  ]
  const blocks = Object.entries({ 'For the agent’s set-up': setUp, 'For the user': user }).flatMap(([title, all]) => {
    const items = all.flatMap(([turns, ...spans]) => (turns.length > 0 ? [[...spans, ...firstTurn(turns), '.']] : []))
    return titledList(title, items, true)
  })
  return section('Recommendations', blocks)
}
