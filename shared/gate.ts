/** The opt-in gates, as the app and `vantage gate status` show them. */
import type { AgentKind } from './vocabulary.ts'

export interface GateStatus {
  agents: {
    kind: AgentKind
    label: string
    stopGate: 'installed' | 'absent' | 'unsupported'
    skill: boolean
    note: string | null
  }[]
  /** What the gates stopped, newest first. */
  stopped: { at: number; gate: 'stop' | 'commit'; kind: AgentKind | null; cwd: string; reason: string }[]
}

/** One file that installing or removing the gates would change. */
export interface GateChange {
  path: string
  action: 'create' | 'change' | 'remove'
  /** Only the lines that differ, so that the user's other settings are not shown. */
  diff: string
}
