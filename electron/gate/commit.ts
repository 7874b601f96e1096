/** The commit gate: code goes in only with a passing receipt for exactly the staged tree. */
import path from 'node:path'
import { excerpt } from '../../shared/excerpt.ts'
import { isProse } from '../audit/files.ts'
import { findReceipt, receiptFolders } from './receipts.ts'
import { entriesOf, git, type Repository } from './repository.ts'
import { makeScratch, removeScratch } from './scratch.ts'
import { buildTree } from './tree.ts'

export interface Refusal {
  reason: string
  remedy: string
}

/** Null if the commit may go ahead. `vantage` is how this CLI is run from a shell. */
export function commitRefusal(repository: Repository, dataFolder: string, vantage: string): Refusal | null {
  const scratch = makeScratch(repository.root)
  try {
    const tree = buildTree(repository, 'staged', scratch)
    const changes = ['diff', '--cached', '--name-only', '-z', '--no-renames', '--ignore-submodules=none']
    const code = entriesOf(git(repository, changes, tree.variables)).filter((file) => !isProse(file))
    const receipt = findReceipt(receiptFolders(repository, dataFolder), tree.hash)
    if (code.length === 0 || receipt?.passed) return null
    const files = excerpt(code.slice(0, 3).join(', ')) + (code.length > 3 ? ` and ${code.length - 3} more` : '')
    const state = receipt ? 'failed its checks' : 'has not passed the project’s checks'
    return {
      reason: `The commit changes ${files}, and its tree (${tree.hash.slice(0, 10)}) ${state} in a clean checkout.`,
      remedy: `${receipt ? 'Fix the cause first. ' : ''}${remedyFor(repository, vantage)}`,
    }
  } finally {
    removeScratch(scratch)
  }
}

/** The name of the index tells how git was asked to commit. */
function remedyFor({ indexFile }: Repository, vantage: string): string {
  const index = path.basename(indexFile)
  if (index.endsWith('.lock')) {
    const whole = index.startsWith('next-index') ? '' : ` For \`git commit -a\`, \`${vantage} verify\` is enough.`
    return `Stage just what you want to commit, run \`${vantage} verify --staged\`, then run \`git commit\` with no paths.${whole}`
  }
  return `Run \`${vantage} verify --staged\`, and commit again once it passes.`
}
