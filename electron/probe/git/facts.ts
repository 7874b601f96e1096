/** Puts together all that git says of one piece of work. */
import { maskSecrets } from '../../../shared/secrets.ts'
import type { ChangedFile, GitFacts, WorkQuery } from '../../../shared/work.ts'
import { changedDuring, withContents } from './contents.ts'
import { changedFiles, pathsOf } from './changes.ts'
import { type Clone, locate, openClone } from './clone.ts'
import { fieldsOf, type Git } from './commands.ts'
import { type Base, findBase, findWork, type Footing, footingOf, type Found, refNames } from './finding.ts'
import { forkPointOf, knownCommits, refsOf } from './history.ts'
import { type Outcomes, tryMerge } from './merging.ts'
import { type OwnWork, workOnBase, workOnBranch } from './own-work.ts'
import { type Access, type Unsaved, unsavedIn, untrackedFiles, withoutFilters } from './worktree.ts'

/** Facts, and what they were made from. */
export interface Reading {
  facts: GitFacts
  query: WorkQuery
  clone: Clone
  base: Base
  work: OwnWork
  /** Null if the facts can change while the work's refs stay where they are. */
  footing: Footing | null
}

/** A fetch writes FETCH_HEAD, and leaves it empty if it fails. A clone and a push show in the logs of the remote's refs. */
export async function fetchedAt({ files }: Access, clone: Clone, base: Base): Promise<number | null> {
  if (!base.ref.startsWith('refs/remotes/')) return null
  const flags = ['--walk-reflogs', '--ignore-missing', '--max-count=1', '--date=unix', '--format=%gd']
  const logged = await clone.git(['log', ...flags, base.ref, `refs/remotes/${clone.remote}/HEAD`, '--'])
  const times = [Number(/@\{(\d+)\}/.exec(logged)?.[1] ?? 0) * 1000]
  for (const folder of new Set([clone.gitFolder, clone.ownGitFolder])) {
    const file = await files.stat(`${folder}/FETCH_HEAD`)
    if (file?.size) times.push(file.modifiedAt)
  }
  return Math.max(...times) || null
}

/** A clone of one branch, as a shallow one is, notes no push of another but in that branch's upstream. */
export async function pushesUnseen(git: Git, branch: string): Promise<boolean> {
  const read = (args: string[]): Promise<string> => git(['config', ...args], { accept: [1] })
  const fetched = await read(['--get-regexp', '^remote\\..*\\.fetch$'])
  if (fetched.includes('*') || fetched.includes(`refs/heads/${branch}:`)) return false
  return (await read(['--get', `branch.${branch}.merge`])) === `refs/heads/${branch}\n`
}

async function unpushedOf(
  { git, remote }: Clone,
  base: Base,
  { branch }: Found,
  work: OwnWork,
): Promise<number | null> {
  if (remote === null) return null
  if (work.commits.length === 0) return 0
  const onBase = branch === base.name
  const shas = fieldsOf(
    await git(['rev-list', work.head, ...(onBase ? [] : [`^${base.commit}`]), '--not', '--remotes', '--']),
    '\n',
  )
  if (onBase) return work.commits.filter(({ sha }) => shas.includes(sha)).length
  return shas.length > 0 && branch !== null && (await pushesUnseen(git, branch)) ? null : shas.length
}

async function filesOf(
  access: Access,
  git: Git,
  work: OwnWork,
  root: string | null,
  unsaved: Unsaved,
): Promise<ChangedFile[]> {
  const { start, head } = work
  let files: ChangedFile[] = []
  if (start !== head) files = await changedFiles((flags) => git.remembered(['diff-tree', '-r', ...flags, start, head]))
  if (root !== null && unsaved.uncommitted.length > 0) {
    const there = access.gitIn(root)
    const off = await withoutFilters(there)
    const dirty = new Set(unsaved.uncommitted)
    const isDirty = (file: ChangedFile): boolean => pathsOf([file]).some((path) => dirty.has(path))
    // diff-index also lists files of which only the time has changed.
    const now = await changedFiles((flags) => there([...off, 'diff-index', ...flags, start, '--']))
    const replaced = new Set(pathsOf(files.filter(isDirty)))
    const fresh = now.filter((file) => isDirty(file) || replaced.has(file.path))
    const taken = new Set(pathsOf(fresh))
    files = [...files.filter((file) => !isDirty(file) && !taken.has(file.path)), ...fresh]
  }
  // A file that was only taken out of the index is both deleted and untracked.
  const untracked = new Set(unsaved.untracked)
  return [
    ...files.filter(({ path }) => work.owns(path) && !untracked.has(path)),
    ...(root === null ? [] : await untrackedFiles(access, root, unsaved.untracked)),
  ].sort((a, b) => (a.path < b.path ? -1 : 1))
}

