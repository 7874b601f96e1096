/** `vantage review --json`. Programs depend on these fields: add to them, never rename or remove one. */
import type { WorkItem } from '../../shared/work.ts'
import { publicDoneWhen } from './public-done-when.ts'

export function publicReview(items: WorkItem[]): object {
  return {
    work: items.map((item) => ({
      id: item.id,
      repository: item.repository,
      branch: item.branch,
      machine: item.machine,
      title: item.title,
      issue: item.issue?.number ?? null,
      pullRequest: item.host?.pullRequest?.number ?? null,
      sessions: item.sessions.map(({ sessionId }) => sessionId),
      state: item.state,
      blockers: item.blockers.map(({ code, why }) => ({ code, why })),
      doneWhen: item.doneWhen ? publicDoneWhen(item.doneWhen) : null,
      files: item.git?.files.map(({ path, added, removed }) => ({ path, added, removed })) ?? [],
      overlaps: item.overlaps,
    })),
  }
}
