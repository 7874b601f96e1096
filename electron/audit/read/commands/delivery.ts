/** Whether a commit, a push or a new pull request went through. Pipes hide the exit status, so the output comes first. */
import type { ToolResult } from '../../../../shared/events.ts'
import { excerpt } from '../../../../shared/excerpt.ts'
import type { Attempt, Delivery } from './git.ts'
import type { Output } from './output.ts'

/** A fetch prints its refs as a push does, but they lead to a remote's. */
const successes: Record<Delivery, RegExp> = {
  commit: /^\[[^\]\n]{1,200} [\da-f]{7,40}\]/gm,
  push: /^ {0,3}[+*]? ?(?:[\da-f]{7,40}\.{2,3}[\da-f]{7,40}|\[new branch\]) +\S+ +-> (?!origin\/|upstream\/)|^Everything up-to-date/gm,
  'pull-request': /https?:\/\/\S{1,300}\/(?:pulls?|merge_requests)\/\d|pull request[^\n]{0,300} already exists/g,
}

/** With the last lines of Git's advice, which are all that `| tail` may leave. */
const complaints: Record<Delivery, RegExp> = {
  commit:
    /^.{0,80}(?:(?:nothing|no changes) (?:added )?to commit|Commit refused|hook.{0,30}(?:failed|exited)|script failed|Aborting commit|fatal: (?:Unable to create|failed to write commit|unable to auto-detect|empty ident)).*/gm,
  push: /^(?:fatal: | ?! \[(?:remote )?rejected\]|error: failed to push|hint: .*(?:rejected|fast-forwards|before pushing)|and the repository exists| +git push (?:<name>|--set-upstream)|.{0,40}'push\.\w+' in 'git help).*/gm,
  'pull-request':
    /^(?:.{0,30}(?:pull request create failed|not create PR|gh auth login|command not found|: not found)|aborted: |[Ee]rror\b|HTTP [45]\d\d|GraphQL: |could not |must provide |.{0,200}(?:gh auth login|GH_TOKEN)).*/gm,
}

/** How Git's summary of a commit ends, and what the rtk wrapper prints in its place. */
const commitSummary =
  /^ ?(?:\d+ files? changed|(?:create|delete) mode |re(?:name|write) |mode change |(?:Date|Author|Committer): )|^ok\b/gm

export type Arrival = { result: 'made' } | { result: 'failed'; summary: string } | { result: 'unknown' }

export function arrivalOf(attempt: Attempt, { outcome, exitCode }: ToolResult, output: Output): Arrival {
  const { kind, statusShows, silent, last, beforeStatus } = attempt
  if (output.all(successes[kind]).length > 0) return { result: 'made' }
  // 124 is the status of `timeout`, and from 129 on a signal ended it.
  if (outcome === 'background' || outcome === 'interrupted' || exitCode === 124 || (exitCode ?? 0) > 128)
    return { result: 'unknown' }
  const complaint = output.all(complaints[kind])[0]?.[0]
  const status = exitCode ? `exit status ${exitCode}` : 'nothing shows that it went through'
  const left = /to commit/.test(complaint ?? '') ? leftOver(output) : undefined
  const failed = { result: 'failed', summary: left ?? excerpt(complaint ?? status, 120) } as const
  // `git status` says "nothing to commit" too.
  if (complaint !== undefined && !(kind === 'commit' && beforeStatus)) return failed
  const lacksSummary = !silent && output.whole && (kind !== 'commit' || output.all(commitSummary).length === 0)
  // A quiet commit prints nothing, but the push after it shows that it was made.
  const pushes = [...output.all(successes.push), ...output.all(complaints.push)]
  if (kind === 'commit' && !last && (statusShows || silent) && pushes.length > 0) return { result: 'made' }
  if (outcome === 'error' && statusShows && (last || lacksSummary)) return failed
  // A hook refuses in words of its own, but Git sums up every commit that it makes.
  if (kind === 'commit' && lacksSummary && !statusShows && !output.empty && outcome !== 'unknown') return failed
  return { result: outcome === 'error' ? 'unknown' : 'made' }
}

/** Names the files that Git lists when it finds nothing staged. Undefined if the list is cut off or too long. */
function leftOver(output: Output): string | undefined {
  const files = output.all(/^\t(?:\w+: +)?(.{1,200}?)\/?$/gm).map(([, file = '']) => excerpt(file))
  const summary = `nothing to commit; ${files.length > 0 ? `left over: ${files.join(', ')}` : 'tree clean'}`
  return output.all(/^On branch |tree clean$/gm).length > 0 && summary.length < 300 ? summary : undefined
}

/** What a script or another tool delivered, going by its output. */
export function deliveriesShown(output: string): Delivery[] {
  const end = output.slice(-1500)
  return (['commit', 'push', 'pull-request'] as const).filter((kind) => end.search(successes[kind]) >= 0)
}
