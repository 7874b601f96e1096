/**
 * What the user did with a session, by agent id. A record under a name that no machine has counts for that session on
 * any machine. Format versions 1 and 2 did not note whose a name was, and a name and an address can change at once.
 */
import { isDeepStrictEqual } from 'node:util'
import type { Shelf } from '../../../shared/storage.ts'
import { partsOfId } from './relabel.ts'

export const sessionShelves = ['corrections', 'dismissed', 'claim-receipts', 'sent-back', 'actions/comment-marks']

export function sessionShelf<Value>(shelf: Shelf<Value>, machines: () => string[]): Shelf<Value> {
  /** For each stray record, the ids that it stands for. */
  function strays(records: Map<string, Value>): { key: string; value: Value; ids: string[] }[] {
    const names = machines()
    return [...records].flatMap(([key, value]) => {
      const machine = partsOfId(key)?.machine
      if (machine === undefined || names.includes(machine)) return []
      return { key, value, ids: names.map((name) => name + key.slice(machine.length)) }
    })
  }
  function all(): Map<string, Value> {
    const records = shelf.all()
    for (const { value, ids } of strays(records).toReversed())
      for (const id of ids) records.set(id, merged(records.get(id) ?? value, value))
    return records
  }
  function dropStrays(id: string): void {
    for (const { key, ids } of strays(shelf.all())) if (ids.includes(id)) shelf.delete(key)
  }
  return {
    all,
    get: (id) => all().get(id) ?? null,
    set(id, value) {
      shelf.set(id, value)
      dropStrays(id)
    },
    delete(id) {
      shelf.delete(id)
      dropStrays(id)
    },
  }
}

/** Two records of one thing. Lists are joined, and otherwise the first holds. */
export function merged<Value>(first: Value, second: Value): Value {
  if (!Array.isArray(first) || !Array.isArray(second)) return first
  const more = second.filter((item) => !first.some((each) => isDeepStrictEqual(each, item)))
  return first.concat(more) as Value
}
