/** How each program of a shell command ended, whatever program it is. A user's own check goes by its exit status. */
import { crc32 } from 'node:zlib'
import type { ToolResult } from '../../../../shared/events.ts'
import { excerpt } from '../../../../shared/excerpt.ts'
import { isThrowaway, isWork } from '../files.ts'
import { changesOf } from './changes.ts'
import { gitActionOf } from './git.ts'
import { checkFilesIn, type Identity, identityOf, onlyShows, type Place } from './identity.ts'
import { stopped, testSummary } from './outcome.ts'
import { type Output, readOutput } from './output.ts'
import { exerciseOf } from './programs.ts'
import { type Invocation, invocationsOf } from './shell.ts'
import { checkedOutIn } from './verify-line.ts'

export interface Program extends Identity {
  /** Absent where it is not known. */
  result?: 'passed' | 'failed'
  /** What shows the result, where the exit status alone does not. */
  summary?: string
  /** The command's failing status is that of this program, or of another that is marked so. */
  suspect?: true
  /** The same command went on to edit the work. */
  editedAfter?: true
  /** The work was stashed meanwhile. */
  aside?: true
}

export interface StartedProgram {
  program: Program
  statusShows: boolean
  /** It can fail, and then the whole command does. */
  decides: boolean
  /** `tests` print a summary. Any `other` check may print one too. */
  checks?: 'tests' | 'other'
  background: boolean
  onSuccess?: string
  /** The texts around its status, where a later `echo` prints that. */
  echo?: [before: string, after: string]
  script?: string
}

export interface CommandEnding {
  programs: Program[]
  summary: string
  /** The package script that ran, as its runner printed it: a checksum, and the checks that it names. */
  task?: { sum: number; files: string[] }
}

const maxPrograms = 30
const literal = (text: string): string => text.replace(/[^\w ]/g, '\\$&')

export function programsOf(calls: Invocation[], place: Place): StartedProgram[] {
  const lastEdit = calls.findLastIndex((call) => changesOf(call).some(({ path }) => isWork(path) && !isThrowaway(path)))
  let aside = false
  const started = calls.map((call, index): StartedProgram => {
    const git = gitActionOf(call, [])
    if (git?.kind === 'stash') aside = git.aside
    const { statusShows, background, onSuccess } = call
    const exercise = exerciseOf(call)
    return {
      program: { ...identityOf(call, place), ...(index < lastEdit && { editedAfter: true }), ...(aside && { aside }) },
      statusShows,
      decides: statusShows && !onlyShows.test(call.words[0] ?? ''),
      checks: exercise ? (exercise.strength === 'tests' ? 'tests' : 'other') : undefined,
      background,
      onSuccess,
      echo: echoAfter(calls, index),
      script: exercise?.script && excerpt(exercise.script),
    }
  })
  return started.slice(-maxPrograms)
}

