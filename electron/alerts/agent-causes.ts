/** Which of the causes that notify hold for one agent. */
import type { SentBack } from '../../shared/actions.ts'
import { formatDuration, hour, minute } from '../../shared/duration.ts'
import { unreachable } from '../../shared/exhaustive.ts'
import type {
  AgentView,
  Attention,
  AuditSummary,
  Batch,
  ContextView,
  MachineView,
  Observer,
  Snapshot,
} from '../../shared/snapshot.ts'
import { withoutMarkdown } from '../../shared/markdown.ts'
import { type AlertKind, lacksProof, type Verdict } from '../../shared/vocabulary.ts'
import { attentionWords, contextWords, formatShare, spiralWords, verdictMeanings } from '../../shared/wording.ts'
import { isLive } from '../status/agent-view.ts'
import { isLeftQuestion } from '../status/worker.ts'
import { inBatch } from './batches.ts'
import { type Cause, type Group, laterOf, type Rules, timeWords, words } from './cause.ts'
import { claimCiCause } from './ci-causes.ts'
import { sentBackNotice } from './sent-back.ts'

export interface AgentOptions {
  snapshot: Snapshot
  rules: Rules
  machine: MachineView
  batch: Batch | undefined
  /** When watching this machine began. Findings from before it are not news. */
  watchedSince: number
  /** When the machine's clock was last set, which makes earlier events look older than they are. */
  clockSetAt: number
  /** When the machine may have slept, which only the observer's own is known to do. */
  asleep: Observer['away']
  /** When its request was seen to take the place of another, if nothing that it wrote gives that time. */
  askedAt: number
  seenAlive: boolean
  /** Its issue was seen open, so that its closing is news. */
  seenOpen: boolean
  /** When the previous run of Vantage last looked. It has had its say on what ended before. */
  lastRunAt: number
  /** When it finished, if the user asked to hear of that. */
  finishedAt: number | null
}

export function agentCauses(agent: AgentView, options: AgentOptions): Cause[] {
  const { attention, context, audit } = agent
  const newsSince = Math.max(options.watchedSince, options.lastRunAt - 5 * minute)
  const ofClaim = agent.sentBack
    ? sentBackCause(agent, agent.sentBack, options)
    : audit && claimCause(agent, audit, options)
  return [
    attention && !agent.dismissed ? attentionCause(agent, attention, options) : null,
    ...(context && isLive(agent) ? contextCauses(agent, context, options) : []),
    ofClaim && (claimCiCause(agent, options.snapshot) ?? ofClaim),
    audit && cyclesCause(agent, audit, options),
    closedIssueCause(agent, options),
    finishCause(agent, options),
  ].flatMap((cause) => (cause ? inBatch(cause, agent, options.batch, options.rules, newsSince) : []))
}

function place(agent: AgentView): string {
  return `${agent.project} on ${agent.machine}`
}

function about(agent: AgentView, kind: AlertKind, since: number, occasion: string | null): Omit<Cause, 'words'> {
  const issueUrl = agent.issue?.certain ? agent.issue.url : null
  const subject = { type: 'agent', id: agent.id } as const
  return { key: `${kind}:${agent.id}`, kind, subject, machine: agent.machine, occasion, since, dueAt: since, issueUrl }
}

