/**
 * The common events that every agent's rows become. Their text is raw and private: a fold keeps only `excerpt`s of it.
 * Times are milliseconds on the clock of the machine that wrote the session.
 */
import type { JsonObject } from './json.ts'
import type { TokenParts } from './usage.ts'
import type { LimitSource } from './vocabulary.ts'

/** A place in a session. */
export interface Position {
  /** The source's key: a file's path, or `path#part` for one session in a database. */
  source: string
  /** Counts from 1. Null in a database, and while only the end of a file has been read. */
  line: number | null
  /** Where the source's reader finds the row again: in a file, the byte at which it starts. */
  offset: number
}

export interface EditedFile {
  path: string
  /** The text written, where the row has it. */
  added: string | null
  /** The text that `added` replaces, where the row has it. */
  removed?: string
  created: boolean
  deleted?: true
}

/** The edits so far were put into a named copy of the project: all of them, or `only` those to these files. */
export interface Copy {
  name: string
  only?: string[]
}

/** A step whose command is not recorded. `tests` is what its name says. It ran none if it is a sub-agent's `spawnCallId`. */
interface UnloggedCommand {
  callId: string
  tests: boolean
}

export type Tool =
  /** `inCopy` names the copy of the project in which it runs whatever it runs elsewhere. */
  | { kind: 'shell'; command: string; cwd: string | null; inCopy?: string }
  | { kind: 'edit'; files: EditedFile[] }
  | { kind: 'spawn'; agent: string | null; task: string }
  | { kind: 'question'; question: string }
  /** Anything else, by the agent's own name for it. `subject` is the file, pattern or address that it works on. */
  | { kind: 'other'; name: string; subject: string | null; unlogged?: UnloggedCommand }

/** The script out of which a call was read. It is `literal` if it spells out the input of every call that it can make. */
export interface Script {
  id: string
  literal: boolean
}

export interface ToolResult {
  /**
   * `ok` and `error` are what the agent recorded, which a pipe can falsify. A `refused` call never ran.
   * `background` means that it goes on: a second `tool-end` with the same call id may bring the outcome.
   * `unknown` means that it ended and no status was recorded.
   */
  outcome: 'ok' | 'error' | 'refused' | 'interrupted' | 'background' | 'unknown'
  exitCode: number | null
  output: string
  /** Work in the `background` that the agent ends when it leaves. `last-seen` if it may finish with no record. */
  endsWithAgent?: 'running' | 'last-seen'
  /** The output went to a file, and is not in `output`. */
  unprinted?: true
  /** Files that the agent itself saw a shell command change. */
  changedFiles?: string[]
  /** The session id of the sub-agent that a `spawn` started. */
  childId?: string
  copied?: Copy
}

/** `unrecorded` is a headless run that stopped short, of an agent that writes down no reason. */
export type ErrorKind = 'quota' | 'login' | 'context' | 'api' | 'unrecorded'

export interface TurnError {
  kind: ErrorKind
  message: string
  resetsAt: number | null
}

export interface QuotaWindow {
  /** Such as `5-hour` or `weekly`. */
  name: string
  usedShare: number
  resetsAt: number | null
}

export interface SessionDetails {
  cwd?: string
  branch?: string
  remote?: string
  pullRequestUrl?: string
  model?: string
  version?: string
  title?: string
  /** Started with no terminal to answer in, such as `claude -p`. */
  headless?: boolean
  /** The flags that give the permissions recorded for its newest turn. Null where no flags would. */
  permissions?: string[] | null
}

/** How much of the history a trimming agent left out of its latest request. */
export interface Trimming {
  hiddenShare: number
  userWordsDropped: boolean
  /** Even the trimmed request is over the limit. */
  overflowing: boolean
}

/** The place in another source from which a source goes on. */
export interface HistoryBase {
  id: string
  offset: number
  /** That source is another session's. */
  fork: boolean
}

/** Where the issue stands that a worker was given. */
export type AssignmentStatus = 'open' | 'taken' | 'question' | 'blocked' | 'done'

