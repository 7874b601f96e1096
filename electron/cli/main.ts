import { codeOf, messageOf } from '../../shared/errors.ts'
import { isObject } from '../../shared/json.ts'
import { noteLetThrough } from '../gate/let-through.ts'
import { vantagePaths } from '../store/paths.ts'
import { warn } from './output.ts'

// The app's launcher sets this to run Electron as Node. Programs started from here must not inherit it.
delete process.env.ELECTRON_RUN_AS_NODE

process.stdout.on('error', (error) => {
  // A reader such as `head` may leave early.
  if (codeOf(error) !== 'EPIPE') throw error
})

// Agents take a hook's exit status 2 as a block, so a mistake in the config would trap them.
const isStopGate = process.argv[2] === 'gate' && process.argv[3] === 'stop'
const isAgentHook = process.argv[2] === 'gate' && ['stop', 'verdict', 'recall'].includes(process.argv[3] ?? '')
if (isAgentHook) process.on('uncaughtException', letThrough)

function letThrough(error: unknown): never {
  warn(noteLetThrough(vantagePaths().logFile, process.argv.slice(3), error))
  process.exit(0)
}

function fail(error: unknown): void {
  const isPrinted = codeOf(error)?.startsWith('commander.') ?? false
  const isHelp = isPrinted && isObject(error) && error.exitCode === 0
  if (isAgentHook && !isHelp) letThrough(error)
  const isBug = error instanceof TypeError || error instanceof ReferenceError
  if (!isPrinted) warn((isBug && error.stack) || messageOf(error))
  process.exitCode = isHelp ? 0 : 2
}

async function run(): Promise<void> {
  // The hook runs after every turn of every agent, so its own form goes without the parser of commands.
  const [flag, kind = '', ...more] = process.argv.slice(4)
  if (isStopGate && flag === '--agent' && /^\w/.test(kind) && more.length === 0)
    return (await import('./gate-stop.ts')).gateStop(kind)
  // A large audit starts this same file on more threads. A fault there stays unhandled, and so reaches the main one.
  if (!(await import('node:worker_threads')).isMainThread) return void (await import('./audit-threads.ts')).helpAudit()
  await (await import('./program.ts')).vantageProgram().parseAsync(process.argv, { from: 'node' })
}

run().catch(fail)
