/** The part of the IPC contract that acts on agents. */
import * as z from 'zod'
import type { ActionResult, EvidencePost, LoggedAction, ReplyDraft, RequestView } from './actions.ts'
import type { KnownFailure } from './known-failure.ts'
import type { Retried, RoundDraft } from './round.ts'

const id = z.string().min(1).max(4096)
const agent = z.object({ agentId: id })
const text = z.string().max(100_000)
const issue = z.int().positive()
const chosen = z.union([z.object({ options: z.array(z.int().nonnegative()) }), z.object({ text })])
const answer = z.union([
  z.object({ type: z.literal('allow') }),
  z.object({ type: z.literal('deny'), reason: text }),
  z.object({ type: z.literal('choose'), chosen: z.array(chosen) }),
])
const comment = z.object({ path: id, line: z.int().positive(), side: z.enum(['old', 'new']), code: text, text })

export const actionRequests = {
  /** The whole of what a waiting agent asks. */
  request: agent.extend({ reveal: z.boolean().optional() }),
  answer: agent.extend({ requestId: id, answer }),
  replyDraft: agent,
  /** What to offer as a Done when, the likeliest first. There is nothing without a session. */
  knownFailures: z.object({ agentId: id.optional(), workId: id.optional() }),
  /** The same for a message that is being written. */
  pastedFailure: z.object({ text }),
  /** With `proof`, the agent's row reads as sent back. */
  reply: agent.extend({ text, pause: id, proof: z.boolean() }),
  /** The command that resumes an ended session with this message. */
  resumeWith: agent.extend({ text }),
  /** For a work item, the message is drafted from its blockers and these comments, and goes to its newest session. */
  roundDraft: z.union([agent, z.object({ workId: id, comments: z.array(comment) })]),
  /** `agentId` and `pause` are the draft's. `permissions` is the id of one of its choices, if it has any. */
  sendRound: agent.extend({ text, pause: id, permissions: id.optional() }),
  /** Interrupts a working agent. */
  stop: agent,
  /** Resumes each run of a batch that failed or died, with the permissions that it had. Where those were not seen, it gets the choice with this id, or is left. */
  retryFailed: z.object({ agentIds: z.array(id), permissions: id.optional() }),
  compact: agent,
  handOff: agent,
  previewPost: agent,
  /** Refused unless these are still what the preview would show. A guessed issue must be `confirmed`. */
  post: agent.extend({ issue, body: text, confirmed: z.boolean() }),
  reopen: agent.extend({ issue }),
  undismiss: agent.extend({ key: id }),
  actionLog: z.undefined(),
} as const

export interface ActionReplies {
  request: RequestView | null
  answer: ActionResult
  replyDraft: ReplyDraft
  knownFailures: KnownFailure[]
  pastedFailure: KnownFailure | null
  reply: ActionResult
  resumeWith: string
  roundDraft: RoundDraft
  sendRound: ActionResult
  stop: ActionResult
  retryFailed: ActionResult & { runs: Retried[] }
  compact: ActionResult
  handOff: string
  previewPost: EvidencePost
  post: ActionResult & { url: string }
  reopen: ActionResult
  actionLog: LoggedAction[]
}
