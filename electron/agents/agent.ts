/** What Vantage must know about a kind of agent. One folder implements this, and `registry.ts` lists it. */
import type { AssignmentStatus, EventBody, Position, SessionEvent } from '../../shared/events.ts'
import type { JsonObject } from '../../shared/json.ts'
import type { FileInfo, Files, Listing, ProcessInfo } from '../../shared/observation.ts'
import type { Fact } from '../../shared/snapshot.ts'
import type { AgentKind, LimitSource } from '../../shared/vocabulary.ts'
import type { Acting } from './acting.ts'
import type { BriefingHooks } from './briefing.ts'
import type { Peek } from './peeks.ts'
import type { Plugin, PluginPlace } from './plugin.ts'
import type { Situation } from './situation.ts'

/** One stream of events: a session's or a sub-agent's file, or one session in a database. */
export interface Source {
  /** Unique on its machine: the path, or `path#part`. */
  key: string
  file: FileInfo
  /** Differs whenever there may be something new to read. */
  version: string
  changedAt: number
  /** The file is in its agent's `document` format. */
  isDocument?: true
}

export type ReadFrom =
  | { from: 'start' }
  /** Enough of the start and the end, about `bytes` in all, to tell the present state. */
  | { from: 'ends'; bytes: number }
  | { from: 'position'; position: Position }
  | { from: 'cursor'; cursor: unknown }

export interface EventSink {
  event(event: SessionEvent): void
  /** The source was truncated or replaced: forget its events, as it is read again from the start. */
  restart(): void
}

/** How much of a source was understood. */
export interface Tally {
  understood: number
  unknown: number
  corrupt: number
  /** Rows over the length or nesting limit. */
  refused: number
}

/** A session saved as one JSON document. */
export interface DocumentFormat {
  /** From the first few kilobytes of its text. */
  recognises(start: string): boolean
  /** Counts each message in `tally`. */
  parse(document: JsonObject, path: string, emit: (event: EventBody, at: number) => void, tally: Tally): void
}

export interface SourceReader {
  /** Reads one bounded piece. Resolves to true once there is nothing more for now. */
  read(files: Files, source: Source, sink: EventSink): Promise<boolean>
  /** Plain JSON with no transcript text, from which a later reader goes on. */
  cursor(): unknown
  readonly tally: Tally
  /** Comparable with the file's size. */
  readonly bytesRead: number
  /** Part of the source was left out, so its events can't be audited. */
  readonly skipped: boolean
}

/** A small side file, such as a pid file. With `pattern`, only its matches are fetched (see `Files.extract`). */
export interface NoteRequest {
  path: string
  pattern?: string
}

export interface Note {
  file: FileInfo
  text: string
}

/** What is known of one agent's folder on one machine. */
export interface Survey {
  folder: string
  /** The machine's clock. */
  now: number
  /** Every reported process of the probe's own user, descendants included. */
  processes: ProcessInfo[]
  /** The files of `listings`. */
  files: FileInfo[]
  notes: Note[]
  /** What was seen for a presence's `peeks`. Null if it can't be read, or has not been yet. */
  peeked: (peek: Peek) => string | null
  /** Roots and sub-agents. */
  sessions: { source: Source; situation: Situation }[]
}

/** What the process or a side file says that a session is doing. It outranks the transcript. */
export type Signal = { since: number | null; fact: Fact } & (
  | { state: 'busy'; activity?: string }
  | { state: 'idle' }
  /** The turn is over and a command that it started still runs. */
  | { state: 'background' }
  /** The provider refused a request, and the agent waits to send it again. */
  | { state: 'retrying'; error: string; failingSince: number }
  | {
      state: 'waiting'
      about: 'approval' | 'question' | 'dialog'
      request: string | null
      /** Tells this request from others of the same wait. It is the id of its call, if it has one. */
      identity?: string
      /** Tells apart the requests of one call. */
      step?: string
      /** The ids of open calls that have a process, and so are not what it asks about. */
      running?: string[]
    }
)

