/** What a session that is too large to audit contributes: that nothing is known of its branch's work. */
import { isRefusal } from '../agents/limits.ts'
import { type Contribution, originOf, type SessionInput } from './contribution.ts'

interface Refused extends Omit<SessionInput, 'loaded'> {
  refusal: string
  branch: string | null
  /** When it last wrote, on its machine's clock and on the observer's. */
  until: number
  lastActivityAt: number
}

/** `earlier` are from before it grew too large. It is taken to have changed the code at its last write. */
export function refusedContributions(refused: Refused, earlier: Contribution[]): Contribution[] {
  const { checkout, refusal, branch, until, lastActivityAt } = refused
  if (!checkout) return []
  const standing = { verdict: 'unclear', why: refusal, editedAt: until, checkedAt: null } as const
  const same = earlier.find((each) => each.branch === branch)
  const own: Contribution = {
    ...originOf(refused, checkout),
    branch,
    current: true,
    until,
    lastActivityAt,
    changedAt: until,
    commits: same?.commits ?? [],
    edited: same?.edited ?? [],
    standing,
    claim: null,
    provenTrees: [],
    title: null,
    issue: null,
    working: false,
    failure: null,
  }
  return [...earlier.filter((each) => each !== same).map((each) => ({ ...each, current: false })), own]
}

export function refusalAmong(contributions: Contribution[]): string | null {
  const refused = contributions.find(({ standing }) => isRefusal(standing.why))
  return refused ? `Session ${refused.sessionId} is too large to audit.` : null
}
