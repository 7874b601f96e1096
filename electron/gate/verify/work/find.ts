/** Finds the worktree or the commit that holds a claim's edits, or says that none does. */
import fs from 'node:fs'
import path from 'node:path'
import { isTemporary } from '../../../audit/read/files.ts'
import type { Claimed } from '../../remote-call.ts'
import { findRepository, git, isInside, type Repository, requireRepository } from '../../repository.ts'
import { snapshotOf } from './in-worktree.ts'
import { removedWork } from './removed.ts'
import { type Edited, named, nearestFolder, notFound, statOf, type Work } from './work.ts'

export interface FoundWork extends Work {
  /** The claim's files in other worktrees and repositories, by their whole paths. */
  elsewhere: Edited[]
}

type Lookup = (folder: string) => Repository | null

/** The newest edit that belongs to a repository decides. */
export function findWork(given: Claimed, environment: NodeJS.ProcessEnv): FoundWork {
  const home = environment.HOME ?? '~'
  const all = given.edits.map(({ file, at }) => ({ file: realPath(file.replace(/^~(?=\/)/, home)), at }))
  const claimed = { ...given, cwd: realPath(given.cwd), edits: all }
  const known = new Map<string, Repository | null>()
  const repositoryOf: Lookup = (folder) => {
    const nearest = nearestFolder(folder)
    if (!known.has(nearest)) known.set(nearest, findRepository(nearest, environment))
    return known.get(nearest) ?? null
  }
  const own = repositoryOf(claimed.cwd)
  const gone = all.filter(goneTest(claimed, repositoryOf))
  const placed = all.filter((edit) => {
    const found = gone.includes(edit) ? null : repositoryOf(edit.file)
    // A repository of its own in the temporary folder is an experiment.
    return found && (!own || found.commonFolder === own.commonFolder || !isScratch(edit, claimed))
  })
  const [newest] = placed
  const recent = (edits: Edited[]): Edited[] => edits.filter(({ at }) => at > (claimed.earlierClaimAt ?? 0))
  const missed = gone.filter((edit) => !isScratch(edit, claimed) || (own && isCopyOf(own, edit.file)))

  if (gone[0] && (!newest || gone[0].at >= newest.at)) {
    const likely = missed.length > 0 ? candidates(claimed, gone[0].file, repositoryOf) : own ? [own] : []
    for (const repository of likely) {
      // Looking for a deleted branch is slow, so it is spared where the repository never had any of these files.
      const isRelated = repository === own || gone.some(({ file }) => isCopyOf(repository, file))
      if (!isRelated) continue
      const work = removedWork(repository, gone, claimed)
      if (work) return { ...work, elsewhere: recent(placed) }
    }
    if (!newest || missed.some(({ at }) => at >= newest.at))
      throw notFound(`The folder of ${named(gone)} is gone, and no commit was found that holds its edits.`)
  }
  const outside = all.filter((edit) => !isScratch(edit, claimed))
  if (!newest && !fs.existsSync(claimed.cwd)) throw notFound(`${claimed.cwd} is gone.`)
  const repository = (newest && repositoryOf(newest.file)) ?? requireRepository(claimed.cwd, environment)
  if (!newest && outside.length > 0) throw notFound(`No git repository holds ${named(outside)}.`)
  const inside = placed.filter(({ file }) => repositoryOf(file)?.root === repository.root)
  const edits = inside.map(({ file, at }) => ({ file: path.relative(repository.root, file), at }))
  const elsewhere = recent([...placed.filter((edit) => !inside.includes(edit)), ...missed])
  return { repository, edits, snapshot: snapshotOf(repository, edits, claimed), elsewhere }
}

function isScratch({ file }: Edited, { cwd }: Claimed): boolean {
  return isTemporary(file) && !isInside(cwd, file)
}

/** With links resolved, as git gives paths, as far as the path still exists. */
function realPath(file: string): string {
  const folder = nearestFolder(file)
  return path.join(fs.realpathSync(folder), path.relative(folder, file))
}

/** Tells a file whose whole worktree was removed from one whose folder was deleted inside a worktree. */
function goneTest({ cwd }: Claimed, repositoryOf: Lookup): (edit: Edited) => boolean {
  return ({ file }) => {
    if (statOf(`${path.dirname(file)}/.`)) return false
    const around = repositoryOf(file)
    if (!around) return true
    if (hasKnown(around, [path.relative(around.root, file)])) return false
    // Agents keep worktrees inside the project, such as `.claude/worktrees/NAME`.
    return (isInside(cwd, file) && !fs.existsSync(cwd)) || isCopyOf(around, file)
  }
}

/** Whether a folder that is gone held this file under a path that the repository has too. */
function isCopyOf(repository: Repository, file: string): boolean {
  const parts = path.relative(nearestFolder(file), file).split('/')
  return hasKnown(
    repository,
    parts.slice(1).map((_, index) => parts.slice(index + 1).join('/')),
  )
}

function hasKnown(repository: Repository, files: string[]): boolean {
  return git(repository, ['--literal-pathspecs', 'rev-list', '-1', '--all', '--reflog', '--', ...files]) !== ''
}

/** The repositories that a removed worktree may have belonged to, likeliest first. */
function* candidates({ cwd, otherFolders }: Claimed, file: string, repositoryOf: Lookup): Generator<Repository> {
  const above = nearestFolder(file)
  const clonesIn = (folder: string): string[] =>
    fs.globSync('*/.git', { cwd: folder }).map((name) => path.join(folder, path.dirname(name)))
  const seen = new Set<string>()
  for (const folder of [cwd, above, ...clonesIn(above), ...otherFolders, ...clonesIn(path.dirname(above))]) {
    let repository: Repository | null
    try {
      repository = repositoryOf(folder)
    } catch {
      // Git refuses another user's repository.
      continue
    }
    if (!repository || seen.has(repository.commonFolder)) continue
    seen.add(repository.commonFolder)
    yield repository
  }
}
