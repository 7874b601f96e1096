/** A configured heartbeat's state, from its latest reading and the time. */
import type { Config } from '../../shared/config.ts'
import { ConfigError } from '../../shared/errors.ts'
import { formatDuration, minute, second } from '../../shared/duration.ts'
import { excerpt } from '../../shared/excerpt.ts'
import type { HeartbeatReading, HeartbeatTarget } from '../../shared/observation.ts'
import type { Fact, HeartbeatView, Observer } from '../../shared/snapshot.ts'
import { readBeat } from './heartbeat-file.ts'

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
  /** For the observer's own machine, whose jobs sleep when it does: the latest time away. */
  slept: Observer['away']
  now: number
}

type Finding = Pick<HeartbeatView, 'state' | 'lastBeatAt' | 'trace'> & { found: string; since?: number; done?: boolean }

/** Measuring a clock offset is this imprecise. */
const jitter = 2 * second

export function heartbeatTarget(entry: Entry): HeartbeatTarget {
  if (entry.file !== undefined) return { type: 'file', path: entry.file }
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
  const input = { ...given, previous: sameTarget ? given.previous : null }
  const { previous } = input
  const { state, lastBeatAt, trace, found, since, done = false } = find(input)
  return {
    name: entry.name,
    machine,
    state,
    since: previous?.state === state ? Math.min(previous.since, now) : Math.min(since ?? now, now),
    lastBeatAt,
    every: entry.every,
    grace: entry.grace,
    detail: `${watched}: ${found}`,
    finished: done || (finishedAt !== null && (lastBeatAt ?? 0) <= finishedAt),
    facts: visible && reading ? [factOf(input, reading, found)] : (previous?.facts ?? []),
    trace,
  }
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
    return { ...aged(input, kept.lastBeatAt, kept.trace?.stamp ?? null), found }
  }
  // A service beats for as long as it is up, so its period starts when it is first seen down.
  const dueAt = Math.min(kept.trace?.dueAt ?? Infinity, now + entry.every + entry.grace)
  const overdue = now >= dueAt || kept.lastBeatAt === null
  const state = reading.result === 'failed' ? 'failed' : overdue ? 'stale' : 'late'
  return { state, lastBeatAt: kept.lastBeatAt, trace: { stamp: null, clockOffset: 0, dueAt }, found }
}

function findInFile(input: HeartbeatInput, reading: HeartbeatReading & { result: 'file' }): Finding {
  const { entry, previous, now } = input
  const beat = readBeat(reading.content)
  // A file that is still copied or rewritten with an old time inside has stopped beating.
  const inside = beat.at !== null && beat.at < reading.modifiedAt - jitter ? beat.at : null
  const stamp = inside ?? reading.modifiedAt
  const finding = aged(input, beatTime(input, stamp), stamp)
  if (beat.status === 'failed') {
    const failingSince = previous?.trace?.failingSince ?? finding.lastBeatAt
    const trace = { ...finding.trace, failingSince, dueAt: failingSince + Math.min(entry.grace, 30 * second) }
    return { ...finding, state: 'failed', since: Math.min(failingSince, now), trace, found: 'it reports a failure' }
  }
  if (beat.status === 'finished') return { ...finding, done: true, found: 'it says that it has finished' }
  const source = inside === null ? 'its last change' : 'the time written in it'
  return { ...finding, found: `expected every ${formatDuration(entry.every)}, going by ${source}` }
}

/** The stamp on the observer's clock. A beat is placed once, so that no later step of either clock ages it. */
function beatTime({ previous, clockOffset, now }: HeartbeatInput, stamp: number): number {
  const measured = stamp - clockOffset
  const { trace, lastBeatAt = null } = previous ?? {}
  if (!trace || lastBeatAt === null) return Math.min(measured, now)
  if (!offsetStepped(trace, clockOffset)) return Math.min(stamp === trace.stamp ? lastBeatAt : measured, now)
  // It can't be told which clock moved, or on which side of the step a new beat fell: take the latest that is possible.
  const other = stamp === trace.stamp ? lastBeatAt : stamp - trace.clockOffset
  const possible = [measured, other].filter((at) => at <= now + jitter)
  return Math.min(possible.length > 0 ? Math.max(...possible) : now, now)
}

function aged(
  { entry, reading, previous, slept, clockOffset, now }: HeartbeatInput,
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
  if (clockMoved && !sameBeat) dueAt = Math.max(dueAt, now + Math.min(allowed, 2 * minute))
  // The wait stands still while the machine sleeps. `sleptTo` keeps a sleep from being counted twice.
  const from = Math.max(slept?.from ?? Infinity, sleptTo ?? lastBeatAt)
  if (slept && slept.to > from && dueAt > from) {
    dueAt += slept.to - from
    sleptTo = slept.to
  }
  const overdue = now >= dueAt && reading !== null && reading.checkedAt - clockOffset >= dueAt
  const kept = { lastBeatAt, trace: { stamp, clockOffset, dueAt, sleptTo, overdue } }
  if (now >= dueAt) return { ...kept, state: 'stale', since: dueAt }
  // A job that sleeps for its period between beats is always a moment behind it.
  const lateAt = lastBeatAt + entry.every + Math.min(entry.grace / 2, 5 * second)
  return now > lateAt ? { ...kept, state: 'late', since: lateAt } : { ...kept, state: 'fresh', since: lastBeatAt }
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
  if (url !== undefined) return excerpt(url)
  return excerpt(process === undefined ? `Service ${systemd ?? launchd}` : `Process ${process}`)
}
