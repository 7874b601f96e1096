/** How a check ended. Output outranks the exit status, which pipes and `|| true` falsify. */
import type { Check } from '../../../../shared/audit.ts'
import type { ToolResult } from '../../../../shared/events.ts'
import { excerpt } from '../../../../shared/excerpt.ts'
import { withoutChangeHeadings } from '../../../../shared/without-change.ts'
import type { CheckAction } from './actions.ts'
import { type Output, readOutput } from './output.ts'

export interface Outcome extends Pick<Check, 'result' | 'summary'> {
  /** It never reached the code: no tests were found, or the machine stopped it. */
  idle?: boolean
  /** A program left with an error and no crash, which is right when it was given bad input. */
  handledError?: boolean
  /** A test runner reported failed tests, as opposed to an exit status that any step may have caused. */
  counted?: boolean
  /** A task ended with nothing shown, and the end of its log would tell how. */
  awaitsEnd?: boolean
  /** It passed by no stronger sign than that its last lines hold no error. */
  noErrorAtEnd?: boolean
  /** Names of the tests that failed, and of their files. */
  failing?: string[]
  /** Why the failure says nothing certain about the project's code. */
  inconclusive?: string
  /** The names of the files in which its errors arose. */
  blames?: string[]
  /** What `vantage verify --without-change` found, if it found anything. */
  testsWithoutChange?: 'passed' | 'failed'
}

const passed = (summary: string): Outcome => ({ result: 'passed', summary })
const failed = (summary: string): Outcome => ({ result: 'failed', summary })
const unreadable = (summary: string): Outcome => ({ result: 'unreadable', summary })
const idle = (summary: string): Outcome => ({ ...unreadable(summary), idle: true })

/** The statuses of `timeout`, and of SIGINT, SIGKILL and SIGTERM. */
export const stopped = new Set([124, 130, 137, 143])
/** A program's own message, as opposed to that of the compiler that was to build it. */
const refusesValue = /^error: (?!could not compile|expected|cannot find)/
const countsFailures = /^\W*(?:Test\w*(?: \w+)?:? +|test result: )?(?:(?:\d+ \w+, )?[1-9]\d* fail|FAIL|fail [1-9])/

function withoutChangeIn(output: Output): Pick<Outcome, 'testsWithoutChange'> {
  const found = (['failed', 'passed'] as const).find(
    (result) => output.all(new RegExp(`^${withoutChangeHeadings[result]}: `, 'gm')).length > 0,
  )
  return found ? { testsWithoutChange: found } : {}
}