/** What processes and side files add to a root session's transcript. The transcript need not exist yet. */
export interface Presence {
  sessionId: string
  /** The live process that runs it, and how that is known. Null if it has none. */
  owner: { process: ProcessInfo; fact: Fact } | null
  /** The process that has the session's terminal, where that is not the owner. */
  terminal?: ProcessInfo
  /** With no owner: a server that still has the session loaded, so that no other process can resume it. */
  keeper?: ProcessInfo
  /** Opens a session that runs in the background. */
  attachCommand?: string[]
  signal?: Signal
  /**
   * With no owner: the process is known to have left in mid-turn or between turns, whatever the transcript suggests.
   * A headless run that `failed` left in mid-turn, probably by itself.
   */
  left?: { how: 'died' | 'failed' | 'ended'; fact: Fact; pid?: number }
  /** Set where the owner's command line tells, and the transcript may not. */
  headless?: boolean
  /** For a worker: where its issue stands, if someone else has changed that since. */
  assignment?: { status: AssignmentStatus; note: string | null; file: FileInfo }
  /** Tells apart the accounts of one agent on a machine, each of which has its own quota. */
  account?: string
  /** What else should be looked at. The next survey has it. */
  peeks?: Peek[]
  cwd?: string
  title?: string
  limit?: { limitTokens: number; source: LimitSource; why: string }
}

export interface Agent {
  kind: AgentKind
  label: string
  /** Its folder, from the environment of a process or of the probe. */
  folder(home: string, environment: Record<string, string>): string
  /** A second place for the sessions of `folder`, which `listings` covers too. One process may have written to either. */
  annex?(folder: string): string | null
  /** What the probe reports for it: see `WatchPlan`. */
  programs: string[]
  variables: string[]
  openFiles: string[]
  /** Whether this is the agent itself, and not a helper or a namesake. */
  isAgent(process: ProcessInfo): boolean
  /** Where its sessions and side files lie. `recent` is the age past which a finished session is not listed. */
  listings(folder: string, recent: number): Listing[]
  /** The session sources among listed files. A file that holds many may leave out those older than `recent`. */
  sources(listed: FileInfo[], files: Files, recent?: number): Promise<Source[]>
  /** The side files worth reading. They are read again when they change. */
  notes(folder: string, listed: FileInfo[]): NoteRequest[]
  /** Files that running processes point to, which are listed however old they are. */
  liveFiles(survey: Survey): string[]
  presences(survey: Survey): Presence[]
  /** Whether a file of any name is a session of this agent, from its first bytes and the rows in them. */
  recognises(head: { path: string; bytes: Uint8Array; rows: JsonObject[] }): boolean
  /** How it also saves a session, as one JSON document. */
  document?: DocumentFormat
  /** For a file that lies beside a session's log and is not read itself: where that log may be, best first. */
  logsBeside?(path: string): string[]
  /** Where the sub-agents of the session in this file would lie. */
  relatives(path: string): Listing[]
  /** Whether its sessions can start workers, which then lie among their relatives. */
  hasWorkers?: true
  /** Where sessions would lie that copied the one in this file, or from which it was copied. */
  copies?(path: string): Listing[]
  /** The source that a `HistoryBase` names. Null if it is gone. */
  baseOf?(source: Source, id: string, files: Files): Promise<Source | null>
  open(start: ReadFrom): SourceReader
  /** A quicker reader, which tells only where a session came from, its prompts' ids and times, and where it went on. */
  openOutline?: (start: ReadFrom) => SourceReader
  acting: Acting
  gate: {
    /** Where it loads user skills from. */
    skillFolder(home: string, folder: string): string
    /** A file of standing instructions, for an agent that may never load a skill. */
    instructions?(folder: string): string
    /** Goes in the file of its stop hook. */
    briefing?: BriefingHooks
    /** How it is given a stop gate. */
    stopHook: (HookFile | { plugin(place: PluginPlace): Plugin }) & {
      /** What the user must do before the gate runs. */
      note: string | null
      /** The work that it can't be asked about. */
      uncovered?: string
      /** Rows that the gate must block once the work is called done. */
      uncheckedEdit(cwd: string, timestamp: string): object[]
      /** Saves those rows where a session is no JSONL file, and gives the key of its source. */
      saveRows?(folder: string, rows: object[]): string
    }
  }
}

/** A file of hooks, in the format that Claude Code, Codex and Gemini CLI share. */
export interface HookFile {
  file(folder: string): string
  events: string[]
  /** Puts more shell code around the stop gate's command. */
  wrap?: (command: string) => string
  /** The unit of a hook's time limit, which is otherwise seconds. */
  inMilliseconds?: true
  /** The key among these settings that keeps the hook from running, if any. */
  offSwitch?: (settings: JsonObject) => string | null
  /** The name of the file beside it that records which hooks the user has accepted. */
  trustFile?: string
}
