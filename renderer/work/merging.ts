import type { WorkItem } from '../../shared/work.ts'

/** The next step towards merging, or why there is none. */
export function mergeStep({ git, host, branch }: WorkItem): 'merge' | 'open' | { why: string } {
  if (!git) return { why: 'Git has not answered about this work yet.' }
  if (host?.pullRequest?.state === 'open') return 'merge'
  if (branch === git.base.name) return { why: 'This work is on the base branch itself, so it needs no merge.' }
  if (!host) return { why: 'Vantage merges through Gitea, and has no answer from one about this repository.' }
  return host.head === null ? { why: 'Its branch is not on the server. It must be pushed first.' } : 'open'
}
