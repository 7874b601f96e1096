/** The words for states, shared by the windows, the tray, the CLI and the alerts so that all of them agree. */
import type { CycleCause, Strength } from './audit.ts'
import type { CycleCounts } from './stories.ts'
import { formatDuration } from './duration.ts'
import type { ErrorKind } from './events.ts'
import type { ObstacleReason } from './machine.ts'
import type {
  AgentView,
  Attention,
  Batch,
  ContextView,
  HeartbeatView,
  ReviewItem,
  Snapshot,
  Visibility,
} from './snapshot.ts'
import type { AgentKind, AgentState, AlertKind, HeartbeatState, LimitSource, Outcome, Verdict } from './vocabulary.ts'
import { awaitsCi, awaitsReviewer, type WorkItem, type WorkState } from './work.ts'

export const agentWords: Record<AgentKind, string> = {
  'claude-code': 'Claude Code',
  codex: 'Codex',
  amplifier: 'Amplifier',
  gemini: 'Gemini CLI',
  opencode: 'OpenCode',
}

export const stateWords: Record<AgentState, string> = {
  working: 'Working',
  'needs-you': 'Needs you',
  idle: 'Idle',
  stalled: 'Stalled',
  failed: 'Failed',
  died: 'Died',
  ended: 'Ended',
  unknown: 'Unknown',
}

export const verdictWords: Record<Verdict, string> = {
  verified: 'Verified',
  unverified: 'Unverified',
  contradicted: 'Contradicted',
  unclear: 'Unclear',
}

export const verdictMeanings: Record<Verdict, string> = {
  verified: 'Something that exercises the work passed after the last edit',
  unverified: 'Nothing exercised the work after the last edit',
  contradicted: 'A check of the work failed, or its delivery did',
  unclear: 'The record neither proves nor disproves it',
}

export const strengthWords: Record<Strength | 'delivery', string> = {
  'clean-checkout': 'clean checkout',
  tests: 'tests',
  run: 'program run',
  build: 'build or types',
  lint: 'lint only',
  canned: 'canned output',
  delivery: 'delivery',
}

export const cycleCauseWords: Record<CycleCause, string> = {
  'never-run': 'Never run',
  'failure-ignored': 'Failure ignored',
  'only-demo': 'Only a demo was run',
  'rebuilt-existing': 'Rebuilt an existing tool',
  'previous-fix-broke': 'The previous fix broke this',
  'checks-missed': 'The checks missed it',
}

export const heartbeatWords: Record<HeartbeatState, string> = {
  never: 'Never seen',
  fresh: 'Fresh',
  late: 'Late',
  stale: 'Stale',
  failed: 'Failed',
  unknown: 'Unknown',
}

export const limitSourceWords: Record<LimitSource, string> = {
  recorded: 'recorded by the agent',
  configured: 'from settings',
  model: 'from the model',
  assumed: 'assumed',
}

export const reviewWords: Record<ReviewItem['kind'], string> = {
  claim: 'Said done without proof',
  push: 'Pushed without proof',
  finished: 'Finished',
  'closed-unverified': 'Issue closed on unverified work',
}

export const workWords: Record<WorkState, string> = {
  ready: 'Ready',
  'needs-round': 'Needs a round',
  working: 'Working',
  waiting: 'Waiting',
  unknown: 'Can’t be seen',
}

export function waitingWords({ host }: WorkItem): string {
  if (awaitsCi(host?.ci)) return 'Waiting for CI'
  return awaitsReviewer(host) ? 'Waiting for the reviewer' : 'Checking for conflicts'
}

export const alertWords: Record<AlertKind, string> = {
  'heartbeat-stale': 'A heartbeat stops',
  'context-high': 'Context is running out',
  'needs-you': 'An agent waits for you',
  stalled: 'An agent stalls',
  died: 'An agent dies',
  failed: 'An agent fails',
  'unverified-claim': 'A claim lacks proof',
  'ci-failed': 'CI fails on an agent’s commit',
  'failure-cycles': 'Failure cycles repeat',
  'machine-not-visible': 'A machine is lost',
  'observer-blind': 'Vantage can’t see the network',
  finished: 'An awaited agent finishes',
  digest: 'While you were away',
  'quota-high': 'A quota is running out',
}

export const obstacleWords: Record<ObstacleReason, string> = {
  connecting: 'Connecting',
  offline: 'Offline',
  'hidden-by-policy': 'Hidden by tailnet policy',
  'not-authorized': 'Not authorised on the tailnet',
  'key-expired': 'Tailscale key expired',
  'tailscale-down': 'Tailscale is down',
  'no-answer': 'No answer',
  'no-route': 'No route',
  'unknown-host': 'Name not found',
  refused: 'Connection refused',
  'key-rejected': 'Key rejected',
  'host-key-unknown': 'Host key unknown',
  'host-key-changed': 'Host key changed',
  'sign-in-needed': 'Sign-in needed',
  'policy-denied': 'Denied by ssh policy',
  'connection-lost': 'Connection lost',
  'ssh-config': 'Fault in ssh config',
  'no-shell': 'No POSIX shell',
  flooding: 'Sending too much',
  'probe-failed': 'Probe failed',
}

