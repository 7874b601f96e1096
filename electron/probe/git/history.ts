/** Questions about commits and refs. */
import type { GitFacts } from '../../../shared/work.ts'
import { limits } from '../limits.ts'
import { fieldsOf, type Git } from './commands.ts'

export type Commit = GitFacts['commits'][number] & { parents: string[]; authoredAt: number }

export interface Ref {
  name: string
  commit: string
  /** The ref that a symbolic one stands for. */
  target: string
}

/** Newest first. */
export async function commitsOf(git: Git, revisions: string[], paths: string[] = []): Promise<Commit[]> {
  const format = ['--encoding=UTF-8', '--format=%x00%H %ct %at %P%x00%s']
  // A count that comes after --no-walk would undo it.
  const text = await git(['rev-list', `--max-count=${limits.commits}`, ...format, ...revisions, '--', ...paths])
  return [...text.matchAll(/\0(\w+) (\d+) (\d+) ([\w ]*)\0([^\n]*)/g)].map(
    ([, sha = '', at, authoredAt, parents = '', subject = '']) => ({
      sha,
      at: Number(at) * 1000,
      subject,
      parents: fieldsOf(parents, ' '),
      authoredAt: Number(authoredAt) * 1000,
    }),
  )
}

/** Those that the repository has. They come from transcripts, so anything else is left out. */
export async function knownCommits(git: Git, shas: string[]): Promise<Commit[]> {
  const named = [...new Set(shas)].filter((sha) => /^[0-9a-f]{7,64}$/.test(sha)).slice(0, limits.commits)
  return named.length === 0 ? [] : commitsOf(git, ['--ignore-missing', '--no-walk', ...named])
}

export async function refsOf(git: Git, patterns: string[]): Promise<Ref[]> {
  const text = await git(['for-each-ref', '--format=%(refname) %(objectname) %(symref)', ...patterns])
  return fieldsOf(text, '\n').map((line) => {
    const [name = '', commit = '', target = ''] = line.split(' ')
    return { name, commit, target }
  })
}

/** Null if they share no commit, as may be in a shallow clone. */
export async function forkPointOf(git: Git, one: string, other: string): Promise<string | null> {
  return one === other ? one : (await git(['merge-base', one, other], { accept: [1] })).trim() || null
}

export async function holds(git: Git, tip: string, commit: string): Promise<boolean> {
  return (await forkPointOf(git, tip, commit)) === commit
}

/** What a branch's own log says: the commits that were made on it, and the names that it had. */
export async function pastOf(git: Git, branch: string): Promise<{ made: string[]; names: string[] }> {
  const format = ['--format=%H %gs', `--max-count=${limits.commits}`]
  const text = await git(['log', '--walk-reflogs', '--ignore-missing', ...format, `refs/heads/${branch}`, '--'])
  const found = (pattern: RegExp): string[] => [...text.matchAll(pattern)].map((match) => match[1] ?? '')
  return {
    made: found(/^(\w+) (?:commit|cherry-pick|revert|am)\b/gm),
    names: found(/^\w+ Branch: renamed refs\/heads\/(\S+) to /gm),
  }
}

/** Those that are no ancestor of another, newest first. Times alone can't order commits of one second. */
export async function tipsOf(git: Git, commits: Commit[]): Promise<string[]> {
  const shas = commits.map(({ sha }) => sha)
  if (shas.length < 2) return shas
  const tips = await git.remembered(['merge-base', '--independent', ...shas])
  return shas.filter((sha) => tips.includes(sha))
}
