/** A session's state, as a function of what was seen and the time on its machine. */
import type { Config } from '../../shared/config.ts'
import { formatDuration, second } from '../../shared/duration.ts'
import type { Attention, Fact } from '../../shared/snapshot.ts'
import type { Signal } from '../agents/agent.ts'
import { inOrder } from '../agents/open-request.ts'
import { type OpenCall, spokeLast } from '../agents/situation.ts'
import type { Member } from '../agents/families.ts'
import { restingWords, workingWords } from './activity.ts'
import { withoutProcess } from './ended.ts'
import { failed, inference, rowFact, type StateFinding, turnFacts, unknown, wanting } from './finding.ts'
import { cwdOf, isHeadless, lastActivityOf, lastWriteOf, type ObservedSession } from './observed-session.ts'
import { workerState } from './worker.ts'

type Patience = Config['stalled']
export type StateOptions = Pick<Config, 'stalled' | 'alerts'>

export function stateOf(
  session: ObservedSession,
  now: number,
  { stalled: patience, alerts }: StateOptions,
): StateFinding {
  if (session.problem !== null) return unknown(session, session.problem, now)
  const worker = workerState(session)
  if (worker) return worker
  const { owner, signal } = session.presence ?? {}
  if (!owner) return withoutProcess(session, now)
  const children = workingChildren(session, now, patience)
  const rootBusy = signal ? signal.state === 'busy' : session.root?.situation.turn?.phase === 'running'
  const finding =
    waiting(session, children) ??
    retrying(signal, now) ??
    (rootBusy || children.length > 0
      ? busy(session, children, now, patience)
      : resting(session, alerts.closingQuestions))
  return { ...finding, facts: [owner.fact, ...(signal ? [signal.fact] : []), ...finding.facts] }
}

/** A sub-agent that was cut off leaves an open turn for ever, so an open turn alone does not show work. */
export function workingChildren(
  { root, children, presence }: ObservedSession,
  now: number,
  patience: Patience,
): Member[] {
  if (!presence?.owner) return []
  const turn = root?.situation.turn
  const stoppedAt = Math.max(
    turn && turn.phase !== 'running' && turn.phase !== 'finished' ? turn.at : 0,
    reportsRest(presence.signal) ? (presence.signal?.since ?? Infinity) + 2 * second : 0,
  )
  return children.filter(({ situation, source }) => {
    if (situation.turn?.phase !== 'running' || (situation.last?.at ?? 0) <= stoppedAt) return false
    const quiet = now - source.changedAt
    if (spokeLast(situation)) return quiet < 30 * second
    return situation.asked !== null || quiet < patience.commandAfter || presence.signal?.state === 'busy'
  })
}

function reportsRest(signal: Signal | undefined): boolean {
  return signal?.fact.basis === 'observed' && (signal.state === 'idle' || signal.state === 'background')
}

function waiting(session: ObservedSession, children: Member[]): StateFinding | null {
  const signal = session.presence?.signal
  const situations = [...(session.root ? [session.root] : []), ...children].map(({ situation }) => situation)
  const asked = situations.find((situation) => situation.asked)?.asked
  const askedFacts = asked
    ? [rowFact(asked, `It asked for an ${asked.about === 'question' ? 'answer' : 'approval'} here`, asked.request)]
    : []

  if (signal?.state === 'waiting') {
    const calls = inOrder(situations.flatMap((situation) => situation.calls))
    const call = askedAbout(signal, calls)
    const detail = signal.request || call?.subject || asked?.request || call?.name || ''
    const facts = asked ? askedFacts : situations.flatMap((situation) => turnFacts(session, situation))
    const began = signal.since ?? lastActivityOf(session)
    // One wait can hold a queue of requests, and each is waited on only from when its turn came.
    const since = Math.max(began, call?.reachedAt ?? call?.at ?? 0)
    const key = [signal.about, began, signal.identity ?? call?.callId, signal.step].filter(Boolean).join(':')
    const attention = { cause: signal.about, key, since, detail }
    return { state: 'needs-you', basis: signal.fact.basis, since, attention, activity: detail, facts }
  }
  if (asked?.about === 'approval' && asked.outlastsTurn && signal?.state === 'idle') return null
  // What the process itself says outranks a request in the transcript, which it may not have marked as answered.
  if (!asked || (signal?.fact.basis === 'observed' && !asked.outlastsTurn && (signal.since ?? 0) > asked.at))
    return null
  return wanting('needs-you', asked.about, asked.request, { since: asked.at, basis: 'observed', facts: askedFacts })
}

