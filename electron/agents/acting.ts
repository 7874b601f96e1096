/** How a kind of agent can be answered from outside. It declares the ways, and `actions/` takes them. */
import type { Readable, Writable } from 'node:stream'
import type { Answer, Question } from '../../shared/actions.ts'
import type { JsonObject } from '../../shared/json.ts'
import type { ProcessInfo } from '../../shared/observation.ts'
import type { Dialog, Prompt, Screen, Shown } from './dialog.ts'
import type { Resuming } from './resuming.ts'

/** A request that waits for an answer now. */
export interface Pending extends Shown {
  /** Differs from that of any other request. */
  identity: string
  /** The agent gave it as data, with its folder, so it needs nothing from the transcript. */
  complete?: true
  /** The files that it changes, where its text is not that of the recorded call. */
  paths?: string[]
  answers: Answer['type'][]
  /** Why `answers` lacks some. */
  hindrance?: string
  /** A denial carries its reason. Otherwise the reason follows as a message. */
  takesReason: boolean
  /** `questions` are those that the answer refers to. A route that knows a request only by its words asks `stillAsked` last. */
  send(answer: Answer, questions: Question[], stillAsked: () => Promise<boolean>): Promise<void>
  /** Whether this route has seen the agent take the answer. */
  taken(): Promise<boolean>
}

/** The open calls of a session and of its sub-agents. */
export type OpenRequests = (Shown & { bySubagent: boolean })[]

/** The request behind a dialog, and how keys may answer it. */
export interface Tied extends Pick<Pending, 'answers' | 'hindrance'> {
  request: Shown
}

/** Starts a POSIX script on the session's machine. Its stdin is closed when the action ends. */
export type StartScript = (script: string, args: string[]) => Promise<{ stdin: Writable; stdout: Readable }>

export interface RunningSession {
  sessionId: string
  process: ProcessInfo
  /** The session and those of its sub-agents that have a call open. */
  askers: string[]
  /** Its last turn was. */
  interrupted: boolean
}

/** Ways to an agent that need no terminal. Each is absent where this process does not offer it. */
export interface DirectRoutes {
  /** For routes that only the machine can tell this process has. Without them, its pane is used. */
  offered?: (start: StartScript) => Promise<boolean>
  /** Oldest first. */
  pending?: (start: StartScript) => Promise<Pending[]>
  /** What to tell the user when `pending` finds nothing. */
  setUp?: string
  message?: (text: string, start: StartScript) => Promise<void>
  /** The agent is told that a message comes from a peer, so it can't stand for the user's answer. */
  asPeer?: boolean
  compact?: (start: StartScript) => Promise<void>
  interrupt?: (start: StartScript) => Promise<void>
  /** An app or editor runs it, so it has no terminal to fall back on. */
  inApp?: boolean
}

export interface Acting {
  /** The approval or question that is open on its screen. */
  readDialog?: (screen: Screen) => Dialog | null
  /** For an agent whose dialog does not show exactly what a key would answer. `folder` is its process's. */
  tieDialog?: (shown: Shown, calls: OpenRequests, folder: string | null) => Tied
  /** Its box for messages, if that is what takes keys now. `pasted` has just been put there. Absent where typed text is not safe. */
  readPrompt?: (screen: Screen, pasted?: string) => Prompt | null
  /** Why this text must not be pasted there. */
  pasteHazard?: (text: string) => string | null
  /** For a terminal that can switch between sessions: how the title of the one on show begins, from the pane's title. */
  sessionInTitle?: (title: string) => string | null
  /** For an agent whose shell stays where a `cd` left it: that folder, as of one row of its transcript. */
  shellFolderIn?: (row: JsonObject) => string | null
  /** What to type in that box to compact the context. */
  compactCommand?: (instructions: string) => string
  /** A POSIX script that the gate install can add as a hook, for `direct` to answer through. */
  answerHook?: { event: string; timeoutSeconds: number; script: string }
  direct?: (session: RunningSession) => DirectRoutes
  /** A message that it is sent while it works waits until it is ready for one. */
  queues?: true
  /** The tmux keys that end its turn and leave it running. */
  interruptKeys: string[]
  /** On its screen once it has taken those keys, for an agent that first finishes the step that it is in. */
  stopping?: RegExp
  /** Whether a process with no terminal can run other sessions too, and so must get no signal. */
  isServer?: (process: ProcessInfo) => boolean
  resuming: Resuming
}
