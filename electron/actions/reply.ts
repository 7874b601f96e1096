/** Sends a message, or the order to compact, to a running agent. */
import { type ActionResult, homeOf } from '../../shared/actions.ts'
import { plainText } from '../../shared/excerpt.ts'
import { isAtRest, routesOf } from '../fleet/actable.ts'
import { isHeadless, lastActivityOf } from '../status/observed-session.ts'
import { act, type Actor } from './act.ts'
import { requireNoCommand, typeMessage } from './keys.ts'
import { once } from './once.ts'
import { Refused } from './outcome.ts'
import {
  lookAgain,
  isPaneInDoubt,
  type Reach,
  reaching,
  routesOffered,
  type SeenSession,
  lastSeen,
  type Target,
} from './reach.ts'

const keepInstructions =
  'Keep every instruction, requirement and constraint that I gave, word for word, with the task and whatever is still untested.'

/** Names the rest that a session is in. */
export function pauseOf({ session }: SeenSession): string {
  const { lastPromptAt, turn } = session.root?.situation ?? {}
  return `${lastPromptAt}/${turn?.phase === 'running' ? 'running' : turn?.at}`
}

/** Whether a message would wait for the agent, which is working and takes that safely. */
export function isQueued({ session, view }: SeenSession): boolean {
  return view.state === 'working' && session.agent.acting.queues === true
}

/** With `queue`, it need not be at rest if it can queue the message. */
export function requireTakesMessage(seen: SeenSession, queue: boolean): void {
  const { session, view } = seen
  if (view.state === 'ended' || view.state === 'died') throw new Refused('Its process has gone.')
  // A worker can share its process, and so its pane, with the session that started it.
  if (isHeadless(session))
    throw new Refused('It runs with no prompt of its own, so it takes no messages until it has ended.')
  if (queue && isQueued(seen)) return
  if (view.state === 'idle' || view.state === 'failed' || isAtRest(session, view.attention)) return
  throw new Refused(
    view.state === 'needs-you'
      ? 'A dialog is open in its terminal. Answer that first.'
      : 'It is not idle. Try again when its turn has ended.',
  )
}

/** By the agent's own route where it has one, and else through its pane. */
async function say(
  target: Target,
  reach: Reach,
  text: string | undefined,
  direct: (() => Promise<void>) | undefined,
  queue = false,
): Promise<void> {
  const before = lastSeen(target)
  requireTakesMessage(before, queue)
  const { acting } = before.session.agent
  const pane = direct || !acting.readPrompt ? null : await reach.pane(before.session)
  if (pane && isPaneInDoubt(before)) {
    // A tmux that does not answer leaves the pane's title unknown, and is then the truer reason.
    await pane.look()
    throw new Refused('Its terminal may be showing another session.')
  }
  const step = direct ?? (pane && text !== undefined ? () => typeMessage(pane, acting, text) : null)
  if (!step) {
    const routes = routesOf(before.session)
    const elsewhere = `${before.view.label} now takes this only in ${homeOf(routes)}${acting.readPrompt ? ', or in tmux' : ''}.`
    throw new Refused((routes.offered && text !== undefined && routes.setUp) || elsewhere)
  }
  const [pause, active] = [pauseOf(before), lastActivityOf(before.session)]
  await reach.send(step, async () => {
    if (isQueued(before)) return true
    const now = await lookAgain(target)
    return now.view.state === 'working' || pauseOf(now) !== pause || lastActivityOf(now.session) !== active
  })
}

export async function deliver(target: Target, reach: Reach, words: string, queue = false): Promise<void> {
  // An escape in the text could end the paste, and the rest would be keys.
  const text = plainText(words).trim()
  if (text === '') throw new Refused('The message is empty.')
  const routes = await routesOffered(lastSeen(target).session, reach)
  const direct = routes.message?.bind(routes, text, reach.start)
  if (!direct) requireNoCommand(text)
  await say(target, reach, text, direct, queue)
}

/** With `pause`, it is refused if the agent has gone on since. `proof` marks the agent as sent back. */
export function sendReply(
  actor: Actor,
  target: Target,
  { text, pause, proof, queue = false }: { text: string; pause?: string; proof: boolean; queue?: boolean },
): Promise<ActionResult> {
  const { member, agentId, saved } = target
  return act(actor, member.machine, { kind: 'reply', agentId, subject: text }, (host) =>
    reaching(host, async (reach) => {
      const seen = await lookAgain(target)
      if (pause !== undefined && pause !== pauseOf(seen))
        throw new Refused('The agent has gone on since this was written.')
      const sending = {
        at: Date.now(),
        after: seen.session.root?.situation.turn?.at ?? 0,
        turns: seen.view.audit?.turns ?? 0,
      }
      await once(
        actor.dataFolder,
        `${agentId} reply ${pauseOf(seen)}`,
        'A message has just been sent to it from Vantage.',
        () => deliver(target, reach, text, queue),
      )
      if (proof) saved.noteSentBack(agentId, sending)
      const sent = proof
        ? 'Sent back.'
        : isQueued(seen)
          ? 'Queued. It gets the message when it next looks for one.'
          : 'Sent.'
      return {
        note: routesOf(seen.session).asPeer
          ? `${sent} Outside tmux, it arrives as a message from another session.`
          : sent,
      }
    }),
  )
}

export function compact(actor: Actor, target: Target): Promise<ActionResult> {
  const { member, agentId } = target
  return act(actor, member.machine, { kind: 'compact', agentId, subject: keepInstructions }, (host) =>
    reaching(host, async (reach) => {
      const seen = await lookAgain(target)
      const routes = routesOf(seen.session)
      const command = seen.session.agent.acting.compactCommand?.(keepInstructions)
      await once(actor.dataFolder, `${agentId} compact ${pauseOf(seen)}`, 'It has just been told to compact.', () =>
        say(target, reach, command, routes.compact?.bind(routes, reach.start)),
      )
      return { note: 'It is compacting.' }
    }),
  )
}
