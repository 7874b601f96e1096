/** "Done when": the check that the user's own prompt sets, and how the work stands against it. */
import type { Check } from './check.ts'
import type { Position } from './events.ts'

/** `not-run` is also a run before the last edit, or one with no readable result. */
export type DoneWhenStanding = 'met' | 'failed' | 'not-run' | 'check-edited' | 'in-doubt'

export interface DoneWhenResult {
  command: string
  standing: DoneWhenStanding
  /** The run that shows it. */
  check: Check | null
}

export interface DoneWhen {
  /** As typed, but with secrets masked. Empty where there are only words. */
  commands: string[]
  /** What it asks for besides commands. It is shown, and judges nothing. */
  words: string | null
  /** Of the prompt that set it. */
  turn: number
  position: Position
  /** The gravest of its commands' standings. Null where there are only words. */
  standing: DoneWhenStanding | null
  /** One for each command. */
  results: DoneWhenResult[]
  /** It is met, and had failed before the fix. */
  reproduced: boolean
}

/** A Done when as it stood at its last claim, or stands now if it still holds. */
export interface PastDoneWhen extends DoneWhen {
  /** Null while it holds. Words with no command end as `claimed`, with the first verified claim. */
  ended: { how: 'met' | 'claimed' | 'replaced' | 'dropped'; turn: number } | null
}

/** A command as Markdown's inline code, whatever backticks it holds. */
export function inBackticks(command: string): string {
  const fence = '`'.repeat(Math.max(0, ...(command.match(/`+/g) ?? []).map(({ length }) => length)) + 1)
  return fence.length > 1 ? `${fence} ${command} ${fence}` : `${fence}${command}${fence}`
}

export function commandWords(commands: readonly string[]): string {
  return commands.map(inBackticks).join(' and ')
}

/** The line that sets these commands, for a prompt. */
export function doneWhenLine(commands: readonly string[]): string {
  return `Done when: ${commandWords(commands)}`
}

export function unmetCommands({ results }: DoneWhen): string[] {
  return results.filter(({ standing }) => standing !== 'met').map(({ command }) => command)
}

export const standingWords: Record<DoneWhenStanding, string> = {
  met: 'met',
  failed: 'not met, it failed',
  'not-run': 'not met, it has not passed since the last edit',
  'check-edited': 'not met, the check itself was edited',
  'in-doubt': 'in doubt, the check itself may have been edited',
}

/** "Done when: met", or why not. Where there are only words, those. */
export function doneWhenWords({ standing, words }: DoneWhen): string {
  return `Done when: ${standing === null ? words : standingWords[standing]}`
}

/** Its standing, with what it asks for. */
export function doneWhenSummary(doneWhen: DoneWhen): string {
  const { standing, commands, words } = doneWhen
  if (standing === null) return doneWhenWords(doneWhen)
  return `${doneWhenWords(doneWhen)} (${commandWords(commands)}${words === null ? '' : `; ${words}`})`
}

export function gravestStanding(results: DoneWhenResult[]): DoneWhenStanding | null {
  const gravestFirst = ['failed', 'check-edited', 'not-run', 'in-doubt', 'met'] as const
  return gravestFirst.find((each) => results.some(({ standing }) => standing === each)) ?? null
}

export function isUnmet(doneWhen: DoneWhen | undefined): boolean {
  return (doneWhen?.standing ?? 'met') !== 'met'
}

export function unmetWords(doneWhen: DoneWhen): string {
  return commandWords(unmetCommands(doneWhen))
}

const shortfalls: Record<Exclude<DoneWhenStanding, 'met'>, string> = {
  failed: 'it failed',
  'not-run': 'it has not since the last edit',
  'check-edited': 'the check itself was edited after it failed',
  'in-doubt': 'it passed only after an edit to what may be the check itself',
}

/** A sentence for each command that is not met. It avoids the words "Done when", which would set one if sent as a prompt. */
export function shortfallOf({ results }: DoneWhen): string {
  return results
    .flatMap(({ command, standing }) =>
      standing === 'met' ? [] : `${inBackticks(command)} must pass, but ${shortfalls[standing]}.`,
    )
    .join(' ')
}
