/** A configured heartbeat's state, from its latest reading and the time. */
import type { Config } from '../../shared/config.ts'
import { ConfigError } from '../../shared/errors.ts'
import { formatDuration, minute, second } from '../../shared/duration.ts'
import { excerpt, passage } from '../../shared/excerpt.ts'
import type { HeartbeatReading, HeartbeatTarget } from '../../shared/observation.ts'
import type { Fact, HeartbeatView, Observer } from '../../shared/snapshot.ts'
import { readBeat, readLog } from './heartbeat-file.ts'

type Entry = Config['heartbeats'][number]
type Trace = NonNullable<HeartbeatView['trace']>

export interface HeartbeatInput {
  entry: Entry
  machine: string
  reading: HeartbeatReading | null
  clockOffset: number
  visible: boolean
  /** No watched machine has that name, so waiting will not help. */
  unwatched?: boolean
  previous: HeartbeatView | null
  /** When the user marked it as finished. */
  finishedAt: number | null
  match?: HeartbeatView['match']
  /** The observer's own machine, whose jobs sleep when it does. */
  local: boolean
  /** The latest time that the observer slept, or that its clock skipped. */
  slept: Observer['away']
  now: number
}

type Finding = Pick<HeartbeatView, 'state' | 'lastBeatAt' | 'trace'> & { found: string; since?: number }

/** Measuring a clock offset is this imprecise. */
const jitter = 2 * second
/** Room for all that is read of a file, and for its masks. */
const longestContent = 8000
/** A heartbeat that has not been found in this many periods is not merely starting. */
const periodsToAppear = 3
/** The longest that a verdict is put off because of doubt about a clock. */
const longestDoubt = 2 * minute

export function heartbeatTarget(entry: Entry): HeartbeatTarget {
  if (entry.file !== undefined) return { type: 'file', path: entry.file.replace(/^(?![~/])(\.\/)?/, '~/') }
  if (entry.process !== undefined) return { type: 'process', pattern: entry.process }
  if (entry.systemd !== undefined) return { type: 'systemd', unit: entry.systemd }
  if (entry.launchd !== undefined) return { type: 'launchd', label: entry.launchd }
  if (entry.url !== undefined) return { type: 'url', url: entry.url }
  throw new ConfigError(`The heartbeat "${entry.name}" needs one of file, process, systemd, launchd or url`)
}

export function heartbeatView(given: HeartbeatInput): HeartbeatView {
  const { entry, machine, reading, visible, finishedAt, now } = given
  const watched = watchedWords(entry)
  const sameTarget = given.previous?.machine === machine && given.previous.detail.startsWith(`${watched}: `)
  const clockOffset = reading?.clockOffset ?? given.clockOffset
  const input = { ...given, clockOffset, previous: sameTarget ? given.previous : null }
  const { previous } = input
  const { state, lastBeatAt, trace, found, since } = find(input)
  const finished = trace?.done === true || (finishedAt !== null && (lastBeatAt ?? 0) <= finishedAt)
  return {
    name: entry.name,
    machine,
    state,
    since: previous?.state === state ? Math.min(previous.since, now) : Math.min(since ?? now, now),
    lastBeatAt,
    every: entry.every,
    grace: entry.grace,
    detail: `${watched}: ${found}`,
    finished,
    content: contentOf(input),
    issueUrl: entry.issue,
    match: given.match,
    fault: finished ? undefined : faultOf(input, state),
    facts: visible && reading ? [factOf(input, reading, found)] : (previous?.facts ?? []),
    trace,
  }
}

function contentOf({ reading, previous }: HeartbeatInput): string | undefined {
  if (reading?.result !== 'file') return previous?.content
  const text = reading.tail ?? reading.content
  return text === '' ? undefined : passage(text, longestContent)
}

function faultOf(input: HeartbeatInput, state: HeartbeatView['state']): HeartbeatView['fault'] {
  const { entry, reading, visible, unwatched = false, previous, now } = input
  if (!unwatched && (!visible || !reading)) return previous?.fault && { ...previous.fault, reported: false }
  if (state !== 'never' && state !== 'unknown') return undefined
  const since = Math.min(previous?.fault?.since ?? now, now)
  const patience = periodsToAppear * entry.every
  // Only a first beat can take as long as a period. A wrong name or a missing permission does not mend itself.
  const dueAt = since + (state === 'never' ? patience : Math.min(patience, periodsToAppear * minute))
  return { since, dueAt, reported: unwatched || now >= dueAt }
}

