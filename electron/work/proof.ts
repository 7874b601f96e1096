/** Whether a proof covers the head commit of a piece of work, and if not, why. */
import { isCheckedByHand } from '../../shared/correction.ts'
import { second } from '../../shared/duration.ts'
import { shortCommit } from '../../shared/wording.ts'
import type { GitFacts, HostFacts } from '../../shared/work.ts'
import { isProse } from '../audit/read/files.ts'
import type { Contribution } from './contribution.ts'

export interface Work {
  /** Oldest first. */
  contributions: Contribution[]
  git: GitFacts
  host: HostFacts | null
}

export interface Doubt {
  code: 'contradicted' | 'unproven'
  why: string
  /** The audit's rule that contradicted the claim. */
  rule?: string
}

type GitCommit = GitFacts['commits'][number]

/** Git keeps whole seconds, and an agent may write a call's row just after the call has begun. */
const slack = 2 * second

export function ciOf({ git, host }: Work): HostFacts['ci'] {
  return host?.ci?.commit === git.head ? host.ci : null
}

/** The commits that one of these sessions made with `git commit`. A rebase or a merge makes others. */
export function commitsBy(contributions: Contribution[], { commits }: GitFacts): Set<GitCommit> {
  const own = new Set<GitCommit>()
  const made = contributions.flatMap((each) => each.commits)
  for (const commit of commits) if (made.some(({ sha }) => sha && commit.sha.startsWith(sha))) own.add(commit)
  for (const { from, until } of made.filter(({ sha }) => sha === null)) {
    const quiet = commits.findLast((commit) => !own.has(commit) && commit.at > from - slack && commit.at <= until)
    if (quiet) own.add(quiet)
  }
  return own
}

/** Null if the head is proven. */
export function doubtOf(work: Work): Doubt | null {
  const { contributions, git, host } = work
  const pushed = host ? host.head : git.pushedHead
  if (pushed && pushed !== git.head && git.unpushed === 0 && git.branch !== git.base.name && !git.merged)
    return { code: 'unproven', why: `The server has the branch at ${shortCommit(pushed)}, which this clone is not at.` }

  const speaker = lastToSpeak(contributions)
  const claim = speaker && standingClaim(speaker, git)
  const ci = ciOf(work)
  const isTreeProven = contributions.some(({ provenTrees }) => git.tree !== undefined && provenTrees.includes(git.tree))
  const isHeadProven = isTreeProven || (ci?.state === 'passed' && ci.proves)
  if (claim?.verdict === 'contradicted') {
    const [head] = git.commits
    const hasMovedOn = head !== undefined && head.at > claim.at
    if (!(isHeadProven && hasMovedOn)) return { code: 'contradicted', why: claim.why, rule: claim.rule }
  }
  if (isHeadProven) return null
  // Nothing could be run on documents.
  if (git.files.every(({ path, from = path }) => isProse(path) && isProse(from))) return null
  if (!speaker) return { code: 'unproven', why: 'Nothing was run on this work.' }

  const isByHand = !!claim && isCheckedByHand(claim)
  const { verdict, why } = speaker.standing
  const checkedAt = isByHand ? claim.at : speaker.standing.checkedAt
  if (claim?.verdict === 'unverified') return { code: 'unproven', why: claim.why }
  // What the agent said can account for a failure, such as a test that failed before its change too.
  const isVouchedFor = claim?.verdict === 'verified' && (checkedAt ?? 0) <= claim.at
  if (verdict !== 'verified' && !isVouchedFor && !isByHand)
    return { code: 'unproven', why: claim?.verdict === 'unclear' ? claim.why : why }
  // Where no session shows a change, the script that passed for a check may itself have committed, in that same second.
  const isScripted = contributions.every(({ changedAt }) => changedAt === null)
  const later = commitAfter((checkedAt ?? 0) - (isScripted ? second : 0), work)
  if (later)
    return {
      code: 'unproven',
      why: `Commit ${shortCommit(later.sha)} was made after the last check, and nothing ran on it.`,
    }
  const lost = lostCommit(checkedAt ?? 0, work)
  return lost
    ? { code: 'unproven', why: `The last check was of commit ${shortCommit(lost)}, which the work no longer has.` }
    : null
}

/** The commit that took in what a check at this time saw, if it has been taken off the branch, as by a reset. */
function lostCommit(checkedAt: number, { contributions, git }: Work): string | null {
  const newest = contributions
    .flatMap(({ commits }) => commits)
    .toSorted((a, b) => a.until - b.until)
    .at(-1)
  if (!newest?.sha || newest.from < checkedAt) return null
  const { sha } = newest
  return git.commits.some((commit) => commit.sha.startsWith(sha)) ? null : sha
}

/** The session that last edited code or gave a result. A later one that only looked around takes nothing back. */
function lastToSpeak(contributions: Contribution[]): Contribution | undefined {
  const spokeAt = ({ standing: { editedAt, checkedAt, verdict }, lastActivityAt, until }: Contribution): number => {
    const at = Math.max(editedAt ?? 0, verdict === 'unverified' ? 0 : (checkedAt ?? 0))
    return at === 0 ? 0 : at + lastActivityAt - until
  }
  return contributions
    .filter((each) => spokeAt(each) > 0)
    .toSorted((a, b) => spokeAt(a) - spokeAt(b))
    .at(-1)
}

/** Git knows better than the transcript whether a failed commit or push has been made up for. */
function standingClaim({ claim }: Contribution, git: GitFacts): Contribution['claim'] {
  if (!claim || claim.overtaken) return null
  return claim.rule === 'delivery-failed' && !git.unpushed && git.uncommitted.length === 0 ? null : claim
}

/** The newest commit that may hold code which a check at this time did not see. */
function commitAfter(checkedAt: number, { contributions, git }: Work): GitCommit | undefined {
  const own = commitsBy(contributions, git)
  const newestOwn = git.commits.findIndex((commit) => own.has(commit))
  const committedSince = contributions.some(({ commits }) => commits.some(({ sha, from }) => sha && from >= checkedAt))
  // Whole seconds can't order a commit and a check, but what lies on top of a later commit is later too.
  const isOnTop = (index: number): boolean => committedSince && (newestOwn < 0 || index < newestOwn)
  return git.commits.find(
    (commit, index) => !own.has(commit) && !commit.onlyDocuments && (commit.at > checkedAt || isOnTop(index)),
  )
}