function askedAbout(
  { about, identity, running }: Signal & { state: 'waiting' },
  calls: OpenCall[],
): OpenCall | undefined {
  if (about === 'dialog') return undefined
  if (identity !== undefined) return calls.find(({ callId }) => callId === identity)
  const fitting = calls.filter(({ kind }) => (kind === 'question') === (about === 'question'))
  return fitting.find(({ callId }) => !running?.includes(callId)) ?? fitting[0] ?? calls[0]
}

/** A short wait is part of working. */
const retriesFor = 30 * second

function retrying(signal: Signal | undefined, now: number): StateFinding | null {
  if (signal?.state !== 'retrying') return null
  const since = signal.since ?? now
  const activity = `Waiting to try again: ${signal.error}`
  return now - signal.failingSince < retriesFor
    ? { state: 'working', basis: signal.fact.basis, since, attention: null, activity, facts: [] }
    : wanting('stalled', 'stalled', activity, { since, basis: 'inferred', facts: [] })
}

function busy(session: ObservedSession, children: Member[], now: number, patience: Patience): StateFinding {
  const { root, presence } = session
  const situations = [...(root ? [root] : []), ...children].map(({ situation }) => situation)
  const facts = situations.slice(0, 4).flatMap((situation) => turnFacts(session, situation))
  const newest = children.toSorted((a, b) => b.source.changedAt - a.source.changedAt)[0] ?? root
  const signalled = presence?.signal?.state === 'busy' ? presence.signal.activity : undefined
  const activity = signalled ?? (newest ? workingWords(newest.situation, cwdOf(session)) : 'Thinking')
  const stalled = (since: number, key: string, detail: string, why: Fact[]): StateFinding => {
    const attention: Attention = { cause: 'stalled', key: `stalled:${key}`, since, detail }
    return { state: 'stalled', basis: 'inferred', since, attention, activity, facts: [...facts, ...why] }
  }

  const loop = situations.find(({ failing }) => (failing?.count ?? 0) >= patience.repeatedFailures)?.failing
  if (loop) {
    const text = `The same command failed the same way ${loop.count} times running`
    return stalled(loop.since, `loop:${loop.since}`, `${text}: ${loop.command}`, [rowFact(loop, text, loop.command)])
  }

  const progress = Math.max(
    session.advancedAt ?? lastWriteOf(session),
    lastActivityOf(session),
    presence?.signal?.since ?? 0,
  )
  const commandRuns = situations.some(({ calls }) => calls.some(({ kind }) => kind === 'shell'))
  const allowed = commandRuns ? patience.commandAfter : patience.after
  if (now - progress >= allowed) {
    const text = `No progress for over ${formatDuration(allowed)}`
    return stalled(progress + allowed, String(progress), `${text}. ${activity}`, inference(session, text, progress))
  }
  const turn = root?.situation.turn
  const since = turn?.phase === 'running' ? turn.at : (presence?.signal?.since ?? progress)
  return {
    state: 'working',
    basis: presence?.signal?.fact.basis ?? 'observed',
    since,
    attention: null,
    activity,
    facts,
  }
}

function resting(session: ObservedSession, counted: Config['alerts']['closingQuestions']): StateFinding {
  const situation = session.root?.situation ?? null
  const signal = session.presence?.signal
  const turn = situation?.turn
  const facts = turnFacts(session)
  const basis = signal?.fact.basis ?? 'observed'
  if (turn?.phase === 'error') return failed(turn.error, { since: turn.at, basis: 'observed', facts })
  if (turn?.phase === 'halted' && !isHeadless(session))
    return wanting('stalled', 'gave-up', turn.why, { since: turn.at, basis: 'observed', facts })
  const said = situation?.said
  const since = turn && turn.phase !== 'running' ? turn.at : (signal?.since ?? lastActivityOf(session))
  if (said?.ending && turn?.phase !== 'interrupted' && turn?.phase !== 'exited' && !isHeadless(session)) {
    const { sign, question } = said.ending
    const what = sign ?? 'asks a question, with no clear sign that the work waits on it'
    facts.push(rowFact(said, `Its final message ${what}`, question))
    if (sign !== null || counted === 'all')
      return wanting('needs-you', 'question', question, { since: said.at, basis, facts })
    return { state: 'idle', basis, since, attention: null, activity: question, facts }
  }
  const cutOff = signal?.state === 'idle' && basis === 'inferred' && turn?.phase === 'running' && !said
  const activity =
    signal?.state === 'background'
      ? 'A background command is still running'
      : cutOff
        ? 'Interrupted'
        : restingWords(situation)
  return { state: 'idle', basis, since, attention: null, activity, facts }
}
