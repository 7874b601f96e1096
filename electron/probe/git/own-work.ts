/** Which commits and files are a piece of work's own: all since the fork on a branch, and only its sessions' on the base. */
import type { WorkQuery } from '../../../shared/work.ts'
import { limits } from '../limits.ts'
import { raw, parseChanges, pathOf } from './changes.ts'
import type { Clone } from './clone.ts'
import { fieldsOf, GitError, literal } from './commands.ts'
import type { Base, Found } from './finding.ts'
import { type Commit, commitsOf, forkPointOf, holds, knownCommits, pastOf } from './history.ts'
import { isMerged } from './merged.ts'

export interface OwnWork {
  head: string
  /** What its files are compared with. */
  start: string
  commits: Commit[]
  merged: boolean
  owns: (path: string) => boolean
}

/** What the first commit of a repository is compared with, by the length of an id. git knows it without storing it. */
const emptyTrees: Record<number, string> = {
  40: '4b825dc642cb6eb9a060e54bf8d69288fbee4904',
  64: '6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321',
}

export async function workOnBranch(clone: Clone, base: Base, found: Found, known: Commit[]): Promise<OwnWork> {
  const { git } = clone
  const { head, branch } = found
  const start = await forkPointOf(git, head, base.commit)
  if (start === null) {
    const shallow = (await git(['rev-parse', '--is-shallow-repository'])).trim() === 'true'
    const why = shallow ? ' in this shallow clone. git fetch --unshallow would bring the rest' : ''
    throw new GitError(`${branch ?? 'The work'} shares no commit with ${base.name}${why}`)
  }
  const work = { head, start, owns: () => true }
  if (start !== head) {
    const commits = await commitsOf(git, ['--date-order', head, `^${base.commit}`])
    return { ...work, commits, merged: await isMerged(git, head, base.commit) }
  }
  // The base has the head. Either the work is merged, or nothing was committed yet.
  const logged = branch === null ? [] : (await pastOf(git, branch)).made
  const made = logged.length > 0 ? await knownCommits(git, [...logged, ...known.map(({ sha }) => sha)]) : known
  const commits = await heldBy(clone, head, made)
  return { ...work, commits, merged: commits.length > 0 }
}

/** The commits as `tip` has them, newest first. A rebase, as in `git pull --rebase`, keeps their subjects and authors' times. */
async function heldBy({ git }: Clone, tip: string, commits: Commit[]): Promise<Commit[]> {
  if (commits.length === 0) return []
  const identity = ({ authoredAt, subject }: Commit): string => `${authoredAt} ${subject}`
  const outside = await git(['rev-list', ...commits.map(({ sha }) => sha), `^${tip}`, '--'])
  const held = commits.filter(({ sha }) => !outside.includes(sha))
  const rewritten = new Set(commits.filter(({ sha }) => outside.includes(sha)).map(identity))
  const recent = await commitsOf(git, [tip])
  const found = recent.filter((commit) => rewritten.has(identity(commit)) || held.some(({ sha }) => sha === commit.sha))
  return [...new Map([...found, ...held].map((commit) => [commit.sha, commit])).values()]
}

/** git keeps whole seconds, and an agent may note a command just after it has begun. */
const slack = 2000

async function madeDuring(
  { git }: Clone,
  tip: string,
  spans: NonNullable<WorkQuery['quietCommits']>,
  files: string[],
): Promise<Commit[]> {
  if (spans.length === 0) return []
  const recent = (await commitsOf(git, ['--first-parent', tip])).toReversed()
  const onItsFiles =
    files.length > 0 ? await git(['rev-list', `--max-count=${limits.commits}`, tip, '--', ...files]) : ''
  const made = new Set<Commit>()
  for (const { from, until } of spans) {
    // An amended commit keeps the author's time, and a rebased one keeps only that.
    const during = recent.filter(({ at, authoredAt }) =>
      [at, authoredAt].some((time) => time > from - slack && time <= until),
    )
    const unclaimed = during.filter((commit) => !made.has(commit))
    // Whole seconds can't tell it from a neighbour's commit, but its files can.
    const likely = unclaimed.filter(({ sha }) => onItsFiles.includes(sha))
    const choices = likely.length > 0 ? likely : unclaimed
    const commit = choices.find(({ authoredAt }) => authoredAt > from - 1000) ?? choices.at(-1)
    if (commit) made.add(commit)
  }
  return [...made]
}

function editedPaths({ root, spelledRoot }: Clone, { worktree }: Found, edited: string[]): string[] {
  const roots = [root, spelledRoot, worktree?.root].flatMap((each) => (each ? [`${each}/`] : []))
  return edited.flatMap((file) => roots.flatMap((each) => (file.startsWith(each) ? [file.slice(each.length)] : [])))
}

export async function workOnBase(
  clone: Clone,
  base: Base,
  found: Found,
  known: Commit[],
  query: WorkQuery,
): Promise<OwnWork> {
  const { git } = clone
  const paths = new Set(editedPaths(clone, found, query.edited ?? []))
  const edited = [...paths].slice(0, limits.comparedFiles).map(literal)
  const quiet = await madeDuring(clone, found.head, query.quietCommits ?? [], edited)
  let commits = await heldBy(clone, found.head, [...known, ...quiet])
  // A script or the user may have committed its edits. Then what waits to be pushed and changes its files is its own.
  if (commits.length === 0 && paths.size > 0 && found.head !== base.commit) {
    const shas = await git(['rev-list', found.head, `^${base.commit}`, '--', ...edited])
    commits = await heldBy(clone, found.head, await knownCommits(git, fieldsOf(shas, '\n')))
  }
  const [newest, oldest] = [commits[0], commits.at(-1)]
  // A new folder with very many files is listed as one.
  const owns = (path: string): boolean =>
    paths.has(path) || (path.endsWith('/') && [...paths].some((each) => each.startsWith(path)))
  if (!newest || !oldest) return { head: found.head, start: found.head, commits, merged: false, owns }

  const flags = ['--no-walk', '--no-merges', '--no-renames', '--format=', ...raw]
  const log = await git.remembered(['log', ...flags, ...commits.map(({ sha }) => sha), '--'])
  for (const change of parseChanges(log).changes) paths.add(pathOf(change))
  const start = oldest.parents[0] ?? emptyTrees[oldest.sha.length] ?? oldest.sha
  return { head: newest.sha, start, commits, merged: await holds(git, base.commit, newest.sha), owns }
}
