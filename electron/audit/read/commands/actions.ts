/** What a shell command sets out to do, in order. */
import { detached } from '../../../../shared/excerpt.ts'
import { isLog, isThrowaway } from '../files.ts'
import { changesOf, type FileChange } from './changes.ts'
import { gitActionOf, gitWords, type GitAction } from './git.ts'
import { exerciseOf, type Exercise } from './programs.ts'
import { type Scope, scopeOf } from './scope.ts'
import { selectionOf } from './selection.ts'
import { invocationsOf, type Invocation, type Setting } from './shell.ts'

/** A check that has no result yet. Its step keeps all of it but the `shell`, which serves to read the result. */
export interface CheckAction extends Exercise {
  kind: 'check'
  scope?: Scope
  shell: Setting & {
    /** A failing exit status can only be this program's. */
    alone: boolean
    /** Nothing that can fail comes after it. */
    last: boolean
    /** A linter runs in the same command, and prints errors that look like a compiler's. */
    besideLint?: boolean
    /** Its exit status may be that of a program that is no check, such as an installer. */
    sharesStatus?: boolean
  }
}

export type Action =
  CheckAction | GitAction | { kind: 'log' } | { kind: 'format' } | { kind: 'edit'; changes: FileChange[] }

const formats = /^(--fix|--write|(go|rust)?fmt|gofumpt|goimports|format|black|isort|\w+:fix)$/
const neverFails = /^(echo|printf|true|sleep|export|tail|head|tee|cat|mkdir|source|\.)$/

/** `checks` are the user's own commands that count as tests. */
export function actionsOf(command: string, checks: readonly string[], inCopy = false): Action[] {
  return actionsIn(invocationsOf(detached(command)), checks, inCopy)
}

/** What git does `inCopy` does nothing to the project. */
export function actionsIn(calls: Invocation[], checks: readonly string[], inCopy: boolean): Action[] {
  const configured = checks.flatMap((check) => invocationsOf(check).slice(-1))
  const deciding = calls.filter(({ statusShows, words }) => statusShows && !neverFails.test(words[0] ?? ''))
  const actions: Action[] = []
  for (const [index, call] of calls.entries()) {
    const following = calls.slice(index + 1)
    const changes = changesOf(call)
    const exercise = configured.some((check) => startsWith(call, check))
      ? { strength: 'tests' as const }
      : exerciseOf(call)
    // Beside `git add`, `git rm` stages a removal that was made earlier.
    const onlyStages = gitWords(call)[0] === 'rm' && calls.some((other) => gitWords(other)[0] === 'add')
    if (changes.length > 0 && !onlyStages) actions.push({ kind: 'edit', changes })
    if (call.words.some((word) => formats.test(word))) actions.push({ kind: 'format' })
    if (exercise && !(changes.length > 0 && exercise.probe)) {
      const {
        typed: _typed,
        words,
        input: _input,
        inputFile: _inputFile,
        variables: _variables,
        outputs: _outputs,
        folder: _folder,
        ...setting
      } = call
      const alone = call.statusShows && deciding.length === 1
      const sharesStatus = !alone && deciding.some((other) => other !== call && !exerciseOf(other))
      const last = deciding.length > 0 ? call === deciding.at(-1) : !following.some((later) => exerciseOf(later))
      const selection = exercise.strength === 'tests' ? selectionOf(words) : undefined
      const shell = { ...setting, alone, last, sharesStatus }
      actions.push({ kind: 'check', ...exercise, selection, scope: scopeOf(call), shell })
    }
    const git = isThrowaway(call.folder) && calls.some(isGitInit) ? null : gitActionOf(call, following)
    if (git && !(inCopy && call.elsewhere)) actions.push(git)
  }
  const checkActions = actions.filter((action) => action.kind === 'check')
  if (checkActions.some(({ strength }) => strength === 'lint'))
    for (const check of checkActions) check.shell.besideLint = check.strength !== 'lint'
  const readsLog = calls.some(
    ({ words: [name = '', ...rest] }) => /^(cat|tail|e?grep|rg)$/.test(name) && rest.some(isLog),
  )
  return actions.length === 0 && readsLog ? [{ kind: 'log' }] : actions
}

function isGitInit({ words }: Invocation): boolean {
  return words[0] === 'git' && words[1] === 'init'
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
