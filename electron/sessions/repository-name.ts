/** Names the repository that a folder belongs to, so that its clones and worktrees on every machine count as one. */
import { posix } from 'node:path'
import { excerpt } from '../../shared/excerpt.ts'
import { FileError, type Files } from '../../shared/observation.ts'
import { formerRootOf, repositoryInPath } from './removed-worktree.ts'

/** A remote's address, without any user and password, which must not leave their machine. */
const remotePattern = String.raw`^\[remote "[^"]*"\]|url = [^@]*$|@[^@]*/[^@]*$`

/** By its remote, else by its main working tree. Null where the folder is in none, and was no worktree of one. */
export async function repositoryAt(
  files: Files,
  cwd: string,
  home: string,
  branch: string | null,
): Promise<string | null> {
  try {
    // A home that holds dotfiles is not the repository of all that lies below it.
    for (let folder = cwd; folder.startsWith('/') && folder !== '/'; folder = posix.dirname(folder)) {
      if (folder === home && folder !== cwd) break
      const root = (await files.stat(`${folder}/.git/config`)) ? folder : await mainTreeOf(files, folder)
      if (root !== null) return (await remoteOf(files, root)) ?? nameIn(root)
    }
    const former = await formerRootOf(files, { cwd, branch }, home)
    if (former !== null) return (await remoteOf(files, former)) ?? nameIn(former)
  } catch (error) {
    if (!(error instanceof FileError)) throw error
  }
  return null
}

/** For a session whose folder no longer tells. */
export function repositoryGuess(
  { remote, cwd, branch }: Record<'remote' | 'cwd' | 'branch', string | null>,
  home: string,
): { repository: string; ofWorktree: boolean } {
  const owner = nameIn(repositoryInPath({ cwd: cwd ?? '', branch }, home) ?? '')
  const repository = nameIn(remote ?? '') ?? owner ?? nameIn(cwd ?? '') ?? 'Unknown folder'
  return { repository, ofWorktree: owner !== null }
}

async function mainTreeOf(files: Files, folder: string): Promise<string | null> {
  if (!(await files.stat(`${folder}/.git`))) return null
  const main = /^gitdir: (.*?)(?:\/\.git)?\/worktrees\//.exec(await files.extract(`${folder}/.git`, '^gitdir: .*'))?.[1]
  return main === undefined ? folder : posix.resolve(folder, main)
}

async function remoteOf(files: Files, root: string): Promise<string | null> {
  const config = `${root}/.git/config`
  const lines = (await files.stat(config)) ? (await files.extract(config, remotePattern)).split('\n') : []
  const origin = lines.indexOf('[remote "origin"]')
  const first = origin < 0 ? lines.findIndex((line) => line.startsWith('[remote')) : origin
  const address = first < 0 ? undefined : lines[first + 1]
  return address === undefined || address.startsWith('[') ? null : nameIn(address)
}

function nameIn(place: string): string | null {
  // The host in an address names no repository.
  const last = place
    .trim()
    .replace(/^[^/]*:\/\/[^/]*/, '')
    .split(/[/:]/)
    .map((part) => part.replace(/\.git$/, ''))
    .findLast((part) => !/^\.{0,2}$/.test(part))
  return last === undefined ? null : excerpt(last, 100)
}
