/** Writes a tree out as a repository of its own, much as a fresh clone would be after the commit. */
import fs from 'node:fs'
import path from 'node:path'
import { entriesOf, git, isInside, type Repository, requireRepository, runGit } from '../repository.ts'
import { borrowObjects, type Tree } from '../tree.ts'

export interface Checkout {
  /** Submodules that the working tree has not checked out. They stay empty. */
  emptySubmodules: string[]
  /** Links that lead back into the working tree, through which uncommitted files would be seen. */
  leaks: string[]
}

export function checkOut(repository: Repository, tree: Tree, folder: string, scratch: string): Checkout {
  const { GIT_OBJECT_DIRECTORY } = tree.variables
  const checkout: Checkout = { emptySubmodules: [], leaks: [] }
  const indexFile = path.join(scratch, 'checkout-index')

  const write = (from: Repository, treeish: string, prefix: string, objects: NodeJS.ProcessEnv): void => {
    const target = path.join(folder, prefix)
    fs.mkdirSync(target, { recursive: true })
    fs.rmSync(indexFile, { force: true })
    // The source's own settings are used, as they hold filters such as Git LFS.
    const run = (...args: string[]): string =>
      git({ ...from, root: target }, ['-c', 'core.sparseCheckout=false', ...args], {
        ...objects,
        GIT_INDEX_FILE: indexFile,
      })
    run('read-tree', treeish)
    run('checkout-index', '--all', '--force')
    for (const entry of entriesOf(run('ls-files', '--stage', '-z'))) {
      const [, mode, hash = '', name = ''] = /^(120000|160000) (\w+) \d\t(.*)$/s.exec(entry) ?? []
      if (mode === undefined) continue
      const [copy, source, shown] = [path.join(target, name), path.join(from.root, name), path.join(prefix, name)]
      if (mode === '120000') {
        if (fs.existsSync(copy) && isInside(repository.root, fs.realpathSync(copy))) checkout.leaks.push(shown)
      } else if (fs.existsSync(path.join(source, '.git')))
        write(requireRepository(source, from.environment), hash, shown, {})
      else checkout.emptySubmodules.push(shown)
    }
  }
  write(repository, tree.hash, '', { GIT_OBJECT_DIRECTORY })
  giveHistory(repository, tree, folder, scratch)
  return checkout
}

/** Builds ask git for versions and file lists. They get a repository that borrows the history and can't change it. */
function giveHistory(repository: Repository, tree: Tree, folder: string, scratch: string): void {
  const environment = { PATH: repository.environment.PATH, HOME: scratch, GIT_CONFIG_NOSYSTEM: '1' }
  const identity = ['-c', 'user.name=Vantage', '-c', 'user.email=vantage@localhost']
  const run = (...args: string[]): string => runGit(folder, environment, [...identity, ...args])
  const gitFolder = path.join(folder, '.git')
  run('init', '--quiet', '--template=', ...(tree.hash.length > 40 ? ['--object-format=sha256'] : []))
  borrowObjects(path.join(gitFolder, 'objects'), tree.variables.GIT_OBJECT_DIRECTORY)
  const shallow = path.join(repository.commonFolder, 'shallow')
  if (fs.existsSync(shallow)) fs.copyFileSync(shallow, path.join(gitFolder, 'shallow'))
  const tags = git(repository, ['for-each-ref', '--format=%(objectname) %(refname)', 'refs/tags'])
  if (tags !== '') fs.writeFileSync(path.join(gitFolder, 'packed-refs'), `${tags}\n`)
  // This prints nothing on a branch that has no commit yet.
  const head = git(repository, ['rev-list', '--ignore-missing', '--max-count=1', 'HEAD', '--'])
  run('update-ref', 'HEAD', run('commit-tree', tree.hash, '-m', 'Verify', ...(head === '' ? [] : ['-p', head])))
  run('reset', '--quiet')
}
