// Work items as the windows get them.
import type { Blocker, WorkItem } from '../../shared/work.ts'
import { minutesAgo } from './views.ts'

export const blockedBy = (...blockers: [Blocker['code'], string][]): Partial<WorkItem> => ({
  state: 'needs-round',
  blockers: blockers.map(([code, why]) => ({ code, why, remedy: 'Mend it.' })),
})

/** Ready work on issue `number`, by the session that `agentView('w' + number)` has. */
export function queuedWork(number: number, title: string, more: Partial<WorkItem> = {}): WorkItem {
  const [head, branch, at] = [String(number).padEnd(40, 'a'), `issue-${number}`, minutesAgo(number * 7)]
  const url = 'http://127.0.0.1/dev/shop'
  return {
    id: `work${number}`,
    repository: 'shop',
    branch,
    machine: 'studio',
    title,
    issue: { number, url: `${url}/issues/${number}` },
    sessions: [{ agentId: `studio/claude-code/w${number}`, sessionId: `w${number}`, lastActivityAt: at }],
    state: 'ready',
    unseen: null,
    blockers: [],
    verdict: 'verified',
    caveats: [],
    overlaps: [],
    git: {
      gitFolder: '/home/dev/shop/.git',
      branch,
      head,
      base: { name: 'main', commit: 'b'.repeat(40), forkPoint: 'b'.repeat(40), fetchedAt: at },
      commits: [{ sha: head, at, subject: title }],
      files: [{ path: 'src/cart.ts', added: 12 * number, removed: number, change: 'edited' }],
      worktree: null,
      uncommitted: [],
      untracked: [],
      unpushed: 0,
      conflicts: [],
      merged: false,
      lookedAt: at,
    },
    host: {
      head,
      pullRequest: {
        number: 500 + number,
        url: `${url}/pulls/${500 + number}`,
        state: 'open',
        head,
        base: 'main',
        mergeable: true,
      },
      ci: null,
      reviews: [],
      comments: [],
    },
    updatedAt: at,
    ...more,
  }
}
