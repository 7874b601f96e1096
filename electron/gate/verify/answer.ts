/** What the end of a command tells about the work. */
import os from 'node:os'
import type { Strength } from '../../../shared/audit.ts'
import { type CheckKind, checkKinds } from '../../../shared/proof.ts'
import { actionsOf } from '../../audit/read/commands/actions.ts'
import { testSummary } from '../../audit/read/commands/outcome.ts'
import { readOutput } from '../../audit/read/commands/output.ts'
import { contentsOf } from '../../audit/read/commands/script-output.ts'
import type { Ending } from './run.ts'

const { SIGHUP, SIGINT, SIGKILL, SIGTERM, SIGXCPU, SIGXFSZ } = os.constants.signals
/** These come from outside. A crash, such as SIGSEGV, is the work's own. */
const killed = new Set([SIGHUP, SIGINT, SIGKILL, SIGTERM, SIGXCPU, SIGXFSZ].map((signal) => 128 + signal))
/** The status of `timeout`. */
const timedOut = 124
const notFound = 127
/** Make, Go, Cargo, Jest and Yarn outlive a child that is killed, and report it with a status of their own. */
const killedChild =
  /\*\*\* .*(Killed|Terminated|Error 1(37|43))$|\bsignal: (killed|9, SIGKILL)|\bsignal[=: ]+"?SIGKILL|\bexit code 137\b/m
const fullDisk = /no space left on device|disk quota exceeded/i
/** Maven and Cargo fetch as they build. A package that does not exist, which is the work's fault, has other words. */
const registryDown =
  /^\[ERROR\] .*Could not transfer (artifact|metadata) (?!.*Blocked mirror)|^Caused by:\n +failed to download from `/m

/** Why a command that did not pass says nothing about the work, as the end of a sentence. Null if it does. */
export function noAnswer({ status, output }: Ending): string | null {
  if (fullDisk.test(output)) return 'ran out of disk space'
  if (registryDown.test(output)) return 'could not download its dependencies'
  if (killed.has(status) || killedChild.test(output)) return `was killed (exit status ${status})`
  return status === timedOut ? `ran out of time (exit status ${status})` : null
}

/** The shell gives 127 for a program that this machine lacks, but also for a script that git does not track. */
export function lacksProgram(command: string, { status }: Ending): boolean {
  return status === notFound && !command.includes('/')
}

/**
 * The project names the command as a check, so it is a test unless it is known only to build or to lint. A runner's
 * summary counts whatever the command is called, and a runner that found no tests ran none.
 */
export function provenBy(command: string, { status, output }: Ending): CheckKind[] {
  const printed = readOutput(output)
  const echoed = contentsOf(printed)
  const known = actionsOf(command, []).filter((action) => action.kind === 'check')
  const found = known.flatMap(({ strength, shell: { statusShows }, task, vague }): Strength[] => {
    // In `npm test || true`, the exit status says nothing of the tests.
    if (!statusShows) return []
    if (task && echoed.complete) return echoed.kinds
    return !vague && (strength === 'build' || strength === 'lint') ? [strength] : ['tests']
  })
  const kinds = new Set<Strength>(known.length === 0 ? ['tests'] : found)
  if (testSummary(printed)?.result === (status === 0 ? 'passed' : 'failed')) kinds.add('tests')
  else if (printed.line('noTests') !== null || output.includes('[no test files]')) kinds.delete('tests')
  return checkKinds.filter((kind) => kinds.has(kind))
}
