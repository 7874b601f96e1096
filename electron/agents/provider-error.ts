import type { ErrorKind, TurnError } from '../../shared/events.ts'

const kinds: [ErrorKind, RegExp][] = [
  ['context', /prompt is too long|context.?(length|window|overflow)|token count.{0,40}exceeds|too many tokens/i],
  ['quota', /\b429\b|rate.?limit|quota|resource.?exhausted|usage.?limit|credit balance|exhausted your/i],
  ['login', /\b40[13]\b|authenticat|autherror|unauthori[sz]ed|api.?key|permission_denied|invalid_grant/i],
]

/** Sorts an error that an agent passes on in the model provider's own words. `code` is its status or class, if apart. */
export function providerError(text: string, code = ''): TurnError {
  const start = text.slice(0, 2000).trim()
  const kind = kinds.find(([, pattern]) => pattern.test(`${code} ${start}`))?.[0] ?? 'api'
  const inner = /(["'])message\1: ?(["'])((?:\\.|(?!\2)[^\\])+)\2/.exec(start)?.[3]
  return { kind, message: inner ?? start, resetsAt: null }
}
