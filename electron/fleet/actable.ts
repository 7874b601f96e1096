/** What a session's row says about acting on it: which request it shows, what can be sent, and what came of sending it back. */
import { createHash } from 'node:crypto'
import type { SentBack } from '../../shared/actions.ts'
import type { AgentView, Attention } from '../../shared/snapshot.ts'
import type { DirectRoutes } from '../agents/acting.ts'
import type { OpenCall } from '../agents/situation.ts'
import type { Session } from '../sessions/agent-sessions.ts'
import { membersOf } from '../status/observed-session.ts'

/** When a claim was sent back, and where its session stood. `after` is on the session's own clock. */
export interface SendingBack {
  at: number
  after: number
  turns: number
}

export function shortHash(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 10)
}

export function openCallsOf(session: Session): OpenCall[] {
  return membersOf(session).flatMap(({ situation }) => situation.calls)
}

/** The call that the row describes. */
export function askedCall(session: Session, attention: Attention | null): OpenCall | undefined {
  const calls = openCallsOf(session)
  const named = membersOf(session).find(({ situation }) => situation.asked)?.situation.asked?.callId
  return (
    calls.find(({ callId }) => callId === named) ??
    calls.find(({ subject }) => subject === attention?.detail) ??
    calls.find(({ kind }) => kind !== 'spawn')
  )
}

/** It asked, and its turn has ended: a message answers it. */
export function isAtRest(session: Session, attention: Attention | null): boolean {
  const { turn, asked } = session.root?.situation ?? {}
  if (attention?.cause !== 'question' || session.presence?.signal?.state === 'waiting') return false
  return asked ? asked.outlastsTurn && turn?.phase !== 'running' : openCallsOf(session).length === 0
}

export function routesOf(session: Session): DirectRoutes {
  const { sessionId, presence, children, agent, root } = session
  if (!presence?.owner || root?.situation.details.headless) return {}
  const busy = children.flatMap(({ situation }) => (situation.calls.length > 0 && situation.sessionId) || [])
  const interrupted = root?.situation.turn?.phase === 'interrupted'
  return (
    agent.acting.direct?.({ sessionId, process: presence.owner.process, askers: [sessionId, ...busy], interrupted }) ??
    {}
  )
}

export function withActions(
  view: AgentView,
  session: Session,
  sent: SendingBack | null,
  clockOffset: number,
): AgentView {
  if (!session.presence?.owner) return view
  const { acting } = session.agent
  const routes = routesOf(session)
  const types = view.attachable && !session.root?.situation.details.headless
  return {
    ...view,
    attention: view.attention && withRequest(view.attention, session),
    can: {
      reply: !session.presence.headless && Boolean(routes.message ?? (types && acting.readPrompt)),
      compact: Boolean(routes.compact ?? (types && acting.compactCommand)),
    },
    ...(routes.inApp && { inApp: true }),
    sentBack: sent && sentBackOf(view, session, sent, clockOffset),
  }
}

function withRequest(attention: Attention, session: Session): Attention {
  if (attention.cause !== 'approval' && attention.cause !== 'question') return attention
  const asked = membersOf(session).find(({ situation }) => situation.asked)?.situation.asked
  return {
    ...attention,
    requestId: shortHash(session.sessionId, attention.key, askedCall(session, attention)?.callId),
    options: (attention.cause === 'question' && asked?.options) || [],
  }
}

function sentBackOf(
  { state, audit }: AgentView,
  { root }: Session,
  { at, after, turns }: SendingBack,
  clockOffset: number,
): SentBack | null {
  // The message itself starts one turn. Another means that the user has moved on.
  if (!audit || audit.turns > turns + 1) return null
  const turn = root?.situation.turn
  if (state === 'working' || !turn || turn.phase === 'running' || turn.at <= after) return { at, outcome: 'waiting' }
  return { at, outcome: audit.claim && audit.claim.at + clockOffset > after ? audit.claim.verdict : 'no-claim' }
}
