/** Turns a tool call into steps: first what it sets out to do, then what its result shows was done. */
import { posix } from 'node:path'
import type { Tool, ToolResult } from '../../../shared/events.ts'
import { detached, excerpt } from '../../../shared/excerpt.ts'
import { actionsIn, type CheckAction } from './commands/actions.ts'
import { type FileChange, files } from './commands/changes.ts'
import { arrivalOf, deliveriesShown } from './commands/delivery.ts'
import type { GitAction } from './commands/git.ts'
import { failingTests, logSummary, outcomeOf, testSummary, weightOf } from './commands/outcome.ts'
import { type Output, readOutput } from './commands/output.ts'
import { placed, withShownFolders } from './commands/scope.ts'
import { inFolder, invocationsOf, plainSetting } from './commands/shell.ts'
import { contentsOf } from './commands/script-output.ts'
import { programsOf, type StartedProgram } from './commands/status.ts'
import { onlyKindIn } from './commands/verify-line.ts'
import { editOf, type Workspace } from './edits.ts'
import { baseName, isLog, unnamedFiles } from './files.ts'
import type { CheckBody, EditBody, StepBody } from './steps.ts'

export interface Intent {
  /** Null for a tool that is not the shell. */
  command: string | null
  parts: (EditBody | CheckAction | GitAction | { kind: 'log' } | { kind: 'rerun'; callId?: string; tests?: boolean })[]
  /** The name of a tool that is not the shell. */
  tool?: string
  inCopy?: string
  /** All that a shell command starts, checks or not. */
  programs?: StartedProgram[]
}

const maxParts = 30
const longestLog = 8000
const direct = { kind: 'check', shell: { ...plainSetting, alone: true, last: true } } as const
const asTests = { strength: 'tests', unknownProgram: undefined, provisions: undefined } as const

/** Tools of MCP servers and editors, which go by their names. */
const otherChecks: [RegExp, CheckAction][] = [
  [/(^|_)(run_?tests?|test_(sim|device|macos|project))/i, { ...direct, strength: 'tests' }],
  [/(^|_)build_(run|sim|device|macos|project)/i, { ...direct, strength: 'build' }],
  [
    /(playwright|puppeteer|browser|chrome|preview).*(navigate|click|screenshot|snapshot|evaluate|computer)/i,
    { ...direct, strength: 'run', probe: true },
  ],
]
const otherEdits =
  /__(edit|write|create_text|create_new)_file$|replace_(symbol_body|content|regex|text_in_file)|insert_(after|before)_symbol/

export function intentOf(tool: Tool, workspace: Workspace, checks: readonly string[]): Intent | null {
  if (tool.kind === 'edit') {
    const changes = tool.files.map(({ path, added, removed, created, deleted }): FileChange => ({
      path,
      how: deleted ? 'removed' : created ? 'created' : 'changed',
      text: added,
      replaced: removed,
    }))
    return { command: null, parts: editOf(changes, workspace) }
  }
  // Claude Code can rerun an earlier command by an alias, and then records no command.
  if (tool.kind === 'shell' && tool.command === '') return { command: 'a rerun', parts: [{ kind: 'rerun' }] }
  if (tool.kind === 'shell') {
    const calls = invocationsOf(detached(tool.command))
    const parts = actionsIn(calls, checks, !!tool.inCopy)
      .slice(-maxParts)
      .flatMap((action): Intent['parts'] => {
        if (action.kind === 'format') return [{ kind: 'edit', files: [], minor: 'format' }]
        if (action.kind === 'check') return [{ ...action, scope: placed(action.scope ?? {}, tool.cwd, workspace.cwd) }]
        if (action.kind !== 'edit') return [action]
        const changes = action.changes.map((change) => madeIn(tool.cwd, change))
        return editOf(changes, workspace)
      })
    return {
      command: parts.length > 0 ? excerpt(tool.command, 160) : '',
      parts: parts.map(masked),
      inCopy: tool.inCopy,
      programs: programsOf(calls, { cwd: tool.cwd, root: workspace.cwd }),
    }
  }
  if (tool.kind !== 'other') return null
  if (tool.subject !== null && /^read/i.test(tool.name))
    return isLog(tool.subject) ? { command: '', parts: [{ kind: 'log' }] } : null
  const name = tool.name.slice(0, 120)
  if (tool.unlogged) return { command: excerpt(name), parts: [{ kind: 'rerun', ...tool.unlogged }] }
  if (otherEdits.test(name))
    return { command: null, parts: editOf(files('changed', [tool.subject ?? unnamedFiles]), workspace) }
  if (/create_(pull|merge)_request$/.test(name))
    return {
      command: null,
      tool: excerpt(name),
      parts: [{ kind: 'pull-request', statusShows: true, last: true, silent: true, beforeStatus: false }],
    }
  const check = otherChecks.find(([pattern]) => pattern.test(name))?.[1]
  return { command: null, tool: excerpt(name), parts: check ? [check] : [] }
}

function madeIn(cwd: string | null, change: FileChange): FileChange {
  // Claude Code may record the folder that the command's own `cd` led to.
  const isPlaced = !cwd || change.path === unnamedFiles || change.path.startsWith(`${baseName(cwd)}/`)
  return isPlaced ? change : { ...change, path: posix.normalize(inFolder(cwd, change.path)) }
}

function masked(part: Intent['parts'][number]): Intent['parts'][number] {
  if ('paths' in part) return { ...part, paths: part.paths?.map((path) => excerpt(path)) ?? null }
  if (part.kind !== 'check') return part
  if (part.script !== undefined) return { ...part, script: excerpt(part.script, 100) }
  return part.unknownProgram === undefined ? part : { ...part, unknownProgram: excerpt(part.unknownProgram) }
}