function find(input: HeartbeatInput): Finding {
  const { entry, machine, reading, visible, previous, clockOffset, now } = input
  const kept = { lastBeatAt: previous?.lastBeatAt ?? null, trace: previous?.trace }
  if (input.unwatched) return { ...kept, state: 'unknown', found: `no watched machine is named ${machine}` }
  if (!visible) return { ...kept, state: 'unknown', found: `${machine} can’t be seen` }
  if (!reading) return { ...kept, state: 'unknown', found: 'not checked yet' }
  if (reading.result === 'file') return findInFile(input, reading)
  const found = excerpt(reading.detail)
  if (reading.result === 'unknown') return { ...kept, state: 'unknown', found }
  if (reading.result === 'up')
    return { state: 'fresh', lastBeatAt: Math.min(now, reading.checkedAt - clockOffset), found }
  if (entry.file !== undefined) {
    if (kept.lastBeatAt === null) return { ...kept, state: 'never', found }
    const finding = aged(input, kept.lastBeatAt, kept.trace?.stamp ?? null)
    return { ...finding, trace: { ...finding.trace, done: kept.trace?.done }, found }
  }
  // A service beats for as long as it is up, so its period starts when it is first seen down.
  const dueAt = Math.min(kept.trace?.dueAt ?? Infinity, now + entry.every + entry.grace)
  const overdue = reading.checkedAt - clockOffset >= dueAt || kept.lastBeatAt === null
  const state = reading.result === 'failed' ? 'failed' : overdue ? 'stale' : 'late'
  return { state, lastBeatAt: kept.lastBeatAt, trace: { stamp: null, clockOffset: 0, dueAt }, found }
}

function findInFile(input: HeartbeatInput, reading: HeartbeatReading & { result: 'file' }): Finding {
  const { entry, previous, now } = input
  const beat = reading.content === '' ? readLog(reading.tail ?? '') : readBeat(reading.content)
  // A file that is still copied or rewritten with an old time inside has stopped beating.
  const inside = beat.at !== null && beat.at < reading.modifiedAt - jitter ? beat.at : null
  const stamp = inside ?? reading.modifiedAt
  const finding = aged(input, beatTime(input, stamp), stamp)
  if (beat.status === 'failed') {
    const failingSince = previous?.trace?.failingSince ?? finding.lastBeatAt
    const failing = { ...finding.trace, failingSince, dueAt: failingSince + Math.min(entry.grace, 30 * second) }
    return {
      ...finding,
      state: 'failed',
      since: Math.min(failingSince, now),
      trace: failing,
      found: 'it reports a failure',
    }
  }
  const trace = { ...finding.trace, done: beat.status === 'finished' }
  if (trace.done) return { ...finding, trace, found: 'it says that it has finished' }
  const source = inside === null ? 'its last change' : 'the time written in it'
  return { ...finding, trace, found: `expected every ${formatDuration(entry.every)}, going by ${source}` }
}

/** The stamp on the observer's clock. A beat is placed once, so that no later step of either clock ages it. */
function beatTime({ previous, clockOffset, now }: HeartbeatInput, stamp: number): number {
  const measured = stamp - clockOffset
  const { trace, lastBeatAt = null } = previous ?? {}
  if (!trace || lastBeatAt === null) return Math.min(measured, now)
  // A clock that was set back by one period gives a new beat the stamp of the last.
  const repeats = !trace.overdue && measured > lastBeatAt + jitter && measured <= now + jitter
  if (!offsetStepped(trace, clockOffset))
    return Math.min(stamp === trace.stamp && !repeats ? lastBeatAt : measured, now)
  // It can't be told which clock moved, or on which side of the step a new beat fell: take the latest that is possible.
  const other = stamp === trace.stamp ? lastBeatAt : stamp - trace.clockOffset
  const possible = [measured, other].filter((at) => at <= now + jitter)
  return Math.min(possible.length > 0 ? Math.max(...possible) : now, now)
}

