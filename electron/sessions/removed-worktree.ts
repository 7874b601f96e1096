/** Finds the repository of a worktree that is gone. Git keeps no record of one, so its path and its branch must tell. */
import { posix } from 'node:path'
import { FileError, type Files } from '../../shared/observation.ts'

export interface RemovedWorktree {
  cwd: string
  branch: string | null
}

const worktreesFolder = /^\.?(?:git[-_])?(?:work)?trees?$|^\.?wt$/i
const besideRepository = /(?<=.)[-_.]+worktrees$/i
/** Transcripts can come from another account or machine. */
const anyHome = /^\/(?:root|(?:Users|home)\/[^/]+)?$/
/** Every repository has one of these, so they tell none apart. */
const commonBranch = /^(?:main|master|trunk|dev|develop|HEAD)$/

/** The main working tree, or null in doubt. `known` are other repositories of the machine. */
export async function formerRootOf(
  files: Files,
  { cwd, branch }: RemovedWorktree,
  home: string,
  known: string[] = [],
): Promise<string | null> {
  const own = branch !== null && !commonBranch.test(branch) ? branch : null
  const isRepository = async (root: string): Promise<boolean> => (await files.stat(`${root}/.git/config`)) !== null
  try {
    for (const { root, rest } of namesakesOf(cwd)) {
      const telling = cwd.startsWith(`${root}/`) ? rest : slug(rest[0]).split('-', 1)
      const isNamed =
        telling.some((part) => worktreesFolder.test(part)) || (own !== null && slug(rest[0]) === slug(own))
      if (root === home || (!isNamed && own === null) || !(await isRepository(root))) continue
      if (isNamed || (own !== null && (await knowsBranch(files, root, own)))) return root
    }
    if (own === null) return null
    const owners: string[] = []
    for (const root of new Set([...known, ...(await neighboursOf(files, cwd, home))]))
      if (root !== home && (await knowsBranch(files, root, own))) owners.push(root)
    return owners.length === 1 ? (owners[0] ?? null) : null
  } catch (error) {
    if (error instanceof FileError) return null
    throw error
  }
}

/** The name of a worktree's repository, where the layout of its path gives one. It needs no folder to be there. */
export function repositoryInPath({ cwd, branch }: RemovedWorktree, home: string): string | null {
  const parts = cwd.split('/').filter((part) => part !== '')
  const holder = parts.findIndex((part) => worktreesFolder.test(part) || besideRepository.test(part))
  const [folder = '', first, second] = holder < 0 ? [] : parts.slice(holder)
  if (first === undefined) return null
  if (!worktreesFolder.test(folder)) return folder.replace(besideRepository, '')
  // A tool keeps its worktrees in its own hidden folder, in a repository or in the home.
  const ofTool = parts[holder - 1]?.startsWith('.') ?? false
  const above = `/${parts.slice(0, ofTool ? holder - 1 : holder).join('/')}`
  const inHome = above === home || anyHome.test(above)
  const isBranch = branch !== null && `${parts.slice(holder + 1).join('/')}/`.startsWith(`${branch}/`)
  if (!inHome && (ofTool || folder.startsWith('.') || isBranch || second === undefined)) return posix.basename(above)
  if (second === undefined || isBranch) return null
  // Codex puts a short id first. Others have a folder for each repository, with its worktrees in it.
  return parts[holder - 1] === '.codex' ? second : first
}

/** Each start of the path that ends a word, longest first: `shop` for `shop/.worktrees/a`, `shop.worktrees/a` and `shop-a`. */
function namesakesOf(cwd: string): { root: string; rest: string[] }[] {
  return [...cwd.matchAll(/(?<=[^-_./])[-_./]+/g)]
    .map(({ 0: gap, index }) => ({ root: cwd.slice(0, index), rest: cwd.slice(index + gap.length).split('/') }))
    .reverse()
}

function slug(name = ''): string {
  return name.toLowerCase().replaceAll(/[^\p{L}\d]+/gu, '-')
}

/** The repositories beside the worktree, or beside its folder of worktrees. */
async function neighboursOf(files: Files, cwd: string, home: string): Promise<string[]> {
  const parts = cwd.split('/')
  const holder = parts.findIndex((part) => worktreesFolder.test(part))
  const folder = holder < 0 ? posix.dirname(cwd) : parts.slice(0, holder).join('/')
  // These hold far more than repositories, and macOS asks the user before a home's folders are read.
  if (`${home}/`.startsWith(`${folder}/`) || folder.lastIndexOf('/') <= 0) return []
  const heads = await files.list({ folder, depth: 3, names: ['HEAD'] })
  return heads.flatMap(({ path }) => /^(.*)\/\.git\/HEAD$/s.exec(path)?.[1] ?? [])
}

/** A branch that was deleted after its merge is still named in the reflog. */
async function knowsBranch(files: Files, root: string, branch: string): Promise<boolean> {
  const name = branch.replaceAll(/[.*+?^$(){|[\\]/g, String.raw`\$&`)
  for (const refs of ['heads', 'remotes/origin'])
    if (await files.stat(`${root}/.git/refs/${refs}/${branch}`)) return true
  const mentions = { 'packed-refs': ` refs/(heads|remotes/origin)/${name}$`, 'logs/HEAD': `merge (origin/)?${name}: ` }
  for (const [file, pattern] of Object.entries(mentions)) {
    const place = `${root}/.git/${file}`
    if ((await files.stat(place)) && (await files.extract(place, pattern)) !== '') return true
  }
  return false
}
