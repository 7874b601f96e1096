/** Checked access to parsed JSON. Session rows are too many and too varied for a schema each. */

export type JsonObject = Readonly<Record<string, unknown>>

const nothing: JsonObject = Object.freeze({})

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The value if it is an object, else an empty one, so that lookups can be chained. */
export function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : nothing
}

export function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : []
}

export function stringOf(value: unknown): string | null {
  return typeof value === 'string' ? value : null
}

/** The end of the range of a `Date`. Arithmetic on anything larger can overflow. */
const largest = 8.64e15

export function numberOf(value: unknown): number | null {
  return typeof value === 'number' && Math.abs(value) <= largest ? value : null
}

/** Milliseconds since 1970, from an ISO string or a number of milliseconds. */
export function timeOf(value: unknown): number | null {
  return numberOf(typeof value === 'string' ? Date.parse(value) : value)
}

export function parseObject(text: string): JsonObject | null {
  try {
    const value: unknown = JSON.parse(text)
    return isObject(value) ? value : null
  } catch {
    return null
  }
}
