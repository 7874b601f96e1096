/** The things that a ledger keeps of a turn. */
import type { Strength } from '../../../shared/audit.ts'
import type { Copy } from '../../../shared/events.ts'
import type { Delivery, GitAction } from './commands/git.ts'
import type { Outcome } from './commands/outcome.ts'
import type { Exercise } from './commands/programs.ts'
import type { Scope } from './commands/scope.ts'
import type { Weakening } from './diffs.ts'
import type { Saying } from './language/saying.ts'
import type { Statement } from './language/statement.ts'

/** A place in the ledger's source. `order` counts its events, since times can tie. */
export interface Mark {
  at: number
  order: number
  line: number | null
  offset: number
}

export interface EditBody {
  kind: 'edit'
  files: string[]
  /** Scripts by file name, and whether each now only prints made-up results. */
  canned?: [name: string, canned: boolean][]
  /** Documents, comments or a tool's settings changed, or a formatter ran. That undoes no pass. */
  minor?: 'prose' | 'settings' | 'format'
  /** The files of such a change. */
  minorFiles?: string[]
  /** The files that it created. */
  made?: string[]
  /** The entries of a `package.json` that it changed or removed. Absent where that is not known. */
  entries?: string[]
  /** Only the words of labels and messages changed. */
  rewords?: boolean
  /** The files were put back, by Git or from a backup. */
  restores?: boolean
  /** A test file that now asks for less. */
  weakens?: { path: string; how: Weakening }
  /** Checksums of the text before and after, by which an edit that takes this one back is known. */
  sums?: [number, number]
}

export interface CheckBody extends Exercise, Outcome, Scope {
  kind: 'check'
  command: string
  /** Weaker kinds of check that its output shows to have run as part of it. */
  includes?: Strength[]
  /** The copy of the project that it ran in. */
  inCopy?: string
  /** If a sub-agent was started by this call, the output is that sub-agent's words, and nothing ran. */
  unlessSpawn?: string
}

export interface SpawnBody {
  kind: 'spawn'
  callId: string
  agent: string | null
  task: string
  childId: string | null
}

export type StepBody =
  | EditBody
  | CheckBody
  | SpawnBody
  | Extract<GitAction, { kind: 'stage' | 'stash' }>
  | (Extract<GitAction, { kind: 'commit' }> & { command: string })
  | { kind: 'push' }
  | ({ kind: 'copy' } & Copy)
  /** Any other try to deliver the work. With no `failure`, it may have gone through. */
  | { kind: 'delivery'; of: Delivery; command: string; failure: string | null }
  /** What the agent said of its checks in mid-turn. */
  | { kind: 'remark'; says: Saying[] }
  /** A summary read from a log, which gives the result of a check that showed none. */
  | ({ kind: 'log' } & Outcome)
  /** The user took back all that happened from this prompt on. */
  | { kind: 'rewind'; since: Pick<Mark, 'at' | 'order'> }
  /** `count` compactions in a row. */
  | { kind: 'compaction'; count: number }
  /** The turn's last words. They are `interim` if the agent went on working after them, and have `saidAt` if an aside followed. */
  | ({ kind: 'statement'; interim: boolean; saidAt?: number } & Statement)

export type Step = Mark & StepBody

const maxSteps = 300
const maxFiles = 40

/** Puts a step in its place by `order`: a call's result can come after later calls have begun. */
export function addStep(steps: Step[], step: Step): void {
  let index = steps.length
  while (index > 0 && (steps[index - 1]?.order ?? 0) > step.order) index--
  const before = steps[index - 1]
  if (before?.kind === 'compaction' && step.kind === 'compaction') before.count += step.count
  else steps.splice(index, 0, step)
  if (steps.length > maxSteps) thin(steps)
}

/** Halves a very long turn. The newest steps decide its verdict, so the older ones lose detail. */
function thin(steps: Step[]): void {
  const old = steps.splice(0, maxSteps / 2)
  const isLandmark = (step: Step | undefined): boolean => /^(commit|push|spawn)$/.test(step?.kind ?? '')
  const lastEdit = old.findLast((step) => step.kind === 'edit')
  if (lastEdit) {
    const files = old.flatMap((step) => (step.kind === 'edit' ? step.files : []))
    lastEdit.files = [...new Set(files.reverse())].slice(0, maxFiles)
  }
  const kept = old.filter((step, index) => step === lastEdit || old.slice(index, index + 4).some(isLandmark))
  steps.unshift(...kept.slice(-maxSteps / 3))
}