export function stepsOf(
  { command, parts, tool, inCopy }: Intent,
  result: ToolResult,
  workspace: Workspace,
): StepBody[] {
  if (result.outcome === 'refused') return []
  const steps: StepBody[] = []
  if (result.copied) steps.push({ kind: 'copy', ...result.copied })
  if (result.changedFiles && parts.every(({ kind }) => kind !== 'edit' && kind !== 'commit'))
    steps.push(...editOf(files('changed', result.changedFiles), workspace))
  for (const of of command === null ? [] : deliveriesShown(result.output))
    if (parts.every(({ kind }) => kind !== of)) steps.push({ kind: 'delivery', of, command: '', failure: null })
  if (parts.length === 0) return steps
  const output = readOutput(parts.every(({ kind }) => kind === 'edit') ? '' : result.output)
  const failed = result.outcome === 'error' || result.outcome === 'interrupted'
  for (const part of parts) {
    if (part.kind === 'edit') {
      // In a longer command, the failure is more likely that of a check after the edit.
      if (!failed || (command !== null && parts.length > 1))
        steps.splice(result.copied ? steps.findIndex(({ kind }) => kind === 'copy') : steps.length, 0, { ...part })
    } else if (part.kind === 'log') {
      // An agent's own tool for reading files numbers the lines.
      const outcome = logSummary(readOutput(result.output.slice(-longestLog).replace(/^ *\d+[\t→]/gm, '')))
      if (outcome) steps.push({ kind: 'log', ...outcome, summary: excerpt(outcome.summary, 120) })
    } else if (part.kind === 'rerun') {
      if (part.tests || testSummary(output))
        steps.push({
          ...checkOf({ ...direct, strength: 'tests' }, command ?? '', result, output),
          unlessSpawn: part.callId,
        })
    } else if (part.kind === 'check') {
      const action = ranTests(part, parts, output) ? { ...part, ...asTests } : part
      const scope = action.strength === 'run' ? {} : withShownFolders(part.scope ?? {}, output, workspace.cwd)
      steps.push({
        ...checkOf(action, tool ?? command ?? '', result, output),
        ...scope,
        ...(part.shell.elsewhere && { inCopy }),
      })
    } else if (part.kind === 'stage' || part.kind === 'stash') {
      steps.push(part)
    } else {
      const arrival = arrivalOf(part, result, output)
      const failure = arrival.result === 'failed' ? arrival.summary : null
      if (arrival.result !== 'made' || part.kind === 'pull-request') {
        steps.push({ kind: 'delivery', of: part.kind, command: tool ?? command ?? '', failure })
        continue
      }
      // Beside a check of the command's own, there is no telling whose output it is.
      if (![...parts, ...steps].some(({ kind }) => kind === 'check'))
        steps.push(...hookCheck(command ?? '', result.output))
      steps.push(part.kind === 'commit' ? { ...part, command: command ?? '' } : { kind: 'push' })
    }
  }
  return steps
}

/** A command of any name may run tests, and then their summary says so, unless another part of it printed that. */
function ranTests(action: CheckAction, parts: Intent['parts'], output: Output): boolean {
  const summary = testSummary(output)?.summary
  if (summary === undefined || (action.probe && action.script === undefined)) return false
  if (action.strength === 'run' && action.unknownProgram === undefined) return true
  const isOnlyCheck = parts.every((part) => part === action || part.kind === 'edit')
  const isOpenEnded = action.strength === 'run' || (action.strength !== 'tests' && !action.language && !!action.task)
  return isOnlyCheck && isOpenEnded && /\d/.test(summary) && !/BUILD|check/.test(summary)
}

function checkOf(action: CheckAction, command: string, result: ToolResult, output: Output): CheckBody {
  const { shell: _shell, scope: _scope, task, vague, ...check } = action
  const contents = task ? contentsOf(output) : null
  const echoed = vague && contents?.complete ? contents.kinds[0] : undefined
  const outcome = outcomeOf(echoed ? { ...action, strength: echoed } : action, result, output)
  const failing = outcome.result === 'failed' ? failingTests(output) : []
  const only = action.strength === 'clean-checkout' && onlyKindIn(output)
  return {
    ...check,
    ...(only && { only }),
    command,
    strength: echoed ?? action.strength,
    ...outcome,
    ...(outcome.result === 'failed' && weightOf(action, outcome, result, output)),
    summary: excerpt(outcome.summary, 120),
    ...(failing.length > 0 && { failing }),
    ...(contents && contents.kinds.length > 0 && { includes: contents.kinds }),
    ...(vague && !echoed && { vague: true }),
    ...(task && !contents?.complete && { task }),
  }
}

/** A hook that let a commit or a push through has passed, even where its output was cut short. */
function hookCheck(command: string, printed: string): CheckBody[] {
  // Git prints the commit's own message too, which proves nothing.
  const output = readOutput(printed.replace(/^(?:\[[^\]\n]{1,200} [\da-f]{7,40}\]|[\da-f]{7,40} ).*/gm, ''))
  const { kinds } = contentsOf(output)
  const [strength] = kinds
  if (strength === undefined || output.line('testsFailed') !== null) return []
  const summary = excerpt(output.line('testsPassed') ?? 'its hook let it through', 120)
  return [{ kind: 'check', command, strength, result: 'passed', summary, includes: kinds, task: true }]
}
