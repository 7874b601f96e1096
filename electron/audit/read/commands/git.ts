/** What a Git command does to the evidence: it stages or delivers the work, or puts it aside. */
import { baseName } from '../files.ts'
import type { Invocation } from './shell.ts'
import { afterOptions } from './wrappers.ts'

export type Delivery = 'commit' | 'push' | 'pull-request'

/** What helps to tell from a command's result whether a delivery went through. */
export interface Attempt<Kind extends Delivery = Delivery> {
  kind: Kind
  statusShows: boolean
  /** Its success may leave no line in the output. */
  silent: boolean
  /** No program comes after it. */
  last: boolean
  beforeStatus: boolean
}

/** `paths` is null where it takes everything, or files that the command does not spell out. */
export type GitAction =
  | { kind: 'stage'; paths: string[] | null }
  /** `paths` are those that it takes beside the staged ones. */
  | (Attempt<'commit'> & { paths: string[] | null; skippedHooks: boolean })
  | Attempt<'push' | 'pull-request'>
  /** While the work is `aside`, checks run on the code as it was before. */
  | { kind: 'stash'; aside: boolean }

const maxPaths = 60
const opensPull = /^(\S*\/)?(gh|tea|fj|glab) (pr|pulls?|mr) (create|new|c)$/
const takesValue = /^(-[a-z]*[mFCc]|--(message|file|author|date|fixup|squash|trailer))$/

/** The words after `git` and its own options. Empty for another program. */
export function gitWords({ words }: Invocation): string[] {
  return baseName(words[0] ?? '') === 'git' ? afterOptions(words.slice(1), { valued: '-C -c' }) : []
}

/** `following` are the programs after it in the same command. */
export function gitActionOf(call: Invocation, following: Invocation[]): GitAction | null {
  const [verb, ...all] = gitWords(call)
  const rest = all.filter((_, index) => !takesValue.test(all[index - 1] ?? ''))
  if (call.words.some((word) => /^--(dry-run|help|web)$/.test(word))) return null
  const attempt = <Kind extends Delivery>(kind: Kind): Attempt<Kind> => ({
    kind,
    statusShows: call.statusShows,
    silent: call.filtered || call.endCut || rest.some((word) => /^(--quiet|-[a-z]*q[a-z]*)$/.test(word)),
    last: following.length === 0,
    beforeStatus: following.some((later) => gitWords(later)[0] === 'status'),
  })
  if (opensPull.test(call.words.slice(0, 3).join(' '))) return attempt('pull-request')
  switch (verb) {
    case 'add':
    case 'rm':
    case 'mv':
      return { kind: 'stage', paths: rest.some((word) => !word.startsWith('-')) ? pathsIn(rest) : null }
    case 'commit': {
      const takesAll = rest.some((word) => /^(--all|-[a-z]*a[a-z]*)$/.test(word))
      return {
        ...attempt('commit'),
        paths: takesAll ? null : pathsIn(rest),
        skippedHooks: skipsHooks(rest, call.words),
      }
    }
    case 'push':
      return rest.includes('--delete') ? null : attempt('push')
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
