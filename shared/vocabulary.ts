/** The public enum values. Programs depend on these: add to them, never rename or remove one. */

export const agentKinds = ['claude-code', 'codex', 'amplifier', 'gemini', 'opencode'] as const
export type AgentKind = (typeof agentKinds)[number]

export const verdicts = ['verified', 'unverified', 'contradicted', 'unclear'] as const
export type Verdict = (typeof verdicts)[number]

export function lacksProof(verdict: Verdict | 'no-edits'): boolean {
  return verdict === 'unverified' || verdict === 'contradicted'
}

export const agentStates = ['working', 'needs-you', 'idle', 'stalled', 'failed', 'died', 'ended', 'unknown'] as const
export type AgentState = (typeof agentStates)[number]

/** How a headless run ended. */
export type Outcome = 'succeeded' | 'blocked' | 'gave-up' | 'failed'

export const heartbeatStates = ['never', 'fresh', 'late', 'stale', 'failed', 'unknown'] as const
export type HeartbeatState = (typeof heartbeatStates)[number]

export const visibilityStates = ['visible', 'partial', 'not-visible', 'not-watched'] as const
export type VisibilityState = (typeof visibilityStates)[number]

export const alertKinds = [
  'heartbeat-stale',
  'context-high',
  'needs-you',
  'stalled',
  'died',
  'failed',
  'unverified-claim',
  'failure-cycles',
  'machine-not-visible',
  'observer-blind',
  'finished',
  'digest',
  'quota-high',
  'ci-failed',
] as const
export type AlertKind = (typeof alertKinds)[number]

/** What insights can be counted by. */
export const groupings = ['repository', 'machine', 'agent', 'model'] as const

export type LimitSource = 'recorded' | 'configured' | 'model' | 'assumed'

/** Whether something was read directly, or concluded from what was read. */
export type Basis = 'observed' | 'inferred'
