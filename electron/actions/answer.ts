/** Shows a waiting agent's request, and answers that very request. */
import { type ActionResult, actionsAreOn, type Answer, type Question, type RequestView } from '../../shared/actions.ts'
import { second } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import { plainText } from '../../shared/excerpt.ts'
import { wordsOf } from '../agents/questions.ts'
import { act, type Actor, hostOf } from './act.ts'
import { once } from './once.ts'
import { Refused } from './outcome.ts'
import { lookAgain, type Reach, reaching, lastSeen, type Target } from './reach.ts'
import { deliver } from './reply.ts'
import { revealedId, viewOf } from './request-view.ts'
import { findRequest } from './request.ts'
import { until } from './until.ts'

const timeToRest = 20 * second

/** Null if it asks nothing. Where actions are off, nothing is run there for this. */
export async function showRequest(actor: Actor, target: Target, reveal = false): Promise<RequestView | null> {
  const { machine } = target.member
  if (reveal && actor.config().app.privacy)
    throw new Refused('Nothing is revealed while privacy mode is on. Switch that off first.')
  const shown = async (reach: Reach | null): Promise<RequestView | null> => {
    const found = await findRequest(lastSeen(target), reach)
    return found && viewOf(found.whole, found.offer, reveal)
  }
  if (!actionsAreOn(actor.config().actions, machine)) return shown(null)
  // A look can catch one request's status beside the next one's call, and the id that this gives does not last.
  await target.member.watch?.refresh()
  return reaching(hostOf(actor, machine), shown).catch(async (error: unknown) => {
    const recorded = await shown(null)
    return recorded && { ...recorded, answers: [], masked: false, hindrance: messageOf(error) }
  })
}

function requireFit(answer: Answer, view: RequestView): void {
  if (!view.answers.includes(answer.type)) {
    const takes = view.answers.includes('choose')
      ? 'It asks a question, so choose an option or write an answer.'
      : 'It asks for approval, so allow or deny it.'
    throw new Refused(view.hindrance ?? takes)
  }
  if (answer.type !== 'choose') return
  if (answer.chosen.length !== view.questions.length)
    throw new Refused(`It asks ${view.questions.length} questions, and each needs an answer.`)
  for (const [index, { text, multiple, options }] of view.questions.entries()) {
    const chosen = answer.chosen[index] ?? { options: [] }
    const fits =
      'text' in chosen
        ? !multiple && chosen.text.trim() !== ''
        : chosen.options.every((option) => option in options) &&
          (multiple ? chosen.options.length > 0 : chosen.options.length === 1)
    if (!fits)
      throw new Refused(
        `“${text}” takes ${multiple ? 'one or more of its options' : 'one of its options, or your own words'}.`,
      )
  }
}

function chosenWords(answer: Answer, questions: Question[]): string {
  if (answer.type !== 'choose') return ''
  const words = answer.chosen.map((chosen, index) => wordsOf(chosen, questions[index]).join(', '))
  return words.map((each, index) => (words.length > 1 ? `${questions[index]?.text} ${each}` : each)).join('\n')
}

/**
 * `requestId` is that of the agent's row, or the longer one of `showRequest`, which also names the dialog and whether it
 * was revealed. `answerTo` gets the request as it now is.
 */
export function answerRequest(
  actor: Actor,
  target: Target,
  requestId: string,
  kind: Answer['type'],
  answerTo: (request: RequestView) => Answer,
): Promise<ActionResult> {
  const { member, agentId } = target
  const subject = member.agents.find(({ id }) => id === agentId)?.attention?.detail ?? ''
  const [rowId] = requestId.split(/[.-]/)
  const stillAsked = async (): Promise<boolean> => (await lookAgain(target)).view.attention?.requestId === rowId
  const gone = 'That request is no longer open: it was answered, or another has taken its place.'

  return act(actor, member.machine, { kind, agentId, subject }, (host, describe) =>
    reaching(host, async (reach) => {
      if (kind === 'allow' && actor.config().app.privacy)
        throw new Refused('Nothing is allowed while privacy mode is on. Switch that off first.')
      const seen = lastSeen(target)
      const found = seen.view.attention?.requestId === rowId && (await findRequest(seen, reach))
      // The look at the machine comes second, so that a later dialog with the same words is not taken for this one.
      if (!found || !(await stillAsked())) throw new Refused(gone)
      const { offer, whole, pending } = found
      const ids = [offer.id, found.described ? rowId : null].filter((id) => typeof id === 'string')
      const revealed = ids.some((id) => revealedId(id, whole) === requestId)
      const view = viewOf(whole, offer, revealed)
      describe(whole.body || whole.questions.map(({ text }) => text).join(' ') || subject)
      if (view.answers.length === 0) throw new Refused(view.hindrance ?? gone)
      if (!revealed && !ids.includes(requestId))
        throw new Refused('Its dialog now asks for something other than what was shown. Look at the request again.')
      const answer = answerTo(view)
      requireFit(answer, view)
      const reason = answer.type === 'deny' ? plainText(answer.reason).trim() : ''
      const words = chosenWords(answer, whole.questions)

      const send = (): Promise<void> =>
        pending
          ? reach.send(
              () => pending.send(answer.type === 'deny' ? { ...answer, reason } : answer, whole.questions, stillAsked),
              async () => (await pending.taken()) || !(await stillAsked()),
            )
          : deliver(target, reach, words)
      await once(
        actor.dataFolder,
        `${agentId} ${offer.id}`,
        'An answer to it has just been sent from Vantage.',
        send,
        pending !== null,
      )
      if (answer.type !== 'deny') return { note: answer.type === 'allow' ? 'Allowed once.' : `Answered: ${words}` }
      if (reason === '' || pending?.takesReason) return { note: reason ? `Denied: ${reason}` : 'Denied.' }
      return { note: await reasonAfterwards(target, reach, reason) }
    }),
  )
}

/** A denial ends the turn, and the agent then takes a message. */
async function reasonAfterwards(target: Target, reach: Reach, reason: string): Promise<string> {
  try {
    await until(async () => (await lookAgain(target)).view.state === 'idle', timeToRest)
    await deliver(target, reach, reason)
    return `Denied: ${reason}`
  } catch (error) {
    return `Denied, but the reason was not ${error instanceof Refused ? 'sent' : 'seen to arrive'}. ${messageOf(error)}`
  }
}
