/** The headless runs of one batch share a banner for their failures, and one for their unproven claims. */
import { second } from '../../shared/duration.ts'
import { excerpt } from '../../shared/excerpt.ts'
import type { Notice } from '../../shared/notice.ts'
import type { AgentView, Attention, Batch } from '../../shared/snapshot.ts'
import { attentionWords, batchWords, shortSessionId } from '../../shared/wording.ts'
import type { Cause, Rules } from './cause.ts'

/** A foreman that runs its workers in turn starts the next within this time. */
const betweenRuns = 5 * second
const failuresListed = 5

/** `newsSince` is the time before which a run's end is history. */
export function inBatch(
  cause: Cause,
  agent: AgentView,
  batch: Batch | undefined,
  rules: Rules,
  newsSince: number,
): Cause {
  const { project, machine, attention } = agent
  const isClaim = cause.kind === 'unverified-claim' && !cause.group
  const end = cause.kind === 'failed' || cause.kind === 'died' ? attention : null
  if (!batch || !(isClaim || end)) return cause
  const key = `batch:${isClaim ? 'claims' : 'ends'}:${machine}:${batch.id}`
  // The banner waits a little for the rest of the batch, so that it can say how all of it went.
  const gathered = cause.since + (batch.running > 0 ? rules.waitingAfter : betweenRuns)
  const isOld = end && end.cause !== 'died' && cause.since < newsSince
  const member = { ...cause, batch: key, dueAt: isOld ? Infinity : Math.max(cause.dueAt, gathered) }
  const place = `${project} on ${machine}`
  const own = cause.words()
  const ledBy = (lead: string): Cause['words'] => {
    return () => ({ title: own.title, body: `${lead} ${own.body}`, plainBody: `${lead} ${own.plainBody}` })
  }
  if (batch.runs === 1) {
    if (isClaim) return { ...cause, batch: key }
    return agent.issue ? { ...member, words: ledBy(`${plainNameOf(agent)}:`) } : member
  }
  if (end) {
    const failure = { title: `${place}: ${batchWords(batch)}`, ...namesOf(agent, end) }
    return { ...member, failure, group: { key, joinFor: 0, member: failure.plainName, title: () => failure.title } }
  }
  const title = (count: number): string => `${place}: ${count} of ${batch.runs} runs lack proof`
  const what = own.title.slice(place.length + 2)
  return {
    ...member,
    group: { key, joinFor: 0, member: agent.issue ? `${plainNameOf(agent)} ${inSentence(what)}` : what, title },
    words: ledBy(`One of ${batch.runs} runs.`),
  }
}

function plainNameOf({ issue, worktree, sessionId }: AgentView): string {
  if (issue) return `${issue.certain ? '' : 'probably '}#${issue.number}`
  return worktree ?? `run ${shortSessionId(sessionId, 8)}`
}

/** `#18 API error`. A run with no issue or worktree goes by its title, which is transcript text. */
function namesOf(agent: AgentView, end: Attention): { name: string; plainName: string } {
  const what = inSentence(attentionWords(end, agent.basis))
  const plainName = `${plainNameOf(agent)} ${what}`
  const { issue, worktree, title } = agent
  return { plainName, name: !issue && !worktree && title ? `“${excerpt(title, 40)}” ${what}` : plainName }
}

function inSentence(words: string): string {
  return words.replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase())
}

/** Once one failure of a batch is due, those that were waiting for their own time go with it. */
export function withFellowFailures(due: Cause[], waiting: Cause[]): Cause[] {
  const batches = new Set(due.flatMap(({ failure, batch }) => (failure ? batch : [])))
  const isFellow = (cause: Cause): boolean => batches.has(cause.batch) && cause.dueAt < Infinity && !due.includes(cause)
  return [...due, ...waiting.filter(isFellow)]
}

/** What a batch's banner says of the failures that still stand. Null if there is none. */
export function failuresNotice(
  causes: Cause[],
): Pick<Notice, 'title' | 'body' | 'plainBody' | 'subject' | 'issueUrl'> | null {
  const failures = causes
    .toSorted((a, b) => a.since - b.since)
    .flatMap((cause) => (cause.failure ? { cause, ...cause.failure } : []))
  const newest = failures.at(-1)
  if (!newest || newest.cause.subject.type !== 'agent') return null
  const earlier = failures.length > failuresListed ? ` and ${failures.length - failuresListed} earlier` : ''
  const list = (form: 'name' | 'plainName'): string =>
    failures
      .slice(-failuresListed)
      .map((failure) => failure[form])
      .join(', ') + earlier
  const alone = failures.length === 1 ? newest.cause : null
  const own = alone?.words()
  return {
    title: newest.title,
    body: [list('name'), own?.body].filter(Boolean).join('\n'),
    plainBody: [list('plainName'), own?.plainBody].filter(Boolean).join('\n'),
    subject: { type: 'batch', id: newest.cause.subject.id },
    issueUrl: alone?.issueUrl ?? null,
  }
}
