/** What kind of change a piece of work holds, and when it was made. */
import { posix } from 'node:path'
import { isSecretFile } from '../../../shared/secret-files.ts'
import type { GitFacts, WorkQuery } from '../../../shared/work.ts'
import { limits } from '../limits.ts'
import { changesByCommit, pathOf } from './changes.ts'
import type { Git } from './commands.ts'
import type { Access, Unsaved } from './worktree.ts'

type Commits = GitFacts['commits']

export async function withContents(git: Git, commits: Commits, { isDocument }: WorkQuery): Promise<Commits> {
  // A lone commit is the whole work, whose files are known.
  if (commits.length < 2) return commits
  const log = await changesByCommit(git, ['--no-walk', ...commits.map(({ sha }) => sha), '--'])
  return commits.map((commit) => {
    const changes = log.get(commit.sha) ?? []
    const secretFiles = changes
      .filter(({ after }) => after)
      .map(pathOf)
      .filter(isSecretFile)
    return {
      ...commit,
      ...(isDocument && changes.length > 0 && changes.map(pathOf).every(isDocument) && { onlyDocuments: true }),
      ...(secretFiles.length > 0 && { secretFiles }),
    }
  })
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
