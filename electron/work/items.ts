/** Pieces of work and the facts about them, to work items. */
import { isCheckedByHand } from '../../shared/correction.ts'
import { isUnmet } from '../../shared/done-when.ts'
import { excerpt } from '../../shared/excerpt.ts'
import { isSecretFile } from '../../shared/secret-files.ts'
import { someOf } from '../../shared/verify.ts'
import {
  awaitsCi,
  awaitsReviewer,
  type Blocker,
  type ChangedFile,
  type GitFacts,
  type HostFacts,
  type WorkItem,
  type WorkState,
} from '../../shared/work.ts'
import { blockersOf } from './blockers.ts'
import type { Contribution } from './contribution.ts'
import { doneWhenOf } from './done-when.ts'
import { overlapsOf } from './overlaps.ts'
import type { Piece } from './pieces.ts'
import { refusalAmong } from './refused.ts'
import { ciOf, commitsBy, type Work } from './proof.ts'

export interface Seen {
  piece: Piece
  /** The last that git said. Null until it has answered. */
  git: GitFacts | null
  /** Git answered that neither the repository nor the work is there any more. */
  gone: boolean
  host: HostFacts | null
  /** Why the facts may not hold any more: the machine, git or the code host can't be seen. */
  unseen: string | null
}

/** What is left to mend on the default branch even after a push. */
const outlastsPush = new Set<Blocker['code']>(['contradicted', 'unproven', 'secret-file', 'ci-failed'])

const isLocalSecret = ({ path, change }: ChangedFile): boolean => change === 'untracked' && isSecretFile(path)

/** Whether it is merged, or has come to nothing. */
export function hasLeft({ piece, git, gone, host, unseen }: Seen): boolean {
  if (piece.contributions.some(({ working }) => working)) return false
  if (gone) return true
  if (!git) return false
  const request = host?.pullRequest
  const isGoingOn = piece.reopened && git.uncommitted.length + git.untracked.length > 0
  if (request?.state === 'merged' && (request.head === git.head || !git.unpushed)) return !isGoingOn
  if (git.commits.length === 0 && git.files.every(isLocalSecret)) return unseen === null
  if (!git.merged) return false
  if (git.branch !== git.base.name) return !isGoingOn
  const work = workOf(piece, git, host)
  if (unseen !== null || awaitsCi(ciOf(work))) return false
  return !blockersOf(work).some(({ code }) => outlastsPush.has(code))
}

/** Takes the work that is open. The newest comes first. */
export function workItemsOf(open: Seen[]): WorkItem[] {
  const overlaps = overlapsOf(open)
  return open
    .map((seen) => ({ ...itemOf(seen), overlaps: overlaps.get(seen.piece.id) ?? [] }))
    .sort((a, b) => b.updatedAt - a.updatedAt)
}

function itemOf({ piece, git, host, unseen }: Seen): Omit<WorkItem, 'overlaps'> {
  const work = git && workOf(piece, git, host)
  const { contributions } = work ?? piece
  const blockers = work ? blockersOf(work) : []
  const issue = contributions.findLast((each) => each.issue)?.issue
  const claim = contributions.findLast((each) => each.claim)?.claim
  const first = contributions.find((each) => (each.changedAt !== null || each === piece.newest) && each.title !== null)
  const doneWhen = doneWhenOf(contributions)
  const doubt =
    unseen ?? refusalAmong(piece.contributions) ?? (work ? whyUncertain(work, blockers) : 'Git has not answered yet.')
  return {
    id: piece.id,
    repository: (contributions[0] ?? piece.newest).repository.name,
    branch: git?.branch ?? piece.branch,
    machine: piece.newest.machine,
    title: issue?.title ?? first?.title ?? null,
    issue: issue ? { number: issue.number, url: issue.url } : null,
    sessions: contributions.map(({ agentId, sessionId, lastActivityAt }) => ({ agentId, sessionId, lastActivityAt })),
    state: work && doubt === null ? stateOf(work, blockers) : 'unknown',
    unseen: doubt,
    blockers,
    verdict: claim?.verdict ?? null,
    ...(claim && isCheckedByHand(claim) && !claim.overtaken && { checkedByHand: true }),
    caveats: claim?.caveats ?? [],
    ...(doneWhen && { doneWhen }),
    git,
    host,
    updatedAt: piece.updatedAt,
  }
}

/** Only where the work would otherwise be Ready. */
function whyUncertain(work: Work, blockers: Blocker[]): string | null {
  const { uncompared = [], base, head } = work.git
  const request = work.host?.pullRequest
  if (uncompared.length === 0 || (request?.mergeable && request.head === head) || stateOf(work, blockers) !== 'ready')
    return null
  return excerpt(
    `It may conflict with ${base.name}: both changed ${someOf(uncompared)}, which git could not compare.`,
    500,
  )
}

function stateOf(work: Work, blockers: Blocker[]): WorkState {
  if (work.contributions.some(({ working }) => working)) return 'working'
  const [forCi, forReviewer] = [awaitsCi(ciOf(work)), awaitsReviewer(work.host)]
  if (isUnmet(doneWhenOf(work.contributions))) return 'needs-round'
  // CI may yet bring the missing proof.
  const isAwaited = ({ code }: Blocker): boolean =>
    (forCi && code === 'unproven') || (forReviewer && code === 'changes-requested')
  if (!blockers.every(isAwaited)) return 'needs-round'
  if (forCi || forReviewer) return 'waiting'
  const request = work.host?.pullRequest
  return request?.state === 'open' && request.mergeable === null && !request.draft ? 'waiting' : 'ready'
}

/** Leaves out the sessions of an earlier branch of this name, whose merge was not seen. */
function workOf({ contributions, newest }: Piece, git: GitFacts, host: HostFacts | null): Work {
  const isOfEarlierBranch = (each: Contribution): boolean =>
    each !== newest &&
    each.commits.length > 0 &&
    each.edited.length > 0 &&
    commitsBy([each], git).size === 0 &&
    !git.files.some(({ path, from = path }) => each.edited.some((file) => file.endsWith(`/${from}`)))
  return { contributions: contributions.filter((each) => !isOfEarlierBranch(each)), git, host }
}
