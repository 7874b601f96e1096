/** The repository names that the user has merged. */

/** Each merged name, and the name at the end of its chain. Names that go round in a circle stay as they are. */
export function mergedNames(merge: Record<string, string>): Map<string, string> {
  const next = new Map(Object.entries(merge))
  const ends = new Map<string, string>()
  for (const name of next.keys()) {
    let end = name
    for (let steps = next.size; steps > 0; steps--) end = next.get(end) ?? end
    if (!next.has(end)) ends.set(name, end)
  }
  return ends
}
