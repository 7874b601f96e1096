/** Where a Claude Code session compacts or overflows. Nothing on disk says so: it follows from the model and settings. */
import type { LimitSource } from '../../../shared/vocabulary.ts'
import { isOlder } from '../version.ts'

export interface Limit {
  limitTokens: number
  source: LimitSource
  why: string
}

interface Window {
  /** What the model accepts. */
  size: number
  /** The part of it that Claude Code uses. */
  total: number
  /** Without a buffer, it compacts only once the API has refused a request. */
  buffered: boolean
  known: boolean
}

const buffer = 33_000
export const smallWindow = 200_000
const largeWindow = 1_000_000

function windowOf(model: string, version: string | undefined): Window {
  const small = { size: smallWindow, total: smallWindow, buffered: true, known: true }
  const large = { size: largeWindow, total: largeWindow, buffered: true, known: true }
  const early = isOlder(version, '2.1.100')
  const [, family, major, minor] = /(opus|sonnet|haiku|fable)-(\d)(?:[-.](\d)(?!\d))?/.exec(model) ?? []
  const release = `${family}-${major}-${minor}`
  if (Number(major) >= 5 || (family === 'opus' && major === '4' && Number(minor) >= 7)) {
    // Sessions of earlier releases are seen to run on past 400k.
    if (isOlder(version, '2.1.200')) return { ...large, known: false }
    return { ...large, total: 400_000, known: /^(opus-5-6|sonnet-5-6|haiku-5-5|fable-5-2|opus-4-7)$/.test(release) }
  }
  if (/\[1m\]/i.test(model)) return { ...large, buffered: early }
  if (/^(sonnet|haiku)-4-5$/.test(release)) return { ...small, buffered: early }
  if (family !== undefined) return small
  return { ...(early ? small : large), known: false }
}

const thousands = (tokens: number): string => `${Math.round(tokens / 1000)}k`

/** What a session's usage has shown: its largest request, and the most that it held for two replies running. */
export interface Reach {
  peak: number
  held: number
}

/** Each reply asks again, and nearly always about the same model. */
let latest: { model: string; version: string | undefined; window: Window; limit: Limit } | undefined

export function modelLimit(model: string, version: string | undefined, reach: Reach): Limit {
  if (latest?.model !== model || latest.version !== version) {
    const window = windowOf(model, version)
    latest = { model, version, window, limit: limitOf(window) }
  }
  const { size, total } = latest.window
  if (total < largeWindow && (reach.peak > size || reach.held > total)) {
    const why = `The session has gone past ${thousands(total)} tokens, so a 1M window is assumed`
    return { limitTokens: largeWindow - buffer, source: 'assumed', why }
  }
  return latest.limit
}

function limitOf({ total, buffered, known }: Window): Limit {
  const window = `${known ? 'This model has' : 'The window is not known for this model and version. It is assumed to be'} ${thousands(total)} tokens`
  return {
    limitTokens: buffered ? total - buffer : total,
    source: known ? 'model' : 'assumed',
    why: `${window}, and Claude Code compacts ${buffered ? `${thousands(buffer)} short of that` : 'when they overflow'}`,
  }
}

/** The limit under a setting that changes the total. */
export function configuredLimit(model: string, version: string | undefined, wanted: number, setting: string): Limit {
  const total = Math.min(wanted, windowOf(model, version).size)
  const why = `${setting} leaves ${thousands(total)} tokens, and Claude Code compacts ${thousands(buffer)} short of that`
  return { limitTokens: total > 2 * buffer ? total - buffer : total, source: 'configured', why }
}
