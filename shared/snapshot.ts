/** Everything that the tray, the popover, the CLI and the alerts know. Times are milliseconds on the observer's clock. */
import type { SentBack } from './actions.ts'
import type { Claim, Commit } from './audit.ts'
import type { DoneWhen } from './done-when.ts'
import type { ErrorKind, Position } from './events.ts'
import type { IndexProgress } from './history.ts'
import type { GiteaRepository, IssueLink } from './issue.ts'
import type { Obstacle, TailnetInfo, TailscaleCondition } from './machine.ts'
import type { AwaySummary, Snooze } from './notice.ts'
import type { Gap } from './observation.ts'
import type { AgentKind, AgentState, Basis, HeartbeatState, LimitSource, Outcome } from './vocabulary.ts'
import type { WorkItem } from './work.ts'

/** One reason for a state, with where it came from. */
export interface Fact {
  text: string
  /** Transcript text that goes with it, kept apart so that privacy mode can hide it. */
  quote?: string
  basis: Basis
  origin: { type: 'row'; position: Position } | { type: 'file'; path: string } | { type: 'command'; command: string }
  at: number
}

export type Visibility = { since: number } & (
  | { state: 'visible' }
  | { state: 'partial'; reason: Gap['reason']; gaps: Gap[] }
  | ({ state: 'not-visible' } & Obstacle)
  /** `obstacle` is what would stand in the way of watching it. */
  | { state: 'not-watched'; obstacle: Obstacle | null }
)

export interface MachineView {
  name: string
  local: boolean
  watchable: boolean
  visibility: Visibility
  /** An action's login waits for this sign-in. */
  heldLogin?: Obstacle
  ssh: string | null
  tailnet: TailnetInfo | null
  /** The account that the probe ran as. */
  user: string | null
  os: string | null
  checkedAt: number | null
  /** What the probe looks at, in words. */
  checked: string[]
  /** Agent processes whose sessions can't be read. */
  unseenAgents: number
  /** Sessions that `ignore` hides. */
  ignored?: number
  /** When a new boot id was noticed. */
  rebootedAt: number | null
  /** The machine's clock minus the observer's, once it has answered. */
  clockOffset?: number
  /** Actions are switched on for it. */
  actions?: boolean
}

/** Why an agent needs the user. `key` names this occasion, so that a dismissal covers no later one. */
export type Attention = { key: string; since: number; detail: string; requestId?: string; options?: string[] } & (
  | { cause: 'approval' | 'question' | 'stalled' | 'died' }
  /** A `dialog` is the agent's own, such as whether to trust a folder. Only a headless run that has ended is `blocked`. */
  | { cause: 'dialog' | 'blocked' | 'gave-up' }
  | { cause: 'failed'; error: ErrorKind; resetsAt: number | null }
)

export interface ContextView {
  usedTokens: number
  limitTokens: number
  limitSource: LimitSource
  limitWhy: string
  /** The share of history left out of requests, for an agent that trims and does not summarise. */
  hiddenShare: number | null
  /** What the meter shows: used over limit, or the hidden share once the agent trims. */
  pressure: number
  userWordsDropped: boolean
  overflowing: boolean
  /** An estimate from the recent rate, in milliseconds. */
  timeLeft: number | null
  /** Compacts so often that requirements are probably being lost. */
  churning: boolean
}

export interface AuditSummary {
  /** The newest claim. `answered` means that the user has written since. */
  claim: (Claim & { answered: boolean }) | null
  /** The newest claim that lacks proof, unless the work has been proven since. */
  unproven?: Claim | null
  /** The Done when that holds now. One that has been met is on its claim. */
  doneWhen?: DoneWhen
  turns: number
  claims: number
  cycles: number
  observedCycles: number
  /** When the newest failure cycle's complaint came. */
  lastCycleAt: number | null
  /** The newest commits and pushes, oldest first. */
  commits: Commit[]
}

/** Worth a look, and not counted in the tray. */
export interface ReviewItem {
  key: string
  kind: 'claim' | 'push' | 'finished' | 'closed-unverified'
  at: number
}

/** Headless runs in one repository that one process started. A lone run is a batch of one. */
export interface Batch {
  id: string
  /** The session id of the foreman whose workers these are. */
  foremanId?: string
  runs: number
  /** Those with no outcome yet. */
  running: number
  /** Those that a retry has settled. They are not in `outcomes`. */
  retried: number
  outcomes: Record<Outcome, number>
}

/** The newest figure that an agent wrote for one window of an account's quota. */
export interface QuotaView {
  /** The same for every figure of this account and window. */
  id: string
  kind: AgentKind
  machine: string
  /** Such as `5-hour` or `weekly`. */
  window: string
  usedShare: number
  resetsAt: number | null
  seenAt: number
}

