/** Every message between the windows and the main process. The main process checks each request against its schema. */
import * as z from 'zod'
import { type ActionReplies, actionRequests } from './action-requests.ts'
import type { ActionResult } from './actions.ts'
import type { Report, SessionAudit } from './audit.ts'
import { marks } from './correction.ts'
import type { Config, ConfigFault, ConfigText } from './config.ts'
import type { Diagnosis, Evidence, TranscriptMatches, TranscriptPage } from './evidence.ts'
import { type GateOutcome, type GatePlan, gateRequestSchema, type GateStatus } from './gate.ts'
import {
  type HistoryChoices,
  type HistoryPage,
  historyQuery,
  type LeftOut,
  leftOutQuery,
  type PastFindings,
} from './history.ts'
import { type Insights, insightsQuery } from './insights.ts'
import type { IssueChoice } from './issue.ts'
import type { HostKeyOffer } from './machine.ts'
import type { Snapshot } from './snapshot.ts'
import { stopQuery, type StopTraces } from './stop-trace.ts'
import type { VerifyPlan, VerifyProgress } from './verify.ts'
import type { FileDiff, WorkItem } from './work.ts'

const nothing = z.undefined()
const id = z.string().min(1).max(4096)
const agent = z.object({ agentId: id })
const machine = z.object({ machine: id })
const position = z.object({ source: id, line: z.int().positive().nullable(), offset: z.int().nonnegative() })
const subject = z.union([
  z.object({ type: z.enum(['agent', 'batch', 'work', 'heartbeat', 'machine']), id }),
  z.object({ type: z.literal('fleet') }),
  z.object({ type: z.literal('review') }),
  z.object({ type: z.literal('digest') }),
])
const verifying = z.object({ type: z.literal('agent'), id, verify: z.literal(true) })
const opening = z.union([
  z.object({ place: position, words: z.string().max(200).optional() }),
  z.object({
    finding: z.enum([
      'claim',
      'contradicted',
      'unverified',
      'unclear',
      'verified',
      'unproven',
      'caveat',
      'cycle',
      'push',
    ]),
    turn: z.int().positive().optional(),
  }),
])
const page = z.union([
  verifying,
  z.object({ type: z.literal('agent'), id, on: opening }),
  subject,
  z.object({ type: z.enum(['history', 'insights', 'settings', 'gates', 'doctor']) }),
])
const edits = z.array(z.object({ path: z.array(z.union([z.string(), z.int()])).min(1), value: z.json().optional() }))
const secretName = z.union([z.literal('tailscale'), z.templateLiteral(['gitea:', z.string()])])
const gateAction = gateRequestSchema.extend({ machine: id })

/** What the main window shows. `fleet` is the list of machines, and `digest` is Review with its filter for the time away. */
export type Page = z.infer<typeof page>

/**
 * What a session's page opens on: a place in its transcript, with `words` marked there, or its findings of one kind,
 * in every turn or in `turn` alone.
 */
export type Opening = z.infer<typeof opening>

export const workRequests = {
  /** With `on` false, this takes a drop back. */
  dropWork: z.object({ id, on: z.boolean() }),
  /** Asks git and the code host again, about one work item or all. Resolves once git has answered. */
  lookAtWork: z.object({ id: id.optional() }),
  /** With the lists that a snapshot cuts short. */
  workItem: z.object({ id }),
  workDiff: z.object({ id, path: id }),
  /** An action: fetches the item's base branch into its clone. */
  fetchBase: z.object({ id }),
  /** An action. It is refused unless `commit` is the head of both the work and its pull request. */
  mergeWork: z.object({ id, commit: id }),
  openPullRequest: z.object({ id }),
} as const

/** Answered by the engine. */
export const engineRequests = {
  ...actionRequests,
  ...workRequests,
  evidence: agent,
  /** The page that starts at a place, or with `before` the one that ends there. */
  transcript: agent.extend({ position, before: z.boolean().optional() }),
  findInTranscript: agent.extend({ source: id, text: z.string().max(200) }),
  report: agent,
  /** A reply that asks the agent for the proof that the claim of that turn lacks. */
  replyFor: agent.extend({ turn: z.int().positive() }),
  searchHistory: historyQuery,
  historyChoices: z.object({ repository: id.optional() }),
  /** For a session whose transcript can't be read. */
  pastFindings: agent,
  leftOut: leftOutQuery,
  /** Deletes the hidden sessions. `count` is how many the user was shown. */
  purgeHistory: z.object({ count: z.int().positive() }),
  insights: insightsQuery,
  insightsMarkdown: insightsQuery,
  /** `key` is that of an `Attention` or a `ReviewItem`. */
  dismiss: agent.extend({ key: id }),
  /** With `on` false, brings them back. */
  dismissAll: z.object({ items: z.array(agent.extend({ key: id })), on: z.boolean() }),
  dismissDigest: nothing,
  /** Marks the claim of that turn, or the cycle that its prompt began. With `on` false, takes the mark back. */
  correct: agent.extend({ turn: z.int().positive(), mark: z.enum(marks), on: z.boolean() }),
  /** The audit that the index can still make of a session whose transcript can't be read. */
  keptAudit: agent,
  /** A null `until` ends the snooze. */
  snooze: z.object({ subject, until: z.number().nullable() }),
  awaitFinish: agent.extend({ on: z.boolean() }),
  finishHeartbeat: z.object({ name: id, on: z.boolean() }),
  issueChoices: agent,
  /** Null if the session's repository has no such issue. */
  findIssue: agent.extend({ number: z.int().positive() }),
  /** `none` says that the session has no issue; `auto` goes back to working it out. */
  linkIssue: agent.extend({ issue: z.union([z.int().positive(), z.enum(['none', 'auto'])]) }),
  retry: machine,
  hostKey: machine,
  trustHostKey: machine.extend({ fingerprint: id }),
  readConfig: nothing,
  /** An undefined value removes the key. Rejects, and writes nothing, if the result is not a valid config. */
  editConfig: edits,
  /** Why `editConfig` would refuse these, key by key. */
  configFaults: edits,
  /** Takes one reading of a heartbeat, as it would be written in the config. */
  testHeartbeat: z.record(z.string(), z.json()),
  test: z.union([
    z.object({ what: z.literal('ssh'), destination: id }),
    z.object({ what: z.literal('gitea'), url: id }),
    z.object({ what: z.literal('tailscale') }),
  ]),
  gateStatus: machine,
  traceStops: z.array(stopQuery),
  planGates: gateAction,
  /** Here and in `startVerify`, `id` is that of the plan that was shown. */
  applyGates: gateAction.extend({ id }),
  planVerify: agent,
  startVerify: agent.extend({ id, withoutChange: z.boolean().optional() }),
  verifyProgress: agent,
  cancelVerify: agent,
} as const

