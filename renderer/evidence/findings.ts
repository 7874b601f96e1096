/** Which of a session's findings each choice of the Findings tab lists. */
import type { Claim, Commit, Delegation, PromptPattern, SessionAudit, TimelineItem } from '../../shared/audit.ts'
import { type Grade, gradeOf } from '../../shared/grade.ts'
import type { Opening } from '../../shared/ipc.ts'
import { storiesOf, type Story } from '../../shared/stories.ts'
import { lacksProof } from '../../shared/vocabulary.ts'

export type Asked = Extract<Opening, { finding: unknown }>
export type Kind = Asked['finding'] | 'failed-check' | 'all'

interface Listed {
  stories: Story[]
  claims: Claim[]
  commits: Commit[]
  failedChecks: TimelineItem[]
  delegations: Delegation[]
  patterns: PromptPattern[]
}

export const kindWords: [Kind, string][] = [
  ['all', 'Everything'],
  ['cycle', 'Failure cycles'],
  ['claim', 'All claims'],
  ['unproven', 'Claims without proof'],
  ['contradicted', 'Contradicted claims'],
  ['unverified', 'Unverified claims'],
  ['unclear', 'Unclear claims'],
  ['caveat', 'Verified claims with a caveat'],
  ['verified', 'Verified claims'],
  ['push', 'Pushes without proof'],
  ['failed-check', 'Failed checks'],
]

function claimFits(claim: Claim, kind: Kind): boolean {
  const grade: Grade = gradeOf(claim)
  if (kind === 'unproven') return lacksProof(claim.verdict)
  return kind === 'all' || kind === 'claim' || kind === (grade === 'qualified' ? 'caveat' : grade)
}

export function listFindings(audit: SessionAudit, timeline: TimelineItem[], kind: Kind, turn?: number): Listed {
  const inTurn = (item: { turn: number }): boolean => turn === undefined || item.turn === turn
  const only = <Item>(wanted: Kind, items: Item[]): Item[] => (kind === 'all' || kind === wanted ? items : [])
  const unproven = ({ pushed, verdict, pushVerdict }: Commit): boolean => pushed && lacksProof(pushVerdict ?? verdict)
  return {
    stories: only('cycle', storiesOf(audit.cycles)).filter(({ rounds }) =>
      rounds.some(({ claimTurn, complaintTurn }) => inTurn({ turn: claimTurn }) || inTurn({ turn: complaintTurn })),
    ),
    claims: audit.claims.filter((claim) => inTurn(claim) && claimFits(claim, kind)),
    commits: only('push', audit.commits).filter((commit) => inTurn(commit) && (kind === 'all' || unproven(commit))),
    failedChecks: only('failed-check', timeline).filter((item) => inTurn(item) && item.outcome === 'failed'),
    delegations: only('all', audit.delegations).filter(inTurn),
    patterns: only('all', audit.patterns).filter(inTurn),
  }
}

export function isEmpty(listed: Listed): boolean {
  return Object.values(listed).every((items: unknown[]) => items.length === 0)
}
