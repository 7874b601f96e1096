/** Chooses the commit that the work is taken back to. */
import { second } from '../../../../shared/duration.ts'
import type { WithoutChange } from '../../../../shared/without-change.ts'
import { isProse } from '../../../audit/read/files.ts'
import type { Claimed } from '../../remote-call.ts'
import { git, type Repository } from '../../repository.ts'
import { changedCode } from '../../tree.ts'
import type { Prepared } from '../prepare.ts'
import { type Commit, commitsSince, contains, hashOf } from '../work/history.ts'

type Base = WithoutChange['base']

/** Its `edits` are from the top of the repository. */
export type SessionWork = Pick<Claimed, 'startedAt' | 'edits' | 'commitsAt'>

const longLived = ['main', 'master', 'trunk', 'develop']
/** How far a commit's time may be from that of the command that made it. */
const slack = 2 * second

/** Null if the work is the repository's first commit. */
export function chooseBase(
  { repository, snapshot, tree }: Pick<Prepared, 'repository' | 'snapshot' | 'tree'>,
  session: SessionWork | null,
): Base {
  const tip = snapshot?.hash ?? hashOf(repository, 'HEAD')
  if (tip === null) return null
  const branch = snapshot ? (snapshot.branch ?? '') : git(repository, ['branch', '--show-current'])
  const isDirty = !snapshot && changedCode(repository, tree).length > 0
  const parent = hashOf(repository, `${tip}^`)
  return (
    forkPoint(repository, tip, branch) ??
    (session && sessionStart(repository, tip, session, isDirty)) ??
    (isDirty ? { commit: tip, why: 'the last commit, as the work is uncommitted' } : null) ??
    lastPushed(repository, tip, branch) ??
    (parent === null ? null : { commit: parent, why: 'the parent of the last commit' })
  )
}

/** Null on a default branch, and on one that has no commits of its own or was merged. */
function forkPoint(repository: Repository, tip: string, branch: string): Base {
  const defaults = git(repository, ['for-each-ref', '--format=%(symref:lstrip=3)', 'refs/remotes/*/HEAD'])
  const names = [...new Set([...defaults.split('\n').filter(Boolean), ...longLived])]
  if (names.includes(branch)) return null
  let nearest: Base = null
  for (const name of names) {
    const refs = [`refs/heads/${name}`, `refs/remotes/*/${name}`]
    const tips = git(repository, ['for-each-ref', '--format=%(objectname)', ...refs])
      .split('\n')
      .filter(Boolean)
    const commit = lastShared(repository, tip, tips)
    if (commit === tip) return null
    if (commit !== null && !(nearest && contains(repository, nearest.commit, commit)))
      nearest = { commit, why: `where the branch left ${name}` }
  }
  return nearest
}

/** What was pulled before the session's first commit is not its work. */
function sessionStart(repository: Repository, tip: string, session: SessionWork, isDirty: boolean): Base {
  const { startedAt, edits, commitsAt } = session
  if (startedAt === null) return null
  const commits = commitsSince(repository, startedAt, ['--first-parent', tip])
  const isOwn = ({ files, writtenAt }: Commit): boolean =>
    edits.some(({ file }) => !isProse(file) && files.includes(file)) ||
    commitsAt.some((at) => Math.abs(at - writtenAt) <= slack)
  const commit = commits.find(isOwn)?.parents[0] ?? (isDirty ? tip : commits[0]?.parents[0])
  return commit === undefined ? null : { commit, why: 'which the session started from' }
}

function lastPushed(repository: Repository, tip: string, branch: string): Base {
  if (branch === '') return null
  const upstream = git(repository, ['for-each-ref', '--format=%(upstream)', `refs/heads/${branch}`])
  const pushed = hashOf(repository, upstream || `refs/remotes/origin/${branch}`)
  const commit = pushed && lastShared(repository, tip, [pushed])
  return commit && commit !== tip ? { commit, why: 'the last commit that was pushed' } : null
}

/** Null if they share no history, as in a shallow clone. */
function lastShared(repository: Repository, tip: string, others: string[]): string | null {
  if (others.length === 0) return null
  try {
    return git(repository, ['merge-base', tip, ...others])
  } catch {
    return null
  }
}
