/** What git remembers of when and where commits were made. Its times are whole seconds, given here in milliseconds. */
import { spawnSync } from 'node:child_process'
import { second } from '../../../../shared/duration.ts'
import { entriesOf, git, type Repository } from '../../repository.ts'

export interface Commit {
  hash: string
  parents: string[]
  /** A rebase or a cherry-pick keeps this time. */
  writtenAt: number
  committedAt: number
  /** Those that differ from the first parent. A merge has none. */
  files: string[]
}

/** One line of a reflog. */
export interface Move {
  hash: string
  at: number
  /** Such as `commit: Fix the cart`. Git does not translate it. */
  reason: string
}

const log = ['log', '--ignore-missing', '--no-show-signature']

export function wholeSeconds(time: number): number {
  return time - (time % second)
}

/** Oldest first. A repository's first commit is left out, since it names every file. */
export function commitsSince(repository: Repository, time: number, revisions: string[]): Commit[] {
  const format = ['--format=%x01%H %at %ct %P', '--name-only', '--no-renames', '--no-relative', '-z']
  const limits = [`--max-age=${wholeSeconds(time) / second}`, '--min-parents=1', '--date-order', '--reverse']
  const records = git(repository, [...log, ...format, ...limits, ...revisions, '--']).split('\u0001')
  return records.slice(1).map((record) => {
    const [head = '', ...files] = entriesOf(record.replace('\0\n', '\0'))
    const [hash = '', written, committed, ...parents] = head.split(' ')
    return { hash, parents, writtenAt: Number(written) * second, committedAt: Number(committed) * second, files }
  })
}

/** Oldest first. */
export function movesOf(repository: Repository, ref: string): Move[] {
  const lines = git(repository, [...log, '--walk-reflogs', '--date=unix', '--format=%H %gd %gs', ref, '--'])
  return [...lines.matchAll(/^(\w+) \S*@\{(\d+)\} ?(.*)$/gm)]
    .map(([, hash = '', at, reason = '']) => ({ hash, at: Number(at) * second, reason }))
    .reverse()
}

/** Null if there is no such commit. */
export function hashOf(repository: Repository, revision: string): string | null {
  return git(repository, [...log, '-1', '--format=%H', revision, '--']) || null
}

export function contains(repository: Repository, tip: string, commit: string): boolean {
  return git(repository, ['rev-list', '-1', commit, `^${tip}`, '--']) === ''
}

export interface Branch {
  name: string
  hash: string
  /** Where it is checked out. Empty if nowhere. */
  folder: string
}

/** The local branches whose last commit is no older than this. */
export function branchesSince(repository: Repository, time: number): Branch[] {
  const format = '--format=%(refname:lstrip=2) %(objectname) %(committerdate:unix) %(worktreepath)'
  return [...git(repository, ['for-each-ref', format, 'refs/heads']).matchAll(/^(\S+) (\w+) (\d+) (.*)$/gm)]
    .filter(([, , , at]) => Number(at) * second >= wholeSeconds(time))
    .map(([, name = '', hash = '', , folder = '']) => ({ name, hash, folder }))
}

export function filesBetween(repository: Repository, ...range: string[]): string[] {
  return entriesOf(git(repository, ['diff', '--name-only', '--no-renames', '--no-relative', '-z', ...range, '--']))
}

/** What the commits up to `tip` changed since this time, or since they left the default branch. */
export function filesOfWork(repository: Repository, tip: string, since: number | null): string[] {
  const recent = since === null ? [] : commitsSince(repository, since, ['--first-parent', tip])
  const trunks = ['refs/remotes/origin/HEAD', 'refs/heads/main', 'refs/heads/master']
  const trunk = trunks.find((name) => hashOf(repository, name) !== null)
  const own = trunk === undefined ? [] : commitsSince(repository, 0, [tip, `^${trunk}`])
  return [...recent, ...own].flatMap(({ files }) => files)
}

/** The tips of the commits that no branch leads to any more. Git keeps them for two weeks. */
export function abandonedTips({ root, environment }: Repository): string[] {
  const check = ['-c', 'core.fsmonitor=false', 'fsck', '--connectivity-only', '--no-progress', '--dangling']
  // It exits with an error if any object is missing, and still lists these.
  const { stdout } = spawnSync('git', check, {
    cwd: root,
    env: { ...environment, LC_ALL: 'C' },
    encoding: 'utf8',
    maxBuffer: Infinity,
  })
  return stdout.match(/(?<=^dangling commit )\w+/gm) ?? []
}
