/** The files that differ between two commits, or between a commit and a worktree. */
import type { ChangedFile } from '../../../shared/work.ts'
import { type Git, noDrivers, otherwise } from './commands.ts'

export interface Version {
  path: string
  mode: string
  blob: string
}

export interface Change {
  /** Null for a new file. */
  before: Version | null
  /** Null for a deleted one. */
  after: Version | null
}

const rawEntry = /:(\d{6}) (\d{6}) (\w+) (\w+) (?:R\d*\0([^\0]+)|[A-Z]\d*)\0([^\0]+)\0/gy
const countEntry = /(\d+|-)\t(\d+|-)\t(?:\0[^\0]+\0)?([^\0]+)\0/gy
const absent = '000000'

export const pathOf = ({ before, after }: Change): string => (after ?? before)?.path ?? ''

/** Reads the output of `--raw -z`, and gives back what follows it. */
export function parseChanges(text: string): { changes: Change[]; rest: string } {
  const entries = [...text.matchAll(rawEntry)]
  const changes = entries.map(([, oldMode = '', mode = '', oldBlob = '', blob = '', from, path = '']) => ({
    before: oldMode === absent ? null : { path: from ?? path, mode: oldMode, blob: oldBlob },
    after: mode === absent ? null : { path, mode, blob },
  }))
  return { changes, rest: text.slice(entries.reduce((length, [entry]) => length + entry.length, 0)) }
}

export const raw = ['-z', '--raw', '--no-abbrev', ...noDrivers]
/** `git merge` seeks renames among as many files. */
export const renames = ['-M', '-l7000']
/** Needs no file's content, which a partial clone may lack. */
const exactRenames = ['-M100%']

export async function changesBetween(git: Git, from: string, to: string): Promise<Change[]> {
  if (from === to) return []
  const read = (flags: string[]): Promise<string> => git.remembered(['diff-tree', '-r', ...raw, ...flags, from, to])
  return parseChanges(await read(renames).catch(otherwise(() => read(exactRenames)))).changes
}

/** `compare` runs a diff command with the given flags. Where lines can't be counted, the files are still listed. */
export async function changedFiles(compare: (flags: string[]) => Promise<string>): Promise<ChangedFile[]> {
  const text = await compare([...raw, ...renames, '--numstat']).catch(
    otherwise(() => compare([...raw, ...exactRenames])),
  )
  const { changes, rest } = parseChanges(text)
  const counts = new Map([...rest.matchAll(countEntry)].map(([, added, removed, path]) => [path, { added, removed }]))
  return changes.map((change) => {
    const { before, after } = change
    const path = pathOf(change)
    const { added, removed } = counts.get(path) ?? {}
    const renamed = before && before.path !== path
    return {
      path,
      added: Number(added) || 0,
      removed: Number(removed) || 0,
      change: !before ? 'added' : !after ? 'deleted' : renamed ? 'renamed' : 'edited',
      ...(renamed && { from: before.path }),
      ...(added === '-' && { binary: true }),
    }
  })
}

export const pathsOf = (files: ChangedFile[]): string[] =>
  files.flatMap(({ path, from }) => (from ? [path, from] : [path]))

/** What each commit of a `git log` changes. A merge is left out, since it brings in whatever the other side has. */
export async function changesByCommit(git: Git, args: string[]): Promise<Map<string, Change[]>> {
  const log = await git.remembered(['log', '--no-merges', '--no-renames', '--format=%x00%x00%H', ...raw, ...args])
  const commits = log.matchAll(/\0\0(\w{40,64})\0\n((?::[^\0]+\0[^\0]+\0)+)/g)
  return new Map([...commits].map(([, sha = '', entries = '']) => [sha, parseChanges(entries).changes]))
}
