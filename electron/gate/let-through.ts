/** The runs in which a gate could not judge. They are kept in the log, as the database may be what failed. */
import { day } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import type { LetThrough } from '../../shared/gate.ts'
import { agentKinds } from '../../shared/vocabulary.ts'
import { ago } from '../../shared/wording.ts'
import { openLog } from '../store/log.ts'

const mostListed = 100
const entry = /^(\S+) error The (stop|commit) gate let (?:an agent|a commit|([\w-]+)) through: (.*)$/gm
const briefingEntry = /^(\S+) error The (verdict|recall) gate let [\w -]+ through: (.*)$/gm

/** `words` are those after `vantage gate`. Gives the line that it logged. */
export function noteLetThrough(logFile: string, words: string[], error: unknown): string {
  const kind = agentKinds.find((each) => words.includes(each)) ?? 'an agent'
  const text = `The ${words[0]} gate let ${words[0] === 'commit' ? 'a commit' : kind} through: ${messageOf(error)}`
  openLog(logFile).write('error', text)
  return text
}

/** Newest first. */
export function letThroughSoFar(logFile: string): LetThrough[] {
  return [...openLog(logFile).read().matchAll(entry)]
    .map(([, at = '', gate, kind, reason = '']): LetThrough => ({
      at: Date.parse(at),
      gate: gate === 'stop' ? 'stop' : 'commit',
      kind: agentKinds.find((each) => each === kind) ?? null,
      reason,
    }))
    .filter(({ at }) => !Number.isNaN(at))
    .slice(-mostListed)
    .toReversed()
}

/** The latest failure within a day of `vantage gate verdict`, and of `vantage gate recall`. */
export function briefingFaults(logFile: string, now: number): string[] {
  const latest = new Map<string, string>()
  for (const [, time = '', hook = '', reason] of openLog(logFile).read().matchAll(briefingEntry))
    if (Date.parse(time) > now - day)
      latest.set(hook, `The ${hook} hook failed ${ago(Date.parse(time), now)}: ${reason}`)
  return [...latest.values()]
}