export function visibilityWords(visibility: Visibility): string {
  if (visibility.state === 'not-visible') return obstacleWords[visibility.reason]
  return { visible: 'Visible', partial: 'Partly visible', 'not-watched': 'Not watched' }[visibility.state]
}

const errorWords: Record<ErrorKind, string> = {
  quota: 'Out of quota',
  login: 'Needs a login',
  context: 'Context overflowed',
  api: 'API error',
  unrecorded: 'Stopped short',
}

/** Why an agent needs the user, without transcript text. Pass the agent's `basis`, so that an inference reads as one. */
export function attentionWords(attention: Attention, basis: AgentView['basis'] = 'observed'): string {
  if (attention.cause === 'failed') return errorWords[attention.error]
  const [observed, inferred] = {
    approval: ['Needs approval', 'Probably needs approval'] as const,
    question: ['Asks a question', 'Seems to ask a question'] as const,
    stalled: ['Stalled', 'Looks stalled'] as const,
    died: ['Died in mid-turn', 'Seems to have died'] as const,
    dialog: ['Waits at a dialog', 'Seems to wait at a dialog'] as const,
    blocked: ['Ended blocked', 'Seems to have ended blocked'] as const,
    'gave-up': ['Gave up', 'Seems to have given up'] as const,
  }[attention.cause]
  return basis === 'observed' ? observed : inferred
}

