/** The commands of the user's Done when, as steps of a run. They come from a transcript, so only what was shown is run. */
import fs from 'node:fs'
import path from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { excerpt, plainText } from '../../../shared/excerpt.ts'
import { lacksSecret } from '../../../shared/known-failure.ts'
import type { VerifyStep } from '../../../shared/verify.ts'
import { wantedOf } from '../../audit/read/commands/identity.ts'
import { invocationsOf } from '../../audit/read/commands/shell.ts'
import { top } from '../receipts.ts'
import { findRepository, git, isInside } from '../repository.ts'
import type { Claimed } from '../remote-call.ts'
import { relocated, spellingsOf } from './relocate.ts'
import { statOf, type Work } from './work/work.ts'

export interface AskedFor {
  commands: string[]
  /** The session's folder, from the top of the repository. Null if it lies outside. */
  folder: string | null
  /** How a command may spell the top of one of the repository's worktrees. */
  roots: string[]
}

/** The work may be in another worktree than the session's, or the session's may be gone. */
export function askedFor(claimed: Claimed, { repository, edits }: Work, environment: NodeJS.ProcessEnv): AskedFor {
  const { cwd, doneWhen: commands } = claimed
  if (commands.length === 0) return { commands, folder: null, roots: [] }
  const listed = git(repository, ['worktree', 'list', '--porcelain']).matchAll(/^worktree (.*)$/gm)
  const worktrees = [repository.root, ...listed.map(([, root = '']) => root)]
  const from = (root: string | undefined, real: string): AskedFor => {
    const folder = root !== undefined && isInside(root, real) ? path.relative(root, real) || top : null
    // The session may have reached its folder through a link.
    const asTyped = folder === null ? [] : [path.resolve(cwd, path.relative(real, root ?? real))]
    return { commands, folder, roots: spellingsOf([...worktrees, ...asTyped], environment.HOME) }
  }
  if (fs.existsSync(cwd)) {
    const own = findRepository(cwd, environment)
    return from(own?.commonFolder === repository.commonFolder ? own.root : undefined, fs.realpathSync(cwd))
  }
  const roots = claimed.edits.flatMap(({ file: whole }) =>
    edits.filter(({ file }) => whole.endsWith(`/${file}`)).map(({ file }) => whole.slice(0, -file.length - 1)),
  )
  return from(roots.sort((a, b) => a.length - b.length)[0], cwd)
}

/** The checks, followed by those of the commands that are not among them. `notes` say why any other is left out. */
export function withDoneWhen(
  checks: VerifyStep[],
  { commands, folder, roots }: AskedFor,
  copy: string,
): { steps: VerifyStep[]; notes: string[] } {
  const steps = checks.map((step) => ({ ...step }))
  const notes: string[] = []
  for (const command of new Set(commands)) {
    const leaveOut = (why: string): void => void notes.push(`The Done when \`${excerpt(command)}\` is not run: ${why}.`)
    const same = steps.find((step) => step.folder === folder && isSame(step.command, command))
    if (lacksSecret(command)) leaveOut('a secret in it was masked')
    else if (plainText(command) !== command) leaveOut('it holds characters that can’t be shown')
    else if (folder === null || !fs.existsSync(path.join(copy, folder)))
      leaveOut('the clean checkout does not have the folder that the session was in')
    else if (leavesCopy(relocated(command, roots, copy), path.join(copy, folder), copy))
      leaveOut('it changes to a folder outside the clean checkout')
    else if (same) same.fromPrompt = true
    else steps.push({ stage: 'done-when', folder, command, fromPrompt: true })
  }
  return { steps, notes }
}

function leavesCopy(command: string, cwd: string, copy: string): boolean {
  const folders = invocationsOf(command).map(({ folder }) => folder)
  return folders.some((folder) => /^(~|\$\{?HOME\b)/.test(folder) || !isInside(copy, path.resolve(cwd, folder)))
}

/** However each is typed, as `npm test` and `npm run test`. */
function isSame(a: string, b: string): boolean {
  return isDeepStrictEqual(wantedOf(a, null).units, wantedOf(b, null).units)
}

/** A file that the command names and only the working tree has, such as the user's own script. Failing without it shows nothing. */
export function lackedFile({ command, folder }: VerifyStep, root: string, copy: string): string | undefined {
  const has = (tree: string, file: string): boolean => statOf(path.join(tree, file)) !== undefined
  const words = command.split(/[\s'"=<;&|()]+|::/)
  const folders = ['', ...words.filter((_, index) => words[index - 1] === 'cd')]
  return folders
    .flatMap((moved) => words.map((word) => path.relative(copy, path.resolve(copy, folder, moved, word))))
    .find((file) => !file.startsWith('..') && has(root, file) && !has(copy, file))
}
