/**
 * The objects in a heartbeat file. Scripts print them with `echo` or Python's `print`, so they are seldom strict JSON:
 * commas are spare or missing, quotes are of any kind or absent, and a full disk cuts the end off.
 */
export interface WrittenObject {
  /** Its own fields with plain values, without those of objects inside it. */
  fields: [string, string][]
  closed: boolean
}

const tokens =
  /"((?:[^"\\]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|[“‘]([^”’\n]*)[”’]|(?<![^\s,{])(?:\/\/|#).*|\/\*[^]*?\*\/|([{}[\]:=])|(\d[\w:.+-]*|[\w@.+-]+)/g

export function objectsIn(text: string): WrittenObject[] {
  const objects: WrittenObject[] = []
  let depth = 0
  let word: string | null = null
  let key: string | null = null
  // A shell leaves the backslashes of `'{\"ok\": false}'` in place.
  const plain = /\{\s*\\"/.test(text) && !/\{\s*"/.test(text) ? text.replaceAll('\\"', '"') : text
  for (const [, double, single, curly, mark, bare] of plain.matchAll(tokens)) {
    const value = double ?? single ?? curly ?? bare
    if (mark === ':' || mark === '=') key = word
    else if (mark !== undefined) {
      if (depth === 0 && mark !== '{') continue
      if (depth === 0) objects.push({ fields: [], closed: false })
      depth += mark === '{' || mark === '[' ? 1 : -1
      Object.assign(objects.at(-1) ?? {}, { closed: depth === 0 })
      key = word = null
    } else if (value !== undefined && depth === 1) {
      if (key !== null) objects.at(-1)?.fields.push([key, value])
      word = value
      key = null
    }
  }
  return objects.filter(({ fields }) => fields.length > 0)
}