function echoAfter(calls: Invocation[], index: number): StartedProgram['echo'] {
  const later = calls.slice(index + 1, index + 4)
  const at = later.findIndex(({ words }) => words[0] === 'echo')
  const isPiped = at > 0 && later.slice(0, at).every(({ words }) => /^(tail|head|tee|e?grep)$/.test(words[0] ?? ''))
  if (at !== 0 && !isPiped) return undefined
  const text = later[at]?.words.slice(1).join(' ') ?? ''
  const [before = '', after] = text.split(isPiped ? /\$\{(?:PIPESTATUS\[0|pipestatus\[1)\]\}/ : '$?')
  return after === undefined ? undefined : [excerpt(before), excerpt(after)]
}

export function endingOf(started: StartedProgram[], result: ToolResult, place: Place): CommandEnding {
  const output = readOutput(result.output)
  const ok = result.outcome === 'ok' && !result.exitCode
  const summary = ok
    ? 'exit status 0'
    : result.exitCode === null
      ? 'ended with an error'
      : `exit status ${result.exitCode}`
  const programs = started.map((each) => ({ ...each.program, ...resultOf(each, started, result, output) }))
  for (const { command, ...ending } of checkedOutIn(output))
    if (started.some(({ checks }) => checks))
      programs.push(...invocationsOf(command).map((call) => ({ ...identityOf(call, place), ...ending })))
  const script = output
    .all(/^> \S+.*\n> (.+)$|^\$ (.+)$/gm)
    .map(([, npm, other]) => npm ?? other)
    .join(' ')
  const task = script !== '' && { sum: crc32(script), files: checkFilesIn(script.split(' ')).slice(0, 8) }
  return { programs, summary, ...(task && { task }) }
}

function resultOf(
  own: StartedProgram,
  all: StartedProgram[],
  { outcome, exitCode }: ToolResult,
  output: Output,
): Pick<Program, 'result' | 'summary' | 'suspect'> {
  const ok = outcome === 'ok' && !exitCode
  if (own.background || outcome === 'background' || outcome === 'interrupted' || stopped.has(exitCode ?? 0)) return {}
  if (ok && own.statusShows) return { result: 'passed' }
  if (own.onSuccess !== undefined && output.has(own.onSuccess)) return { result: 'passed', summary: own.onSuccess }
  const echoed = echoedStatus(own, all, output)
  if (echoed === 0) return { result: 'passed', summary: 'exit status 0' }
  const failed = own.statusShows && !ok && outcome !== 'unknown'
  const others = all.filter((each) => each !== own)
  if (!failed && !own.checks && echoed === null) return {}
  if (isMissing(own, output)) return {}
  if (echoed !== null) return stopped.has(echoed) ? {} : { result: 'failed', summary: `exit status ${echoed}` }
  if (failed && !others.some(({ decides }) => decides)) return { result: 'failed' }

  const tests = testSummary(output)
  const testers = others.filter(({ checks }) => checks === 'tests')
  const suspect = failed && own.decides ? ({ suspect: true } as const) : {}
  if (failed && own.checks !== 'tests' && testers.length === 1 && tests) {
    // In `a && b`, the summary of the tests tells how far it got.
    const later = all.slice(all.indexOf(own) + 1)
    if (later.some((each) => each.decides && testers.includes(each)))
      return { result: 'passed', summary: 'the commands after it ran' }
    if (tests.result === 'passed' && others.every((each) => !each.decides || testers.includes(each)))
      return { result: 'failed' }
  }
  // With its status hidden, only output that can be no other program's tells.
  if (!own.checks || others.some(({ checks }) => checks === 'tests' || (checks && own.checks !== 'tests')))
    return suspect
  const failure =
    tests?.result === 'failed' ? tests.summary : (output.line('taskFailed') ?? (tests ? null : output.line('crashed')))
  if (failure !== null) return { result: 'failed', summary: excerpt(failure, 120) }
  const success = tests?.summary ?? output.line('content')
  return success === null || failed ? suspect : { result: 'passed', summary: excerpt(success, 120) }
}

function echoedStatus({ echo }: StartedProgram, all: StartedProgram[], output: Output): number | null {
  if (!echo) return null
  const alike = all.filter((each) => each.echo?.join() === echo.join())
  const statuses = output.all(new RegExp(String.raw`^${literal(echo[0])} ?(\d{1,3}) ?${literal(echo[1])}$`, 'gm'))
  const status = statuses.at(alike.findIndex((each) => each.echo === echo) - alike.length)?.[1]
  return status === undefined ? null : Number(status)
}

/** It never started, which says nothing about the work. */
function isMissing({ script }: StartedProgram, output: Output): boolean {
  const lines = output.all(/^.*(?:Cannot find module|No such file|not found|Missing script|can't open file).*$/gm)
  return lines.some(
    ([line]) =>
      /^(?:\S*sh|env|timeout):(?: line \d+:| \d+:)? \S+ (?:command )?not found|Missing script/.test(line) ||
      (script !== undefined && [`${script}'`, `${script}: No such`].some((naming) => line.includes(naming))),
  )
}
