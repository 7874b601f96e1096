/** Past sessions as the index knows them, and how to ask for some. Times are on the observer's clock. */
import * as z from 'zod'
import type { Position } from './events.ts'
import { type AgentKind, agentKinds, type AgentState, type Verdict, verdicts } from './vocabulary.ts'

const name = z.string().max(4096)

/** What a session can be asked to hold, beside a verdict. */
const findings = [
  'claims',
  'unproven-claims',
  'caveats',
  'cycles',
  'unproven-pushes',
  'compactions',
  'cost',
  'stops',
] as const
export type Finding = (typeof findings)[number]

/** What a search can find in a session, the most telling first. */
export const passageKinds = ['commit', 'prompt', 'file', 'reply', 'command', 'title'] as const
export type PassageKind = (typeof passageKinds)[number]

/** A session must meet all that is given. With a period, `verdict` and `has` look only within it. */
export const historyQuery = z.object({
  /** Words, or their starts, from its passages, folder, branch or id. `#42` names an issue. */
  text: z.string().max(200).optional(),
  machine: name.optional(),
  repository: name.optional(),
  branch: name.optional(),
  issue: z.int().positive().optional(),
  kind: z.enum(agentKinds).optional(),
  /** Empty for the sessions that record none. */
  model: name.optional(),
  /** Of any of its claims. */
  verdict: z.enum(verdicts).optional(),
  has: z.enum(findings).optional(),
  since: z.number().optional(),
  until: z.number().optional(),
  /** Default: `newest`. */
  order: z.enum(['newest', 'costliest']).optional(),
  offset: z.int().nonnegative().optional(),
  limit: z.int().positive().optional(),
})

export type HistoryQuery = z.infer<typeof historyQuery>

/** What happened in some sessions. Turns that a fork copied count for the session that had them first. */
export interface Counts {
  turns: number
  claims: number
  verdicts: Record<Verdict, number>
  /** Verified claims that have a caveat. */
  verifiedWithCaveats: number
  cycles: number
  /** Those that rest on a pasted error or failed CI. */
  observedCycles: number
  pushes: number
  unprovenPushes: number
  compactions: number
  /** Sent and received, with those read from the provider's cache. Null where the agent records none. */
  tokens: number | null
  /** In US dollars, as the agent recorded it. Never estimated. */
  cost: number | null
}

/** Its counts are those of the query's period. */
export interface PastSession extends Counts {
  /** As in `AgentView`. */
  id: string
  kind: AgentKind
  sessionId: string
  machine: string
  /** Its transcript on that machine. */
  source: string | null
  cwd: string | null
  repository: string
  branch: string | null
  issue: number | null
  /** Its title, or else its first prompt. Transcript text. */
  title: string | null
  model: string | null
  /** Its present state if it is listed, or else how it ended. `unknown` if it stops in mid-turn and was not watched. */
  state: AgentState
  startedAt: number | null
  lastActivityAt: number
  /** Of its last claim. */
  verdict: Verdict | null
  /** How many of its `unclear` claims the user has checked by hand. */
  checkedByHand: number
  /** The words around what was searched for, where that is in a passage. Transcript text. */
  match: { text: string; hit: boolean }[] | null
  matchIn: PassageKind | null
  matchAt: Position | null
  /** Its agent has deleted the transcript. */
  gone: boolean
  /** Why it has no verdicts. */
  problem: string | null
}

export interface HistoryPage {
  sessions: PastSession[]
  /** Of all pages. */
  total: number
}

/** The filters that can be applied to a session without reading it. */
export const leftOutQuery = historyQuery.pick({ since: true, until: true, machine: true, kind: true })

export type LeftOutQuery = z.infer<typeof leftOutQuery>

/** Sessions that the index holds and does not show. */
export interface HiddenCount {
  total: number
  /** Those in `ignore` folders. The rest are older than `history`. */
  ignored: number
  /** Those whose transcript is deleted. */
  onlyCopies: number
}

/** What the settings keep out of an answer. */
export interface LeftOut {
  /** The sessions of the period that are older than `history`, whether hidden or never read. */
  older: number
  /** When the oldest of them was last written. */
  oldestAt: number | null
  /** The time of the newest session that was deleted for its age, if the period starts before that. */
  deletedUntil: number | null
  /** Of the whole index, whatever was asked for. */
  hidden: HiddenCount
}

/** The values that the filters can take, the most used first. */
export interface HistoryChoices {
  machines: string[]
  repositories: string[]
  /** Of the repository that was named, or of all. */
  branches: string[]
  issues: number[]
  models: string[]
}

/** What the index keeps of one session's findings, which outlasts its transcript. */
export interface PastFindings {
  session: PastSession
  claims: { turn: number; at: number; verdict: Verdict; sentence: string; why: string; caveats: string[] }[]
}

export interface IndexProgress {
  /** `paused` is on battery, with sessions left to read. */
  state: 'filling' | 'paused' | 'idle'
  /** Sessions read, of those that the present round has to read. */
  done: number
  total: number
  /** What the index lacks, a sentence each. Empty if it is complete. */
  gaps: string[]
  /** Differs whenever an answer may have changed. */
  revision: number
}