export function outcomeOf(check: CheckAction, result: ToolResult, output: Output): Outcome {
  const { shell } = check
  const ok = result.outcome === 'ok' && !result.exitCode
  const status = result.exitCode === null ? 'ended with an error' : `exit status ${result.exitCode}`
  if (shell.negated) return ok ? passed('failed, as it was meant to') : unreadable(status)
  const trusted = (ok && shell.statusShows) || (shell.onSuccess !== undefined && output.has(shell.onSuccess))
  if (check.strength === 'clean-checkout') {
    const verdict = output.line('checkedOut')
    if (verdict?.startsWith('NO ANSWER')) return idle(verdict)
    if (verdict !== null)
      return verdict.startsWith('PASSED') ? { ...passed(verdict), ...withoutChangeIn(output) } : failed(verdict)
    if (result.exitCode === 2) return idle(status)
  }
  const misuse = trusted || testSummary(output) ? null : output.line('misused')
  if (misuse !== null)
    return check.strength === 'run'
      ? { ...failed(misuse), handledError: true, inconclusive: 'its command line was refused' }
      : idle(misuse)
  const conclusion = check.remote ? fromForge(output) : null
  if (conclusion) return conclusion
  const said = check.strength === 'run' ? fromRun(trusted, output) : fromRunner(check, trusted, output)
  if (said) return said
  if (trusted && check.remote !== 'lists') return passed('exit status 0')

  const blocked = output.line('blocked')
  if (blocked !== null || (result.exitCode === 127 && shell.statusShows)) return idle(blocked ?? status)
  const cutShort = result.outcome === 'interrupted' || stopped.has(result.exitCode ?? 0)
  if (cutShort || result.outcome === 'background' || shell.background) {
    const serving = check.strength === 'run' ? output.line('serving') : null
    if (serving !== null) return passed(serving)
    return unreadable(cutShort ? 'stopped before it ended' : 'left running in the background')
  }
  const handledError = check.strength === 'run'
  const isOwn = shell.last || check.strength === 'tests' || handledError
  const hasStatus = shell.statusShows && result.outcome !== 'unknown'
  const echoed = hasStatus || !isOwn ? null : (output.line('echoedFailure') ?? output.line('taskFailed'))
  if (echoed !== null) return { ...failed(echoed), handledError }
  if (!ok && hasStatus) {
    const laterPartRan = !shell.alone && (output.line('testsPassed') ?? output.line('committed')) !== null
    if (laterPartRan) return passed('the commands after it ran')
    if (!shell.last && check.strength !== 'tests') return unreadable(`${status}, perhaps from a later command`)
    return { ...failed(output.line('taskFailed') ?? status), handledError }
  }
  if (shell.onSuccess !== undefined && output.whole)
    return { ...failed(`it never printed "${shell.onSuccess}"`), handledError }
  const complaint = handledError ? output.line('complained') : null
  if (complaint !== null) return { ...failed(complaint), handledError }
  const success = output.line('echoedSuccess') ?? output.line('content')
  if (success !== null) return passed(success)
  // With no status on record, the agent may have stopped waiting before the command ended.
  if (result.outcome === 'unknown' && output.line('underway') !== null) return unreadable('its output stops midway')
  // Compilers and linters are silent when content, and a program's own output is its result. Tests must say so.
  const silenceWillDo =
    check.strength === 'run' || check.script !== undefined
      ? !output.empty
      : check.strength === 'build' || check.strength === 'lint'
  const trouble = check.strength === 'build' && shell.last ? output.line('troubled') : null
  if (trouble !== null) return unreadable(trouble)
  // `| grep -c error` and `| wc -l` leave only a count of what went wrong.
  if (check.strength === 'build' && /^[1-9]\d*$/.test(result.output.slice(0, 20).trim()))
    return unreadable('only a count of its output was shown')
  if (silenceWillDo && !result.unprinted && (ok || shell.filtered || result.outcome === 'unknown'))
    return passed('no error in its output')
  // A task stops at its first failing step, whose complaint would then be the last thing printed.
  const showsEnd = check.task && ok && !shell.filtered && !shell.endCut && !output.empty
  const ending = showsEnd ? quietEnd(output) : null
  if (ending) return ending
  const awaitsEnd =
    (!!check.task || check.strength !== 'tests') && ok && output.empty && !shell.filtered && !shell.endCut
  return { ...unreadable('its exit status was hidden and its output has no summary'), awaitsEnd }
}

function quietEnd(output: Output): Outcome | null {
  if (output.empty || readOutput(output.end).line('troubled') !== null) return null
  return { ...passed('its output ends with no error'), noErrorAtEnd: true }
}

/** `gh run watch` can leave with 0 for a run that had already failed, and leaves with 1 for one that was cancelled. */
function fromForge(output: Output): Outcome | null {
  const [line, end] = output.all(/^.*completed with '(\w+)'/gm).at(-1) ?? []
  if (line) return (end === 'success' ? passed : end === 'failure' ? failed : unreadable)(line)
  const open = output.line('noConclusion')
  return open === null ? null : unreadable(open)
}

function fromRun(trusted: boolean, output: Output): Outcome | null {
  const failure = output.line('testsFailed')
  if (failure !== null) return { ...failed(failure), handledError: trusted, counted: true }
  const crash = output.line('crashed')
  const error = crash ?? (trusted ? null : output.line('rejected'))
  if (error === null || (!trusted && output.line('blocked') !== null)) return null
  return { ...failed(error), handledError: trusted || (crash === null && refusesValue.test(error)) }
}

