/** The plan and the result of a run, as another machine sends them. Apart from their wording, which the stop gate loads. */
import * as z from 'zod'
import { checkKinds } from './proof.ts'
import { withoutChangeReasons } from './without-change.ts'

export const verifyStepSchema = z.object({
  stage: z.enum(['setup', 'checks', 'done-when', 'teardown']),
  /** From the top of the repository, which is `.`. */
  folder: z.string(),
  command: z.string(),
  /** It is the Done when of the user's prompt, whether or not it is also one of the project's checks. */
  fromPrompt: z.boolean().optional(),
})

export const verifyPlanSchema = z.object({
  /** Stands for the tree and the commands. A run is refused unless they are still those. */
  id: z.string(),
  root: z.string(),
  tree: z.string(),
  /** Null for the working tree. Otherwise the commit or stash that holds the work. */
  commit: z.string().nullable(),
  steps: z.array(verifyStepSchema),
  /** Files that were changed after the claim. */
  changed: z.array(z.string()),
  /** Source files that were written during the session, and that git does not track. */
  untracked: z.array(z.string()),
  /** Files that the claim changed in another worktree or repository. */
  lacks: z.array(z.string()),
  notes: z.array(z.string()),
})

const withoutChangeSchema = z.object({
  result: z.enum(['failed', 'passed', 'inconclusive']),
  reason: z.enum(withoutChangeReasons),
  why: z.string(),
  tests: z.array(z.string()),
  base: z.object({ commit: z.string(), why: z.string() }).nullable(),
})

export const verifyRunSchema = verifyPlanSchema.omit({ id: true, steps: true }).extend({
  /** On the machine's own clock. */
  at: z.number(),
  checks: z.array(z.string()),
  /** The checks that were started, in order, then the Done when's commands that bear on `result`. The last gave `failure`. */
  ran: z.array(verifyStepSchema.extend({ proves: z.array(z.enum(checkKinds)) })),
  /** `unfinished` means that the checks gave no answer, as when the set-up failed, or a check was killed or ran out of time. */
  result: z.enum(['passed', 'failed', 'unfinished']),
  failure: z.string().nullable(),
  /** The commands of the Done when that gave an answer. Absent if there was none to run. */
  doneWhen: z.array(z.object({ command: z.string(), result: z.enum(['passed', 'failed']) })).optional(),
  /** Absent unless it was asked for. It has no bearing on `result`. */
  withoutChange: withoutChangeSchema.optional(),
})
