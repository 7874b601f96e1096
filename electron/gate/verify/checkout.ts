/** Writes a tree out as a repository of its own, much as a fresh clone would be after the commit. */
import fs from 'node:fs'
import path from 'node:path'
import { entriesOf, git, isInside, type Repository, requireRepository, runGit } from '../repository.ts'
import { borrowObjects, type Tree } from '../tree.ts'
import type { Snapshot } from './work/work.ts'

export interface Checkout {
  /** Submodules that the working tree has not checked out. They stay empty. */
  emptySubmodules: string[]
  /** Links that lead back into the working tree, through which uncommitted files would be seen. */
  leaks: string[]
}

/** The settings without which files would read as changed, and those that say where remotes and submodules are. */
const keptSetting = /^(filter\.lfs\.\w+|core\.(autocrlf|eol)|remote\..+\.(url|fetch)|submodule\..+\.(url|active))$/

export function checkOut(
  repository: Repository,
  tree: Tree,
  snapshot: Snapshot | null,
  folder: string,
  scratch: string,
): Checkout {
  const checkout: Checkout = { emptySubmodules: [], leaks: [] }
  const indexFile = path.join(scratch, 'checkout-index')

  const write = (from: Repository, hash: string, prefix: string): void => {
    const target = path.join(folder, prefix)
    const objects = prefix === '' ? tree.variables.GIT_OBJECT_DIRECTORY : from.objectFolder
    fs.mkdirSync(target, { recursive: true })
    fs.rmSync(indexFile, { force: true })
    // The source's own settings are used, as they hold filters such as Git LFS.
    const run = (...args: string[]): string =>
      git({ ...from, root: target }, ['-c', 'core.sparseCheckout=false', ...args], {
        GIT_OBJECT_DIRECTORY: objects,
        GIT_INDEX_FILE: indexFile,
      })
    run('read-tree', hash)
    run('checkout-index', '--all', '--force')
    for (const entry of entriesOf(run('ls-files', '--stage', '-z'))) {
      const [, mode, commit = '', name = ''] = /^(120000|160000) (\w+) \d\t(.*)$/s.exec(entry) ?? []
      if (mode === undefined) continue
      const [copy, source, shown] = [path.join(target, name), path.join(from.root, name), path.join(prefix, name)]
      if (mode === '120000') {
        if (fs.existsSync(copy) && isInside(repository.root, fs.realpathSync(copy))) checkout.leaks.push(shown)
      } else if (fs.existsSync(path.join(source, '.git')))
        write(requireRepository(source, from.environment), commit, shown)
      else checkout.emptySubmodules.push(shown)
    }
    const inCopy = giveHistory(from, target, objects, scratch)
    if (prefix === '') commitTree(from, hash, snapshot, inCopy)
    else inCopy('update-ref', '--no-deref', 'HEAD', hash)
    inCopy('reset', '--quiet')
  }
  write(repository, tree.hash, '')
  return checkout
}

type Git = (...args: string[]) => string

export function gitInCopy(source: Repository, folder: string, scratch: string): Git {
  const environment = { PATH: source.environment.PATH, HOME: scratch, GIT_CONFIG_NOSYSTEM: '1' }
  const settings = ['user.name=Vantage', 'user.email=vantage@localhost', 'core.hooksPath=/dev/null']
  return (...args) => runGit(folder, environment, [...settings.flatMap((each) => ['-c', each]), ...args])
}

/** Builds ask git for versions, branches and file lists. They get a repository that borrows the history and can't change it. */
function giveHistory(source: Repository, folder: string, objects: string, scratch: string): Git {
  const run = gitInCopy(source, folder, scratch)
  const gitFolder = path.join(folder, '.git')
  const isSha256 = git(source, ['rev-parse', '--show-object-format']) === 'sha256'
  run('init', '--quiet', '--template=', ...(isSha256 ? ['--object-format=sha256'] : []))
  borrowObjects(path.join(gitFolder, 'objects'), objects)
  const shallow = path.join(source.commonFolder, 'shallow')
  if (fs.existsSync(shallow)) fs.copyFileSync(shallow, path.join(gitFolder, 'shallow'))
  const refs = git(source, [
    'for-each-ref',
    '--format=%(objectname) %(refname)',
    'refs/heads',
    'refs/remotes',
    'refs/tags',
  ])
  if (refs !== '') fs.writeFileSync(path.join(gitFolder, 'packed-refs'), `${refs}\n`)
  for (const entry of entriesOf(git(source, ['config', '--list', '-z']))) {
    const [key = '', value = 'true'] = entry.split('\n')
    if (!keptSetting.test(key)) continue
    // The checks are given no password, and can't push.
    run('config', '--add', key, value.replace(/^(https?:\/\/)[^/]*@/, '$1'))
    if (/^remote\..+\.url$/.test(key)) run('config', key.replace(/url$/, 'pushurl'), '/dev/null')
  }
  return run
}

/** On the same branch, with one more commit if the tree is not that of the last. */
function commitTree(source: Repository, tree: string, snapshot: Snapshot | null, run: Git): void {
  const base = snapshot?.hash ?? 'HEAD'
  // This prints nothing on a branch that has no commit yet.
  const last = git(source, ['log', '--ignore-missing', '--no-show-signature', '-1', '--format=%H %T', base, '--'])
  const [head, headTree] = last === '' ? [] : last.split(' ')
  const commit =
    head && headTree === tree ? head : run('commit-tree', tree, '-m', 'Verify', ...(head ? ['-p', head] : []))
  const branch = snapshot ? (snapshot.branch ?? '') : git(source, ['branch', '--show-current'])
  if (branch !== '') run('symbolic-ref', 'HEAD', `refs/heads/${branch}`)
  run('update-ref', ...(branch === '' ? ['--no-deref'] : []), 'HEAD', commit)
}
