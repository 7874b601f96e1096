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

/** Null in a repository that has no commit yet. */
export async function findBase({ git, remote, worktrees }: Clone, wanted: string | undefined): Promise<Base | null> {
  const prefixes = [...(remote === null ? [] : [`refs/remotes/${remote}/`]), 'refs/heads/']
  const at = (names: (string | null | undefined)[]): { prefix: string; ref: string }[] =>
    prefixes.flatMap((prefix) => names.flatMap((name) => (name ? [{ prefix, ref: prefix + name }] : [])))
  const choices = [...at([wanted]), ...at(['HEAD', ...usualNames]), ...at([worktrees[0]?.branch])]
  const refs = await refsOf(
    git,
    choices.map(({ ref }) => ref),
  )
  for (const choice of choices) {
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

async function byName(clone: Clone, branch: string): Promise<Found | null> {
  const { git, remote, own } = clone
  const tracking = `refs/remotes/${remote ?? 'origin'}/${branch}`
  const refs = await refsOf(git, [local(branch), tracking])
  const [here, pushed] = [local(branch), tracking].map((wanted) => refs.find(({ name }) => name === wanted))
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
): Promise<Found | null> {
  const { git, own } = clone
  const named = branch === null ? null : await byName(clone, branch)
  if (named) return named
  const [tip] = await tipsOf(git, known)
  if (own?.branch === null && (tip ? await holds(git, own.head, tip) : branch === null))
    return { head: own.head, branch: null, worktree: own }
  return tip ? byCommit(clone, base, tip) : null
}
