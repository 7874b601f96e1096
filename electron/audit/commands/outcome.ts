/** How a check ended. Output outranks the exit status, which pipes and `|| true` falsify. */
import type { Check } from '../../../shared/audit.ts'
import type { ToolResult } from '../../../shared/events.ts'
import type { CheckAction, GitAction } from './actions.ts'
import type { Output } from './output.ts'

export interface Outcome extends Pick<Check, 'result' | 'summary'> {
  /** It never reached the code: no tests were found, or the machine stopped it. */
  idle?: boolean
  /** A program left with an error and no crash, which is right when it was given bad input. */
  orderly?: boolean
}

const passed = (summary: string): Outcome => ({ result: 'passed', summary })
const failed = (summary: string): Outcome => ({ result: 'failed', summary })
const unreadable = (summary: string): Outcome => ({ result: 'unreadable', summary })
const idle = (summary: string): Outcome => ({ ...unreadable(summary), idle: true })

/** The statuses of `timeout`, and of SIGINT, SIGKILL and SIGTERM. */
const stopped = new Set([124, 130, 137, 143])
const refusesUsage = /^error: (?:unknown|unexpected argument|unrecognized|invalid (?:value|option)|missing required)/
const countsFailures = /^\W*(?:Test\w*(?: \w+)?:? +|test result: )?(?:(?:\d+ \w+, )?[1-9]\d* fail|FAIL|fail [1-9])/

export function outcomeOf(check: CheckAction, result: ToolResult, output: Output): Outcome {
  const ok = result.outcome === 'ok' && !result.exitCode
  const status = result.exitCode === null ? 'ended with an error' : `exit status ${result.exitCode}`
  if (check.negated) return ok ? passed('failed, as it was meant to') : unreadable(status)
  const trusted = (ok && check.statusShows) || (check.onSuccess !== undefined && output.has(check.onSuccess))
  if (check.strength === 'clean-checkout') {
    const verdict = output.line('checkedOut')
    if (verdict !== null) return verdict.startsWith('PASSED') ? passed(verdict) : failed(verdict)
    if (result.exitCode === 2) return idle(status)
  }
  const said = check.strength === 'run' ? fromRun(trusted, output) : fromRunner(check, trusted, output)
  if (said) return said
  if (trusted) return passed('exit status 0')

  const blocked = output.line('blocked')
  if (blocked !== null || (result.exitCode === 127 && check.statusShows)) return idle(blocked ?? status)
  const cutShort = result.outcome === 'interrupted' || stopped.has(result.exitCode ?? 0)
  if (cutShort || result.outcome === 'background' || check.background) {
    const serving = check.strength === 'run' ? output.line('serving') : null
    if (serving !== null) return passed(serving)
    return unreadable(cutShort ? 'stopped before it ended' : 'left running in the background')
  }
  const orderly = check.strength === 'run'
  const isOwn = check.last || check.strength === 'tests' || orderly
  const hasStatus = check.statusShows && result.outcome !== 'unknown'
  const echoed = hasStatus || !isOwn ? null : (output.line('echoedFailure') ?? output.line('taskFailed'))
  if (echoed !== null) return { ...failed(echoed), orderly }
  if (!ok && hasStatus) {
    const laterPartRan = !check.alone && (output.line('testsPassed') ?? output.line('committed')) !== null
    if (laterPartRan) return passed('the commands after it ran')
    if (!check.last && check.strength !== 'tests') return unreadable(`${status}, perhaps from a later command`)
    return { ...failed(output.line('taskFailed') ?? status), orderly }
  }
  if (check.onSuccess !== undefined && output.whole)
    return { ...failed(`it never printed "${check.onSuccess}"`), orderly }
  const complaint = orderly ? output.line('complained') : null
  if (complaint !== null) return { ...failed(complaint), orderly }
  const success = output.line('echoedSuccess') ?? output.line('content')
  if (success !== null) return passed(success)
  // With no status on record, the agent may have stopped waiting before the command ended.
  if (result.outcome === 'unknown' && output.line('underway') !== null) return unreadable('its output stops midway')
  // Compilers and linters are silent when content, and a program's own output is its result. Tests must say so.
  const silenceWillDo =
    check.strength === 'run' || check.script !== undefined
      ? !output.empty
      : check.strength === 'build' || check.strength === 'lint'
  const trouble = check.strength === 'build' && check.last ? output.line('troubled') : null
  if (trouble !== null) return unreadable(trouble)
  // `| grep -c error` and `| wc -l` leave only a count of what went wrong.
  if (check.strength === 'build' && /^[1-9]\d*$/.test(result.output.slice(0, 20).trim()))
    return unreadable('only a count of its output was shown')
  if (silenceWillDo && (ok || check.filtered || result.outcome === 'unknown')) return passed('no error in its output')
  return unreadable('its exit status was hidden and its output has no summary')
}

function fromRun(trusted: boolean, output: Output): Outcome | null {
  const failure = output.line('testsFailed')
  if (failure !== null) return { ...failed(failure), orderly: trusted }
  const crash = output.line('crashed')
  const error = crash ?? (trusted ? null : output.line('rejected'))
  if (error === null || (!trusted && output.line('blocked') !== null)) return null
  return { ...failed(error), orderly: trusted || (crash === null && refusesUsage.test(error)) }
}

function fromRunner(check: CheckAction, trusted: boolean, output: Output): Outcome | null {
  const runsTests = check.strength === 'tests' || check.strength === 'clean-checkout'
  if (check.strength === 'clean-checkout' && trusted) return null
  if (runsTests) {
    const failure = output.line('testsFailed')
    const success = output.line('testsPassed')
    if (failure !== null) {
      const blocked = success === null ? output.line('blocked') : null
      // Passing tests also log failures that they provoke. A true summary of failure counts them.
      const provoked = trusted && success !== null && !countsFailures.test(failure)
      if (!provoked) return blocked === null ? failed(failure) : idle(blocked)
    }
    if (success !== null) {
      const later = !trusted && check.alone ? (output.line('rejected') ?? output.line('taskFailed')) : null
      return later === null ? passed(success) : failed(later)
    }
    const none = output.line('noTests')
    if (none !== null) return idle(none)
  }
  if (trusted || (check.besideLint && output.line('testsPassed') !== null)) return null
  const error = output.line('rejected') ?? output.line('crashed')
  return error === null || output.line('blocked') !== null ? null : failed(error)
}

export function testSummary(output: Output): Outcome | null {
  const failure = output.line('testsFailed')
  if (failure !== null) return failed(failure)
  const success = output.line('testsPassed')
  return success === null ? null : passed(success)
}

export function tookEffect({ kind }: GitAction, result: ToolResult, output: Output): boolean {
  if (output.line(kind === 'commit' ? 'committed' : 'pushed') !== null) return true
  // A quiet commit prints nothing, but the push after it shows that it was made.
  if (kind === 'commit' && /failed to push/.test(result.output.slice(-2000))) return true
  const ended = result.outcome === 'ok' || result.outcome === 'unknown'
  return ended && output.line(kind === 'commit' ? 'notCommitted' : 'notPushed') === null
}
