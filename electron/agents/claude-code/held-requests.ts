/** While the answer hook holds a sub-agent's request, there is no dialog and the pid file says "busy". The hook leaves a file. */
import { second } from '../../../shared/duration.ts'
import type { Presence, Signal, Survey } from '../agent.ts'
import type { Family, Member } from '../families.ts'
import { inOrder } from '../open-request.ts'
import type { Peek } from '../peeks.ts'

export function heldRequest(
  { sessionId, owner, signal: reported }: Presence,
  { children }: Family<Member>,
  { folder, peeked }: Survey,
): Pick<Presence, 'signal' | 'peeks'> {
  if (!owner || owner.process.pane || reported?.state === 'waiting') return {}
  const peeks: Peek[] = []
  const waits = children.flatMap(({ source, situation }) => {
    const agent = /\/agent-([\w-]+)\.jsonl$/.exec(source.file.path)?.[1]
    const [call] = inOrder(situation.calls)
    if (!call || agent === undefined) return []
    const path = `${folder}/vantage-requests/${sessionId}.${agent}.held`
    const peek: Peek = { type: 'tail', path }
    peeks.push(peek)
    const since = Number(peeked(peek)) * second
    // One from before the call was left by a hook that was killed, or has not been seen to go yet.
    if (!(since + second > call.at)) return []
    return { call, path, since }
  })
  // The longest wait comes first, or a new request would take the place of the one that the user is reading.
  const [first] = waits.sort((a, b) => a.since - b.since || a.call.at - b.call.at)
  if (!first) return { peeks }
  const { call, path, since } = first
  const signal: Signal = {
    state: 'waiting',
    about: call.kind === 'question' ? 'question' : 'approval',
    request: null,
    identity: call.callId,
    since,
    fact: {
      text: 'Vantage’s hook holds a sub-agent’s request. A key pressed in its terminal opens the dialog there',
      basis: 'observed',
      origin: { type: 'file', path },
      at: since,
    },
  }
  return { peeks, signal }
}