function attentionCause(agent: AgentView, attention: Attention, options: AgentOptions): Cause | null {
  const { snapshot, rules, machine } = options
  const { key, since, detail } = attention
  const title = `${place(agent)}: ${attentionWords(attention, agent.basis)}`
  switch (attention.cause) {
    case 'approval':
    case 'question':
    case 'dialog':
      return {
        ...about(agent, 'needs-you', since, key),
        dueAt: Math.max(laterOf(since, options.clockSetAt, snapshot.at), options.askedAt) + rules.waitingAfter,
        bySilence: true,
        remindAfter: rules.remindAfter > rules.waitingAfter ? rules.remindAfter - rules.waitingAfter : undefined,
        words: () => words(title, `${agent.label} has waited ${formatDuration(snapshot.at - since)}.`, detail),
      }
    case 'blocked':
    case 'gave-up':
      return {
        ...about(agent, agent.batch ? 'failed' : 'stalled', since, key),
        ...(isLeftQuestion(attention) && { key: `needs-you:${agent.id}` }),
        words: () => words(title, `${agent.label} stopped before the work was done.`, detail),
      }
    case 'stalled':
      return {
        ...about(agent, 'stalled', since, key),
        dueAt: stallDueAt(agent, since, options),
        bySilence: true,
        words: () => words(title, `${agent.label} is making no progress.`, detail),
      }
    case 'died': {
      // A death is dated by the last thing written, which can be long before it.
      if (!options.seenAlive && since < options.watchedSince) return null
      const rebooted = machine.rebootedAt !== null && machine.rebootedAt >= since
      const why = rebooted ? `${machine.name} rebooted` : 'its process is gone'
      return {
        ...about(agent, 'died', since, key),
        dueAt: -Infinity,
        group: {
          key: `died:${machine.name}:${rebooted ? machine.rebootedAt : ''}`,
          joinFor: rebooted ? 5 * minute : 0,
          member: agent.project,
          title: (count) => `${count} agents died on ${machine.name}${rebooted ? ', which rebooted' : ''}`,
        },
        words: () => words(title, `${agent.label} stopped in mid-turn: ${why}.`, detail),
      }
    }
    case 'failed': {
      const reset =
        attention.resetsAt === null ? '' : ` The quota resets ${timeWords(attention.resetsAt, snapshot.at)}.`
      return {
        ...about(agent, 'failed', since, key),
        key: `failed:${attention.error}:${agent.id}`,
        dueAt: -Infinity,
        damping: 10 * minute,
        group: failureGroup(agent, attention, reset),
        words: () => words(title, `${agent.label} stopped on an error.${reset}`, detail),
      }
    }
    default:
      return unreachable(attention)
  }
}

/** Time in which this machine slept, or that a clock skipped, is not time without progress. */
function stallDueAt(agent: AgentView, since: number, { asleep, clockSetAt }: AgentOptions): number {
  const allowed = Math.max(0, since - agent.lastActivityAt)
  const slept = asleep && since > asleep.from && agent.lastActivityAt < asleep.to ? asleep : null
  const afterSleep = slept ? Math.min(since + slept.to - slept.from, slept.to + allowed) : since
  return Math.max(afterSleep, clockSetAt + allowed)
}

function failureGroup(agent: AgentView, failure: Attention & { cause: 'failed' }, reset: string): Group | undefined {
  if (failure.error === 'context' || failure.error === 'unrecorded') return undefined
  // A login is per machine. A quota is per account, which the hour of its reset tells apart.
  const scope = { login: agent.machine, quota: Math.round((failure.resetsAt ?? 0) / hour), api: '' }[failure.error]
  return {
    key: `failed:${agent.kind}:${failure.error}:${scope}`,
    joinFor: failure.error === 'api' ? 5 * minute : 30 * minute,
    member: place(agent),
    title: (count) => `${count} ${agent.label} agents: ${attentionWords(failure)}${reset && `.${reset}`}`,
  }
}

function contextCauses(agent: AgentView, context: ContextView, { rules }: AgentOptions): Cause[] {
  const { pressure, userWordsDropped, overflowing, timeLeft, churning, hiddenShare } = context
  const critical = userWordsDropped || overflowing
  if (!critical && pressure < Math.min(rules.contextRearm, rules.contextHigh)) return []
  const base: Omit<Cause, 'words'> = {
    ...about(agent, 'context-high', agent.lastActivityAt, null),
    origin: `turn ${agent.audit?.turns}`,
    atMostEvery: rules.contextEvery,
    group: { key: `context:${agent.id}`, joinFor: 0, member: place(agent), title: null },
  }
  const details = (): string =>
    [
      `${agent.label}: ${contextWords(context)}.`,
      timeLeft !== null && `About ${formatDuration(timeLeft)} left at the recent rate.`,
      churning && 'It compacts so often that requirements are probably being lost.',
    ]
      .filter(Boolean)
      .join(' ')
  const level = `Context ${context.limitSource === 'assumed' ? 'may be ' : ''}at ${formatShare(pressure)}`
  const worse = overflowing ? 'Context is about to overflow' : 'Your own words have dropped out of its context'
  const high: Cause = {
    ...base,
    routine: !critical,
    dueAt: pressure >= rules.contextHigh ? -Infinity : Infinity,
    words: () => words(`${place(agent)}: ${hiddenShare ? 'Context is mostly hidden' : level}`, details()),
  }
  if (!critical) return [high]
  const key = `context-critical:${agent.id}`
  return [{ ...base, key, dueAt: -Infinity, words: () => words(`${place(agent)}: ${worse}`, details()) }, high]
}

