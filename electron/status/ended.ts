/** The state of a session that has no process, and the outcome of a headless one. */
import type { Fact } from '../../shared/snapshot.ts'
import type { BackgroundWork } from '../agents/background.ts'
import { type OpenCall, type Situation, spokeLast } from '../agents/situation.ts'
import { callWords, restingWords } from './activity.ts'
import { failed, rowFact, type StateFinding, turnFacts, unknown, wanting } from './finding.ts'
import { cwdOf, isHeadless, lastActivityOf, type ObservedSession } from './observed-session.ts'

export function withoutProcess(session: ObservedSession, now: number): StateFinding {
  const situation = session.root?.situation ?? null
  const left = session.presence?.left
  // A pid file whose process is out of sight, as in a container, looks just like one that a death left behind.
  if (session.doubt !== null && situation?.turn?.phase !== 'exited') return unknown(session, session.doubt, now)

  const noProcess: Fact = {
    text: 'No running process has this session',
    basis: 'observed',
    origin: { type: 'command', command: 'ps' },
    at: now,
  }
  const midTurn = situation?.turn?.phase === 'running' && !spokeLast(situation)
  const support = {
    since: lastActivityOf(session),
    basis: left?.fact.basis ?? (midTurn ? 'inferred' : 'observed'),
    facts: [left?.fact ?? noProcess, ...turnFacts(session)],
  }
  const worker = isHeadless(session) ? situation : null
  if (left ? left.how === 'ended' : !midTurn) {
    const ended: StateFinding = { ...support, state: 'ended', attention: null, activity: restingWords(situation) }
    return worker ? withOutcome(session, worker, ended) : ended
  }
  if (worker && left?.how === 'failed') {
    const error = { kind: 'unrecorded', message: left.fact.text, resetsAt: null } as const
    return { ...failed(error, support), outcome: 'failed' }
  }
  const call = situation?.calls.at(-1)
  const detail = call ? `Last seen: ${callWords(call, cwdOf(session))}` : 'Its process went before the turn ended'
  return { ...wanting('died', 'died', detail, support), ...(worker && { outcome: 'failed' }) }
}

/** The first command or sub-agent that was still at work in the background when the run left. */
function killedWork(
  { children }: ObservedSession,
  { background, lastEnd, turn }: Situation,
): BackgroundWork<OpenCall> | undefined {
  const leftAt = (lastEnd ?? turn)?.at ?? 0
  return background.find(({ childId, state }) => {
    const child = children.find(({ situation }) => situation.sessionId === childId)?.situation
    if (!child?.turn) return state !== 'unknown'
    if (child.turn.phase === 'running') return !spokeLast(child)
    // One that was stopped before that was stopped on purpose.
    return child.turn.phase === 'interrupted' && child.turn.at >= leftAt
  })
}

function withOutcome(session: ObservedSession, worker: Situation, ended: StateFinding): StateFinding {
  const { lastEnd, refused, said, asked, turn } = worker
  const cwd = cwdOf(session)
  const stopped = (outcome: 'blocked' | 'gave-up', detail: string, ...why: Fact[]): StateFinding => ({
    ...wanting('ended', outcome, detail, { ...ended, facts: [...ended.facts, ...why] }),
    outcome,
  })
  if (lastEnd?.phase === 'error')
    return { ...failed(lastEnd.error, { ...ended, since: lastEnd.at }), outcome: 'failed' }
  if (said?.ending?.sign) {
    const { question } = said.ending
    return stopped('blocked', question, rowFact(said, 'It ended on a request that nobody could answer', question))
  }
  if (asked && turn?.phase === 'exited')
    return stopped('blocked', asked.request, rowFact(asked, 'It left with this unanswered', asked.request))
  if (refused) {
    const call = callWords(refused, cwd)
    return stopped('blocked', `Not allowed: ${call}`, rowFact(refused, 'This call was refused', call))
  }
  if (lastEnd?.phase === 'halted') return stopped('gave-up', lastEnd.why)
  if (lastEnd?.phase === 'interrupted') return stopped('gave-up', 'It was stopped before it finished')
  const killed = killedWork(session, worker)
  if (killed) {
    const call = callWords(killed.call, cwd)
    const basis = killed.state === 'killed' ? 'observed' : 'inferred'
    const why = rowFact(killed.call, 'This went on in the background, and was not seen to finish', call, basis)
    return { ...stopped('gave-up', `Left before its background work finished: ${call}`, why), basis }
  }
  return { ...ended, outcome: 'succeeded' }
}
