/** Finds the repository of a folder, and its worktrees. */
import path from 'node:path'
import { fieldsOf, type Git, GitError } from './commands.ts'

export interface Location {
  gitFolder: string
  /** The worktree's own part of the git folder. */
  ownGitFolder: string
  /** Null for a git folder itself. */
  root: string | null
  /** The root as the folder spells it, perhaps through a link. */
  spelledRoot: string
}

export interface Worktree {
  root: string
  head: string
  branch: string | null
}

export interface Clone extends Location {
  git: Git
  /** `origin`, or else the first. */
  remote: string | null
  /** The main one first. Some may have been deleted behind git's back. */
  worktrees: Worktree[]
  /** The one that the folder is in. */
  own: Worktree | undefined
}

const notThere = /No such file|Not a directory|not a git repository/i

/** Null if the folder is gone, or is in no repository. */
export async function locate(git: Git, folder: string): Promise<Location | null> {
  try {
    const text = await git(['rev-parse', '--is-inside-work-tree', '--show-cdup', '--absolute-git-dir'])
    const [, inside, up = '', ownGitFolder] = /^(true|false)\n(?:([./]*)\n|\/.*?\n(?=\/))?(\/.*)\n$/s.exec(text) ?? []
    if (!ownGitFolder) throw new GitError('This needs git 2.15 or later')
    return {
      gitFolder: ownGitFolder.replace(/\/worktrees\/[^/]+$/, ''),
      ownGitFolder,
      root: inside === 'true' ? (await git(['rev-parse', '--show-toplevel'])).slice(0, -1) : null,
      spelledRoot: path.posix.resolve(folder, up),
    }
  } catch (error) {
    if (error instanceof GitError && notThere.test(error.message)) return null
    throw error
  }
}

export async function openClone(gitIn: (folder: string) => Git, location: Location): Promise<Clone> {
  const git = gitIn(location.root ?? location.gitFolder)
  const [names, list] = await Promise.all([git(['remote']), git(['worktree', 'list', '--porcelain'])])
  const remotes = fieldsOf(names, '\n')
  const entries = list.matchAll(/^worktree (.+?)\n(?:bare|HEAD (\w+)\n(?:branch refs\/heads\/([^\n]+))?)/gms)
  const worktrees = [...entries].flatMap(([, root = '', head, branch = null], index) => {
    // Of a submodule, git lists the git folder in place of the main worktree.
    const own = index === 0 && location.ownGitFolder === location.gitFolder ? location.root : null
    return head ? [{ root: own ?? root, head, branch }] : []
  })
  return {
    ...location,
    git,
    remote: remotes.includes('origin') ? 'origin' : (remotes[0] ?? null),
    worktrees,
    own: worktrees.find(({ root }) => root === location.root),
  }
}
