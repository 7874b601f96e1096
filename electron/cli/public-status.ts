/** The JSON of `vantage status` and `vantage watch`. Programs depend on it: add fields, never rename or remove one. */
import { type Notice, subjectName } from '../../shared/notice.ts'
import type { AgentView, HeartbeatView, MachineView, QuotaView, Snapshot } from '../../shared/snapshot.ts'
import { publicDoneWhen } from './public-done-when.ts'

function time(at: number | null | undefined): string | null {
  const date = new Date(at ?? NaN)
  return Number.isNaN(date.getTime()) ? null : date.toISOString()
}

function publicMachine({ name, local, visibility, user, os, checked, unseenAgents, ignored = 0 }: MachineView): object {
  const { state, since } = visibility
  const why =
    visibility.state === 'not-visible'
      ? { reason: visibility.reason, detail: visibility.detail, fix: visibility.fix, signInUrl: visibility.signInUrl }
      : visibility.state === 'partial'
        ? { reason: visibility.reason, detail: visibility.gaps.map(({ detail }) => detail).join(' · ') }
        : visibility.state === 'not-watched' && {
            reason: visibility.obstacle?.reason,
            detail: visibility.obstacle?.detail,
          }
  return { name, local, visibility: { state, ...why, since: time(since) }, user, os, checked, unseenAgents, ignored }
}

function publicAgent(agent: AgentView): object {
  const { kind, sessionId, machine, cwd, state, basis, project, branch, title, model, activity, problem, subagents } =
    agent
  const { attention, lastKnown, context, issue, audit } = agent
  const doneWhen = audit?.doneWhen ?? audit?.claim?.doneWhen
  return {
    kind,
    sessionId,
    machine,
    cwd,
    state,
    context: context && {
      usedTokens: context.usedTokens,
      limitTokens: context.limitTokens,
      limitSource: context.limitSource,
      hiddenShare: context.hiddenShare,
      minutesLeft: context.timeLeft && context.timeLeft / 60_000,
    },
    issue: issue && {
      number: issue.number,
      url: issue.url,
      via: issue.via,
      certain: issue.certain,
      title: issue.title,
      state: issue.state,
    },
    basis,
    since: time(agent.since),
    lastActivityAt: time(agent.lastActivityAt),
    project,
    branch,
    title,
    model,
    activity,
    attention: attention && {
      cause: attention.cause,
      detail: attention.detail,
      requestId: attention.requestId ?? null,
      options: attention.options ?? [],
      ...(attention.cause === 'failed' && { error: attention.error, resetsAt: time(attention.resetsAt) }),
    },
    lastKnown: lastKnown && { state: lastKnown.state, at: time(lastKnown.at) },
    problem,
    subagents,
    verdict: audit?.claim?.verdict ?? null,
    doneWhen: doneWhen ? publicDoneWhen(doneWhen) : null,
    failureCycles: audit?.cycles ?? null,
    worktree: agent.worktree,
    outcome: agent.outcome,
    batch: agent.batch?.id ?? null,
    retriedBy: agent.retriedBy ?? null,
  }
}

function publicHeartbeat({ name, machine, state, since, finished, detail, fault, issueUrl }: HeartbeatView): object {
  return {
    name,
    machine,
    state,
    since: time(since),
    finished,
    problem: state === 'unknown' || fault?.reported ? detail : null,
    issueUrl: issueUrl ?? null,
  }
}

function publicQuota({ kind, machine, window, usedShare, resetsAt, seenAt }: QuotaView): object {
  return { kind, machine, window, usedShare, resetsAt: time(resetsAt), seenAt: time(seenAt) }
}

export function publicStatus({ machines, agents, heartbeats, quotas, tailscale, problems }: Snapshot): object {
  return {
    machines: machines.map(publicMachine),
    agents: agents.map(publicAgent),
    heartbeats: heartbeats.map(publicHeartbeat),
    quotas: quotas.map(publicQuota),
    tailscale,
    problems,
  }
}

export function publicAlert({ state, id, kind, subject, title, body, at }: Notice): object {
  return {
    type: 'alert',
    state,
    id,
    kind,
    subject: subjectName(subject),
    title,
    body,
    at: time(at),
  }
}
