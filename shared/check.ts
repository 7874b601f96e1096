/** A run that is set beside a claim, and its place in the session. */
import type { Position } from './events.ts'

/** Something that happened. `by` names the sub-agent that did it, and is null for the session itself. */
export interface Moment {
  at: number
  position: Position
  by: string | null
}

/** From strongest to weakest. `lint` verifies nothing, and `canned` is a demo or a script with fixed output. */
export type Strength = 'clean-checkout' | 'tests' | 'run' | 'build' | 'lint' | 'canned'

/** A proof as it is shown and published: with its place in the transcript, and one word for its strength. */
export interface Check extends Moment {
  command: string
  /** `delivery` is a commit, a push or a pull request that failed. */
  strength: Strength | 'delivery'
  result: 'passed' | 'failed' | 'unreadable'
  /** The line of output, or the exit status, that decided the result. */
  summary: string
}
