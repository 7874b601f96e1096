/** Alerts as they are delivered, and what the user can do to quiet them. */
import type { AgentState, AlertKind, Verdict } from './vocabulary.ts'

/** What a click lands on. `id` is an agent's or work item's id, or a heartbeat's or machine's name. A batch goes by any of its runs. */
export type Subject =
  | { type: 'agent' | 'batch' | 'work' | 'heartbeat' | 'machine'; id: string }
  | { type: 'fleet' }
  | { type: 'review' }
  | { type: 'digest' }

export interface Notice {
  /** The same for a firing, its reminder, its resolution and any repeated delivery. */
  id: string
  state: 'firing' | 'resolved'
  kind: AlertKind
  subject: Subject
  /** Holds no transcript text. */
  title: string
  /** May quote the transcript. */
  body: string
  /** The body without transcript text. */
  plainBody: string
  /** False only withdraws the banner, or on a firing corrects its words without a sound. */
  announce: boolean
  issueUrl: string | null
  at: number
}

export interface Snooze {
  subject: Subject
  until: number
}

/** "While you were away". */
export interface AwaySummary {
  from: number
  to: number
  sessions: {
    agentId: string
    project: string
    machine: string
    outcome: AgentState | 'unobserved'
    verdict: Verdict | null
    commits: number
    issue: { number: number; url: string } | null
  }[]
  /** What can't be rebuilt for that time, in words. */
  unobserved: string[]
}

/** A subject as scripts see it: the agent's or work item's id, the heartbeat's or machine's name, `fleet`, `review` or `digest`. */
export function subjectName(subject: Subject): string {
  return 'id' in subject ? subject.id : subject.type
}
