/** Whether a value in memory changed. One that did not keeps its identity, so that the next stage can tell at once. */
import { isDeepStrictEqual } from 'node:util'

/** Deep equality. The loops are several times quicker for records and lists whose parts are mostly shared, of which there are thousands. */
export function isSame<Value>(a: Value, b: Value, ...except: (keyof NonNullable<Value>)[]): boolean {
  if (a === b) return true
  if (!isRecord(a) || !isRecord(b)) return isEqual(a, b)
  for (const key in a) if (a[key] !== b[key] && !except.includes(key) && !isEqual(a[key], b[key])) return false
  for (const key in b) if (!(key in a)) return false
  return true
}

/** The old value, unless the fresh one differs. */
export function kept<Value>(old: Value | undefined, fresh: Value): Value {
  return old !== undefined && isSame(old, fresh) ? old : fresh
}

/** Keeps each item that has not changed, and the list itself if none has. */
export function keptItems<Item>(old: Item[], fresh: Item[], keyOf: (item: Item) => unknown): Item[] {
  if (old === fresh) return old
  const earlier = new Map(old.map((item) => [keyOf(item), item]))
  const items = fresh.map((item) => kept(earlier.get(keyOf(item)), item))
  return items.length === old.length && items.every((item, index) => item === old[index]) ? old : items
}

function isEqual(a: unknown, b: unknown): boolean {
  if (!Array.isArray(a) || !Array.isArray(b)) return isDeepStrictEqual(a, b)
  return a.length === b.length && a.every((item, index) => item === b[index] || isDeepStrictEqual(item, b[index]))
}

function isRecord(value: unknown): value is object {
  return typeof value === 'object' && value?.constructor === Object
}
