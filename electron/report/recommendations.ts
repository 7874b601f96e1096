/** Only the advice that this session's findings support, ranked by the cycles and turns behind it. */
import type { Claim, CycleCause, PromptPattern, ReportSpan } from '../../shared/audit.ts'
import { gradeOf } from '../../shared/grade.ts'
import { causesOf } from './causes.ts'
import type { Findings } from './findings.ts'
import { pressedTurns } from './habits.ts'
import { code, list, paragraph, type Section, section, strong, turnsOf } from './spans.ts'

interface Advice {
  to: 'set-up' | 'user'
  spans: ReportSpan[]
  turns: readonly { turn: number }[]
  cycles: number
}

/** How each cause is best met. `hooked` is for an agent whose stop hook can block. */
function remedyFor(kind: CycleCause, hooked: boolean): ReportSpan[] {
  switch (kind) {
    case 'never-run':
      return [
        `Install the ${hooked ? 'stop gate' : '“validate before complete” instructions'} (`,
        code('vantage gate install'),
        '), so that the agent runs its work before it says done',
      ]
    case 'failure-ignored':
      return ['Tell the agent to quote the last check’s result line in its final message']
    case 'only-demo':
      return [
        'Tell the agent that a script with canned output is no evidence, and that a simulation must be named as one',
      ]
    case 'rebuilt-existing':
      return ['List the project’s existing tools in the agent’s instructions, and have it search before it builds']
    case 'previous-fix-broke':
      return ['Have the agent run the whole test suite after a fix, and not only the case that it fixed']
    case 'checks-missed':
      return ['Add a check that runs the work the way the user does, since the present ones passed on broken work']
  }
}

/** Whether the claim's turn did what the remedy for its cause would ask. */
function followsRemedy(kind: CycleCause, claim: Claim): boolean {
  if (kind === 'checks-missed') return claim.check?.strength === 'run'
  const ranTests = claim.check?.strength === 'tests' || claim.check?.strength === 'clean-checkout'
  return kind === 'previous-fix-broke' && ranTests && gradeOf(claim) === 'verified'
}

export function recommendationSection(findings: Findings, hooked: boolean): Section[] {
  const { audit, commits, bypasses, delegations, cycles } = findings
  const refutedAfter = (turns: readonly { turn: number }[]): number =>
    cycles.filter(({ claimTurn, complaintTurn }) => turns.some(({ turn }) => claimTurn <= turn && turn < complaintTurn))
      .length
  const advice = (to: Advice['to'], turns: Advice['turns'], ...spans: ReportSpan[]): Advice => ({
    to,
    spans,
    turns,
    cycles: refutedAfter(turns),
  })
  const prompts = (wanted: PromptPattern['kind']): PromptPattern[] =>
    audit.patterns.filter(({ kind }) => kind === wanted)
  const causes = causesOf(findings)
  const claimsBy = (wanted: CycleCause): Advice['turns'] => causes.find(({ kind }) => kind === wanted)?.claims ?? []
  const demanding = new Set([...prompts('asked-for-proof'), ...prompts('gave-criteria')].map(({ turn }) => turn))
  const unasked = (turns: Advice['turns']): Advice['turns'] =>
    turns.filter(({ turn }) => !demanding.has(turn) && !demanding.has(turn + 1))

  const all: Advice[] = [
    ...causes.map(({ kind, claims }) =>
      advice(
        'set-up',
        claims.filter((claim) => !followsRemedy(kind, claim)),
        ...remedyFor(kind, hooked),
      ),
    ),
    advice(
      'set-up',
      commits,
      'Gate commits on a passing run from a clean checkout, with ',
      code('vantage verify'),
      ' and the commit gate',
    ),
    advice('set-up', bypasses, 'Deny ', code('--no-verify'), ' in the agent’s permissions'),
    advice('set-up', delegations, 'Have each sub-agent that edits code return the command that it ran, and its result'),
    {
      ...advice(
        'user',
        pressedTurns(findings).slice(0, 1),
        'Keep the requirements in a file, and start a fresh session once history begins to be dropped',
      ),
      cycles: 0,
    },
    advice('user', prompts('blind-approval'), 'Ask for the command and its output before you approve'),
    advice(
      'user',
      prompts('no-criteria'),
      'Say which command must pass, or what you expect to see, when you ask for something to work',
    ),
    advice('user', unasked(claimsBy('only-demo')), 'Ask whether a demonstration ran the real code'),
    advice(
      'user',
      prompts('blind-approval').length > 0 ? [] : unasked(claimsBy('never-run')),
      'When a reply says done and shows no output, ask what was run before you try it yourself',
    ),
  ]
  const ranked = all
    .filter(({ turns }) => turns.length > 0)
    .sort((a, b) => b.cycles - a.cycles || b.turns.length - a.turns.length)
  const blocks = (['set-up', 'user'] as const).flatMap((reader) => {
    const items = ranked
      .filter(({ to }) => to === reader)
      .map(({ spans, turns }) => [...spans, ` (${turnsOf(turns)}).`])
    return items.length === 0
      ? []
      : [paragraph(strong(reader === 'user' ? 'For the user' : 'For the agent’s set-up')), ...list(items, true)]
  })
  return section('Recommendations', blocks)
}
