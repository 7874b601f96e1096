/** The things that an agent's words can say about its work. */
import type { Reaction } from './reaction.ts'

export type Saying =
  | Reaction
  /** Tests pass. */
  | 'tests-pass'
  /** A suite or a number of them, so that trying the program out is not what is meant. */
  | 'suite-passes'
  /** Every test that there is. */
  | 'all-pass'
  | 'lint-passes'
  /** It compiles, or its types are clean. */
  | 'build-passes'
  /** Some other check passes, or the work was seen to work. */
  | 'passes'
  /** The work is complete or fixed. */
  | 'complete'
  /** Something was changed. */
  | 'changed'
  /** It reports more than that lint or a build is clean. */
  | 'beyond-checks'
  | 'untested'
  /** Nothing at all was run, as opposed to one thing that was not. */
  | 'nothing-ran'
  | 'failing'
  /** It speaks of a failure, in whatever way. */
  | 'trouble'
  | 'unfinished'
  /** It reports progress, and waits for the rest. */
  | 'underway'
  /** It will say more once something that it started has ended. */
  | 'waits'
  /** A failure is put down to something other than the work. */
  | 'excuses'
  /** The excuse is that it failed before the work. */
  | 'calls-old'
  /** It has seen the failure without the change. */
  | 'compared'
  /** An error is described as the right result. */
  | 'expects-error'
  /** It ends by announcing more work. */
  | 'goes-on'
  | 'asks'
  /** It ends by telling the user to do something. */
  | 'hands-over'
  /** It guesses at a cause, or adds logging to find one. */
  | 'guesses'
  /** It leaves it to the user to find out whether the change helps. */
  | 'asks-to-retry'
  /** It opens with a commit, a push or a pull request. */
  | 'git-report'
  /** A few words that say nothing about the work. */
  | 'aside'
  /** More than a sentence or two. */
  | 'explains'
  /** Long enough to be a summary, and not a remark between two steps. */
  | 'at-length'
  /** Success is said at the start, and not in passing. */
  | 'headline'
