/** Reads what a heartbeat file says of itself: a time, a status, both or neither. */
import { parseObject } from '../../shared/json.ts'

export interface Beat {
  at: number | null
  status: 'alive' | 'failed' | 'finished'
}

const timeKeys =
  /^(timestamp|ts|time|at|date|datetime|epoch|unix|(last)?(heart)?beat(at)?|(last)?updated?(at)?|lastseen(at)?)$/
const failure = /^(fail(ed|ure|ing)?|err(or|ored)?|fatal|crash(ed)?|dead|down|unhealthy|critical)$/i
const completion = /^(done|finished|completed?)$/i

export function readBeat(content: string): Beat {
  const text = content.trim()
  const fields = fieldsOf(text)
  if (fields) {
    const named = (keys: RegExp): unknown[] => fields.filter(([key]) => keys.test(key)).map(([, value]) => value)
    const times = named(timeKeys).flatMap((value) => instantOf(value) ?? [])
    const denied = named(/^(ok|healthy|alive|success)$/).some((value) => /^(false|no)$/i.test(String(value)))
    return {
      at: times.length > 0 ? Math.max(...times) : null,
      status: denied ? 'failed' : statusOf(named(/^(status|state|result|health)$/)),
    }
  }
  // Several lines are a log, of which only a part was read. Its age is the file's.
  if (text.includes('\n')) return { at: null, status: 'alive' }
  const words = text.split(/[\s,;]+/).map((word) => word.replace(/^["[]|[\]":]$/g, ''))
  const at = instantOf(text) ?? instantOf(words[0]) ?? instantOf(words.at(-1))
  // In free text such as `0 failed` or `done 3 of 9`, a status counts only if it stands alone or is a label.
  const others = words.filter((word) => instantOf(word) === null)
  const labelled = /^\w+:/.test(text) && failure.test(words[0] ?? '') && !/^\w+:\s*(0|none)\b/i.test(text)
  return { at, status: labelled ? 'failed' : statusOf(others.length === 1 ? others : []) }
}

/** One JSON object, or `key=value` and `key: value` pairs in which no key repeats. */
function fieldsOf(text: string): [string, unknown][] | null {
  const pairs = text.matchAll(/(?:^|[\s,;])([a-z][\w-]*)(?: *= *|: +)["']?(\d{4}-\d\d-\d\d \d[^\s"',;]*|[^\s"',;]+)/gi)
  const object = parseObject(text)
  const written = object ? Object.entries(object) : [...pairs].map(([, key = '', value]) => [key, value] as const)
  const fields = written.map(([key, value]): [string, unknown] => [key.toLowerCase().replace(/[_@-]/g, ''), value])
  if (object) return fields
  const keys = new Set(fields.map(([key]) => key))
  const labelOnly = keys.size === 1 && failure.test(fields[0]?.[0] ?? '')
  const oneRecord = keys.size === fields.length && keys.size >= text.split('\n').length - 1
  return keys.size > 0 && oneRecord && !labelOnly ? fields : null
}

function statusOf(values: unknown[]): Beat['status'] {
  if (values.some((value) => failure.test(String(value)))) return 'failed'
  return values.some((value) => completion.test(String(value))) ? 'finished' : 'alive'
}

/** Unix time in any unit from seconds to nanoseconds, or a date with a zone. One without a zone could be hours off. */
function instantOf(value: unknown): number | null {
  if (typeof value !== 'string' && typeof value !== 'number') return null
  const text = String(value)
  if (/^1\d{9}(\d{3}){0,3}(\.\d+)?$/.test(text)) {
    const digits = text.split('.')[0]?.length ?? 0
    return Math.round(Number(text) * 10 ** (13 - digits))
  }
  const zoned = /\d:\d\d(:\d\d([.,]\d+)?)? ?(Z|UTC|GMT|[+-]\d\d:?\d\d)( \d{4})?$/i.test(text)
  const at = zoned && /^(\d{4}-|[A-Z][a-z]{2},? )/.test(text) ? Date.parse(text.replace(/(?<=\d),(?=\d)/, '.')) : NaN
  return Number.isNaN(at) ? null : at
}
