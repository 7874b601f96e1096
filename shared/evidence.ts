/** What the evidence window shows of one session. Read on demand, and never part of a snapshot. */
import type { SessionAudit, TimelineItem } from './audit.ts'
import type { Position } from './events.ts'
import type { AgentView, Fact } from './snapshot.ts'

export interface Evidence {
  agent: AgentView
  /** Why this state. */
  facts: Fact[]
  process: { pid: number; command: string; user: string; startedAt: number | null; pane: string | null } | null
  files: { path: string; size: number; modifiedAt: number; subagent: string | null }[]
  /** The last few transcript events, oldest first, after the last reply if that came before them. */
  recent: TranscriptEntry[]
  /** Null until the audit has caught up. Its times, and the timeline's, are on the session's own clock. */
  audit: SessionAudit | null
  /** Why there will be no audit of a session that has a status. */
  refusal?: string
  /** The share of the session that the audit has read. */
  progress: number
  timeline: TimelineItem[]
  /** A shell command that resumes the session on its machine. */
  resumeCommand: string
}

export interface TranscriptEntry {
  at: number
  position: Position
  role: 'user' | 'agent' | 'tool' | 'result' | 'system'
  /** Such as `Command` or `Exit 3`. Holds no transcript text. */
  label: string
  text: string
  /** Joins a tool call to its results. */
  callId?: string
  /** What an edit changed. Each line starts with `+`, `-`, a space, or `*` before a file's name. */
  diff?: string
}

export interface TranscriptPage {
  entries: TranscriptEntry[]
  /** Where to ask for the page that ends before this one, and for the one after it. */
  earlier: Position | null
  later: Position | null
}

export interface TranscriptMatches {
  /** The rows that hold the words, oldest first. */
  places: Position[]
  /** The search stopped at its limit. */
  more: boolean
}

/** The outcome of a "Test" button, or of one line of `vantage doctor`. */
export interface Diagnosis {
  subject: string
  result: 'ok' | 'warning' | 'failed' | 'skipped'
  detail: string
  fix: string | null
  remedy?: Remedy
}

export type SettingsTab = 'General' | 'Machines' | 'Heartbeats' | 'Gitea' | 'Alerts' | 'Agents' | 'Actions'

/** Where in the app a check is mended. With `replacesFix`, the fix only names a config key or a command, and is not shown there. */
export type Remedy = (
  { type: 'settings'; tab: SettingsTab } | { type: 'machine'; id: string } | { type: 'gates' } | { type: 'config-file' }
) & { replacesFix?: boolean }
