/** Gives `target` the fields of `state`, with lists, sets and maps of its own. Their items are shared. */
export function copyInto<State extends object>(target: State, state: State): State {
  return Object.assign(target, Object.fromEntries(Object.entries(state).map(([name, field]) => [name, copyOf(field)])))
}

function copyOf(field: unknown): unknown {
  if (Array.isArray(field)) return field.slice()
  if (field instanceof Set) return new Set(field)
  return field instanceof Map ? new Map(field) : field
}
