/** Reads a stretch of a session on demand, in either direction. None of it is stored. */
import type { Position, SessionEvent } from '../../shared/events.ts'
import type { TranscriptEntry, TranscriptMatches, TranscriptPage } from '../../shared/evidence.ts'
import type { Files } from '../../shared/observation.ts'
import type { Agent, Source } from '../agents/agent.ts'
import { readToEnd } from '../agents/identify.ts'
import { entryOf, shows, wordingOf } from './transcript-entry.ts'

export interface Transcript {
  agent: Agent
  files: Files
  source: Source
}

const pageEntries = 80
const recentEntries = 12
const mostMatches = 1000
/** What a row means can depend on the rows before it, such as a call that two rows record. Those are read first. */
const runUp = 128 * 1024

const offsetOf = (event: SessionEvent | undefined): number | undefined => event?.position.offset

export async function pageFrom(transcript: Transcript, place: Position): Promise<TranscriptPage> {
  const events: SessionEvent[] = []
  // A page ends between rows, so that the next one neither repeats nor misses an entry.
  const end = (): number =>
    events.findIndex((event, index) => index >= pageEntries && offsetOf(event) !== offsetOf(events[index - 1]))
  const numbered = await scan(transcript, place.offset, place, {
    restart: () => events.splice(0),
    take: (event) => events.push(event),
    enough: () => end() >= 0,
  })
  const [next] = end() < 0 ? [] : events.splice(end())
  return {
    entries: events.flatMap((event) => entryOf(numbered(event)) ?? []),
    earlier: place.offset > 0 ? place : null,
    later: next ? numbered(next).position : null,
  }
}

/** A source has no index to step back by, so ever wider stretches are read until one holds a page. */
export async function pageBefore(transcript: Transcript, place: Position): Promise<TranscriptPage> {
  for (let span = 2 * runUp; ; span *= 4) {
    const from = Math.max(0, place.offset - span)
    const rows: SessionEvent[][] = []
    let [count, more, reached] = [0, from > 0, false]
    const numbered = await scan(transcript, from, place, {
      restart: () => (count -= rows.splice(0).flat().length),
      take(event) {
        reached ||= event.position.offset >= place.offset
        if (reached) return
        if (offsetOf(rows.at(-1)?.[0]) !== offsetOf(event)) rows.push([])
        rows.at(-1)?.push(event)
        for (count++; count - (rows[0]?.length ?? 0) >= pageEntries; more = true) count -= rows.shift()?.length ?? 0
      },
      enough: () => reached,
    })
    if (count < pageEntries / 4 && from > 0) continue
    const entries = rows.flat().flatMap((event) => entryOf(numbered(event)) ?? [])
    return { entries, earlier: (more && entries[0]?.position) || null, later: place }
  }
}

/** The end of a long file is read without counting lines. They can be counted on from a known row that is not far off. */
export async function withLine(transcript: Transcript, place: Position, known: Position[]): Promise<Position> {
  const from = known.findLast(
    ({ source, line, offset }) => source === place.source && line !== null && offset <= place.offset,
  )
  if (!from || place.offset - from.offset > 32 * runUp) return place
  const found: SessionEvent[] = []
  const numbered = await scan(transcript, from.offset, from, {
    restart: () => found.splice(0),
    take: (event) => event.position.offset >= place.offset && found.push(event),
    enough: () => found.length > 0,
  })
  return found[0]?.position.offset === place.offset ? numbered(found[0]).position : place
}

interface Scanner {
  restart: () => unknown
  take: (event: SessionEvent) => unknown
  enough: () => boolean
}

/**
 * Passes on the events to show, from an offset. Lines are counted from wherever reading began, and the function that is
 * returned puts them right by a row whose line is known.
 */
async function scan(
  { agent, files, source }: Transcript,
  from: number,
  known: Position,
  scanner: Scanner,
): Promise<(event: SessionEvent) => SessionEvent> {
  const offset = Math.max(0, from - runUp)
  const reader = agent.open({ from: 'position', position: { source: source.key, offset, line: 1 } })
  let shift = offset === 0 ? 0 : null
  const event = (each: SessionEvent): void => {
    const { position } = each
    if (position.offset === known.offset && position.line !== null && known.line !== null)
      shift ??= known.line - position.line
    if (position.offset >= from && wordingOf(each)) scanner.take(each)
  }
  const restart = (): void => {
    shift = 0
    scanner.restart()
  }
  for (let ended = false; !ended && !scanner.enough();) ended = await reader.read(files, source, { event, restart })
  return (each) => {
    const { line } = each.position
    return { ...each, position: { ...each.position, line: line === null || shift === null ? null : line + shift } }
  }
}

export async function findIn(transcript: Transcript, text: string): Promise<TranscriptMatches> {
  const words = text.toLowerCase()
  const places: Position[] = []
  const enough = (): boolean => words === '' || places.length > mostMatches
  await scan(
    transcript,
    0,
    { source: transcript.source.key, offset: 0, line: 1 },
    {
      restart: () => places.splice(0),
      take: (event) => places.at(-1)?.offset !== offsetOf(event) && shows(event, words) && places.push(event.position),
      enough,
    },
  )
  return { places: places.slice(0, mostMatches), more: places.length > mostMatches }
}

export async function recentTranscript(agent: Agent, files: Files, source: Source): Promise<TranscriptEntry[]> {
  const events: SessionEvent[] = []
  const reply: SessionEvent[] = []
  await readToEnd(agent.open({ from: 'ends', bytes: 256 * 1024 }), files, source, {
    restart: () => [events, reply].forEach((list) => list.splice(0)),
    event(event) {
      if (!wordingOf(event)) return
      if (event.type === 'text') reply[0] = event
      if (events.push(event) > recentEntries) events.shift()
    },
  })
  return [...reply.filter((event) => !events.includes(event)), ...events].flatMap((event) => entryOf(event) ?? [])
}

/** The prompts at these places, and the calls at the end of the session that follow the first of them. Raw, and in order. */
export async function promptsAndEnd(transcript: Transcript, places: Position[]): Promise<SessionEvent[]> {
  const { agent, files, source } = transcript
  const own = places.filter((place) => place.source === source.key)
  const events: SessionEvent[] = []
  await readToEnd(agent.open({ from: 'ends', bytes: 4 * runUp }), files, source, {
    restart: () => events.splice(0),
    event(event) {
      const isCall = event.type === 'tool-start' || event.type === 'tool-end'
      if ((isCall || event.type === 'prompt') && event.position.offset >= (own[0]?.offset ?? 0)) events.push(event)
    },
  })
  for (const place of own) {
    if (events.some((event) => offsetOf(event) === place.offset)) continue
    const found: SessionEvent[] = []
    await scan(transcript, place.offset, place, {
      restart: () => found.splice(0),
      take: (event) => found.push(event),
      enough: () => found.length > 0,
    })
    events.push(...found.filter((event) => event.type === 'prompt' && offsetOf(event) === place.offset))
  }
  return events.toSorted((a, b) => a.position.offset - b.position.offset)
}
