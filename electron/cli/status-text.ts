/** A snapshot as tables for a terminal. */
import { isCheckedByHand } from '../../shared/correction.ts'
import { doneWhenWords, isUnmet } from '../../shared/done-when.ts'
import { formatDuration } from '../../shared/duration.ts'
import { oneLine } from '../../shared/excerpt.ts'
import type { AgentView, MachineView, Snapshot } from '../../shared/snapshot.ts'
import type { AgentState, HeartbeatState } from '../../shared/vocabulary.ts'
import {
  agentWords,
  ago,
  attentionWords,
  formatShare,
  heartbeatWords,
  outcomeWords,
  retriedWords,
  scopeLine,
  stateWords,
  verdictWords,
  visibilityWords,
} from '../../shared/wording.ts'
import { cutTo, hanging, lineWidth } from './columns.ts'
import { type Cell, type Style, styled, table, verdictStyles } from './output.ts'
import { shortenerFor } from './session-ids.ts'

/** In the order in which they are listed. */
const stateStyles: Record<AgentState, Style | null> = {
  'needs-you': 'yellow',
  failed: 'red',
  died: 'red',
  stalled: 'yellow',
  working: 'blue',
  idle: null,
  unknown: 'dim',
  ended: 'dim',
}
const heartbeatStyles: Record<HeartbeatState, Style | null> = {
  fresh: null,
  late: 'yellow',
  stale: 'red',
  failed: 'red',
  never: 'dim',
  unknown: 'dim',
}

export function statusText(snapshot: Snapshot): string {
  const { at: now, tailscale, heartbeats, machines, quotas } = snapshot
  const order = Object.keys(stateStyles)
  const agents = snapshot.agents.toSorted(
    (a, b) =>
      Number(!a.attention) - Number(!b.attention) ||
      order.indexOf(a.state) - order.indexOf(b.state) ||
      b.lastActivityAt - a.lastActivityAt,
  )
  const tailscaleNotes = [
    tailscale.state !== 'running' && tailscale.state !== 'disabled' && `${tailscale.detail} ${tailscale.fix ?? ''}`,
    tailscale.apiProblem,
  ]
  const notes = [...tailscaleNotes, ...snapshot.problems.map(({ text }) => text)].filter(
    (note) => typeof note === 'string',
  )
  const short = shortenerFor(agents.map(({ sessionId }) => sessionId))
  const paragraph = (style: Style, text: string): string => styled(style, hanging('', oneLine(text)).join('\n'))
  return [
    [paragraph('bold', scopeLine(snapshot, now)), ...notes.map((note) => paragraph('dim', note))].join('\n'),
    agents.length === 0
      ? 'No agent sessions on the visible machines.'
      : table(
          ['STATE', 'FOR', 'SESSION', 'PROJECT', 'MACHINE', 'CLAIM', 'ACTIVITY'],
          agents.map((agent) => agentRow(agent, short(agent.sessionId), now)),
          'whole',
        ),
    quotas.length > 0 &&
      table(
        ['QUOTA', 'MACHINE', 'USED', 'RESETS IN', 'SEEN'],
        quotas.map(({ kind, window, machine, usedShare, resetsAt, seenAt }) => [
          `${agentWords[kind]} ${window}`,
          machine,
          formatShare(usedShare),
          resetsAt === null ? '' : formatDuration(resetsAt - now),
          ago(seenAt, now),
        ]),
      ),
    heartbeats.length > 0 &&
      table(
        ['HEARTBEAT', 'MACHINE', 'STATE', 'DETAIL'],
        heartbeats.map(({ name, machine, state, detail, finished }) => [
          name,
          machine,
          finished ? ['Finished', 'dim'] : [heartbeatWords[state], heartbeatStyles[state]],
          detail,
        ]),
        'whole',
      ),
    table(['MACHINE', 'VISIBILITY', 'USER', 'DETAIL'], machines.map(machineRow), 'whole'),
  ]
    .filter((block) => block !== false)
    .join('\n\n')
}

function agentRow(agent: AgentView, id: string, now: number): Cell[] {
  const { state, project, branch, context, issue, attention, lastKnown, outcome } = agent
  const claim = agent.audit?.claim
  const doneWhen = agent.audit?.doneWhen ?? agent.audit?.claim?.doneWhen
  const standing = doneWhen?.standing && `${isUnmet(doneWhen) ? 'Done when: not met' : doneWhenWords(doneWhen)}.`
  const activity = lastKnown
    ? `Last known: ${stateWords[lastKnown.state].toLowerCase()}, ${ago(lastKnown.at, now)}`
    : agent.retriedBy
      ? retriedWords
      : (agent.problem ??
        (attention ? `${attentionWords(attention, agent.basis)}: ${attention.detail}` : agent.activity))
  const facts = [
    agent.label,
    issue && `#${issue.number}${issue.certain ? '' : '?'}`,
    context &&
      `context ${context.limitSource === 'assumed' ? '~' : ''}${formatShare(context.pressure)}${context.hiddenShare ? ' hidden' : ''}`,
  ]
  const doing = [standing, agent.batch?.foremanId && agent.title && `“${agent.title}”`, activity].filter(Boolean)
  const about = oneLine([facts.filter(Boolean).join(', '), doing.join(' ')].filter(Boolean).join(' · '))
  return [
    [
      outcome ? outcomeWords[outcome] : stateWords[state],
      stateStyles[attention && state === 'ended' ? 'needs-you' : state],
    ],
    formatDuration(now - agent.since),
    id,
    branch ? `${project} (${branch})` : project,
    agent.machine,
    claim
      ? [isCheckedByHand(claim) ? 'Checked by hand' : verdictWords[claim.verdict], verdictStyles[claim.verdict]]
      : '',
    // Only what the user has to act on is worth more than a line.
    attention || agent.problem ? about : cutTo(about, lineWidth() - 2),
  ]
}

function machineRow({ name, visibility, user }: MachineView): Cell[] {
  const words = visibilityWords(visibility)
  if (visibility.state === 'not-visible')
    return [name, [words, 'yellow'], user ?? '', `${visibility.detail.replace(/\.?$/, '.')} ${visibility.fix}`]
  if (visibility.state === 'partial')
    return [name, [words, 'yellow'], user ?? '', visibility.gaps.map(({ detail }) => detail).join(' · ')]
  return visibility.state === 'visible'
    ? [name, words, user ?? '', '']
    : [name, [words, 'dim'], '', visibility.obstacle?.detail ?? '']
}
