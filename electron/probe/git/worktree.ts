/** What a worktree holds that is not committed. */
import type { Files } from '../../../shared/observation.ts'
import { isSecretFile } from '../../../shared/secret-files.ts'
import type { ChangedFile } from '../../../shared/work.ts'
import type { Channel } from '../channel.ts'
import { limits } from '../limits.ts'
import { locate } from './clone.ts'
import { fieldsOf, type Git, GitError, literal, otherwise } from './commands.ts'

/** The ways to reach one machine. */
export interface Access {
  gitIn: (folder: string) => Git
  ask: Channel['ask']
  files: Files
}

export interface Unsaved {
  uncommitted: string[]
  untracked: string[]
}

/** git passes a worktree's files through the repository's filters to compare them. These flags switch each one off. */
export async function withoutFilters(git: Git): Promise<string[]> {
  const keys = fieldsOf(await git(['config', '-z', '--name-only', '--get-regexp', '^filter\\.'], { accept: [1] }))
  const filters = [...new Set(keys.map((key) => key.slice(0, key.lastIndexOf('.'))))]
  // -c ends a name at its first "=", and a name that is not UTF-8 would not arrive as it left.
  if (filters.some((filter) => /[=\uFFFD]/.test(filter)))
    throw new GitError('The repository has a filter whose name keeps it from being switched off')
  return filters.flatMap((filter) =>
    ['clean=', 'smudge=', 'process=', 'required=false'].flatMap((setting) => ['-c', `${filter}.${setting}`]),
  )
}

/**
 * Without its filter, a file of Git LFS or git-crypt differs from what is committed. git compares it only where the
 * index is too young to be trusted, so those are taken as unchanged that have the size and time which the index notes.
 */
async function unchangedButFiltered({ gitIn, files }: Access, root: string, paths: string[]): Promise<string[]> {
  const git = gitIn(root)
  const attributes = await git(['check-attr', '-z', 'filter', '--', ...paths.slice(0, limits.comparedFiles)])
  const filtered = [...attributes.matchAll(/([^\0]+)\0filter\0([^\0]*)\0/g)].flatMap(([, file = '', filter]) =>
    filter === 'unspecified' ? [] : [literal(file)],
  )
  if (filtered.length === 0) return []
  const index = await git(['ls-files', '-z', '--debug', '--', ...filtered])
  const unchanged: string[] = []
  const entries = index.matchAll(/([^\0]+)\0.*?mtime: (\d+):(\d+).*?size: (\d+)[^\n]*\n/gs)
  for (const [, file = '', seconds, nanoseconds, size] of entries) {
    const info = await files.stat(`${root}/${file}`)
    if (info?.size !== Number(size)) continue
    // BusyBox tells whole seconds only.
    const noted = Number(seconds) * 1000 + (info.modifiedAt % 1000 === 0 ? 0 : Number(nanoseconds) / 1e6)
    if (Math.abs(info.modifiedAt - noted) < 1) unchanged.push(file)
  }
  return unchanged
}

/** git would look into a submodule with that one's filters, so each is asked by itself. */
async function dirtySubmodules(access: Access, root: string): Promise<string[]> {
  if (!(await access.files.stat(`${root}/.gitmodules`))) return []
  const read = ['config', '-z', '--file', '.gitmodules', '--get-regexp', '^submodule\\..*\\.path$']
  const settings = await access
    .gitIn(root)(read, { accept: [1] })
    .catch(otherwise(() => ''))
  const dirty: string[] = []
  for (const setting of fieldsOf(settings)) {
    const path = setting.slice(setting.indexOf('\n') + 1)
    const folder = `${root}/${path}`
    if ((await locate(access.gitIn(folder), folder))?.root !== folder) continue
    if ((await unsavedIn(access, folder)).uncommitted.length > 0) dirty.push(path)
  }
  return dirty
}

export async function unsavedIn(access: Access, root: string): Promise<Unsaved> {
  const git = access.gitIn(root)
  const off = await withoutFilters(git)
  async function status(untracked: 'all' | 'normal'): Promise<{ code: string; path: string }[]> {
    const flags = ['--porcelain', '-z', '--ignore-submodules=dirty', `--untracked-files=${untracked}`]
    const text = await git([...off, '-c', 'status.renames=false', 'status', ...flags])
    return [...text.matchAll(/([RC].|.[RC]) ([^\0]+)\0[^\0]+\0|(..) ([^\0]+)\0/gy)].map((match) => ({
      code: match[1] ?? match[3] ?? '',
      path: match[2] ?? match[4] ?? '',
    }))
  }
  const all = await status('all').catch(otherwise(() => null))
  const few = all && all.filter(({ code }) => code === '??').length <= limits.untrackedFiles
  const entries = few ? all : await status('normal')
  const pathsWhere = (wanted: (code: string) => boolean): string[] =>
    entries.filter(({ code }) => wanted(code)).map(({ path }) => path)
  const edited = pathsWhere((code) => code === ' M')
  const unchanged = new Set(off.length > 0 && edited.length > 0 ? await unchangedButFiltered(access, root, edited) : [])
  const changed = pathsWhere((code) => code !== '??').filter((path) => !unchanged.has(path))
  return {
    uncommitted: [...new Set([...changed, ...(await dirtySubmodules(access, root))])],
    untracked: pathsWhere((code) => code === '??'),
  }
}

export async function untrackedFiles({ ask }: Access, root: string, paths: string[]): Promise<ChangedFile[]> {
  const counted = paths
    .filter((path) => !isSecretFile(path))
    .slice(0, limits.untrackedFiles)
    .map((path) => `./${path}`)
  const reply = counted.length > 0 ? await ask('lines', [root, limits.diffBytes / 512 + 1, ...counted]) : null
  const lines = reply?.body?.toString().matchAll(/^\.\/(.+?):(\d+)$/gms) ?? []
  const counts = new Map([...lines].map(([, path, count]) => [path, Number(count)]))
  return paths.map((path) => ({ path, added: counts.get(path) ?? 0, removed: 0, change: 'untracked' }))
}