function aged(
  { entry, reading, previous, match, local, slept, clockOffset, now }: HeartbeatInput,
  lastBeatAt: number,
  stamp: number | null,
): Required<Pick<Finding, 'state' | 'since' | 'trace'>> & { lastBeatAt: number } {
  const allowed = entry.every + entry.grace
  const earlier = previous && previous.every + previous.grace === allowed ? previous.trace : undefined
  const sameBeat = earlier?.stamp === stamp && earlier.failingSince === undefined ? earlier : undefined
  // Once a reading has shown it overdue, only a new beat ends that, whatever the clocks do.
  if (sameBeat?.overdue) {
    const dueAt = Math.min(sameBeat.dueAt, now)
    return { lastBeatAt, trace: { ...sameBeat, clockOffset, dueAt }, state: 'stale', since: dueAt }
  }
  const carried = previous?.lastBeatAt === lastBeatAt ? sameBeat : undefined
  let { dueAt, sleptTo } = carried ?? { dueAt: lastBeatAt + allowed, sleptTo: undefined }
  // The observer's own machine has no offset to change. There a step shows as a beat, made unseen, that predates the last.
  const clockMoved =
    earlier && (offsetStepped(earlier, clockOffset) || (previous?.state === 'unknown' && predates(earlier, stamp)))
  // A new beat from a time in which the clock moved can't be dated surely, so the next one gets a moment to come.
  if (clockMoved && !sameBeat) dueAt = Math.max(dueAt, now + Math.min(allowed, longestDoubt))
  // The wait stands still while the machine sleeps. `sleptTo` keeps a sleep from being counted twice.
  const from = Math.max(slept?.from ?? Infinity, sleptTo ?? lastBeatAt)
  if (slept && slept.to > from && dueAt > from) {
    if (local) dueAt += slept.to - from
    // Two clocks that are set forward together look like a sleep in which the beats stopped, so the next one is awaited.
    else dueAt = Math.max(dueAt, Math.min(dueAt + slept.to - from, now + Math.min(allowed, longestDoubt)))
    sleptTo = slept.to
  }
  // A cut link or a stopped process leaves the last reading to age, so only one taken past the deadline counts.
  const readAt = Math.min(now, (reading?.checkedAt ?? -Infinity) - clockOffset)
  const overdue = readAt >= dueAt
  const kept = { lastBeatAt, trace: { stamp, clockOffset, dueAt, sleptTo, overdue } }
  if (overdue) return { ...kept, state: 'stale', since: dueAt }
  // A job that sleeps for its period between beats is always a moment behind it.
  const lateAt = lastBeatAt + entry.every + Math.min(entry.grace / 2, 5 * second)
  // The files of a pattern are read now and then, and not on each change.
  return (match ? readAt : now) > lateAt
    ? { ...kept, state: 'late', since: lateAt }
    : { ...kept, state: 'fresh', since: lastBeatAt }
}

function offsetStepped(trace: Trace, clockOffset: number): boolean {
  return Math.abs(clockOffset - trace.clockOffset) > jitter
}

function predates(trace: Trace, stamp: number | null): boolean {
  return stamp !== null && trace.stamp !== null && stamp < trace.stamp - jitter
}

function factOf({ entry, clockOffset }: HeartbeatInput, reading: HeartbeatReading, found: string): Fact {
  const origin: Fact['origin'] =
    entry.file === undefined
      ? { type: 'command', command: excerpt(reading.command) }
      : { type: 'file', path: entry.file }
  if (reading.result !== 'file') return { text: found, basis: 'observed', origin, at: reading.checkedAt - clockOffset }
  const quote = excerpt(reading.content) || undefined
  return { text: 'The file last changed', quote, basis: 'observed', origin, at: reading.modifiedAt - clockOffset }
}

function watchedWords({ file, process, systemd, launchd, url }: Entry): string {
  if (file !== undefined) return excerpt(file)
  // A query often holds a key, under any name.
  if (url !== undefined) return excerpt(url.replace(/[?#].*/, ''))
  return excerpt(process === undefined ? `Service ${systemd ?? launchd}` : `Process ${process}`)
}
