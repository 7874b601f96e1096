/** What a copy of the CLI does for a Vantage on another machine. Both are the same build, so this is no public format. */
import { createHash } from 'node:crypto'
import * as z from 'zod'
import { gateRequestSchema } from '../../shared/gate.ts'

const claimed = z.object({
  cwd: z.string(),
  /** On this machine's clock. Null for a session with no claim. */
  claimAt: z.number().nullable(),
  startedAt: z.number().nullable(),
})
export type Claimed = z.infer<typeof claimed>

export const remoteCallSchema = z.discriminatedUnion('task', [
  z.object({ task: z.literal('gate-status') }),
  z.object({ task: z.literal('gate-plan'), request: gateRequestSchema }),
  z.object({ task: z.literal('gate-apply'), request: gateRequestSchema, id: z.string() }),
  claimed.extend({ task: z.literal('verify-plan') }),
  claimed.extend({ task: z.literal('verify'), id: z.string(), timeout: z.number().nullable() }),
])
export type RemoteCall = z.infer<typeof remoteCallSchema>

/** The call travels in this variable, which no process list shows. */
export const remoteCallVariable = 'VANTAGE_REMOTE_CALL'

/** What was shown is no longer what would be done. Nothing was done. */
export class Outdated extends Error {}

export function planId(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16)
}
