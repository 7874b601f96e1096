/** What Vantage does to agents and machines when the user asks, and the log of it. */
import type { Config } from './config.ts'
import type { Verdict } from './vocabulary.ts'

export type ActionKind =
  | 'allow'
  | 'deny'
  | 'choose'
  | 'reply'
  | 'resume'
  | 'stop'
  | 'compact'
  | 'fetch'
  | 'post'
  | 'reopen'
  | 'merge'
  | 'open-pull-request'
  | 'verify'
  | 'gate-install'
  | 'gate-uninstall'

/**
 * `refused` means that nothing was sent or changed. `unconfirmed` means that something may have been, and no effect was
 * seen: it is also what an action reads as while it runs, so one that a crash cut short stays so.
 */
export type ActionOutcome = 'done' | 'refused' | 'unconfirmed' | 'cancelled' | 'failed'

/** Nothing was sent or changed. */
export class Refused extends Error {}

export interface LoggedAction {
  at: number
  kind: ActionKind
  by: 'app' | 'command'
  machine: string
  agentId: string | null
  /** The request that was answered, the words that were sent, or what was run. Masked transcript text. */
  subject: string
  outcome: ActionOutcome
  /** What came of it, in words. */
  note: string
}

export const actionWords: Record<ActionKind, string> = {
  allow: 'Allow',
  deny: 'Deny',
  choose: 'Answer',
  reply: 'Reply',
  resume: 'Resume',
  stop: 'Stop',
  compact: 'Compact',
  fetch: 'Fetch',
  post: 'Post evidence',
  reopen: 'Reopen',
  merge: 'Merge',
  'open-pull-request': 'Open pull request',
  verify: 'Verify',
  'gate-install': 'Install gates',
  'gate-uninstall': 'Remove gates',
}

export const outcomeWords: Record<ActionOutcome, string> = {
  done: 'Done',
  refused: 'Refused',
  unconfirmed: 'Not confirmed',
  cancelled: 'Cancelled',
  failed: 'Failed',
}

export function actionsAreOn(actions: Config['actions'], machine: { name: string; local: boolean }): boolean {
  return machine.local
    ? actions.local
    : actions.machines.some((name) => name.toLowerCase() === machine.name.toLowerCase())
}

export interface Question {
  text: string
  /** Several options may be chosen. */
  multiple: boolean
  options: { label: string; detail: string }[]
}

/** For one question: options by their place in it, from 0, or the user's own words. */
export type Chosen = { options: number[] } | { text: string }

export type Answer = { type: 'allow' } | { type: 'deny'; reason: string } | { type: 'choose'; chosen: Chosen[] }

/** What an agent asks, uncut. */
export interface WholeRequest {
  /** Such as `Run a command`. */
  heading: string
  body: string
  /** A `screen` is a terminal's, for a dialog that Vantage does not answer. */
  format: 'command' | 'diff' | 'text' | 'screen'
  /** The agent's own. */
  reason: string | null
  questions: Question[]
}

/** Masked transcript text, read on demand and never stored. */
export interface RequestView extends WholeRequest {
  /** Binds an answer to this very request. Null if it takes none. */
  id: string | null
  answers: Answer['type'][]
  /** Why it can't be answered or allowed from here. */
  hindrance: string | null
  /** Allow is withheld until it is read again with `reveal`, which leaves it unmasked. */
  masked: boolean
}

/** An unproven claim was sent back. `outcome` is the verdict on the claim that the agent made in answer. */
export interface SentBack {
  at: number
  outcome: 'waiting' | Verdict | 'no-claim'
}

export interface ActionResult {
  /** What came of it, in words. */
  note: string
}

/** A message for an agent, before the user edits it. */
export interface ReplyDraft {
  text: string
  /** The pause that it answers. It is not sent once the agent has gone on from there. */
  pause: string
}

export interface EvidencePost {
  issue: number
  /** What the issue was guessed from. Null if it is certain. */
  guessedFrom: string | null
  /** The comment, as Markdown. */
  body: string
  /** The comment that it replaces. */
  editsUrl: string | null
  /** The issue is closed, and the claim contradicted. */
  reopenable: boolean
}

export const sentBackWords: Record<SentBack['outcome'], string> = {
  waiting: 'Sent back, waiting for proof',
  verified: 'Sent back, and now verified',
  unverified: 'Sent back, and still without proof',
  contradicted: 'Sent back, and its check failed',
  unclear: 'Sent back, and its proof is unclear',
  'no-claim': 'Sent back, and answered with no claim',
}

/** The heading of a command about which there is nothing more to know. */
export const commandWords = 'Run a command'

/** Where an agent takes what Vantage can't send it. */
export function homeOf({ inApp }: { inApp?: boolean }): string {
  return inApp ? 'the app or editor that runs it' : 'its own terminal'
}
