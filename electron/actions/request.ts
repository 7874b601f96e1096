/** Finds what a waiting agent asks: from the agent itself where it can be reached, and otherwise from its transcript. */
import { homeOf, type RequestView, type WholeRequest } from '../../shared/actions.ts'
import { second } from '../../shared/duration.ts'
import { passage } from '../../shared/excerpt.ts'
import type { Acting, Pending } from '../agents/acting.ts'
import { askedCall, isAtRest, routesOf, shortHash } from '../fleet/actable.ts'
import { pendingOnScreen } from './keys.ts'
import type { Pane } from './pane.ts'
import { isPaneInDoubt, type Reach, routesOffered, type SeenSession } from './reach.ts'
import { eventsFrom, type Recorded, recordedCalls, recordedIn } from './recorded-calls.ts'
import { couldBe, tie } from './request-tie.ts'
import type { Offer } from './request-view.ts'
import { until } from './until.ts'

const timeToDraw = 4 * second

export interface Found {
  offer: Offer
  /** Unmasked. */
  whole: WholeRequest
  /** Null if it is answered by a message, or not at all. */
  pending: Pending | null
  /** It is the very request that the agent's row describes, so the row's id will do for it. */
  described: boolean
}

function foundPending(pending: Pending, calls: Recorded[], { session, view }: SeenSession): Found {
  const { whole, doubt, described } = tie(pending, calls, askedCall(session, view.attention)?.callId)
  return {
    whole,
    pending,
    described,
    offer: {
      id: `${view.attention?.requestId}.${shortHash(pending.identity, whole.heading, whole.body)}`,
      answers: pending.answers.filter((answer) => answer !== 'allow' || doubt === null),
      hindrance:
        pending.hindrance ??
        (doubt !== null && pending.subject !== 'question' ? `${doubt}, so it can’t be allowed from here.` : null),
    },
  }
}

function foundScreen(text: string): Found {
  const hindrance = 'Vantage does not answer this dialog.'
  const body = passage(text.replace(/\n{3,}/g, '\n\n'), 20_000)
    .split('\n')
    .slice(-40)
    .join('\n')
  const whole: WholeRequest = { heading: 'Its terminal', body, format: 'screen', reason: null, questions: [] }
  return { whole, pending: null, described: false, offer: { id: null, answers: [], hindrance } }
}

/** A question with no dialog, which a message answers. */
async function foundLeftBehind({ session, view, watch }: SeenSession): Promise<Found> {
  const { asked, said } = session.root?.situation ?? {}
  const from = (asked ?? said)?.position
  const events = from ? await eventsFrom(session, watch.files, from) : []
  const recorded = recordedIn(events, () => true, { session: null }).find(({ subject }) => subject === 'question')
  // The row has one sentence of the final message, which is seldom enough to answer by.
  const message = recorded ? '' : (events.findLast((event) => event.type === 'text')?.text ?? '')
  const detail = view.attention?.detail ?? ''
  const questions = recorded?.questions ?? [{ text: detail, multiple: false, options: [] }]
  const body = message.trim() === detail ? '' : message
  const whole: WholeRequest = { heading: 'Question', body, format: 'text', reason: null, questions }
  const resting = isAtRest(session, view.attention)
  const can = resting && view.can?.reply && !routesOf(session).asPeer
  const where = session.root?.situation.foremanId
    ? 'through its foreman'
    : `in ${homeOf(routesOf(session))}${resting ? '' : ' until its turn has ended'}`
  const hindrance = can ? null : `It takes its answer only ${where}.`
  return {
    whole,
    pending: null,
    described: true,
    offer: { id: view.attention?.requestId ?? null, answers: can ? ['choose'] : [], hindrance },
  }
}

/** An agent says that it waits before its dialog is drawn. Claude Code holds one back for a moment after any typing. */
async function drawnIn(pane: Pane, acting: Acting): Promise<Pending | null> {
  let pending: Pending | null = null
  const isDrawn = async (): Promise<boolean> => (pending = pendingOnScreen(pane, acting, await pane.look())) !== null
  if (acting.readDialog) await until(isDrawn, timeToDraw)
  return pending
}

/** By the agent's own route if it has one, since nothing ties a daemon's session to one terminal. */
async function pendingOf(seen: SeenSession, calls: Recorded[], reach: Reach): Promise<Pending | null> {
  const { session } = seen
  const isRecorded = (pending: Pending): boolean => calls.some((call) => couldBe(pending, call))
  const direct = await (await routesOffered(session, reach)).pending?.(reach.start)
  if (direct) {
    const named = askedCall(session, seen.view.attention)?.callId
    const isNamed = (pending: Pending): boolean => calls.some((call) => call.callId === named && couldBe(pending, call))
    return direct.find(isNamed) ?? direct.find(isRecorded) ?? direct[0] ?? null
  }
  const pane = await reach.pane(session)
  const pending = pane && (await drawnIn(pane, session.agent.acting))
  const { tieDialog } = session.agent.acting
  if (pending && tieDialog) {
    if (isPaneInDoubt(seen))
      return { ...pending, answers: [], hindrance: 'Its terminal may be showing another session.' }
    const own = new Set(session.root?.situation.calls.map(({ callId }) => callId))
    const open = calls.map((call) => ({ ...call, bySubagent: !own.has(call.callId) }))
    const { request, ...offer } = tieDialog(pending, open, session.presence?.owner?.process.cwd ?? null)
    return { ...pending, ...request, ...offer, complete: true }
  }
  return pending && (isRecorded(pending) || !isPaneInDoubt(seen)) ? pending : null
}

/** Without `reach`, only the probe is asked. */
export async function findRequest(seen: SeenSession, reach: Reach | null): Promise<Found | null> {
  const { session, view, watch } = seen
  if (view.state !== 'needs-you') return null
  const id = view.attention?.requestId ?? null
  const goesOn = view.attention?.cause === 'question' && session.root?.situation.asked?.outlastsTurn
  if (goesOn || isAtRest(session, view.attention)) return foundLeftBehind(seen)
  const calls = id === null ? [] : await recordedCalls(session, watch.files)
  const pending = reach && id !== null ? await pendingOf(seen, calls, reach) : null
  if (pending) return foundPending(pending, calls, seen)

  const named = askedCall(session, view.attention)?.callId
  const call = calls.find(({ callId, guessed }) => callId === named && !guessed)
  const { pane } = session.presence?.terminal ?? session.presence?.owner?.process ?? {}
  const screen = pane && (reach || !call) ? await watch.screen(pane) : null
  if (screen !== null) return foundScreen(screen)

  const routes = routesOf(session)
  const { readDialog } = session.agent.acting
  const whole = call ?? {
    heading: 'Waiting for you',
    body: view.attention?.detail ?? '',
    format: 'text',
    reason: null,
    questions: [],
  }
  const mayReach = !reach && call && (routes.pending ?? (pane && readDialog))
  const answers: RequestView['answers'] = !mayReach ? [] : call.subject === 'question' ? ['choose'] : ['allow', 'deny']
  const elsewhere = `${readDialog && !pane && !routes.inApp ? 'It is not in tmux, so only' : 'Only'} ${homeOf(routes)} can answer.`
  const unread = !reach && routes.pending && id ? 'Switch actions on for its machine to read the whole request.' : null
  const hindrance = mayReach ? null : (unread ?? (id && routes.setUp) ?? elsewhere)
  return { whole, pending: null, described: false, offer: { id, answers, hindrance } }
}