/** The occasion is the turn, so there is one banner until the user replies. */
function claimCause(agent: AgentView, audit: AuditSummary, options: AgentOptions): Cause | null {
  const { rules, watchedSince, clockSetAt, snapshot } = options
  const open = (kind: 'claim' | 'push'): boolean =>
    agent.review.some((item) => item.kind === kind && item.at >= watchedSince)
  const { claim: newest } = audit
  const claim = open('claim') && newest && !newest.answered && lacksProof(newest.verdict) ? newest : null
  const push = open('push') ? audit.commits.findLast(({ pushed, turn }) => pushed && turn === audit.turns) : undefined
  const cause = (at: number, title: string, verdict: Verdict, quote: string): Cause => ({
    ...about(agent, 'unverified-claim', at, `turn ${audit.turns}`),
    dueAt: -Infinity,
    words: () => words(`${place(agent)}: ${title}`, `${agent.label}. ${verdictMeanings[verdict]}.`, quote),
  })
  if (claim?.verdict === 'contradicted')
    return cause(
      claim.at,
      'Said done, but its last check failed',
      claim.verdict,
      `“${withoutMarkdown(claim.sentence)}”`,
    )
  if (push) return cause(push.at, 'Pushed without proof', push.pushVerdict ?? push.verdict, push.command)
  if (!claim) return null
  return {
    ...cause(claim.at, 'Said done without proof', claim.verdict, `“${withoutMarkdown(claim.sentence)}”`),
    dueAt: agent.state === 'working' ? Infinity : laterOf(claim.at, clockSetAt, snapshot.at) + rules.claimAfter,
    bySilence: true,
  }
}

function sentBackCause(agent: AgentView, { at, outcome }: SentBack, { watchedSince }: AgentOptions): Cause | null {
  if (outcome === 'waiting' || agent.since < watchedSince) return null
  return {
    ...about(agent, outcome === 'verified' ? 'finished' : 'unverified-claim', agent.since, String(at)),
    key: `sent-back:${agent.id}`,
    dueAt: -Infinity,
    words: () => sentBackNotice(agent, place(agent), outcome),
  }
}

function closedIssueCause(agent: AgentView, { watchedSince, seenOpen }: AgentOptions): Cause | null {
  const item = agent.review.find(({ kind }) => kind === 'closed-unverified')
  const [issue, claim] = [agent.issue, agent.audit?.unproven]
  if (!item || !issue || !claim || (item.at < watchedSince && !seenOpen)) return null
  const title = `${place(agent)}: Issue #${issue.number} was closed on unproven work`
  return {
    ...about(agent, 'unverified-claim', item.at, item.key),
    key: `closed-unverified:${agent.id}`,
    dueAt: -Infinity,
    group: { key: `closed:${issue.url}`, joinFor: hour, member: place(agent), title: () => title },
    words: () =>
      words(title, `${agent.label}. ${verdictMeanings[claim.verdict]}.`, `“${withoutMarkdown(claim.sentence)}”`),
  }
}

function cyclesCause(agent: AgentView, audit: AuditSummary, { rules, watchedSince }: AgentOptions): Cause | null {
  if (audit.cycles < rules.cyclesAt || audit.lastCycleAt === null || audit.lastCycleAt < watchedSince) return null
  const advice = `${agent.label} keeps reporting work as done that then fails. Ask for proof, or start afresh.`
  return {
    ...about(agent, 'failure-cycles', audit.lastCycleAt, 'once'),
    dueAt: -Infinity,
    words: () => words(`${place(agent)}: ${spiralWords(audit)}`, advice),
  }
}

function finishCause(agent: AgentView, { finishedAt }: AgentOptions): Cause | null {
  if (finishedAt === null || (agent.state !== 'idle' && agent.state !== 'ended')) return null
  const claim = agent.audit?.claim
  const proof = claim && !claim.answered ? ` ${verdictMeanings[claim.verdict]}.` : ''
  return {
    ...about(agent, 'finished', finishedAt, String(finishedAt)),
    words: () => words(`${place(agent)}: Finished`, `${agent.label} has finished.${proof}`, agent.activity ?? ''),
  }
}
