/** The rows of one configured heartbeat: one, or one for each file that its pattern matches. */
import { kept } from '../unchanged.ts'
import { day } from '../../shared/duration.ts'
import type { HeartbeatReading, MatchReadings } from '../../shared/observation.ts'
import type { HeartbeatView, Problem } from '../../shared/snapshot.ts'
import { type HeartbeatInput, heartbeatView } from './heartbeat.ts'

export interface HeartbeatRowsInput extends Omit<HeartbeatInput, 'reading' | 'previous' | 'finishedAt' | 'match'> {
  reading: HeartbeatReading | MatchReadings | null
  /** The latest rows of all heartbeats, by name. */
  previous: ReadonlyMap<string, HeartbeatView>
  finishedAt: (name: string) => number | null
}

type Match = NonNullable<HeartbeatView['match']>

/** Rows that did not change keep their identity. */
export function heartbeatRows(input: HeartbeatRowsInput): HeartbeatView[] {
  const { entry, machine, reading, now } = input
  const row = (own: HeartbeatReading | null, match?: Match): HeartbeatView => {
    const name = match ? `${entry.name}/${match.label}` : entry.name
    const previous = input.previous.get(name) ?? null
    const view = heartbeatView({
      ...input,
      entry: match ? { ...entry, name, file: match.path } : entry,
      reading: own,
      clockOffset: reading?.clockOffset ?? input.clockOffset,
      match,
      previous,
      finishedAt: input.finishedAt(name),
    })
    return kept(previous ?? undefined, view)
  }
  const known = [...input.previous.values()].flatMap((view) =>
    view.machine === machine && view.match?.heartbeat === entry.name && view.match.pattern === entry.file
      ? view.match
      : [],
  )
  if (reading?.result !== 'matches')
    return known.length > 0 ? known.map((match) => row(reading, match)) : [row(reading)]

  const { matches, leftOut, checkedAt, command } = reading
  const absent = (result: 'down' | 'unknown', detail: string): HeartbeatReading => ({
    result,
    detail,
    checkedAt,
    command,
  })
  const present = matches.map(({ path, label, reading: own }) =>
    row(own, { heartbeat: entry.name, pattern: entry.file ?? '', path, label }),
  )
  const deleted = known
    .filter(({ path }) => leftOut === 0 && !matches.some((match) => match.path === path))
    .map((match) => row(absent('down', 'the file is gone'), match))
  const awaited = deleted.filter(({ finished, state, since }) => !finished && (state !== 'stale' || now - since < day))
  const rows = [...present, ...awaited].sort((one, other) =>
    one.name.localeCompare(other.name, 'en', { numeric: true }),
  )
  if (leftOut > 0) rows.push(row(absent('unknown', `${leftOut} older files match too, and are not watched`)))
  if (rows.length > 0) return rows
  // The last row stays, or a pattern whose jobs have all finished would read as one that never matched.
  return deleted.length > 0 ? deleted.slice(-1) : [row(absent('down', 'no file matches'))]
}

export function heartbeatProblems(heartbeats: HeartbeatView[]): Problem[] {
  return heartbeats.flatMap(({ name, fault, detail }) =>
    fault?.reported ? { kind: 'heartbeat', text: `Nothing watches heartbeat ${name}. ${detail}` } : [],
  )
}
