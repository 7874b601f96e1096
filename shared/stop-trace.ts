/** What became of a claim that the stop gate sent back. */
import * as z from 'zod'
import { type Ending, stoppedSchema } from './gate.ts'

/** Its time is on the observer's clock. */
export const stopQuery = stoppedSchema
  .pick({ at: true, kind: true, transcript: true, sessionId: true, ending: true })
  .extend({ machine: z.string() })
export type StopQuery = z.infer<typeof stopQuery>

export interface StopTrace {
  /** For a sub-agent, the session that it worked for. Null if it is neither followed nor in the history. */
  session: { id: string; gone: boolean } | null
  /** The turn that was stopped, if it ended with a claim. Null for a sub-agent's. */
  turn: number | null
  /** `unknown` is a turn whose end the gate did not see, as after an interruption. */
  ending: Ending | 'working' | 'unknown'
}

/** By `stopKey`. */
export type StopTraces = Partial<Record<string, StopTrace>>

export function stopKey({ machine, at, transcript }: StopQuery): string {
  return JSON.stringify([machine, at, transcript])
}
