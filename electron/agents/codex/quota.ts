/** The `rate_limits` that Codex copies from each reply's headers. They are null where the server sends none. */
import type { QuotaWindow } from '../../../shared/events.ts'
import { type JsonObject, numberOf, objectOf, stringOf, timeOf } from '../../../shared/json.ts'

/** `at` is the time of the row. */
export function quotaWindows(limits: JsonObject, at: number): QuotaWindow[] {
  // Some models have an allowance of their own.
  const id = stringOf(limits.limit_id) ?? 'codex'
  const allowance = id === 'codex' ? '' : ` (${(stringOf(limits.limit_name) ?? id).slice(0, 40)})`
  return ['primary', 'secondary'].flatMap((key) => {
    const window = objectOf(limits[key])
    const percent = numberOf(window.used_percent)
    if (percent === null) return []
    const name = (lengthWords(numberOf(window.window_minutes)) ?? key) + allowance
    return { name, usedShare: percent / 100, resetsAt: resetOf(window, at) }
  })
}

/** Versions have written Unix time, a date, and the seconds that are left. */
function resetOf({ resets_at, resets_in_seconds }: JsonObject, at: number): number | null {
  const left = numberOf(resets_in_seconds)
  if (left !== null) return at + left * 1000
  return timeOf(typeof resets_at === 'number' ? resets_at * 1000 : resets_at)
}

function lengthWords(minutes: number | null): string | null {
  if (!minutes) return null
  const hours = Math.round(minutes / 60)
  if (hours === 0) return `${minutes}-minute`
  if (hours % 24 !== 0) return `${hours}-hour`
  return { 24: 'daily', 168: 'weekly' }[hours] ?? `${hours / 24}-day`
}