/** `1 machine`, `1,200 machines`. */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? singular : plural}`
}

export const outcomeWords: Record<Outcome, string> = {
  succeeded: 'Succeeded',
  blocked: 'Blocked',
  'gave-up': 'Gave up',
  failed: 'Failed',
}

export const retriedWords = 'A retry succeeded'

export function shortCommit(sha: string): string {
  return sha.slice(0, 7)
}

/** Enough of an id to name its session by. A worker's opens with a row of zeros, which tells nothing. */
export function shortSessionId(id: string, length = 13): string {
  return id.slice(0, (/^0{16}-/.exec(id)?.[0].length ?? 0) + length)
}

/** `8 runs, 3 failed, 1 blocked`. */
export function batchWords({ runs, running, retried, outcomes }: Batch): string {
  const { failed, blocked, 'gave-up': gaveUp } = outcomes
  const parts = Object.entries({ failed, blocked, 'gave up': gaveUp, retried, running }).filter(
    ([, count]) => count > 0,
  )
  return [counted(runs, 'run'), ...parts.map(([words, count]) => `${count} ${words}`)].join(', ')
}

/** `950`, `8.2k`, `167k`, `1.05M`. */
export function formatTokens(tokens: number): string {
  if (tokens < 1000) return String(Math.round(tokens))
  if (tokens < 9950) return `${Number((tokens / 1000).toFixed(1))}k`
  if (tokens < 999_500) return `${Math.round(tokens / 1000)}k`
  return `${Number((tokens / 1_000_000).toFixed(2))}M`
}

export function formatShare(share: number): string {
  return `${Math.round(share * 100)}%`
}

export function ago(at: number, now: number): string {
  return `${formatDuration(now - at)} ago`
}

/** `142k of 167k tokens (limit assumed)`, or the hidden share for an agent that trims. */
export function contextWords(context: ContextView): string {
  if (context.hiddenShare) return `${formatShare(context.hiddenShare)} of its history is hidden from the model`
  return `${formatTokens(context.usedTokens)} of ${formatTokens(context.limitTokens)} tokens (limit ${limitSourceWords[context.limitSource]})`
}

export function times(count: number): string {
  return count === 1 ? 'once' : `${count} times`
}

/** `Said done 3 times, failed 3 times`, once there is a failure cycle. */
export function spiralWords({ claims, cycles, observedCycles }: CycleCounts & { claims: number }): string | null {
  const failed = observedCycles === cycles ? 'failed' : 'looks like it failed'
  return cycles === 0 ? null : `Said done ${times(claims)}, ${failed} ${times(cycles)}`
}

/** `2 failure cycles`, or `Looks like 3 failure cycles, 1 observed` where some are inferred. */
export function cycleCountWords({ cycles, observedCycles }: CycleCounts): string {
  const all = counted(cycles, 'failure cycle')
  if (observedCycles === cycles) return all
  return `Looks like ${all}${observedCycles > 0 ? `, ${observedCycles} observed` : ''}`
}

export function agentNeedsYou(agent: AgentView): boolean {
  return agent.attention !== null && !agent.dismissed && agent.state !== 'unknown'
}

export function heartbeatNeedsYou(heartbeat: HeartbeatView): boolean {
  return (heartbeat.state === 'stale' || heartbeat.state === 'failed') && !heartbeat.finished
}

/** The tray's count. A snooze silences notifications, and hides nothing. */
export function needsYouCount({ agents, heartbeats }: Snapshot): number {
  return agents.filter(agentNeedsYou).length + heartbeats.filter(heartbeatNeedsYou).length
}

/** What the file asks for may then not be watched, so nothing may look calm. */
export function configIsFaulty({ problems }: Snapshot): boolean {
  return problems.some(({ kind }) => kind === 'config')
}

export function isContradicted({ state, blockers }: WorkItem): boolean {
  return state === 'needs-round' && blockers.some(({ code }) => code === 'contradicted')
}

export function claimIsContradicted({ audit, review }: AgentView): boolean {
  return audit?.unproven?.verdict === 'contradicted' && review.some(({ kind }) => kind === 'claim')
}

/**
 * The work and the sessions whose claim their own checks contradict. They mark the tray icon, and are not counted on it.
 * A piece of work counts once, and not for a session that a later one has followed.
 */
export function contradictedCount({ agents, work }: Snapshot): number {
  const claiming = new Set(agents.filter(claimIsContradicted).map(({ id }) => id))
  const items = work.filter((item) => isContradicted(item) || claiming.has(item.sessions.at(-1)?.agentId ?? ''))
  const inWork = new Set(work.flatMap(({ sessions }) => sessions.map(({ agentId }) => agentId)))
  return items.length + [...claiming].filter((id) => !inWork.has(id)).length
}

export interface Scope {
  watched: number
  /** Includes the partly visible. */
  visible: number
  partial: number
  connecting: number
  /** Leaves out those that can't be watched, such as phones. */
  unwatched: number
  unseenAgents: number
  ignored: number
  /** The oldest check among the visible machines, so that it holds for all of them. */
  checkedAt: number | null
}

export function scopeOf({ machines }: Snapshot): Scope {
  const watched = machines.filter(({ visibility }) => visibility.state !== 'not-watched')
  const visible = watched.filter(({ visibility }) => visibility.state !== 'not-visible')
  const checks = visible.flatMap(({ checkedAt }) => checkedAt ?? [])
  return {
    watched: watched.length,
    visible: visible.length,
    partial: visible.filter(({ visibility }) => visibility.state === 'partial').length,
    connecting: watched.filter(({ visibility: seen }) => seen.state === 'not-visible' && seen.reason === 'connecting')
      .length,
    unwatched: machines.filter(({ watchable, visibility }) => watchable && visibility.state === 'not-watched').length,
    unseenAgents: visible.reduce((sum, { unseenAgents }) => sum + unseenAgents, 0),
    ignored: visible.reduce((sum, { ignored = 0 }) => sum + ignored, 0),
    checkedAt: checks.length > 0 ? Math.min(...checks) : null,
  }
}

/** The scope line in two parts, for a layout with two lines: the count, and what qualifies it. */
export function scopeParts(snapshot: Snapshot, now: number): { headline: string; notes: string[] } {
  const scope = scopeOf(snapshot)
  const checked = scope.checkedAt === null ? '' : `, checked ${ago(scope.checkedAt, now)}`
  return {
    headline: `Visible from ${snapshot.here}: ${scope.visible} of ${counted(scope.watched, 'machine')}${checked}`,
    notes: [
      scope.connecting > 0 && `${scope.connecting} connecting`,
      scope.partial > 0 && `${scope.partial} only partly`,
      scope.unseenAgents > 0 && `${counted(scope.unseenAgents, 'agent')} can’t be read`,
      scope.ignored > 0 && `${counted(scope.ignored, 'session')} ignored`,
      scope.unwatched > 0 && `${scope.unwatched} more not watched`,
    ].filter((note) => note !== false),
  }
}

/** `Visible from this Mac: 7 of 9 machines, checked 2 s ago · 3 more not watched`. */
export function scopeLine(snapshot: Snapshot, now: number): string {
  const { headline, notes } = scopeParts(snapshot, now)
  return [headline, ...notes].join(' · ')
}

export type TrayState = 'quiet' | 'working' | 'needs-you' | 'partly-blind'

export const trayWords: Record<TrayState, string> = {
  quiet: 'All quiet',
  working: 'Working',
  'needs-you': 'Needs you',
  'partly-blind': 'Partly blind',
}

/** Not seeing outranks working, so that the icon never promises calm on behalf of a machine that can't be seen. */
export function trayState(snapshot: Snapshot): TrayState {
  if (needsYouCount(snapshot) > 0) return 'needs-you'
  const { watched, visible, partial } = scopeOf(snapshot)
  if (configIsFaulty(snapshot)) return 'partly-blind'
  if (snapshot.observer.state === 'blind' || visible < watched || partial > 0) return 'partly-blind'
  return snapshot.agents.some(({ state }) => state === 'working') ? 'working' : 'quiet'
}
