import { isMainThread } from 'node:worker_threads'
import { CommanderError } from 'commander'
import { codeOf, messageOf } from '../../shared/errors.ts'
import { warn } from './output.ts'
import { vantageProgram } from './program.ts'

// The app's launcher sets this to run Electron as Node. Programs started from here must not inherit it.
delete process.env.ELECTRON_RUN_AS_NODE

process.stdout.on('error', (error) => {
  // A reader such as `head` may leave early.
  if (codeOf(error) !== 'EPIPE') throw error
})

function fail(error: unknown): void {
  const isBug = error instanceof TypeError || error instanceof ReferenceError
  if (!(error instanceof CommanderError)) warn((isBug && error.stack) || messageOf(error))
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2
}

// A large audit starts this same file on more threads.
if (isMainThread) vantageProgram().parseAsync(process.argv, { from: 'node' }).catch(fail)
else void import('./audit-threads.ts').then(({ helpAudit }) => helpAudit())
