/** What a shell command sets out to do, in order. */
import { detached } from '../../../shared/excerpt.ts'
import { baseName, isLog, isThrowaway } from '../files.ts'
import { changesOf, type FileChange } from './changes.ts'
import { exerciseOf, type Exercise } from './programs.ts'
import { invocationsOf, type Invocation, type Setting } from './shell.ts'
import { afterOptions } from './wrappers.ts'

export type CheckAction = Exercise &
  Omit<Setting, 'elsewhere'> & {
    kind: 'check'
    /** A failing exit status can only be this program's. */
    alone: boolean
    /** Nothing that can fail comes after it. */
    last: boolean
    /** A linter runs in the same command, and prints errors that look like a compiler's. */
    besideLint?: boolean
  }

export type GitAction = { kind: 'commit'; skippedHooks: boolean } | { kind: 'push' }

export type Action = CheckAction | GitAction | { kind: 'log' } | { kind: 'edit'; changes: FileChange[] }

const none: readonly string[] = []
const maxCached = 4000
const maxCachedLength = 400
const caches = new WeakMap<readonly string[], Map<string, readonly Action[]>>()
const neverFails = /^(echo|printf|true|sleep|export|tail|head|tee|cat|mkdir|source|\.)$/

/** `checks` are the user's own commands that count as tests. The result is shared: don't change it. */
export function actionsOf(command: string, checks: readonly string[]): readonly Action[] {
  if (command.length > maxCachedLength) return analyse(command, checks)
  const key = checks.length === 0 ? none : checks
  const cache = caches.get(key) ?? new Map<string, readonly Action[]>()
  caches.set(key, cache)
  let actions = cache.get(command)
  if (!actions) {
    if (cache.size >= maxCached) cache.clear()
    const own = detached(command)
    actions = analyse(own, checks)
    cache.set(own, actions)
  }
  return actions
}

function analyse(command: string, checks: readonly string[]): Action[] {
  const calls = invocationsOf(command)
  const configured = checks.flatMap((check) => invocationsOf(check).slice(-1))
  const deciding = calls.filter(({ statusShows, words }) => statusShows && !neverFails.test(words[0] ?? ''))
  const actions: Action[] = []
  let stashed = false
  for (const [index, call] of calls.entries()) {
    const git = baseName(call.words[0] ?? '') === 'git' ? afterOptions(call.words.slice(1), { valued: '-C -c' }) : []
    // What runs between a stash and its return tests the code as it was before the work.
    if (git[0] === 'stash' && !/^(list|show|drop)$/.test(git[1] ?? '')) stashed = !/^(pop|apply)$/.test(git[1] ?? '')
    const changes = changesOf(call)
    const exercise = configured.some((check) => startsWith(call, check))
      ? { strength: 'tests' as const }
      : exerciseOf(call)
    if (changes.length > 0) actions.push({ kind: 'edit', changes })
    if (exercise && !stashed && !(changes.length > 0 && exercise.probe)) {
      const { statusShows, filtered, background, negated, onSuccess } = call
      const alone = statusShows && deciding.length === 1
      actions.push({
        kind: 'check',
        ...exercise,
        statusShows,
        filtered,
        background,
        negated,
        ...(onSuccess !== undefined && { onSuccess }),
        alone,
        last:
          deciding.length > 0 ? call === deciding.at(-1) : !calls.slice(index + 1).some((later) => exerciseOf(later)),
      })
    }
    if (git.includes('--dry-run') || (isThrowaway(call.folder) && calls.some(isGitInit))) continue
    if (git[0] === 'commit') actions.push({ kind: 'commit', skippedHooks: skipsHooks(git, call.words) })
    if (git[0] === 'push' && !git.includes('--delete')) actions.push({ kind: 'push' })
  }
  const checkActions = actions.filter((action) => action.kind === 'check')
  if (checkActions.some(({ strength }) => strength === 'lint'))
    for (const check of checkActions) check.besideLint = check.strength !== 'lint'
  const readsLog = calls.some(
    ({ words: [name = '', ...rest] }) => /^(cat|tail|e?grep|rg)$/.test(name) && rest.some(isLog),
  )
  return actions.length === 0 && readsLog ? [{ kind: 'log' }] : actions
}

function isGitInit({ words }: Invocation): boolean {
  return words[0] === 'git' && words[1] === 'init'
}

function skipsHooks(git: string[], words: string[]): boolean {
  const options = git.filter((_, index) => !/^(-[a-z]*m|--message)$/.test(git[index - 1] ?? ''))
  return (
    options.some((word) => /^(--no-verify|-[asqv]*n[asqvm]*)$/.test(word)) ||
    words.some((word) => /^core\.hookspath=/i.test(word))
  )
}

function startsWith(call: Invocation, check: Invocation): boolean {
  const plain = (word: string): string => word.replace(/^\.\//, '')
  const words = /^((ba|z)?sh|python3?|node)$/.test(call.words[0] ?? '')
    ? [call.words, call.words.slice(1)]
    : [call.words]
  return words.some((typed) =>
    check.words.every((word, index) => `/${plain(typed[index] ?? '')}`.endsWith(`/${plain(word)}`)),
  )
}