export interface AgentView {
  /** `machine/kind/sessionId`. */
  id: string
  kind: AgentKind
  /** The agent's product name. */
  label: string
  sessionId: string
  machine: string
  cwd: string
  /** The repository's name, or else the folder's. */
  project: string
  /** The folder's name, in a linked worktree. */
  worktree: string | null
  branch: string | null
  /** The session's own, or else the start of its first prompt. Transcript text. */
  title: string | null
  model: string | null
  state: AgentState
  basis: Basis
  since: number
  lastActivityAt: number
  /** What it is doing, or last said. Transcript text. */
  activity: string | null
  attention: Attention | null
  /** The user dismissed `attention`, so it is no longer counted. */
  dismissed: boolean
  /** Set while the machine can't be seen. */
  lastKnown: { state: AgentState; at: number } | null
  /** Why the session can't be read. Its state is then `unknown`. */
  problem: string | null
  context: ContextView | null
  subagents: { total: number; working: number }
  /** Null until the audit has caught up. */
  audit: AuditSummary | null
  /** Without those that the user dismissed. */
  review: ReviewItem[]
  /** The open work item that it last worked on. */
  workId?: string
  issue: IssueLink | null
  repository: GiteaRepository | null
  /** Other live agents in the same working tree, by id. */
  sharesTreeWith: string[]
  /** Whether a terminal can be attached to the running session. */
  attachable: boolean
  /** What a running agent can be sent, once it is at rest and actions are on. */
  can?: { reply: boolean; compact: boolean }
  /** An app or editor runs it, and no terminal. */
  inApp?: true
  sentBack?: SentBack | null
  /** Set once a headless run has ended. */
  outcome: Outcome | null
  /** The id of a later run of the same task that succeeded. This one then needs no attention. */
  retriedBy?: string
  /** Set for every headless run. */
  batch: Pick<Batch, 'id' | 'foremanId'> | null
  /** What this session last saw. The snapshot has the newest of each. */
  quotas: QuotaView[]
}

export interface HeartbeatView {
  name: string
  machine: string
  state: HeartbeatState
  since: number
  lastBeatAt: number | null
  every: number
  grace: number
  /** What is watched and what was found, in words. */
  detail: string
  /** By its own word or the user's, until it beats again. */
  finished: boolean
  /** What its file last held, masked. Kept when the file is gone, and hidden in privacy mode. */
  content?: string
  issueUrl?: string
  /** Set on each row of a pattern. */
  match?: { heartbeat: string; pattern: string; path: string; label: string }
  /** It can't be found or checked. It is `reported` as a problem once waiting has not helped, and notifies at `dueAt`. */
  fault?: { since: number; dueAt: number; reported: boolean }
  facts: Fact[]
  /** What the next view builds on: the beat's time on its machine's clock, and when an alert is due. */
  trace?: {
    stamp: number | null
    clockOffset: number
    dueAt: number
    overdue?: boolean
    sleptTo?: number
    failingSince?: number
    done?: boolean
  }
}

export interface Observer {
  /** `settling` is the time after a start, sleep or network change in which machines are looked at again. */
  state: 'seeing' | 'settling' | 'blind'
  since: number
  /** Why it is blind, in words. */
  reason: string | null
  /** The latest time in which nothing was watching: asleep, or not running. */
  away: { from: number; to: number } | null
  /** The latest time that this machine's own jobs lost too: asleep, off, or skipped by its clock. */
  asleep?: Observer['away']
  /** While it settles after a network change: what held before, which goes on if it still holds. */
  interrupted?: Pick<Observer, 'state' | 'since'>
}

/** A fault of Vantage's own, such as a bad config or a full disk. */
export interface Problem {
  kind:
    | 'config'
    | 'storage'
    | 'damage'
    | 'notifications'
    | 'delivery'
    | 'heartbeat'
    | 'keychain'
    | 'shortcut'
    | 'login-item'
    | 'work'
    | 'internal'
  text: string
}

export interface Snapshot {
  at: number
  /** `this Mac`, or `this machine` elsewhere. */
  here: string
  observer: Observer
  tailscale: TailscaleCondition
  machines: MachineView[]
  agents: AgentView[]
  /** What is neither merged nor dropped. */
  work: WorkItem[]
  heartbeats: HeartbeatView[]
  /** Without windows that have reset since. */
  quotas: QuotaView[]
  problems: Problem[]
  snoozes: Snooze[]
  /** Agents whose finish the user asked to hear of, by id. */
  awaited: string[]
  digest: AwaySummary | null
  /** Absent where nothing fills the index. */
  index?: IndexProgress
}
