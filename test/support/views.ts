// Made-up parts of a snapshot, for states that are slow or impossible to bring about in a test.
import type { Claim, TimelineItem } from '../../shared/audit.ts'
import type { Evidence } from '../../shared/evidence.ts'
import type { ObstacleReason } from '../../shared/machine.ts'
import type { AgentView, ContextView, HeartbeatView, MachineView, Snapshot } from '../../shared/snapshot.ts'
import { agentKinds, verdicts } from '../../shared/vocabulary.ts'
import { agentWords } from '../../shared/wording.ts'

export const hostile = '<img src=x onerror=alert(1)>\u001b[31m $(touch pwned) `id` "\' \u202egnp.exe'

export const minutesAgo = (minutes: number) => Date.now() - minutes * 60_000
const line = (number: number) => ({ source: '/home/dev/session.jsonl', line: number, offset: number * 100 })
const moment = (number: number) => ({ at: minutesAgo(5), position: line(number), by: null })

export function machineView(name: string, more: Partial<MachineView> = {}): MachineView {
  return {
    name,
    local: false,
    watchable: true,
    visibility: { state: 'visible', since: minutesAgo(90) },
    ssh: `dev@${name}`,
    tailnet: null,
    user: 'dev',
    os: 'Linux',
    checkedAt: Date.now(),
    checked: ['Processes', 'Session folders'],
    unseenAgents: 0,
    rebootedAt: null,
    clockOffset: 0,
    ...more,
  }
}

export function lostMachine(name: string, reason: ObstacleReason, more: { signInUrl?: string } = {}): MachineView {
  const obstacle = { reason, detail: 'ssh gave up.', fix: 'Check that it is awake.', needsPerson: true, ...more }
  return machineView(name, { visibility: { state: 'not-visible', since: minutesAgo(12), ...obstacle } })
}

export function tailnetMachine(
  name: string,
  info: Partial<NonNullable<MachineView['tailnet']>> = {},
  watched = false,
): MachineView {
  const tailnet = {
    id: name,
    dnsName: `${name}.example.ts.net`,
    addresses: [],
    os: 'linux',
    tags: [],
    owner: null,
    mine: true,
    online: true,
    lastSeen: null,
    ...info,
  }
  return machineView(name, {
    tailnet,
    ...(!watched && { visibility: { state: 'not-watched', since: 0, obstacle: null } }),
  })
}

function contextView(pressure: number): ContextView {
  return {
    usedTokens: pressure * 167_000,
    limitTokens: 167_000,
    limitSource: 'model',
    limitWhy: 'where it compacts',
    hiddenShare: null,
    pressure,
    userWordsDropped: false,
    overflowing: false,
    timeLeft: null,
    churning: false,
  }
}

export function agentView(project: string, more: Partial<AgentView> = {}): AgentView {
  const { machine = 'studio', kind = 'claude-code', sessionId = project } = more
  return {
    id: `${machine}/${kind}/${sessionId}`,
    kind,
    label: agentWords[kind],
    sessionId,
    machine,
    cwd: `/home/dev/${project}`,
    project,
    branch: 'main',
    title: null,
    model: null,
    state: 'working',
    basis: 'observed',
    since: minutesAgo(3),
    lastActivityAt: minutesAgo(1),
    activity: 'npm test',
    attention: null,
    dismissed: false,
    lastKnown: null,
    problem: null,
    context: contextView(0.4),
    subagents: { total: 0, working: 0 },
    audit: null,
    review: [],
    issue: null,
    repository: null,
    sharesTreeWith: [],
    attachable: false,
    worktree: null,
    outcome: null,
    batch: null,
    quotas: [],
    ...more,
  }
}

export function waiting(
  detail: string,
  minutes: number,
  cause: 'approval' | 'question' | 'stalled' | 'died' = 'approval',
): Partial<AgentView> {
  return {
    state: cause === 'stalled' || cause === 'died' ? cause : 'needs-you',
    attention: { key: `${cause}:1`, since: minutesAgo(minutes), detail, cause },
  }
}

export function claimed(sentence: string, verdict: Claim['verdict'] = 'unverified', cycles = 0): Partial<AgentView> {
  const check = {
    ...moment(8),
    command: 'npm test',
    strength: 'tests',
    result: verdict === 'contradicted' ? 'failed' : 'passed',
    summary: '12 tests',
  } as const
  const claim = {
    ...moment(12),
    turn: 1,
    sentence,
    attempt: cycles + 1,
    refutedInTurn: null,
    caveats: [],
    answered: false,
    verdict,
    check,
    why: 'Nothing ran after the last edit.',
    lastEdit: { ...moment(10), files: ['src/cart.ts'] },
  }
  const unproven = verdict === 'unverified' || verdict === 'contradicted' ? claim : null
  const audit = {
    claim,
    unproven,
    turns: 1,
    claims: cycles + 1,
    cycles,
    observedCycles: cycles,
    lastCycleAt: null,
    commits: [],
  }
  return {
    state: 'idle',
    audit,
    review: verdict === 'verified' ? [] : [{ key: 'claim:1', kind: 'claim', at: claim.at }],
  }
}

