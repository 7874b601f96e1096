/** The opt-in gates, as the app and `vantage gate status` show them. */
import * as z from 'zod'
import { agentKinds, verdicts } from './vocabulary.ts'
import { counted } from './wording.ts'

const kind = z.enum(agentKinds)
const run = z.object({
  at: z.number(),
  gate: z.enum(['stop', 'commit']),
  /** Null for a commit: git does not say who asked for it. */
  kind: kind.nullable(),
  reason: z.string(),
})
export const stoppedSchema = run.extend({
  cwd: z.string(),
  /** Of the session or sub-agent that the stop gate sent back. */
  transcript: z.string().optional(),
  /** For a sub-agent, its parent's. */
  sessionId: z.string().optional(),
  /** The verdict with which the gate then let that turn end. Absent until it has. */
  ending: z.enum([...verdicts, 'no-claim']).optional(),
})

export type Stopped = z.infer<typeof stoppedSchema>
export type Ending = NonNullable<Stopped['ending']>
/** A run in which the gate could not judge, and so did not block. */
export type LetThrough = z.infer<typeof run>

/** The hooks that tell an agent something, and block nothing. Each is also a field of a request and of an agent's status. */
export const briefings = ['verdicts', 'recall'] as const
export type Briefing = (typeof briefings)[number]

export const gateStatusSchema = z.object({
  /** The agents that have a folder on the machine. */
  agents: z.array(
    z.object({
      kind,
      label: z.string(),
      /** A `failing` gate is installed and lets everything through. The note says why. */
      stopGate: z.enum(['installed', 'failing', 'absent']),
      /** When the agent last ran the stop gate, which is the only proof that it does. */
      lastRanAt: z.number().nullable(),
      /** The agent's work that a stop gate can't cover. */
      uncovered: z.string().optional(),
      skill: z.boolean(),
      /** Whether it has the hook for answering outside tmux. Null for an agent that takes none. */
      answers: z.boolean().nullable(),
      /** Whether a parent is told of its sub-agent's unproven edits. Null for an agent that has no route for it. */
      verdicts: z.boolean().nullable().optional(),
      /** Whether it is given the user's prompts again after a compaction. Null likewise. */
      recall: z.boolean().nullable().optional(),
      note: z.string().nullable(),
    }),
  ),
  /** The working trees in which the commit gate is in force. */
  repositories: z.array(z.string()),
  /** Those that were given it, and in which it is not. */
  ungated: z.array(z.object({ root: z.string(), reason: z.string() })),
  /** Newest first, as is `letThrough`. */
  stopped: z.array(stoppedSchema),
  letThrough: z.array(run),
  /** Of the Vantage that the hooks run. */
  version: z.string().nullable(),
  /** Installing again would bring the gates to the version that reports this. */
  outdated: z.boolean(),
  warnings: z.array(z.object({ text: z.string(), fix: z.string() })),
})
export type GateStatus = z.infer<typeof gateStatusSchema>

export const gateRequestSchema = z.object({
  action: z.enum(['install', 'uninstall']),
  kinds: z.array(kind).optional(),
  /** A folder on that machine, from its home. */
  repository: z.string().min(1).max(4096).optional(),
  /** Whether to have the hook through which a dialog is answered outside tmux. Left out, it stays as it is. */
  answers: z.boolean().optional(),
  /** Whether to tell a parent of its sub-agent's unproven edits. Left out, it is as last chosen, and at first on. */
  verdicts: z.boolean().optional(),
  /** Whether to give the user's prompts back after a compaction. Left out, likewise. */
  recall: z.boolean().optional(),
})
export type GateRequest = z.infer<typeof gateRequestSchema>

/** One file that installing or removing the gates would change. */
const change = z.object({
  path: z.string(),
  action: z.enum(['create', 'change', 'remove']),
  /** Only the lines that differ, so that the user's other settings are not shown. */
  diff: z.string(),
})
export type GateChange = z.infer<typeof change>

/** `id` stands for the changes, which are made only if they are still those. `notes` is what the user must still do. */
export const gatePlanSchema = z.object({
  id: z.string(),
  changes: z.array(change),
  notes: z.array(z.string()),
  /** Which agents get each of the `briefings`, in words. */
  briefings: z.array(z.string()).optional(),
  /** Whether any agent that was asked for has each of them afterwards. */
  chosen: z.record(z.enum(briefings), z.boolean()),
})
export type GatePlan = z.infer<typeof gatePlanSchema>

/** A gate was given work that it must stop. `failure` is null if it blocked. */
const selfTest = z.object({ subject: z.string(), failure: z.string().nullable() })
export type SelfTest = z.infer<typeof selfTest>

export const gateOutcomeSchema = z.object({ files: z.int(), selfTests: z.array(selfTest), notes: z.array(z.string()) })
export type GateOutcome = z.infer<typeof gateOutcomeSchema>

export function outcomeText(action: GateRequest['action'], { files }: Pick<GateOutcome, 'files'>): string {
  if (files === 0) return action === 'install' ? 'The gates are installed already.' : 'There are no gates to remove.'
  return `${action === 'install' ? 'Installed' : 'Removed'}: ${counted(files, 'file')} changed.`
}
