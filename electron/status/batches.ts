/** Groups the headless runs of one machine by their foreman, or by repository and the process that started them. */
import { hour, minute } from '../../shared/duration.ts'
import type { AgentView } from '../../shared/snapshot.ts'

export interface Run {
  view: AgentView
  startedAt: number
  endedAt: number
  /** The session whose worker it is. */
  foremanId?: string | null
  /** Null for a run whose process was never seen. */
  starter: number | null
  /** A checksum of its first prompt. */
  prompt: number | null
}

/** The pause that ends a batch. Without the same starter to show for it, only closeness joins two runs. */
const longestPause = { sameStarter: hour, otherwise: 5 * minute }

interface Group extends Omit<Run, 'view' | 'startedAt' | 'prompt'> {
  project: string
  views: AgentView[]
}

/** By the id of each run. */
export function batchesOf(runs: Run[]): Map<string, AgentView['batch']> {
  const groups: Group[] = []
  for (const run of runs.toSorted((a, b) => a.startedAt - b.startedAt)) {
    const open = groups.filter((group) => admits(group, run))
    const group = open.findLast(({ starter }) => starter === run.starter) ?? open.at(-1)
    const endedAt = run.view.outcome === null ? Infinity : run.endedAt
    if (group) {
      group.views.push(run.view)
      group.starter ??= run.starter
      group.endedAt = Math.max(group.endedAt, endedAt)
    } else
      groups.push({
        views: [run.view],
        project: run.view.project,
        foremanId: run.foremanId,
        starter: run.starter,
        endedAt,
      })
  }
  return new Map(
    groups.flatMap(({ views, foremanId }) => {
      const batch = { id: views[0]?.id ?? '', ...(foremanId && { foremanId }) }
      return views.map(({ id }) => [id, batch] as const)
    }),
  )
}

/** Settles each run that fell short, once a later run of the same task has succeeded. That may be in another batch. */
export function withRetries(runs: Run[]): Run[] {
  const succeeded = runs.filter(({ view }) => view.outcome === 'succeeded')
  return runs.map((run) => {
    const { view, endedAt } = run
    if (view.outcome === null || view.outcome === 'succeeded') return run
    const retry = succeeded.find((other) => other.startedAt >= endedAt && isSameTask(run, other))
    return retry ? { ...run, view: { ...view, attention: null, dismissed: false, retriedBy: retry.view.id } } : run
  })
}

function isSameTask({ view: one, prompt }: Run, { view: other, prompt: otherPrompt }: Run): boolean {
  if (one.issue && other.issue && one.issue.url !== other.issue.url) return false
  if (one.issue?.certain && other.issue?.certain) return true
  // One prompt, such as "Do TASK.md", can stand for another task in each worktree or branch.
  return prompt !== null && prompt === otherPrompt && one.cwd === other.cwd && one.branch === other.branch
}

function admits(group: Group, run: Run): boolean {
  if (group.foremanId || run.foremanId) return group.foremanId === run.foremanId
  if (group.project !== run.view.project) return false
  const pause = run.startedAt - group.endedAt
  if (group.starter === null || run.starter === null) return pause < longestPause.otherwise
  return group.starter === run.starter && pause < longestPause.sameStarter
}
