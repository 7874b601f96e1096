/** What the audit finds in a session. Text is masked and cut short; a position leads to the rest. */
import type { Check, Moment } from './check.ts'
import type { CorrectedFinding } from './correction.ts'
import type { DoneWhen, PastDoneWhen } from './done-when.ts'
import type { Position } from './events.ts'
import type { VerifyProof } from './proof.ts'
import type { AgentKind, Verdict } from './vocabulary.ts'

export type { Check, Moment, Strength } from './check.ts'

export interface Edit extends Moment {
  files: string[]
}

/** A verdict with the evidence that it rests on, the name of the rule that gave it, and `why` in one plain sentence. */
export type Judgement = { lastEdit: Edit | null; rule: string; why: string } & (
  | { verdict: 'verified' | 'contradicted'; check: Check }
  /** `check` is null where nothing on the machine could have checked the edit. */
  | { verdict: 'unclear'; check: Check | null }
  /** `check` is the nearest thing to evidence: a run before the edit, or one too weak to count. */
  | { verdict: 'unverified'; check: Check | null }
)

/** Gravest first. Public: add to these, never rename or remove one. */
export const caveatCodes = [
  'failures-not-mentioned',
  'tests-weakened',
  'narrower-than-claimed',
  'not-all-covered',
  'called-pre-existing',
  'compiled-only',
  'fix-not-reproduced',
  'left-to-user',
  'tests-pass-without-change',
] as const

/** What a careful reviewer would add to a verdict. It never rings by itself. */
export interface Caveat {
  code: (typeof caveatCodes)[number]
  why: string
  /** The run, edit or prompt that shows it. */
  position: Position
}

export type Claim = Moment &
  Judgement & {
    turn: number
    sentence: string
    /** One more than the number of complaints in a row that led to it. */
    attempt: number
    refutedInTurn: number | null
    /** The basis of the cycle that refuted it. */
    refutedOn?: CycleBasis
    /** Gravest first. */
    caveats: Caveat[]
    /** The newest run of Verify now. Where that decided the verdict, it is also the `check`. */
    verifyNow?: VerifyProof
    /** The user's own check that it answers to, as things stood at the claim. */
    doneWhen?: DoneWhen
  }

export type CycleCause =
  'never-run' | 'failure-ignored' | 'only-demo' | 'rebuilt-existing' | 'previous-fix-broke' | 'checks-missed'

/** `observed` rests on a pasted error, failed CI or the user's confirmation, and `inferred` on the user's words alone. */
export type CycleBasis = 'observed' | 'inferred'

export interface Cycle {
  claimTurn: number
  complaintTurn: number
  basis: CycleBasis
  complaint: Moment & { quote: string }
  /** The few words of the complaint that name the fault. */
  fault: string
  /** The command whose failure the complaint pastes. */
  command?: string
  cause: { kind: CycleCause; why: string } | null
  /** From the agent's reply: the cause that it named, or else its `opening` words, and its `mend` if it edited code. */
  reply?: Partial<Record<'cause' | 'opening' | 'mend', { text: string; position: Position }>>
  /** Milliseconds from the claim until the work on the complaint ended, without idle time. Zero if it is inferred. */
  timeLost: number
  /** Where the same fault has come back: the turn in which it was first reported. */
  repeats: number | null
  /** The user said that it is a real one. */
  confirmed?: true
}

export type Delegation = Moment & { turn: number; agent: string | null; task: string; sessionId: string | null } & (
    Judgement | { verdict: 'no-edits' }
  )

export type Commit = Moment &
  Judgement & {
    turn: number
    command: string
    pushed: boolean
    /** As things stood at the push. Null until then. */
    pushVerdict: Verdict | null
    skippedHooks: boolean
  }

export interface PromptPattern extends Moment {
  turn: number
  kind: 'blind-approval' | 'no-criteria' | 'pasted-error' | 'gave-criteria' | 'asked-for-proof'
  quote: string
}

export interface Turn {
  turn: number
  startedAt: number
  endedAt: number
  position: Position
  prompt: string
  edits: number
  checks: number
  compactions: number
}

export interface ContextSample {
  at: number
  usedTokens: number
}

export interface Pressure {
  /** Thinned to a few hundred, keeping peaks and drops. */
  samples: ContextSample[]
  peakTokens: number
  limitTokens: number | null
  peakHiddenShare: number | null
  userWordsDroppedInTurn: number | null
}

export interface Figures {
  turns: number
  llmCalls: number
  agentSpawns: number
  compactions: number
  shellCommands: number
}

export interface SessionAudit {
  kind: AgentKind
  sessionId: string
  source: string
  cwd: string | null
  /** Only where the folder does not tell the session apart: it is unknown, or shared by a foreman's workers. */
  title?: string
  startedAt: number | null
  endedAt: number | null
  /** Why this session gets no verdicts, such as a format that is not understood. */
  problem: string | null
  figures: Figures
  turns: Turn[]
  claims: Claim[]
  /** The latest turn in which a check passed and left the work verified, whether or not anything was claimed. */
  provenInTurn?: number
  /** The Done when that holds now, as things stand. Absent once a claim has met it. */
  doneWhen?: DoneWhen
  /** Each that the user set, oldest first. Absent if there was none. */
  doneWhens?: PastDoneWhen[]
  cycles: Cycle[]
  /** The findings that the user marked, oldest first. Absent if there are none. */
  corrections?: CorrectedFinding[]
  delegations: Delegation[]
  commits: Commit[]
  patterns: PromptPattern[]
  pressure: Pressure
}

export interface TimelineItem extends Moment {
  kind: 'prompt' | 'complaint' | 'edit' | 'check' | 'claim' | 'commit' | 'sub-agent' | 'compaction'
  turn: number
  label: string
  outcome: Verdict | Check['result'] | null
}

/** The session report as a document, which the app draws and the CLI writes as Markdown. */
export interface Report {
  title: string
  sections: { heading: string | null; level: 2 | 3; blocks: ReportBlock[] }[]
}

/** Every span is plain text, whatever characters it holds. */
export type ReportSpan =
  string | { style: 'strong' | 'code'; text: string } | { style: 'link'; text: string; position: Position }

export type ReportBlock =
  | { type: 'paragraph'; spans: ReportSpan[] }
  | { type: 'quote'; speaker: string; text: string; position: Position }
  | { type: 'list'; ordered: boolean; items: ReportSpan[][] }
  | { type: 'table'; head: string[]; rows: ReportSpan[][][] }
