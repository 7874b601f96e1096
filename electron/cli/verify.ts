/** `vantage verify` */
import os from 'node:os'
import { excerpt } from '../../shared/excerpt.ts'
import { shellCommand } from '../../shared/shell-quote.ts'
import { timeLimitOf } from '../gate/verify/project.ts'
import { verifyTree } from '../gate/verify/verify.ts'
import { vantagePaths } from '../store/paths.ts'
import { print, styled, warn } from './output.ts'

export interface VerifyOptions {
  staged?: boolean
  timeout?: string
}

export async function verify(words: string[], { staged, timeout }: VerifyOptions): Promise<void> {
  // One word is a line for the shell, as in `vantage verify -- 'make && make test'`.
  const command = words.length > 1 ? shellCommand(words) : (words[0]?.trim() ?? null)
  if (command === '') throw new Error('The command is empty.')
  const interrupt = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signal, () => {
      process.exitCode = 128 + os.constants.signals[signal]
      interrupt.abort()
    })
  const result = await verifyTree({
    cwd: process.cwd(),
    scope: staged ? 'staged' : 'tracked',
    command,
    timeout: timeout === undefined ? null : timeLimitOf(timeout, '--timeout'),
    environment: process.env,
    dataFolder: vantagePaths().dataFolder,
    interrupt: interrupt.signal,
    onProgress: warn,
  })
  if (!result) return warn('Interrupted, so there is no result.')
  const { tree, checks, failure, notes } = result
  // The commands may have left a line open.
  print('')
  for (const note of notes) warn(note)
  // The audit reads this line, which comes last so that it survives `| tail`.
  const verdict = failure === null ? styled('green', 'PASSED') : styled('red', 'FAILED')
  print(`${verdict} in a clean checkout of tree ${tree.slice(0, 10)}: ${failure ?? excerpt(checks.join(', '))}`)
  if (failure !== null) process.exitCode = 1
}