/** Answered by the desktop shell. */
export const desktopRequests = {
  view: nothing,
  show: page,
  hidePopover: nothing,
  fitPopover: z.object({ height: z.number().positive() }),
  openLink: z.object({ url: z.url({ protocol: /^https?$/ }) }),
  copy: z.object({ text: z.string() }),
  /** An ended session is resumed there, with `text` as its next message. */
  jump: agent.extend({ text: z.string().max(100_000).optional() }),
  /** Asks where to save the Markdown. */
  exportReport: agent,
  exportInsights: insightsQuery,
  /** A null value removes the token. Tokens are never sent back to a window. */
  setSecret: z.object({ name: secretName, value: z.string().min(1).nullable() }),
  hasSecret: z.object({ name: secretName }),
  moveSecret: z.object({ from: secretName, to: secretName }),
  /** Asks for a file or folder on this machine. */
  choosePath: z.enum(['file', 'folder']),
  testNotification: nothing,
  openConfigFile: nothing,
  doctor: nothing,
  exportDiagnostics: nothing,
  installCommand: nothing,
  quit: nothing,
} as const

export const requests = { ...engineRequests, ...desktopRequests }

export interface Replies extends ActionReplies {
  workItem: WorkItem
  workDiff: FileDiff
  fetchBase: ActionResult
  mergeWork: ActionResult
  openPullRequest: ActionResult & { url: string }
  evidence: Evidence
  transcript: TranscriptPage
  findInTranscript: TranscriptMatches
  report: Report
  replyFor: string
  searchHistory: HistoryPage
  historyChoices: HistoryChoices
  pastFindings: PastFindings | null
  leftOut: LeftOut
  insights: Insights
  insightsMarkdown: string
  keptAudit: SessionAudit | null
  issueChoices: IssueChoice[]
  findIssue: IssueChoice | null
  configFaults: ConfigFault[]
  testHeartbeat: Diagnosis
  choosePath: string | null
  hostKey: HostKeyOffer
  readConfig: { path: string; written: ConfigText }
  test: Diagnosis
  gateStatus: GateStatus
  traceStops: StopTraces
  planGates: GatePlan
  applyGates: GateOutcome
  planVerify: VerifyPlan
  verifyProgress: VerifyProgress | null
  view: View
  /** The file written, or null if the user cancelled. */
  exportReport: string | null
  exportInsights: string | null
  exportDiagnostics: string | null
  hasSecret: boolean
  testNotification: Diagnosis
  doctor: Diagnosis[]
  installCommand: Diagnosis
}

export type RequestName = keyof typeof requests
export type Request<Name extends RequestName> = z.infer<(typeof requests)[Name]>
export type Reply<Name extends RequestName> = Name extends keyof Replies ? Replies[Name] : void

export type Handlers<Names extends RequestName> = {
  [Name in Names]: (request: Request<Name>) => Reply<Name> | Promise<Reply<Name>>
}

/** All that a window draws from. */
export interface View {
  snapshot: Snapshot
  settings: Config['app']
}

/** Sent to a window, and only while it is on screen. */
export interface Pushes {
  /** A `View` as JSON. As an object it is copied field by field three times, which for a large fleet takes several frames. */
  view: string
  page: Page
  shown: boolean
}

/** What the preload script exposes as `window.vantage`. A failed request rejects with a message meant for the user. */
export interface Bridge {
  request<Name extends RequestName>(name: Name, request: Request<Name>): Promise<Reply<Name>>
  /** For a large reply: text crosses the bridge several times faster than objects do. */
  requestJson<Name extends RequestName>(name: Name, request: Request<Name>): Promise<string>
  on<Name extends keyof Pushes>(name: Name, listener: (value: Pushes[Name]) => void): () => void
}