export function issueLink(number: number, certain = true): NonNullable<AgentView['issue']> {
  return {
    number,
    url: `http://127.0.0.1/shop/issues/${number}`,
    via: 'branch',
    why: `branch ${number}-fix`,
    certain,
    title: 'Totals ignore the discount',
    state: 'open',
    pullRequest: null,
  }
}

export function heartbeatView(name: string, state: HeartbeatView['state']): HeartbeatView {
  return {
    name,
    machine: 'studio',
    state,
    since: minutesAgo(6),
    lastBeatAt: minutesAgo(8),
    every: 60_000,
    grace: 30_000,
    detail: '~/beat',
    finished: false,
    facts: [],
  }
}

export function snapshotOf(parts: Partial<Snapshot>): Snapshot {
  return {
    at: Date.now(),
    here: 'this Mac',
    observer: { state: 'seeing', since: 0, reason: null, away: null },
    tailscale: { state: 'running', detail: '', fix: null, apiProblem: null },
    machines: [machineView('studio', { local: true, ssh: null })],
    agents: [],
    heartbeats: [],
    quotas: [],
    problems: [],
    work: [],
    snoozes: [],
    awaited: [],
    digest: null,
    ...parts,
  }
}

/** Thirty machines, one of them lost, with agents in every state. */
export function crowd(count: number): Snapshot {
  const projects = ['checkout', 'billing-api', 'design-system', 'ingest', 'docs', 'search', 'mobile']
  const machines = [
    ...snapshotOf({}).machines,
    lostMachine('anvil', 'no-answer'),
    ...Array.from({ length: 28 }, (_, index) => machineView(`worker-${index + 1}`)),
  ]
  const special = [
    waiting('rm -rf build && npm run deploy', 14),
    waiting('Should refunds keep the original tax rate?', 4, 'question'),
    waiting('No progress for 11 min', 2, 'stalled'),
    claimed('Fixed: totals now include the discount.', 'unverified', 3),
    claimed('All tests pass.', 'contradicted'),
  ]
  const agents = Array.from({ length: count }, (_, index) => {
    const machine = machines[index < special.length ? index * 2 : index % machines.length]!.name
    const usual: Partial<AgentView> =
      machine === 'anvil'
        ? { state: 'unknown', lastKnown: { state: 'working', at: minutesAgo(12) } }
        : index % 4 === 0
          ? claimed('Done.', verdicts[0])
          : {}
    return agentView(projects[index % projects.length]!, {
      machine,
      sessionId: String(index),
      kind: agentKinds[index % agentKinds.length],
      branch: index % 3 ? 'main' : `${index + 40}-fix-totals`,
      issue: index % 3 ? null : issueLink(index + 40, index % 2 === 0),
      context: contextView(((index * 37 + 52) % 100) / 100),
      ...(special[index] ?? usual),
    })
  })
  return snapshotOf({
    machines,
    agents,
    heartbeats: [heartbeatView('foreman', 'stale'), heartbeatView('backup', 'fresh')],
  })
}

export function evidenceOf(agent: AgentView, events = 0): Evidence {
  const kinds = ['prompt', 'edit', 'edit', 'check', 'claim'] as const
  const timeline = Array.from({ length: events }, (_, index): TimelineItem => ({
    ...moment(index + 1),
    kind: kinds[index % 5]!,
    turn: Math.floor(index / 5) + 1,
    label: `event ${index + 1}`,
    outcome: null,
  }))
  const { kind, sessionId, cwd } = agent
  return {
    agent,
    timeline,
    progress: 1,
    process: null,
    files: [],
    recent: [],
    resumeCommand: `claude --resume ${sessionId}`,
    facts: [
      {
        text: 'Its last message',
        quote: agent.activity ?? '',
        basis: 'observed',
        origin: { type: 'row', position: line(12) },
        at: minutesAgo(1),
      },
    ],
    audit: {
      kind,
      sessionId,
      cwd,
      source: line(1).source,
      startedAt: null,
      endedAt: null,
      problem: null,
      turns: [],
      cycles: [],
      delegations: [],
      commits: [],
      patterns: [],
      figures: { turns: events / 5, llmCalls: 0, agentSpawns: 0, compactions: 0, shellCommands: 0 },
      claims: agent.audit?.claim ? [agent.audit.claim] : [],
      pressure: { samples: [], peakTokens: 0, limitTokens: null, peakHiddenShare: null, userWordsDroppedInTurn: null },
    },
  }
}
