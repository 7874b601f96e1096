/** What a Git command does to the evidence: it stages, commits or pushes the work, or puts it aside. */
import { baseName } from '../files.ts'
import type { Invocation } from './shell.ts'
import { afterOptions } from './wrappers.ts'

/** `paths` is null where it takes everything, or files that the command does not spell out. */
export type GitAction =
  | { kind: 'stage'; paths: string[] | null }
  /** `paths` are those that it takes beside the staged ones. */
  | { kind: 'commit'; paths: string[] | null; skippedHooks: boolean }
  | { kind: 'push' }
  /** While the work is `aside`, checks run on the code as it was before. */
  | { kind: 'stash'; aside: boolean }

const maxPaths = 60
const takesValue = /^(-[a-z]*[mFCc]|--(message|file|author|date|fixup|squash|trailer))$/

/** The words after `git` and its own options. Empty for another program. */
export function gitWords({ words }: Invocation): string[] {
  return baseName(words[0] ?? '') === 'git' ? afterOptions(words.slice(1), { valued: '-C -c' }) : []
}

/** `following` are the programs after it in the same command. */
export function gitActionOf(call: Invocation, following: Invocation[]): GitAction | null {
  const [verb, ...all] = gitWords(call)
  const rest = all.filter((_, index) => !takesValue.test(all[index - 1] ?? ''))
  if (rest.includes('--dry-run')) return null
  switch (verb) {
    case 'add':
    case 'rm':
    case 'mv':
      return { kind: 'stage', paths: rest.some((word) => !word.startsWith('-')) ? pathsIn(rest) : null }
    case 'commit': {
      const takesAll = rest.some((word) => /^(--all|-[a-z]*a[a-z]*)$/.test(word))
      return { kind: 'commit', paths: takesAll ? null : pathsIn(rest), skippedHooks: skipsHooks(rest, call.words) }
    }
    case 'push':
      return rest.includes('--delete') ? null : { kind: 'push' }
    case 'stash':
      return /^(list|show|drop|clear)$/.test(rest[0] ?? '')
        ? null
        : { kind: 'stash', aside: !/^(pop|apply)$/.test(rest[0] ?? '') }
    case 'checkout':
    case 'switch': {
      // Visiting the main branch and coming back is another way to try the old code.
      const visitsMain = rest.some((word) => /^(origin\/)?(main|master)$|^HEAD[~^]/.test(word)) && !rest.includes('--')
      const returns = following.some((later) => gitWords(later)[0] === verb && !gitWords(later).includes('-b'))
      return rest.includes('-b') || rest.includes('--') ? null : { kind: 'stash', aside: visitsMain && returns }
    }
    default:
      return null
  }
}

function pathsIn(words: string[]): string[] | null {
  const paths = words.filter((word) => !word.startsWith('-')).map((path) => path.replace(/^(\.{1,2}\/)+|\/$/g, ''))
  return paths.length > maxPaths || paths.some((path) => /^\.*$|[*?${:]/.test(path)) ? null : paths
}

function skipsHooks(options: string[], words: string[]): boolean {
  return (
    options.some((word) => /^(--no-verify|-[asqv]*n[asqvm]*)$/.test(word)) ||
    words.some((word) => /^core\.hookspath=/i.test(word))
  )
}
