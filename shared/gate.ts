/** The opt-in gates, as the app and `vantage gate status` show them. */
import type { AgentKind } from './vocabulary.ts'

export interface Stopped {
  at: number
  gate: 'stop' | 'commit'
  /** Null for a commit: git does not say who asked for it. */
  kind: AgentKind | null
  cwd: string
  reason: string
}

export interface GateStatus {
  /** The agents that have a folder on this machine. */
  agents: {
    kind: AgentKind
    label: string
    stopGate: 'installed' | 'absent' | 'unsupported'
    /** When the agent last ran the stop gate, which is the only proof that it does. */
    lastRanAt: number | null
    skill: boolean
    note: string | null
  }[]
  /** The repositories that have the commit gate. */
  repositories: string[]
  /** What the gates stopped, newest first. */
  stopped: Stopped[]
}

/** One file that installing or removing the gates would change. */
export interface GateChange {
  path: string
  action: 'create' | 'change' | 'remove'
  /** Only the lines that differ, so that the user's other settings are not shown. */
  diff: string
}