async function mergeWith(git: Git, base: Base, work: OwnWork): Promise<Outcomes> {
  const forkPoint = work.merged ? null : await forkPointOf(git, work.head, base.commit)
  if (forkPoint === null || forkPoint === base.commit) return new Map()
  return tryMerge(git, { forkPoint, ours: work.head, theirs: base.commit })
}

/** git goes on listing a worktree whose folder was deleted, and another may have taken its place. */
async function standingRoot({ gitIn }: Access, clone: Clone, { worktree }: Found): Promise<string | null> {
  if (!worktree) return null
  const { root } = worktree
  const there = root === clone.root ? clone : await locate(gitIn(root), root)
  return there?.gitFolder === clone.gitFolder && there.root === root ? root : null
}

export async function ownUnsaved(access: Access, root: string | null, work: OwnWork): Promise<Unsaved> {
  const all = root === null ? { uncommitted: [], untracked: [] } : await unsavedIn(access, root)
  return { uncommitted: all.uncommitted.filter(work.owns), untracked: all.untracked.filter(work.owns) }
}

/** The facts that follow the worktree. */
export async function withUnsaved(
  access: Access,
  git: Git,
  work: OwnWork,
  root: string | null,
  unsaved: Unsaved,
  onBase: boolean,
): Promise<Unsaved & Pick<GitFacts, 'files' | 'merged'>> {
  return {
    files: await filesOf(access, git, work, root, unsaved),
    ...unsaved,
    merged: work.merged && !(onBase && unsaved.uncommitted.length + unsaved.untracked.length > 0),
  }
}

async function readIn(access: Access, clone: Clone, query: WorkQuery, lookedAt: number): Promise<Reading | null> {
  const { git } = clone
  const [refs, known] = await Promise.all([refsOf(git, refNames(clone, query)), knownCommits(git, query.commits)])
  const base = findBase(clone, query.base, refs)
  const found = base && (await findWork(clone, base, query, known, refs))
  if (!base || !found) return null
  const onBase = found.branch === base.name
  const work = await (onBase ? workOnBase(clone, base, found, known, query) : workOnBranch(clone, base, found, known))
  const root = await standingRoot(access, clone, found)
  const unsaved = await ownUnsaved(access, root, work)
  if (query.onlyIfChanged && !(await changedDuring(access, root, unsaved, work.commits, query.onlyIfChanged)))
    return null
  const outcomes = [...(await mergeWith(git, base, work))].filter(([path]) => work.owns(path))
  const pathsThat = (wanted: string): string[] =>
    outcomes.flatMap(([path, outcome]) => (outcome === wanted ? [path] : [])).sort()
  const uncompared = pathsThat('uncompared')
  const facts: GitFacts = {
    gitFolder: clone.gitFolder,
    branch: found.branch,
    head: work.head,
    ...(found.pushedHead &&
      found.pushedHead !== work.head &&
      work.commits.length > 0 && { pushedHead: found.pushedHead }),
    tree: (await git.remembered(['rev-parse', `${work.head}^{tree}`])).trim(),
    base: {
      name: base.name,
      commit: base.commit,
      forkPoint: work.start,
      fetchedAt: await fetchedAt(access, clone, base),
    },
    commits: await withContents(
      git,
      work.commits.map(({ sha, at, subject }) => ({ sha, at, subject: maskSecrets(subject.slice(0, 1000)) })),
      query,
    ),
    worktree: root,
    ...(await withUnsaved(access, git, work, root, unsaved, onBase)),
    unpushed: await unpushedOf(clone, base, found, work),
    conflicts: pathsThat('conflict'),
    ...(uncompared.length > 0 && { uncompared }),
    lookedAt,
  }
  // A disk that is mounted again, or objects that are fetched, move no ref.
  const isWhole = uncompared.length === 0 && root === (found.worktree?.root ?? null)
  return { facts, query, clone, base, work, footing: isWhole ? footingOf(clone, query, refs) : null }
}

export async function readFacts(access: Access, query: WorkQuery, lookedAt: number): Promise<Reading | null> {
  // The shell would drop a NUL, and so name another ref.
  if ([query.branch, query.base].some((name) => name?.includes('\0'))) return null
  const tried = new Set<string>()
  for (const folder of query.folders.filter((each) => each.startsWith('/') && !each.includes('\0'))) {
    const location = await locate(access.gitIn(folder), folder)
    if (!location || tried.has(location.gitFolder)) continue
    tried.add(location.gitFolder)
    const reading = await readIn(access, await openClone(access.gitIn, location), query, lookedAt)
    if (reading) return reading
  }
  return null
}
