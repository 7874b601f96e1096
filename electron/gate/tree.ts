/** The tree that git would commit, made in a scratch folder so that the repository is only read. */
import fs from 'node:fs'
import path from 'node:path'
import { isProse } from '../audit/read/files.ts'
import { entriesOf, git, type Repository } from './repository.ts'

/** `tracked` is what `git commit -a` takes, and `staged` what `git commit` takes. */
export type Scope = 'tracked' | 'staged'

export interface Tree {
  hash: string
  /** With these, git sees the tree's index and objects. */
  variables: { GIT_INDEX_FILE: string; GIT_OBJECT_DIRECTORY: string }
}

function scratchVariables({ objectFolder }: Repository, scratch: string): Tree['variables'] {
  const variables = { GIT_INDEX_FILE: path.join(scratch, 'index'), GIT_OBJECT_DIRECTORY: path.join(scratch, 'objects') }
  borrowObjects(variables.GIT_OBJECT_DIRECTORY, objectFolder)
  return variables
}

export function treeOfCommit(repository: Repository, commit: string, scratch: string): Tree {
  const variables = scratchVariables(repository, scratch)
  git(repository, ['-c', 'core.sparseCheckout=false', 'read-tree', commit], variables)
  return { hash: git(repository, ['rev-parse', `${commit}^{tree}`]), variables }
}

export function buildTree(repository: Repository, scope: Scope, scratch: string): Tree {
  const variables = scratchVariables(repository, scratch)
  const index = fs.statSync(repository.indexFile, { throwIfNoEntry: false })
  if (index) {
    fs.writeFileSync(variables.GIT_INDEX_FILE, fs.readFileSync(repository.indexFile))
    // Git rereads a file that is no older than the index. A newer copy would hide an edit made in the same second.
    fs.utimesSync(variables.GIT_INDEX_FILE, index.atime, Math.floor(index.mtimeMs / 1000))
  }
  if (git(repository, ['ls-files', '--unmerged'], variables) !== '')
    throw new Error('There are unresolved conflicts. Resolve them and stage the files first.')
  if (scope === 'tracked') git(repository, ['add', '--update'], variables)
  return { hash: git(repository, ['write-tree'], variables), variables }
}

/** The files, other than prose, in which the tree differs from the last commit. */
export function changedCode(repository: Repository, { variables }: Tree): string[] {
  const changes = ['diff', '--cached', '--name-only', '-z', '--no-renames', '--ignore-submodules=none']
  return entriesOf(git(repository, changes, variables)).filter((file) => !isProse(file))
}

export function lastCommitted(repository: Repository): string[] {
  const log = ['log', '--ignore-missing', '--no-show-signature', '-1', '--format=', '--name-only', '-z', 'HEAD', '--']
  return entriesOf(git(repository, log)).filter((file) => !isProse(file))
}

export function borrowObjects(objectFolder: string, lender: string): void {
  fs.mkdirSync(path.join(objectFolder, 'info'), { recursive: true })
  fs.writeFileSync(path.join(objectFolder, 'info', 'alternates'), `${lender}\n`)
}

/** What the working tree has and this tree lacks, ignored files last. */
export function filesLeftOut(repository: Repository, { variables }: Tree): string[] {
  const others = ['ls-files', '-z', '--others', '--exclude-standard', '--directory', '--no-empty-directory']
  return [others, [...others, '--ignored']].flatMap((args) => entriesOf(git(repository, args, variables)))
}
