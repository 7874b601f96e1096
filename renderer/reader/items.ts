/** Entries as the reader lists them: each tool call with its results. */
import type { TranscriptEntry } from '../../shared/evidence.ts'

export interface Item {
  key: string
  entry: TranscriptEntry
  results: TranscriptEntry[]
}

/** A result whose call is not among the entries stands by itself. */
export function itemsOf(entries: TranscriptEntry[]): Item[] {
  const items: Item[] = []
  const calls = new Map<string | undefined, Item>()
  let nth = 0
  for (const [index, entry] of entries.entries()) {
    const { offset } = entry.position
    nth = entries[index - 1]?.position.offset === offset ? nth + 1 : 0
    // A wait that is read off the call's own row is a guess, and repeats the call.
    if (entry.role === 'system' && nth > 0 && entries[index - 1]?.role === 'tool') continue
    const earlier = entry.role === 'tool' && entry.callId ? calls.get(entry.callId) : undefined
    // A call that is told again before it has a result is the same call, and now whole.
    if (earlier?.results.length === 0) {
      earlier.entry = { ...entry, position: earlier.entry.position }
      continue
    }
    const call = entry.role === 'result' ? calls.get(entry.callId) : undefined
    const item = { key: `${offset}:${nth}`, entry, results: [] }
    if (call) call.results.push(entry)
    else items.push(item)
    if (entry.role === 'tool') calls.set(entry.callId, item)
  }
  return items
}
