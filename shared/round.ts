/** Another round for an agent: a reply if it is live, or a resumed run if it has ended. */
import type { AgentView } from './snapshot.ts'

/** Permissions that the user can give a resumed run whose own were not seen. */
export interface PermissionChoice {
  id: string
  label: string
  /** What the run may then do, in a sentence. */
  detail: string
}

export type RoundRoute =
  /** A `queued` message waits until the agent next looks for one. */
  | { type: 'reply'; queued: boolean }
  | {
      type: 'resume'
      folder: string
      /** Those that it was seen to have, as flags. If null, the user picks one of `choices`, the strictest first. */
      permissions: string | null
      choices: PermissionChoice[]
    }
  /** `why` also says what to do instead. */
  | { type: 'none'; why: string }

export interface RoundDraft {
  /** The session that would get the message. */
  agentId: string
  /** The agent's product name. */
  label: string
  machine: string
  text: string
  /** Where the session stood. The message is not sent once it has gone on from there. */
  pause: string
  route: RoundRoute
}

/** A run of a batch that failed or died, and whose task no later run has done. */
export function isRetriable({ batch, outcome, state, retriedBy }: AgentView): boolean {
  return batch !== null && !retriedBy && state !== 'unknown' && outcome === 'failed'
}

/** What came of one failed run of a batch. */
export interface Retried {
  agentId: string
  resumed: boolean
  note: string
}
