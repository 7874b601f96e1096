/** What a probe is asked to look at, and what it saw. Times are milliseconds on the probed machine's clock. */

export interface FileInfo {
  path: string
  size: number
  modifiedAt: number
  inode: string
}

/** Files below a folder, following symbolic links. A missing folder is an empty listing. */
export interface Listing {
  /** Absolute, or starting with `~/`. */
  folder: string
  /** 1 is the folder's own files. */
  depth: number
  /** Shell patterns for the file's name. */
  names: string[]
  /** Leaves out files unchanged for longer than this many milliseconds. */
  maxAge?: number
}

/** Shortens, before they cross the network, the rows whose first `keep` bytes hold one of `markers`. */
export interface Clip {
  markers: string[]
  keep: number
}

export interface Chunk {
  bytes: Uint8Array
  /** The file as it was just after the read. */
  file: FileInfo
}

/** Whole rows, each with its place and length in the file, newline included. `bytes` is shorter if it was clipped. */
export interface ClippedChunk {
  rows: { offset: number; length: number; bytes: Uint8Array; clipped: boolean }[]
  file: FileInfo
}

/** Read-only access to one machine's files. A fault in one file rejects with a `FileError`. */
export interface Files {
  list(listing: Listing): Promise<FileInfo[]>
  /** Null if there is no such file. */
  stat(path: string): Promise<FileInfo | null>
  /** The bytes may be put in `spare`, if they fit. */
  read(path: string, offset: number, limit: number, spare?: Uint8Array): Promise<Chunk>
  /** The whole rows within `limit` bytes from `offset`. Absent where reading costs no network. */
  readClipped?(path: string, offset: number, limit: number, clip: Clip): Promise<ClippedChunk>
  /** Only the matches of a POSIX extended pattern, a line each, so that the rest of a settings file stays where it is. */
  extract(path: string, pattern: string): Promise<string>
  /** The rows of one read-only SQLite query, run where the database lies. The query selects a single text column. */
  query(path: string, sql: string): Promise<string[]>
}

export class FileError extends Error {
  readonly reason: 'missing' | 'denied' | 'no-tool' | 'too-large' | 'failed'

  constructor(reason: FileError['reason'], message: string) {
    super(message)
    this.reason = reason
  }
}

export interface TmuxPane {
  /** Such as `%3`. It and the session are empty until tmux has answered once. */
  id: string
  session: string
  socket: string | null
  /** Null while tmux does not answer. */
  title: string | null
}

export interface ProcessInfo {
  pid: number
  parentPid: number
  /** Of an agent: the nearest ancestor that is no subshell, launcher or wrapper such as `timeout`. */
  starterPid?: number
  user: string
  /** `other-user` and `container` processes have sessions that this probe can't read. */
  reach: 'own' | 'other-user' | 'container'
  /** The executable's name, without its folder. Linux cuts it to 15 characters. */
  name: string
  /** The command line joined by spaces, cut to 1,000 characters. Raw: it may hold secrets. */
  args: string
  /** Of an agent on Linux: the same as the program got it, with `…` for each long word. Absent if there are too many. */
  words?: string[]
  startedAt: number | null
  /** Linux only: the start time in clock ticks since boot, which tells a reused pid apart. */
  startTicks: string | null
  tty: string | null
  cwd: string | null
  /** Open files whose name matches the plan's `openFiles`. */
  openFiles: string[]
  /** The plan's `variables` that are set. Empty unless the process has the probe's own HOME. */
  environment: Record<string, string>
  pane: TmuxPane | null
}

export type HeartbeatTarget =
  | { type: 'file'; path: string }
  | { type: 'process'; pattern: string }
  | { type: 'systemd'; unit: string }
  | { type: 'launchd'; label: string }
  | { type: 'url'; url: string }

/** `clockOffset` is the one known at the time, since a later one may follow a step of the clock. */
export type HeartbeatReading = { checkedAt: number; command: string; clockOffset?: number } &
  /** A long file, such as a log, has no `content`, only its last lines. */
  (
    | { result: 'file'; modifiedAt: number; content: string; tail?: string }
    /** `down` is absent, stopped or not answering; `failed` is a service or URL that itself reports failure. */
    | { result: 'up' | 'down' | 'failed' | 'unknown'; detail: string }
  )

/** The files that a heartbeat's pattern matches. `label` is the part of the path that varies. */
export interface MatchReadings extends Pick<HeartbeatReading, 'checkedAt' | 'command' | 'clockOffset'> {
  result: 'matches'
  matches: { path: string; label: string; reading: HeartbeatReading }[]
  leftOut: number
}

export interface WatchPlan {
  /** A process is reported, with its descendants, if its name or one of its first three arguments contains one of these. */
  programs: string[]
  /** The only environment variables that leave the machine. */
  variables: string[]
  /** Shell patterns for the names of open files that matter. */
  openFiles: string[]
  listings: Listing[]
  /** Checked on every tick, whatever their age. Other files are found when a folder changes, or by the slow scan. */
  liveFiles: string[]
  heartbeats: { name: string; target: HeartbeatTarget; every: number; grace?: number }[]
}

export interface HostInfo {
  user: string
  home: string
  hostname: string
  os: string
  bootId: string | null
  /** The plan's `variables` in the probe's own environment. */
  environment: Record<string, string>
}

/** The whole current picture of one machine. Parts that did not change keep their identity. */
export interface Observation {
  host: HostInfo
  /** When the machine last answered, on the observer's clock. */
  checkedAt: number
  /** The machine's clock minus the observer's. */
  clockOffset: number
  processes: ProcessInfo[]
  files: FileInfo[]
  heartbeats: Record<string, HeartbeatReading | MatchReadings>
  /** What could not be looked at. */
  gaps: Gap[]
}

export interface Gap {
  reason: 'folder-unreadable' | 'too-many-files' | 'no-process-list' | 'tool-missing' | 'unseen-agents'
  detail: string
}

export interface Repository {
  /** The top of the working tree. */
  root: string
  /** In a linked worktree, the folder of the repository that it belongs to. */
  mainRoot?: string
  branch: string | null
  head: string | null
  /** With any password removed. `written` is the address as it is configured, where git's `insteadOf` rewrites it. */
  remotes: { name: string; url: string; written?: string }[]
  /** The newest commits' messages, newest first. */
  commits: { sha: string; at: number; message: string }[]
}
