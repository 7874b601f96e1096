/** Work whose worktree is still there: in its files, in a commit that it has moved on from, or in a stash. */
import path from 'node:path'
import type { Claimed } from '../../remote-call.ts'
import { entriesOf, git, type Repository } from '../../repository.ts'
import { branchesSince, commitsSince, contains, filesBetween, hashOf, movesOf, wholeSeconds } from './history.ts'
import { type Edited, firstEditAt, named, notFound, type Snapshot, statOf, takes, writtenAt } from './work.ts'

/** These replace commits with others that hold the same work. */
const rewrites = /^commit \(amend\)|^(rebase|pull)[^:]*\(finish\)/
const commits = /^(commit|cherry-pick)\b/

/** Null if the working tree holds the work. */
export function snapshotOf(repository: Repository, edits: Edited[], claimed: Claimed): Snapshot | null {
  const head = hashOf(repository, 'HEAD')
  if (head === null || edits.length === 0) return null
  const claimAt = claimed.claimAt ?? Infinity
  const isOld = (file: string): boolean => writtenAt(repository, file) <= claimAt
  const listed = (...args: string[]): string[] => entriesOf(git(repository, ['ls-files', '-z', ...args]))
  const dirty = modifiedFiles(repository)
  const loose = new Set([...dirty, ...listed('--others', '--exclude-standard')])
  const { last, rest } = committedPart(repository, edits, claimAt)
  const open = rest.filter(({ file }) => loose.has(file))

  const stash = stashOf(repository, rest, loose)
  if (stash !== null) return { hash: stash, branch: null, why: 'The work was put in a stash, so that is checked.' }

  // An edit that came before a commit and is not in it changed nothing in the end.
  const later = rest.filter(({ at }) => last === null || at >= last.at)
  const tracked = new Set(listed())
  const exists = ({ file }: Edited): boolean => statOf(path.join(repository.root, file)) !== undefined
  const undone = later.filter(({ file }) => tracked.has(file) && !loose.has(file) && !isOld(file))
  const lost = last === null && open.length === 0 && !rest.some(exists) ? rest : undone
  if (lost.length > 0)
    throw notFound(`What it changed in ${named(lost)} is neither in ${repository.root} nor in a commit or a stash.`)
  if (last === null) return null

  const hasMovedAway = !contains(repository, head, last.hash)
  const pending = open.filter(({ file }) => dirty.includes(file) || later.some((edit) => edit.file === file))
  if (hasMovedAway && pending.length > 0)
    throw notFound(`Part is in commit ${last.hash.slice(0, 10)}, and ${named(pending)} uncommitted on another branch.`)
  if (!hasMovedAway && (open.length > 0 || dirty.some(isOld) || (head === last.hash && dirty.length === 0))) return null
  const branch = branchesSince(repository, firstEditAt(edits)).find(({ hash }) => hash === last.hash)?.name ?? null
  return { hash: last.hash, branch, why: 'The checkout has moved on, so the commit that holds the work is checked.' }
}

/** `git diff` would write the index. */
function modifiedFiles(repository: Repository): string[] {
  const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=no']
  return entriesOf(git(repository, status)).map((entry) => entry.slice(3))
}

/** The commit in which the work stood at the claim, or that took it afterwards, and the edits that none took. */
function committedPart(
  repository: Repository,
  edits: Edited[],
  claimAt: number,
): { last: { hash: string; at: number } | null; rest: Edited[] } {
  const since = wholeSeconds(firstEditAt(edits))
  // Each worktree has its own log of HEAD, so no other agent's commit is among these.
  const logged = movesOf(repository, 'HEAD')
  const moves = logged.filter(({ at }) => at >= since)
  const made = commitsSince(repository, since, ['HEAD', ...new Set(moves.map(({ hash }) => hash))])
  const unlogged = made.map(({ hash, committedAt: at }) => ({ hash, at, reason: 'commit' }))
  let [last, rest]: [{ hash: string; at: number } | null, Edited[]] = [null, edits]
  let isOnWork = false
  for (const { hash, at, reason } of logged.length > 0 ? moves : unlogged) {
    const commit = commits.test(reason) ? made.find((each) => each.hash === hash) : undefined
    const left = rest.filter((edit) => !commit || !takes(commit, edit))
    const builds = last !== null && contains(repository, hash, last.hash)
    const rewrote: boolean = isOnWork && rewrites.test(reason)
    // After the claim, a commit that does not build on the work is other work on the same files.
    const completes = left.length < rest.length && (at <= claimAt || last === null || builds || rewrote)
    if (completes) rest = left
    if (completes || (at <= claimAt && (builds || rewrote))) last = { hash, at }
    if (completes || builds) isOnWork = true
    else if (/^(checkout|reset)/.test(reason)) isOnWork = false
  }
  return { last, rest }
}

/** The first stash that took edits which the working tree now lacks. */
function stashOf(repository: Repository, edits: Edited[], loose: Set<string>): string | null {
  const missing = edits.filter(({ file }) => !loose.has(file))
  const stashes = movesOf(repository, 'refs/stash').filter(({ at }) => at >= wholeSeconds(firstEditAt(missing)))
  // Worktrees share their stashes. Making one logs a reset in the worktree that it was made in.
  const resets =
    stashes.length > 0 ? movesOf(repository, 'HEAD').filter(({ reason }) => reason.startsWith('reset')) : []
  const found = stashes.find(({ hash, at }) => {
    const base = hashOf(repository, `${hash}^`)
    if (!resets.some((reset) => reset.hash === base && reset.at >= at)) return false
    const files = filesBetween(repository, `${hash}^`, hash)
    return missing.some((edit) => at >= wholeSeconds(edit.at) && files.includes(edit.file))
  })
  return found?.hash ?? null
}
