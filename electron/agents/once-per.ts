/** Remembers what was worked out from an object that never changes, for as long as that object lives. */
export function oncePer<Key extends object, Value>(derive: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, { value: Value }>()
  return (key) => {
    const entry = known.get(key) ?? { value: derive(key) }
    known.set(key, entry)
    return entry.value
  }
}