type CallEvent =
  /** `byUser` marks a command that the user ran inside the session. `input` is as the agent wrote it. An open call is `restated` once more of it is known. */
  | {
      type: 'tool-start'
      callId: string
      tool: Tool
      input?: JsonObject
      byUser?: boolean
      script?: Script
      restated?: true
    }
  | { type: 'tool-end'; callId: string; result: ToolResult }

export type EventBody =
  /** Once, as early as possible. A sub-agent has a `parentId` and its own `sessionId`; a fork is a root. */
  | {
      type: 'session'
      sessionId: string
      parentId: string | null
      name?: string
      spawnCallId?: string
      forkedFrom?: string
      /** The session that started this one as its worker. */
      foremanId?: string
      /** It opens with rows that are older than itself. */
      copied?: boolean
      base?: HistoryBase
    }
  /** Only when something in it changed. */
  | { type: 'details'; details: SessionDetails }
  /** A human prompt, or a sub-agent's instruction. It starts a turn. `id` stays the same in a fork's copy of the row. */
  | { type: 'prompt'; text: string; id: string | null; inherited?: true }
  /** The user took back this prompt and all that followed. Whether files were put back too is not recorded. */
  | { type: 'rewind'; promptId: string }
  /** The session goes on under a new id, in a source that starts with a copy of it. */
  | { type: 'continued'; sessionId: string }
  /** The agent goes back to work with no human prompt. It starts no turn. */
  | { type: 'wake'; cause: 'notification' | 'hook' | 'other' }
  /** Once for each call of the model. */
  | { type: 'model-call' }
  /** The provider refused a request, which the agent sends again in `delay` milliseconds. */
  | { type: 'retry'; error: string; delay: number }
  /** Tokens now in the context. */
  | { type: 'usage'; usedTokens: number }
  /**
   * More that the model's calls have used: tokens sent and received, cached ones included, and US dollars. With a
   * `replyId`, `tokens` is all of that reply so far, and may come again. `reported` is the growth of the agent's own total.
   * `parts` divides `tokens`. Without a `model`, it is the one that the session last named.
   */
  | {
      type: 'spend'
      tokens?: number
      parts?: TokenParts
      model?: string
      replyId?: string
      reported?: number
      cost?: number
    }
  /** Where this session compacts or overflows. Only when it changed. */
  | { type: 'limit'; limitTokens: number; source: LimitSource; why: string }
  /** What the provider has just said of the account's quota. */
  | { type: 'quota'; windows: QuotaWindow[] }
  /** The model's own words to the user: no reasoning, summaries or injected text. */
  | { type: 'text'; text: string }
  | CallEvent
  /** A sub-agent's call or result, which its parent's source repeats. It counts where the sub-agent's own source is missing. */
  | { type: 'relayed'; childId: string; spawnCallId: string; event: CallEvent }
  /** The agent waits for the user. A question that `outlastsTurn` stays open until the next prompt. */
  | { type: 'asked'; about: 'approval' | 'question'; request: string; outlastsTurn?: boolean; callId?: string }
  | { type: 'answered' }
  /** A worker has set the status of its issue. `done` is a claim, and `note` is its question or what blocks it. */
  | { type: 'assignment'; status: AssignmentStatus; note: string | null }
  /** `usedTokens` is the context afterwards, where known. */
  | { type: 'compaction'; trigger: 'auto' | 'manual'; usedTokens: number | null; trimming?: Trimming }
  | { type: 'turn-end'; reason: 'finished' | 'interrupted' }
  | { type: 'turn-end'; reason: 'error'; error: TurnError }
  /** The agent stopped itself, as at a limit on turns. `why` holds no transcript text. */
  | { type: 'turn-end'; reason: 'halted'; why: string }
  /** The agent recorded its own clean exit. */
  | { type: 'exit' }

/** A row with no time of its own takes the time of the row before it, or 0. */
export type SessionEvent = EventBody & { at: number; position: Position }
