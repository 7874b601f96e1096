/** Reads what a heartbeat file says of itself: a time, a status, both or neither. */
import { objectsIn } from './heartbeat-objects.ts'

export interface Beat {
  at: number | null
  status: 'alive' | 'failed' | 'finished'
}

const timeKeys =
  /^(timestamp|ts|time|at|date|datetime|epoch|unix|(last)?(heart)?beat(at)?|(last)?updated?(at)?|lastseen(at)?)$/
const failure = /^(fail(ed|ure|ing)?|err(or|ored)?|fatal|crash(ed)?|dead|down|unhealthy|critical)$/i
const completion = /^(done|finished|completed?)$/i
/** Words beside a time that say it is the time of the beat, and not a count or the time of something else. */
const beatWord = /^(ok|alive|up|running|healthy|(heart)?beat|tick|ping|last|updated|at|-)$/i
/** A log line's time in any of the usual forms, with or without a zone. */
const timePrefix =
  /^\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]|(?:[A-Z][a-z]{2},? +){1,2}\d+ (?:[A-Z][a-z]{2} \d{4} )?)?\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?(?:Z|UTC|GMT|[+-]\d\d:?\d\d)\b| [A-Z]{3,4}(?= \d{4}))?(?: \d{4}\b)?\]?|^\[?1\d{9,}(?:\.\d+)?\]?/

export function readBeat(content: string): Beat {
  // An agent that is asked to write the file may fence it.
  const text = content
    .normalize('NFKC')
    .replace(/^```.*/gm, '')
    .trim()
  if (text === '') return { at: null, status: 'alive' }
  const oneLine = !text.includes('\n')
  const prefix = (oneLine && timePrefix.exec(text)?.[0]) || ''
  const message = text.slice(prefix.length).replace(/^[\s:|-]+/, '')
  const leading = instantOf(prefix.replace(/^\[|\]$/g, ''))
  if (oneLine && isLabelledFailure(message)) return { at: leading, status: 'failed' }
  const record = message.replace(/^(?:(?:#|\/\/).*\s+|\/\*[^]*?\*\/\s*)*(?:\[\s*)?/, '')
  if (record.startsWith('{')) {
    const [object, ...later] = objectsIn(record)
    if (later.length > 0 || (object?.closed && /\}.*\n\s*\w[^}]*$/.test(record))) return readLog(text)
    const { at, status } = beatOfFields(object?.fields.map(plainKey) ?? [])
    // One that was cut off may have gone on to speak against an end.
    return { at: at ?? leading, status: status === 'finished' && !object?.closed ? 'alive' : status }
  }
  const fields = fieldsOf(text)
  if (fields) return beatOfFields(fields)
  if (!oneLine) return readLog(text)

  const words = message.split(/[\s,;]+/).map((word) => word.replace(/^["[]|[\]":]$/g, ''))
  const others = words.filter((word) => word !== '' && instantOf(word) === null)
  const aboutTheBeat = others.every((word) => beatWord.test(word) || failure.test(word) || completion.test(word))
  const dated = prefix.includes(':') ? leading : null
  const at = instantOf(text) ?? dated ?? (aboutTheBeat ? (leading ?? instantOf(words.at(-1))) : null)
  // In free text such as `0 failed` or `done 3 of 9`, a status counts only if it stands alone.
  return { at, status: statusOf(others.length === 1 ? others : []) }
}

/** A log's age is the file's. It reports a failure if its last line is a record that does. */
export function readLog(text: string): Beat {
  const line = text.trimEnd().split('\n').at(-1) ?? ''
  const record = line.replace(timePrefix, '').trim()
  const fields = (record.startsWith('{') ? objectsIn(record).at(-1)?.fields.map(plainKey) : fieldsOf(record)) ?? []
  return { at: null, status: beatOfFields(fields).status === 'failed' ? 'failed' : 'alive' }
}

/** `error: disk full`, `[error] disk full` and `ERROR disk full`, but not `failed: 0` or `down to 3 jobs`. */
function isLabelledFailure(message: string): boolean {
  const [, open, label = '', colon, rest = ''] = /^(\[)?(\w+)\]?(:)?\s*(.*)$/.exec(message) ?? []
  const marked = open !== undefined || colon !== undefined || (label === label.toUpperCase() && /^\w+ /.test(message))
  return marked && failure.test(label) && !/^(0|none|null|nil|false)\b|^no$/i.test(rest)
}

function beatOfFields(fields: [string, string][]): Beat {
  const named = (keys: RegExp): string[] => fields.filter(([key]) => keys.test(key)).map(([, value]) => value)
  const times = named(timeKeys).flatMap((value) => instantOf(value) ?? [])
  const at = times.length > 0 ? Math.max(...times) : null
  const says = (keys: RegExp, answer: RegExp): boolean => named(keys).some((value) => answer.test(value))
  // Beside a count of failures, `ok=0` is a count too.
  const no = named(/^(fail|err)/).some((value) => /^\d+$/.test(value)) ? /^(false|no)$/i : /^(false|no|0)$/i
  const failed =
    says(/^(is)?(ok|healthy|alive)$/, no) ||
    says(/^success$/, /^(false|no)$/i) ||
    says(/^(failed|error)$/, /^(true|yes)$/i) ||
    says(/^(status|state|result|health)$/, failure)
  if (failed) return { at, status: 'failed' }
  // An end silences the heartbeat for good, so nothing may speak against it. A result can be that of one round.
  const goesOn = says(/^(running|active|alive)$/, /^(true|yes)$/i) || fields.some(([key]) => key.startsWith('next'))
  return { at, status: goesOn ? 'alive' : statusOf(named(/^(status|state)$/)) }
}

function plainKey([key, value]: [string, string]): [string, string] {
  return [key.toLowerCase().replace(/[_@-]/g, ''), value.trim().replace(/[.!]$/, '')]
}

/** `key=value` and `key: value` pairs in which no key repeats. */
function fieldsOf(written: string): [string, string][] | null {
  const text = written.replace(/^\s*(#.*|---)?\s*\n/gm, '')
  const pairs = text.matchAll(
    /(?:^|[\s,;])(?:([a-z][\w-]*)(?: *= *| *: +|:(?=false\b))|["']([a-z][\w-]*)["'] *[:=] *)["']?(\d{4}-\d\d-\d\d \d[^\s"',;]*|[^\s"',;]+)/gi,
  )
  const fields = [...pairs].map(([, bare, quoted, value = '']) => plainKey([bare ?? quoted ?? '', value]))
  const keys = new Set(fields.map(([key]) => key))
  const labelOnly = keys.size === 1 && failure.test(fields[0]?.[0] ?? '')
  const oneRecord = keys.size === fields.length && keys.size >= text.split('\n').length - 1
  return keys.size > 0 && oneRecord && !labelOnly ? fields : null
}

function statusOf(values: unknown[]): Beat['status'] {
  if (values.some((value) => failure.test(String(value)))) return 'failed'
  return values.length > 0 && values.every((value) => completion.test(String(value))) ? 'finished' : 'alive'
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
