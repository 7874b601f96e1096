/** What a copy of the CLI does for a Vantage on another machine. Both are the same build, so this is no public format. */
import { createHash } from 'node:crypto'
import * as z from 'zod'
import { gateRequestSchema } from '../../shared/gate.ts'

const claimed = z.object({
  cwd: z.string(),
  /** On this machine's clock. Null for a session with no claim. */
  claimAt: z.number().nullable(),
  /** Of the claim before it, after which the work is this claim's alone. */
  earlierClaimAt: z.number().nullable(),
  startedAt: z.number().nullable(),
  /** The branch of `cwd`, as the agent last recorded it. */
  branch: z.string().nullable(),
  /** Each file that was edited before the claim, by its whole path, with the time of its last edit. Newest first. */
  edits: z.array(z.object({ file: z.string(), at: z.number() })),
  /** When the session ran `git commit`. */
  commitsAt: z.array(z.number()),
  /** The folders of the machine's other sessions, in which the repository of a removed worktree may be found. */
  otherFolders: z.array(z.string()),
  /** The commands of the claim's Done when. */
  doneWhen: z.array(z.string()),
})
export type Claimed = z.infer<typeof claimed>

export const remoteCallSchema = z.discriminatedUnion('task', [
  z.object({ task: z.literal('gate-status') }),
  z.object({ task: z.literal('gate-plan'), request: gateRequestSchema }),
  z.object({ task: z.literal('gate-apply'), request: gateRequestSchema, id: z.string() }),
  claimed.extend({ task: z.literal('verify-plan') }),
  claimed.extend({
    task: z.literal('verify'),
    id: z.string(),
    timeout: z.number().nullable(),
    withoutChange: z.boolean().optional(),
  }),
])
export type RemoteCall = z.infer<typeof remoteCallSchema>

/** The call travels in this variable, which no process list shows. */
export const remoteCallVariable = 'VANTAGE_REMOTE_CALL'

/** What was shown is no longer what would be done. Nothing was done. */
export class Outdated extends Error {}

export function planId(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16)
}
