/** Work whose worktree was removed. Its commits are still in the repository that the worktree belonged to. */
import fs from 'node:fs'
import path from 'node:path'
import { minute, second } from '../../../../shared/duration.ts'
import type { Claimed } from '../../remote-call.ts'
import { isInside, type Repository } from '../../repository.ts'
import {
  abandonedTips,
  type Branch,
  branchesSince,
  type Commit,
  commitsSince,
  contains,
  movesOf,
  wholeSeconds,
} from './history.ts'
import { type Edited, firstEditAt, named, notFound, takes, type Work } from './work.ts'

/** A command may run the tests before it commits. */
const longestCommand = 10 * minute

/** `gone` have whole paths, newest first. Null if no commit of this repository is theirs. */
export function removedWork(repository: Repository, gone: Edited[], claimed: Claimed): Work | null {
  const since = firstEditAt(gone)
  const among = (revisions: string[]): Work | null =>
    workAmong(repository, commitsSince(repository, since, revisions), gone, claimed)
  const reachable = among(['--exclude=refs/stash', '--all', '--reflog'])
  // A branch is often deleted once it has been squashed into another.
  return reachable ?? (claimed.commitsAt.length > 0 ? among([...abandonedTips(repository), '--not', '--all']) : null)
}

function workAmong(repository: Repository, commits: Commit[], gone: Edited[], claimed: Claimed): Work | null {
  const root = rootOf(commits, gone)
  if (root === null) return null
  const edits = gone
    .filter(({ file }) => isInside(root, file))
    .map(({ file, at }) => ({ file: path.relative(root, file), at }))
  const claimAt = claimed.claimAt ?? Infinity
  const ownBranch = isInside(root, claimed.cwd) ? claimed.branch : null
  const touching = commits.filter((commit) => edits.some((edit) => takes(commit, edit)))
  const madeOn = branchesOfMaking(repository, commits, firstEditAt(edits))
  const isOwn = ({ hash }: Commit): boolean => madeOn.get(hash)?.name === ownBranch
  // Other agents commit to the same files at the same time, each on a branch of its own.
  const isFree = ({ hash }: Commit): boolean => {
    const branch = madeOn.get(hash)
    return branch === undefined || (ownBranch === null && (branch.folder === '' || branch.folder === root))
  }
  const isRecorded = ({ writtenAt }: Commit): boolean =>
    writtenAt <= claimAt &&
    claimed.commitsAt.some((at) => writtenAt >= wholeSeconds(at) - second && writtenAt <= at + longestCommand)
  const signs = [
    isOwn,
    (commit: Commit) => isFree(commit) && isRecorded(commit) && madeOn.has(commit.hash),
    (commit: Commit) => isFree(commit) && isRecorded(commit),
    (commit: Commit) => isFree(commit) && madeOn.has(commit.hash) && edits.every((edit) => takes(commit, edit)),
  ]
  const sign = signs.find((each) => touching.some(each))
  if (!sign) return null

  const line = commits.filter((commit) => sign(commit) && (sign === isOwn || touching.includes(commit)))
  const names = new Set(line.flatMap(({ hash }) => madeOn.get(hash)?.name ?? []))
  if (names.size > 1) throw notFound(`${root} is gone, and it could be on any of ${[...names].join(', ')}.`)
  const firsts = edits.flatMap((edit) => line.find((commit) => takes(commit, edit)) ?? [])
  const last = line.findLast((commit) => commit.committedAt <= claimAt || firsts.includes(commit))
  if (!last) return null
  const held = line.filter(({ hash }) => contains(repository, last.hash, hash))
  // An edit that came before a commit and is not in it changed nothing in the end.
  const lost = edits.filter(
    (edit) =>
      (edit.at >= last.writtenAt || firsts.some((commit) => takes(commit, edit))) &&
      !held.some((commit) => takes(commit, edit)),
  )
  if (lost.length > 0) throw notFound(`${root} is gone, and no commit holds what it changed in ${named(lost)}.`)
  const why = `${root} is gone, so the commit that holds the work is checked.`
  return { repository, edits, snapshot: { hash: last.hash, branch: [...names][0] ?? null, why } }
}

/** The folder that is gone, and below which the newest edit that was committed has its path in the repository. */
function rootOf(commits: Commit[], gone: Edited[]): string | null {
  const committed = [...new Set(commits.flatMap(({ files }) => files))].sort((a, b) => b.length - a.length)
  const roots = gone.flatMap(({ file }) =>
    committed.filter((name) => file.endsWith(`/${name}`)).map((name) => file.slice(0, -name.length - 1)),
  )
  return roots.find((root) => !fs.existsSync(root)) ?? null
}

/** By commit, the branch that it was made on. A branch's log goes when the branch does. */
function branchesOfMaking(repository: Repository, commits: Commit[], since: number): Map<string, Branch> {
  const hashes = new Set(commits.map(({ hash }) => hash))
  const found = new Map<string, Branch>()
  for (const branch of branchesSince(repository, since))
    for (const { hash, reason } of movesOf(repository, `refs/heads/${branch.name}`))
      if (hashes.has(hash) && /^(commit|cherry-pick|rebase)\b/.test(reason)) found.set(hash, branch)
  return found
}
