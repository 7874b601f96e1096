/** For agents that record a call awaiting approval exactly as one that runs. */
import { second } from '../../shared/duration.ts'
import type { ProcessInfo } from '../../shared/observation.ts'
import type { Signal } from './agent.ts'
import type { OpenCall } from './situation.ts'
import type { Family, Member } from './families.ts'

/** By then a command has its process. A file tool may first wait for a language server. */
const commandGrace = 3 * second
const fileGrace = 10 * second
const startSlack = 2 * second

/** The calls that a session and its working sub-agents have open, without the spawns that only wait for those. */
export function openCalls({ root, children }: Family<Member>): OpenCall[] {
  if (root.situation.turn?.phase !== 'running') return []
  const since = root.situation.lastPromptAt ?? 0
  return [root, ...children]
    .flatMap(({ situation }) => situation.calls)
    .filter((call) => call.kind !== 'spawn' && call.at >= since)
}

/** The ids of the commands that can be seen among the processes below the agent. */
export function runningCalls(calls: OpenCall[], started: ProcessInfo[]): string[] {
  const runs = ({ kind, at, subject }: OpenCall): boolean =>
    kind === 'shell' &&
    started.some(({ startedAt, args }) => (startedAt ?? 0) >= at - startSlack && args.includes(subject))
  return calls.filter(runs).map(({ callId }) => callId)
}

/** `started` are the processes below the agent. `instant` names its other tools that finish at once when allowed. */
export function pendingApproval(
  calls: OpenCall[],
  started: ProcessInfo[],
  instant: RegExp,
  now: number,
): Signal | null {
  const isQuick = (call: OpenCall): boolean => call.kind === 'edit' || instant.test(call.name ?? '')
  const runs = (call: OpenCall): boolean =>
    call.kind === 'shell'
      ? started.some(({ startedAt, args }) => (startedAt ?? 0) >= call.at - startSlack || args.includes(call.subject))
      : !isQuick(call)
  // Calls wait for each other, so one that runs explains them all.
  if (calls.some(runs)) return null
  // They are asked in order, and a tool that only reads seldom asks.
  const call = calls.find(({ kind }) => kind === 'shell' || kind === 'edit') ?? calls[0]
  if (!call || now - call.at < (call.kind === 'shell' ? commandGrace : fileGrace)) return null
  const sign = call.kind === 'shell' ? 'A command has no result and no process' : 'A file tool has not returned'
  const origin = { type: 'row', position: call.position } as const
  return {
    state: 'waiting',
    about: 'approval',
    request: call.subject,
    identity: call.callId,
    since: call.at,
    fact: {
      text: `${sign}, so it probably awaits approval.`,
      quote: call.subject,
      basis: 'inferred',
      origin,
      at: call.at,
    },
  }
}
