/** What the code host says of a piece of work. Nothing here waits: an answer that comes later is announced by `Gitea`. */
import type { GitFacts, HostFacts } from '../../../shared/work.ts'
import type { Gitea } from '../../gitea/gitea.ts'
import type { Contribution } from '../../work/contribution.ts'
import type { Piece } from '../../work/pieces.ts'
import type { SavedState } from '../saved-state.ts'

/** While the host can't be asked, the facts are the last that were kept. */
export function hostFactsOf(
  { id, newest, updatedAt }: Piece,
  gitea: Gitea,
  { work }: SavedState,
): { host: HostFacts | null; unseen: string | null } {
  const kept = work.facts.get(id)
  const branch = kept?.git.branch ?? newest.branch
  if (!kept || branch === null) return { host: null, unseen: null }
  const { facts, unseen } = gitea.branch({
    remotes: newest.remotes,
    branch,
    commit: kept.git.head,
    workedAt: updatedAt,
  })
  work.facts.set(id, { ...kept, host: facts ?? (unseen === null ? null : kept.host) })
  return { host: work.facts.get(id)?.host ?? null, unseen }
}

/** For a session of which the user said that it has none. */
export function withoutIssue(contributions: Contribution[]): Contribution[] {
  return contributions.map((each) => ({ ...each, issue: null }))
}

/** For a session that has no row, which would bring its issue. */
export function linkIssue(agentId: string, git: GitFacts | null, gitea: Gitea, saved: SavedState): void {
  const kept = saved.work.sessions.get(agentId)
  if (!kept) return
  const commits = git?.commits.map(({ sha, at, subject }) => ({ sha, at, message: subject })) ?? []
  const correction = saved.correction(agentId)
  const { issue } = gitea.link({
    clues: kept.clues,
    repository: { ...kept.checkout, commits },
    correction,
    live: false,
  })
  if (correction === 'none')
    return saved.work.sessions.set(agentId, { ...kept, contributions: withoutIssue(kept.contributions) })
  if (!issue?.certain) return
  const contributions = kept.contributions.map((each) => {
    const title = issue.title ?? (each.issue?.number === issue.number ? each.issue.title : null)
    return each.current ? { ...each, issue: { number: issue.number, url: issue.url, title } } : each
  })
  saved.work.sessions.set(agentId, { ...kept, contributions })
}
