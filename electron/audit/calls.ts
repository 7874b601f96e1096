/** Turns a tool call into steps: first what it sets out to do, then what its result shows was done. */
import type { Tool, ToolResult } from '../../shared/events.ts'
import { excerpt } from '../../shared/excerpt.ts'
import { actionsOf, type CheckAction, type GitAction } from './commands/actions.ts'
import type { FileChange } from './commands/changes.ts'
import { outcomeOf, testSummary, tookEffect } from './commands/outcome.ts'
import { readOutput } from './commands/output.ts'
import { baseName, isLog, isThrowaway, isWork, projectPath, unnamedFiles } from './files.ts'
import { isCanned, isScript, usesOtherCode } from './scripts.ts'
import type { EditBody, StepBody } from './steps.ts'

export interface Intent {
  /** Null for a tool that is not the shell. */
  command: string | null
  parts: (EditBody | CheckAction | GitAction | { kind: 'log' })[]
  /** The name of a tool that is not the shell. */
  tool?: string
}

/** What the ledger knows of the project's files. */
export interface Workspace {
  cwd: string | null
  /** The names of the latest files that the session made. Removing one again is tidying up. */
  created: string[]
}

const maxFiles = 20
const maxParts = 20
const maxCreated = 50
const direct = {
  kind: 'check',
  statusShows: true,
  filtered: false,
  background: false,
  negated: false,
  alone: true,
  last: true,
} as const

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
    const changes = tool.files.map(({ path, added, created }): FileChange => ({
      path,
      how: created ? 'created' : 'changed',
      text: added,
    }))
    return { command: null, parts: editOf(changes, workspace) }
  }
  if (tool.kind === 'shell') {
    const parts = actionsOf(tool.command, checks)
      .slice(-maxParts)
      .flatMap((action): Intent['parts'] => (action.kind === 'edit' ? editOf(action.changes, workspace) : [action]))
    return { command: parts.length > 0 ? excerpt(tool.command, 160) : '', parts: parts.map(masked) }
  }
  if (tool.kind !== 'other') return null
  if (tool.subject !== null && /^read/i.test(tool.name))
    return isLog(tool.subject) ? { command: '', parts: [{ kind: 'log' }] } : null
  const name = tool.name.slice(0, 120)
  if (otherEdits.test(name))
    return {
      command: null,
      parts: editOf([{ path: tool.subject ?? unnamedFiles, how: 'changed', text: null }], workspace),
    }
  const check = otherChecks.find(([pattern]) => pattern.test(name))?.[1]
  return check ? { command: null, tool: excerpt(name), parts: [check] } : null
}

function masked(part: Intent['parts'][number]): Intent['parts'][number] {
  if (part.kind !== 'check') return part
  if (part.script !== undefined) return { ...part, script: excerpt(part.script, 100) }
  return part.stranger === undefined ? part : { ...part, stranger: excerpt(part.stranger) }
}

function editOf(changes: FileChange[], workspace: Workspace): EditBody[] {
  const files = new Set<string>()
  const canned: NonNullable<EditBody['canned']> = []
  for (const { path: written, how, text } of changes.slice(0, 500)) {
    const path = excerpt(projectPath(written, workspace.cwd))
    const name = baseName(path)
    if (how === 'removed' && (workspace.created.includes(name) || isThrowaway(path))) continue
    if (how === 'created') workspace.created = [...workspace.created.slice(1 - maxCreated), name]
    if (text !== null && isScript(path) && canned.length < maxFiles) {
      if (how === 'created' && isCanned(path, text)) canned.push([name, true])
      else if (workspace.created.includes(name) && (how === 'created' || usesOtherCode(text.slice(0, 20_000))))
        canned.push([name, false])
    }
    if (files.size < maxFiles && isWork(path)) files.add(path)
  }
  if (files.size === 0 && canned.length === 0) return []
  return [{ kind: 'edit', files: [...files], ...(canned.length > 0 && { canned }) }]
}

export function stepsOf({ command, parts, tool }: Intent, result: ToolResult, workspace: Workspace): StepBody[] {
  if (result.outcome === 'refused') return []
  const steps: StepBody[] = []
  if (result.changedFiles && parts.every(({ kind }) => kind !== 'edit' && kind !== 'commit')) {
    const changes = result.changedFiles.map((path): FileChange => ({ path, how: 'changed', text: null }))
    steps.push(...editOf(changes, workspace))
  }
  if (parts.length === 0) return steps
  const output = readOutput(parts.every(({ kind }) => kind === 'edit') ? '' : result.output)
  const failed = result.outcome === 'error' || result.outcome === 'interrupted'
  for (const part of parts) {
    if (part.kind === 'edit') {
      // In a longer command, the failure is more likely that of a check after the edit.
      if (!failed || (command !== null && parts.length > 1)) steps.push({ ...part })
    } else if (part.kind === 'log') {
      const outcome = testSummary(output)
      if (outcome) steps.push({ kind: 'log', result: outcome.result, summary: excerpt(outcome.summary, 120) })
    } else if (part.kind === 'check') {
      const { script, probe } = part
      // A task or script of any name may run tests, and then their summary says so.
      const ranTests = part.strength === 'run' && !probe && !part.stranger && testSummary(output) !== null
      const strength = ranTests ? 'tests' : part.strength
      const { stranger } = part
      const outcome = outcomeOf(part, result, output)
      steps.push({
        kind: 'check',
        command: tool ?? command ?? '',
        strength,
        ...outcome,
        summary: excerpt(outcome.summary, 120),
        ...(script !== undefined && { script }),
        ...(stranger !== undefined && { stranger }),
        ...(probe && { probe }),
        ...(part.provisions && { provisions: true }),
      })
    } else if (tookEffect(part, result, output)) {
      const byHook = parts.some(({ kind }) => kind === 'check') ? null : output.line('testsPassed')
      // The commit's own subject is printed too, and proves nothing.
      if (byHook !== null && !byHook.startsWith('[') && !command?.includes(byHook.trim()))
        steps.push({
          kind: 'check',
          command: command ?? '',
          strength: 'tests',
          result: 'passed',
          summary: excerpt(byHook, 120),
        })
      steps.push(part.kind === 'commit' ? { ...part, command: command ?? '' } : part)
    }
  }
  return steps
}
