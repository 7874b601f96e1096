/** What a ledger keeps for "Done when": what a prompt asks for, and how shell commands ended. */
import { passage } from '../../../shared/excerpt.ts'
import { type Wanted, wantedOf } from './commands/identity.ts'
import type { CommandEnding } from './commands/status.ts'
import { baseName } from './files.ts'
import { asksForTests } from './language/aim.ts'
import { doneWhenIn } from './language/done-when.ts'
import type { Mark } from './steps.ts'

export interface AskedCommand extends Wanted {
  command: string
  /** Those of its files that the rest of the prompt names. */
  mentioned: string[]
  /** The prompt asks for work on the tests. */
  asksForTests: boolean
}

export interface Asked {
  commands: AskedCommand[]
  words: string | null
}

export type Ran = Mark & CommandEnding

export interface CommandLog {
  /** The keys of the programs that its prompts have asked for. */
  asked?: number[]
  /** Oldest first. */
  ran?: Ran[]
}

const longestCommand = 4000
/** A later prompt may ask for a command that has just run. A sub-agent's source does not say what the user asked for. */
const kept = { root: 10, child: 40, asked: 2000 }

export function askedIn(prompt: string, root: string | null, log: CommandLog): Asked | 'dropped' | null {
  const reading = doneWhenIn(prompt)
  if (reading === null || reading === 'dropped') return reading
  const task = reading.commands.reduce((rest, command) => rest.replaceAll(command, ''), prompt)
  const commands = reading.commands
    .map((command): AskedCommand => {
      const wanted = wantedOf(command, root)
      const mentioned = wanted.files.filter((file) => task.includes(baseName(file)))
      return { ...wanted, command: passage(command, longestCommand), mentioned, asksForTests: asksForTests.test(task) }
    })
    .filter(({ units }) => units.length > 0)
  const keys = commands.flatMap(({ units }) => units.flat().map(({ key }) => key))
  log.asked = [...new Set([...(log.asked ?? []), ...keys])]
  return { commands, words: reading.words }
}

export function addRan(log: CommandLog, run: Ran, isChild: boolean): void {
  const isAsked = ({ programs }: Ran): boolean => programs.some(({ key }) => log.asked?.includes(key))
  // A background command reports piece by piece, and each piece replaces the last.
  const ran = [...(log.ran ?? []).filter(({ order }) => order !== run.order), run].sort((a, b) => a.order - b.order)
  const others = ran.filter((each) => !isAsked(each))
  const oldest = others.length > (isChild ? kept.child : kept.root) ? others[0] : undefined
  log.ran = ran.filter((each) => each !== oldest).slice(-kept.asked)
}
