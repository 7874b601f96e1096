/** A session's place in Gitea. */

export interface IssueLink {
  number: number
  url: string
  /** What tied the session to this issue. */
  via: 'user' | 'branch' | 'pull-request' | 'prompt' | 'commit'
  /** The same in words, such as `branch 42-fix-total`. */
  why: string
  /** False for a guess, which is always shown as one. */
  certain: boolean
  /** Null until Gitea has answered. */
  title: string | null
  state: 'open' | 'closed' | null
  pullRequest: PullRequest | null
}

export interface PullRequest {
  number: number
  url: string
  state: 'open' | 'merged' | 'closed'
  checks: 'success' | 'failure' | 'pending' | null
}

export interface GiteaRepository {
  /** `owner/name`. */
  name: string
  issuesUrl: string
  /** Why Gitea's answer is missing or old. */
  problem: string | null
}

export interface IssueChoice {
  number: number
  title: string
  url: string
}
