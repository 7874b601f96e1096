/** The part of the IPC contract that acts on agents. */
import * as z from 'zod'
import type { ActionResult, EvidencePost, LoggedAction, ReplyDraft, RequestView } from './actions.ts'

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

export const actionRequests = {
  /** The whole of what a waiting agent asks. */
  request: agent.extend({ reveal: z.boolean().optional() }),
  answer: agent.extend({ requestId: id, answer }),
  replyDraft: agent,
  /** With `proof`, the agent's row reads as sent back. */
  reply: agent.extend({ text, pause: id, proof: z.boolean() }),
  /** The command that resumes an ended session with this message. */
  resumeWith: agent.extend({ text }),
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
  reply: ActionResult
  resumeWith: string
  compact: ActionResult
  handOff: string
  previewPost: EvidencePost
  post: ActionResult & { url: string }
  reopen: ActionResult
  actionLog: LoggedAction[]
}
