/** Every snapshot crosses to the windows whole, so an item's long lists are cut there. Its page asks for the rest. */
import type { WorkItem } from '../../../shared/work.ts'
import { shortHash } from '../actable.ts'

const most = { files: 50, commits: 20, comments: 5, overlaps: 10 }

const made = new WeakMap<WorkItem, WorkItem>()

/** The same object for the same item. */
export function abridged(item: WorkItem): WorkItem {
  const short = made.get(item) ?? cut(item)
  made.set(item, short)
  return short
}

function cut(item: WorkItem): WorkItem {
  const { git, host, overlaps } = item
  if (!git) return item
  const { files, commits, uncommitted, untracked, conflicts } = git
  const isShort =
    [files, uncommitted, untracked, conflicts].every(({ length }) => length <= most.files) &&
    commits.length <= most.commits &&
    overlaps.length <= most.overlaps &&
    (host?.comments.length ?? 0) <= most.comments
  if (isShort) return item
  const first = <Each>(list: Each[]): Each[] => list.slice(0, most.files)
  const total = (key: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[key], 0)
  return {
    ...item,
    overlaps: overlaps.slice(0, most.overlaps).map((overlap) => ({ ...overlap, files: first(overlap.files) })),
    git: {
      ...git,
      files: first(files),
      commits: commits.slice(0, most.commits),
      uncommitted: first(uncommitted),
      untracked: first(untracked),
      conflicts: first(conflicts),
    },
    host: host && { ...host, comments: host.comments.slice(-most.comments) },
    whole: {
      version: shortHash(item),
      files: files.length,
      commits: commits.length,
      overlaps: overlaps.length,
      added: total('added'),
      removed: total('removed'),
    },
  }
}
