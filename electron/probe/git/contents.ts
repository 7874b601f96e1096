/** What kind of change a piece of work holds, and when it was made. */
import { posix } from 'node:path'
import type { GitFacts, WorkQuery } from '../../../shared/work.ts'
import { limits } from '../limits.ts'
import { parseChanges, pathOf, raw } from './changes.ts'
import type { Git } from './commands.ts'
import type { Access, Unsaved } from './worktree.ts'

type Commits = GitFacts['commits']

/** A merge is never marked, since it brings in whatever the other side has. */
export async function withDocumentsMarked(git: Git, commits: Commits, { isDocument }: WorkQuery): Promise<Commits> {
  // A lone commit is the whole work, whose files are known.
  if (!isDocument || commits.length < 2) return commits
  const flags = ['--no-walk', '--no-merges', '--no-renames', '--format=%x00%x00%H', ...raw]
  const log = await git.remembered(['log', ...flags, ...commits.slice(0, 20).map(({ sha }) => sha), '--'])
  const marked = new Set<string>()
  for (const [, sha = '', entries = ''] of log.matchAll(/\0\0(\w{40,64})\0\n((?::[^\0]+\0[^\0]+\0)+)/g))
    if (parseChanges(entries).changes.map(pathOf).every(isDocument)) marked.add(sha)
  return commits.map((commit) => (marked.has(commit.sha) ? { ...commit, onlyDocuments: true } : commit))
}

/** Whether a commit was made, or a file that is not committed was written, in one of these spans. */
export async function changedDuring(
  { files }: Access,
  root: string | null,
  { uncommitted, untracked }: Unsaved,
  commits: Commits,
  { spans, counts }: NonNullable<WorkQuery['onlyIfChanged']>,
): Promise<boolean> {
  // Git and BusyBox tell whole seconds only.
  const isDuring = (time: number): boolean =>
    spans.some(({ from, until }) => time >= from - (time % 1000 === 0 ? from % 1000 : 0) && Math.floor(time) <= until)
  if (commits.some(({ at }) => isDuring(at))) return true
  const paths = [...uncommitted, ...untracked].filter(counts)
  for (const path of paths.slice(0, limits.comparedFiles)) {
    // A deleted file leaves its time on its folder.
    const info = (await files.stat(`${root}/${path}`)) ?? (await files.stat(posix.dirname(`${root}/${path}`)))
    if (!info || isDuring(info.modifiedAt)) return true
  }
  return false
}
