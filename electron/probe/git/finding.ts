/** Finds a piece of work in a clone, and the branch that it goes into. */
import type { WorkQuery } from '../../../shared/work.ts'
import type { Clone, Worktree } from './clone.ts'
import { type Commit, holds, pastOf, type Ref, refsOf, tipsOf } from './history.ts'
import { isMerged } from './merged.ts'

export interface Base {
  name: string
  ref: string
  commit: string
}

export interface Found {
  head: string
  branch: string | null
  worktree: Worktree | undefined
  pushedHead?: string | undefined
}

const usualNames = ['main', 'master', 'trunk', 'develop']
const local = (branch: string): string => `refs/heads/${branch}`
const branchOf = ({ name }: Ref): string => name.replace(/^refs\/(heads|remotes\/[^/]+)\//, '')
const tracking = ({ remote }: Clone, branch: string): string => `refs/remotes/${remote ?? 'origin'}/${branch}`

function baseChoices({ remote, worktrees }: Clone, wanted: string | undefined): { prefix: string; ref: string }[] {
  const prefixes = [...(remote === null ? [] : [`refs/remotes/${remote}/`]), 'refs/heads/']
  const at = (names: (string | null | undefined)[]): { prefix: string; ref: string }[] =>
    prefixes.flatMap((prefix) => names.flatMap((name) => (name ? [{ prefix, ref: prefix + name }] : [])))
  return [...at([wanted]), ...at(['HEAD', ...usualNames]), ...at([worktrees[0]?.branch])]
}

/** The refs that `findBase` and `findWork` must be given, and the stash, which changes worktrees. */
export function refNames(clone: Clone, { base, branch }: WorkQuery): string[] {
  const own = branch === null ? [] : [local(branch), tracking(clone, branch)]
  return [...baseChoices(clone, base).map(({ ref }) => ref), ...own, 'refs/stash']
}

/** While this stays the same, the same work and base are found. */
export interface Footing {
  remote: string | null
  base: Base | null
  refs: Ref[]
  worktrees: Worktree[]
}

/** Null for work that is found by its commits or a log, since any ref may then matter. */
export function footingOf(clone: Clone, query: WorkQuery, all: Ref[]): Footing | null {
  const { remote, own } = clone
  const { branch } = query
  if (branch === null || own?.branch === null || !all.some(({ name }) => name === local(branch))) return null
  const names = [local(branch), tracking(clone, branch), 'refs/stash']
  return {
    remote,
    base: findBase(clone, query.base, all),
    refs: all.filter(({ name }) => names.includes(name)),
    worktrees: clone.worktrees.filter((each) => each.branch === branch),
  }
}

/** Null in a repository that has no commit yet. */
export function findBase(clone: Clone, wanted: string | undefined, refs: Ref[]): Base | null {
  for (const choice of baseChoices(clone, wanted)) {
    const found = refs.find(({ name }) => name === choice.ref)
    if (!found) continue
    const ref = found.target || found.name
    return { name: ref.slice(choice.prefix.length), ref, commit: found.commit }
  }
  return null
}

function atRef({ worktrees, own }: Clone, ref: Ref): Found {
  const worktree = [own, ...worktrees].find((each) => each?.branch && local(each.branch) === ref.name)
  return { head: ref.commit, branch: branchOf(ref), worktree }
}

/** A rebase that stopped at a conflict leaves the branch's worktree on a detached HEAD. */
async function rebasing({ git, own }: Clone): Promise<Worktree | undefined> {
  if (own?.branch !== null) return undefined
  return (await git(['rev-parse', '-q', '--verify', 'REBASE_HEAD'], { accept: [1] })) ? own : undefined
}

async function byName(clone: Clone, branch: string, refs: Ref[]): Promise<Found | null> {
  const { git, own } = clone
  const [here, pushed] = [local(branch), tracking(clone, branch)].map((wanted) =>
    refs.find(({ name }) => name === wanted),
  )
  if (here) {
    const found = atRef(clone, here)
    const worktree = found.worktree ?? (await rebasing(clone))
    const movedOn = !worktree && pushed && (await holds(git, pushed.commit, here.commit))
    return { branch, worktree, head: movedOn ? pushed.commit : here.commit, pushedHead: pushed?.commit }
  }
  if (own?.branch && (await pastOf(git, own.branch)).names.includes(branch))
    return { head: own.head, branch: own.branch, worktree: own }
  return pushed ? { head: pushed.commit, branch, worktree: undefined } : null
}

async function byCommit(clone: Clone, base: Base, tip: string): Promise<Found> {
  const alone = { head: tip, branch: null, worktree: undefined }
  // Every later branch holds merged work too.
  if (await isMerged(clone.git, tip, base.commit)) return alone
  const refs = await refsOf(clone.git, ['--contains', tip, '--sort=committerdate', 'refs/heads', 'refs/remotes'])
  const branches = refs.filter(({ target }) => !target)
  const ref = branches.find(({ commit }) => commit === tip) ?? branches[0]
  return ref ? atRef(clone, ref) : alone
}

export async function findWork(
  clone: Clone,
  base: Base,
  { branch }: WorkQuery,
  known: Commit[],
  refs: Ref[],
): Promise<Found | null> {
  const { git, own } = clone
  const named = branch === null ? null : await byName(clone, branch, refs)
  if (named) return named
  const [tip] = await tipsOf(git, known)
  if (own?.branch === null && (tip ? await holds(git, own.head, tip) : branch === null))
    return { head: own.head, branch: null, worktree: own }
  return tip ? byCommit(clone, base, tip) : null
}
