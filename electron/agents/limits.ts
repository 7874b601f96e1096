/** How large a transcript may be. Past a limit it has a status, which is read from its ends, and no verdicts. */
import type { Source } from './agent.ts'

/** Files of 4 GB have been reported. */
export const mostBytes = 16e9
export const mostTurns = 200_000

/** A database holds many sessions, so its size says nothing about one of them. */
export function isOversize({ key, file }: Source): boolean {
  return key === file.path && file.size > mostBytes
}

const refused = 'Too large to audit'

/** Why a source is not read whole, or null. `turns` are those that have been read so far. */
export function refusalOf(source: Source, turns: number): string | null {
  if (isOversize(source))
    return `${refused}: a transcript has ${Math.ceil(source.file.size / 1e8) / 10} GB, and the limit is ${mostBytes / 1e9} GB`
  if (turns <= mostTurns) return null
  return `${refused}: a transcript has more than ${mostTurns.toLocaleString('en-US')} turns, which is the limit`
}

export function isRefusal(problem: string | null): problem is string {
  return problem?.startsWith(refused) ?? false
}