function fromRunner(check: CheckAction, trusted: boolean, output: Output): Outcome | null {
  const runsTests = check.strength === 'tests' || check.strength === 'clean-checkout'
  if (check.strength === 'clean-checkout' && trusted) return null
  if (runsTests) {
    const failure = output.line('failureCount') ?? output.line('testsFailed')
    const success = output.line('testsPassed')
    if (failure !== null) {
      const blocked = success === null ? output.line('blocked') : null
      // Passing tests also log failures that they provoke. A true summary of failure counts them.
      const provoked = trusted && success !== null && !countsFailures.test(failure)
      if (!provoked) return blocked === null ? { ...failed(failure), counted: true } : idle(blocked)
    }
    if (success !== null) {
      const later = !trusted && check.shell.alone ? (output.line('rejected') ?? output.line('taskFailed')) : null
      return later === null ? passed(success) : failed(later)
    }
    const none = output.line('noTests')
    // Cargo ends with its doc-tests, of which there are often none, and `tail` cuts off the suites before them.
    const isCut = !check.shell.statusShows && output.all(/^test result: ok/gm)[0] && !output.all(/^ *Running /gm)[0]
    if (none !== null) return isCut ? unreadable('only its last suite was shown, which has no tests') : idle(none)
  }
  if (trusted || (check.shell.besideLint && output.line('testsPassed') !== null)) return null
  const error = output.line('rejected') ?? output.line('crashed')
  return error === null || output.line('blocked') !== null ? null : failed(error)
}

export function testSummary(output: Output): Outcome | null {
  const failure = output.line('testsFailed')
  if (failure !== null) return failed(failure)
  const success = output.line('testsPassed')
  return success === null ? null : passed(success)
}

/** The result of a check that wrote to a log, from a later look at that. */
export function logSummary(output: Output): Outcome | null {
  const failure = output.line('echoedFailure') ?? output.line('taskFailed')
  const success = output.line('echoedSuccess') ?? output.line('content')
  return testSummary(output) ?? (failure ? failed(failure) : success ? passed(success) : quietEnd(output))
}

/** The server's own answer, as opposed to a request that never reached it. */
const serverError = /\b50[01]\b|Internal Server Error/
/** The machine, a service or a login is missing, whatever state the code is in. */
const lacksSomething =
  /ECONNREFUSED|[Cc]onnection refused|ETIMEDOUT|ENOSPC|No space left|out of memory|^Killed|signal: killed|\b401 Unauthorized/gm
const sourceLine = /([\w.-]{1,80}\.[a-z]{1,6})(?:", line |[:(])\d/g

/** What a failure is worth as a fact. */
export function weightOf(
  { strength, probe, script, shell }: CheckAction,
  { summary, counted, inconclusive }: Outcome,
  result: ToolResult,
  output: Output,
): Pick<Outcome, 'inconclusive' | 'blames'> {
  const isAnswer = probe && serverError.test(summary)
  const isRun = strength === 'run' && !isAnswer
  const hasEnded =
    !shell.background && !/^(background|interrupted)$/.test(result.outcome) && !stopped.has(result.exitCode ?? 0)
  const endedWell = shell.statusShows && result.outcome === 'ok' && !result.exitCode
  const doubts: [holds: boolean | undefined, why: string][] = [
    [probe && (strength !== 'tests' || script !== undefined) && !isAnswer, 'it was written on the spot'],
    [isRun && (!hasEnded || endedWell || output.line('serving') !== null), 'only its log says so'],
    [!counted && output.all(lacksSomething).length > 0, 'the machine or a service may be the cause'],
    [shell.sharesStatus && /^(exit status|ended with)/.test(summary), 'that status may be another command’s'],
  ]
  const blames = output.all(sourceLine).map(([, name = '']) => excerpt(name))
  return { inconclusive: inconclusive ?? doubts.find(([holds]) => holds)?.[1], blames: [...new Set(blames)].slice(-8) }
}

/** How runners name a failed test: pytest, Go, Jest and Vitest, Bun, Cargo, and .NET. */
const failedTest = /^\s*(?:FAILED|--- FAIL:|FAIL|\(fail\)|Failed|test(?= \S+ \.{3} FAILED))\s+(\S{4,200})/gm

export function failingTests(output: Output): string[] {
  const names = output.all(failedTest).flatMap(([, name = '']) => name.split('::').map((part) => excerpt(part, 100)))
  return [...new Set(names)].slice(0, 8)
}
