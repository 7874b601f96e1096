/** `vantage verify` */
import os from 'node:os'
import { shellCommand } from '../../shared/shell-quote.ts'
import { requireRepository } from '../gate/repository.ts'
import { timeLimitOf } from '../gate/verify/project.ts'
import { runPrepared, withPrepared } from '../gate/verify/verify.ts'
import { filesOfWork } from '../gate/verify/work/history.ts'
import { vantagePaths } from '../store/paths.ts'
import { warn } from './output.ts'
import { printResult } from './verify-result.ts'
import type { SessionVerifyOptions } from './verify-session.ts'

export interface VerifyOptions extends SessionVerifyOptions {
  staged?: boolean
  timeout?: string
  session?: string
}

export async function verify(words: string[], options: VerifyOptions): Promise<void> {
  // One word is a line for the shell, as in `vantage verify -- 'make && make test'`.
  const command = words.length > 1 ? shellCommand(words) : (words[0]?.trim() ?? null)
  if (command === '') throw new Error('The command is empty.')
  const timeout = options.timeout === undefined ? null : timeLimitOf(options.timeout, '--timeout')
  const interrupt = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signal, () => {
      process.exitCode = 128 + os.constants.signals[signal]
      interrupt.abort()
    })
  if (options.session !== undefined) {
    if (command !== null) throw new Error('--session runs the project’s own checks, and takes no command.')
    return (await import('./verify-session.ts')).verifySession(options.session, options, timeout, interrupt.signal)
  }
  if (options.machine !== undefined || options.dryRun) throw new Error('--machine and --dry-run go with --session.')

  const scope = options.staged ? 'staged' : 'tracked'
  const cwd = process.cwd()
  const { withoutChange } = options
  const repository = requireRepository(cwd, process.env)
  // All of a branch is taken back, so every package that it changed is checked.
  const work = withoutChange ? { snapshot: null, files: filesOfWork(repository, 'HEAD', null) } : undefined
  const result = await withPrepared(repository, { cwd, scope, command, work }, (prepared) => {
    warn(`Checking the ${scope} files (tree ${prepared.tree.hash.slice(0, 10)}) in ${prepared.copy}`)
    return runPrepared(prepared, {
      timeout,
      withoutChange,
      environment: process.env,
      dataFolder: vantagePaths().dataFolder,
      interrupt: interrupt.signal,
      output: process.stdout,
      onCommand: (text) => warn(`$ ${text}`),
    })
  })
  if (result) printResult(result)
  else warn('Interrupted, so there is no result.')
}
