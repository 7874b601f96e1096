/** Codex writes no row for a pending approval. Its terminal's title and its child processes give it away. */
import { crc32 } from 'node:zlib'
import { second } from '../../../shared/duration.ts'
import { excerpt } from '../../../shared/excerpt.ts'
import type { ProcessInfo } from '../../../shared/observation.ts'
import type { Fact } from '../../../shared/snapshot.ts'
import type { Signal, Survey } from '../agent.ts'
import { type Shown, squashed } from '../dialog.ts'
import type { Situation } from '../situation.ts'
import type { Family, Member } from '../families.ts'
import { type Owner, processFact, resumedSignal } from '../folder-ownership.ts'
import { descendantsOf } from '../launch.ts'
import { callShown, inOrder } from '../open-request.ts'
import { openCalls, pendingApproval, runningCalls } from '../pending-approval.ts'
import { unrecordedEnd } from '../unrecorded-end.ts'
import { isOlder } from '../version.ts'

/** A call that did not ask to leave the sandbox seldom needs approval, so it gets longer to show a process. */
const ordinaryGrace = 30 * second

function titleFact(text: string, at: number): Fact {
  return { text, basis: 'observed', origin: { type: 'command', command: 'tmux list-panes' }, at }
}

export function callsForAction(terminal: ProcessInfo | undefined): boolean {
  return terminal?.pane?.title?.includes('Action Required') ?? false
}

/** `terminal` is the one known to show this session, and `shown` the dialog in it. */
export function signalOf(
  family: Family<Member>,
  owner: Owner,
  { terminal, shown }: { terminal: ProcessInfo | undefined; shown: Shown | null },
  survey: Survey,
): Signal | null {
  const { situation } = family.root
  const { now } = survey
  const resumed = resumedSignal(family.root, owner, now)
  if (resumed) return resumed
  const members = [family.root, ...family.children].map((member) => member.situation)
  const asked = members.find((each) => each.asked && !each.asked.outlastsTurn)?.asked
  if (asked?.about === 'question') return null

  const calls = openCalls(family).filter(({ kind }) => kind !== 'question')
  const started = commandsOf(owner.process, situation, survey)
  if (callsForAction(terminal) && !situation.asked?.outlastsTurn) {
    const request = requestOf(family, shown, runningCalls(calls, started))
    const fact = titleFact('The terminal’s title says “Action Required”', now)
    if (request) return { state: 'waiting', about: 'approval', ...request, fact }
  }
  const spins = /^[\u2800-\u28ff]/.test(terminal?.pane?.title ?? '')
  const approval =
    spins || situation.details.headless
      ? null
      : pendingApproval(calls, started, /^$/, asked ? now : now - ordinaryGrace)
  if (approval) return approval
  if (asked) {
    const fact = spins
      ? titleFact('The terminal’s title shows it working', now)
      : processFact('The command that needed approval is starting or running', 'observed', now)
    return { state: 'busy', since: asked.at + 1, fact }
  }
  return isOlder(situation.details.version, '0.100') ? unrecordedEnd(situation, now) : null
}

/** A script's calls are all open from its start, and those that it works out as it runs are not among them. */
function requestOf(
  family: Family<Member>,
  shown: Shown | null,
  running: string[],
): { request: string | null; identity: string; since: number } | null {
  const calls = inOrder(openCalls(family)).filter(({ kind }) => kind !== 'question')
  const next = calls.find(({ callId }) => !running.includes(callId)) ?? calls[0]
  const approval = shown?.subject === 'question' ? null : shown
  const call = approval ? callShown(approval, calls) : next
  if (call) return { request: null, identity: call.callId, since: call.at }
  if (!approval) return null
  const asker = family.children.find(({ situation }) => next && situation.calls.includes(next)) ?? family.root
  const { lastResultAt, turn } = asker.situation
  return {
    request: excerpt(shownWords(approval)),
    identity: String(crc32(squashed(approval.body))),
    since: Math.max(next?.at ?? 0, lastResultAt ?? 0, turn?.at ?? 0),
  }
}

function shownWords({ subject, heading, body }: Shown): string {
  if (subject === 'edit')
    return [...body.matchAll(/^Destination: (.+)/gm)].map(([, path]) => path).join(', ') || heading
  // A word at the end of a line may be the first half of a secret, which could not be masked.
  return body.replace(/\S*\n[^]*/, '…')
}

/** A daemon runs the commands of all its sessions, so those in other projects are left out. */
function commandsOf(owner: ProcessInfo, { details, calls }: Situation, { processes, sessions }: Survey): ProcessInfo[] {
  const others = new Set(sessions.map(({ situation }) => situation.details.cwd).filter((cwd) => cwd !== details.cwd))
  return descendantsOf(owner, processes).filter(({ name, args, cwd }) => {
    if (name.startsWith('codex-code-mode') || args.includes(' app-server ')) return false
    return !others.has(cwd ?? '') || calls.some(({ subject }) => args.includes(subject))
  })
}
