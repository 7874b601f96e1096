/** The state of a foreman's worker, which goes by its issue as well as by its transcript. */
import type { AssignmentStatus } from '../../shared/events.ts'
import type { Attention, Fact } from '../../shared/snapshot.ts'
import type { Situation } from '../agents/situation.ts'
import { callWords, restingWords } from './activity.ts'
import { failed, rowFact, type StateFinding, turnFacts, wanting } from './finding.ts'
import { cwdOf, lastActivityOf, type ObservedSession } from './observed-session.ts'

const statusWords: Record<AssignmentStatus, string> = {
  open: 'open',
  taken: 'in progress',
  question: 'waiting for your answer',
  blocked: 'blocked',
  done: 'done',
}

/** Null for a session that is no worker, and for one that is at work like any other session. */
export function workerState(session: ObservedSession): StateFinding | null {
  const { presence, root, doubt } = session
  if (!root?.situation.foremanId || !root.situation.turn) return null
  const { situation } = root
  const running = root.situation.turn.phase === 'running'
  const owner = presence?.owner
  if (running && !owner && doubt !== null) return null

  const { status, note, since, facts } = issueOf(session, situation)
  const support = { since, basis: 'observed', facts: [...facts, ...turnFacts(session)] } as const
  const found = { ...support, facts: [...(owner ? [owner.fact] : []), ...support.facts] }
  const words = note ?? restingWords(situation)
  const question = words ?? 'Its issue waits for your answer'
  if (owner && running) return status === 'question' ? wanting('needs-you', 'question', question, found) : null
  if (status === 'question') {
    const asks = { ...wanting('needs-you', 'question', question, found), outcome: 'blocked' } as const
    if (owner) return asks
    return { ...asks, state: 'ended', attention: asks.attention && { ...asks.attention, cause: 'blocked' } }
  }
  if (status === 'blocked')
    return { ...wanting('ended', 'blocked', words ?? 'Its issue is blocked', found), outcome: 'blocked' }

  const ended = { ...found, since: lastActivityOf(session) }
  if (status === 'done') {
    // An issue that someone else closed needs nobody, and is no success of this worker's.
    const outcome = situation.assignment?.status === 'done' ? 'succeeded' : 'gave-up'
    const activity = outcome === 'succeeded' ? (situation.said?.text ?? 'Its issue is done') : 'Its issue was closed'
    return { ...ended, state: 'ended', attention: null, activity, outcome }
  }
  const { lastEnd, calls } = situation
  if (lastEnd?.phase === 'error')
    return { ...failed(lastEnd.error, { ...ended, since: lastEnd.at }), outcome: 'failed' }
  if (status === 'open' && !running)
    return { ...wanting('ended', 'gave-up', 'The worker has ended, and its issue is open', ended), outcome: 'gave-up' }
  const call = calls.at(-1)
  const lastSeen = call ? `. Last seen: ${callWords(call, cwdOf(session))}` : ''
  const message = `The worker is gone, and its issue is still ${statusWords[status]}${lastSeen}`
  const error = { kind: 'unrecorded', message, resetsAt: null } as const
  return { ...failed(error, { ...ended, basis: running ? 'inferred' : 'observed' }), outcome: 'failed' }
}

/** A question that outlives the foreman keeps its key, as it is no new matter to ring for or to dismiss. */
export function isLeftQuestion({ cause, key }: Attention): boolean {
  return cause === 'blocked' && key.startsWith('question:')
}

interface IssueState {
  status: AssignmentStatus
  note: string | null
  since: number
  facts: Fact[]
}

function issueOf(session: ObservedSession, { assignment: own }: Situation): IssueState {
  const later = session.presence?.assignment
  if (later) {
    const { status, note, file } = later
    const origin = { type: 'file', path: file.path } as const
    const text = `Its issue is now ${statusWords[status]}`
    const facts: Fact[] = [{ text, ...(note && { quote: note }), basis: 'observed', origin, at: file.modifiedAt }]
    return { status, note, since: lastActivityOf(session), facts }
  }
  if (!own) return { status: 'open', note: null, since: lastActivityOf(session), facts: [] }
  const fact = rowFact(own, `It marked its issue as ${statusWords[own.status]}`, own.note ?? undefined)
  return { status: own.status, note: own.note, since: own.at, facts: [fact] }
}
