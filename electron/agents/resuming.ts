/** How a kind of agent is started again on an ended session, and with which permissions. */
import type { PermissionChoice } from '../../shared/round.ts'
import { maskSecrets } from '../../shared/secrets.ts'

/** The flags of a command line that bear on what a run may do. */
export interface SeenFlags {
  flags: string[]
  /** Otherwise some may be missing, or be words of the prompt. */
  certain: boolean
}

export interface Choice extends PermissionChoice {
  flags: string[]
}

/** Either what the run had, or what the user can pick from. The first choice grants nothing that the run is known to have lacked. */
export type Permissions = { flags: string[] } | { choices: [Choice, ...Choice[]] }

export interface Resuming {
  kept: FlagTable
  /** `recorded` is `SessionDetails.permissions`. */
  permissions(seen: SeenFlags | null, recorded: string[] | null): Permissions
  /** Runs one more turn with no terminal. The message is its stdin. */
  headless(sessionId: string, flags: string[]): string[]
  inTerminal(sessionId: string, flags: string[], message?: string): string[]
  /** The variable that names its folder, and the part of a transcript's path that follows that folder. */
  home?: { variable: string; usual: string; below: RegExp }
}

/** The flags to keep, by how many values each takes. */
type FlagTable = Partial<Record<'none' | 'one' | 'many', RegExp>>

/** `exact` says that these are all the words, parted as the program got them. */
export function flagsIn(all: string[], exact: boolean, { none, one, many }: FlagTable): SeenFlags {
  const words = all.includes('--') ? all.slice(0, all.indexOf('--')) : all
  const found = words.flatMap((word, index): string[][] => {
    const [, name = word, joined] = /^(--[\w-]+)=(.*)$/s.exec(word) ?? []
    if (none?.test(name)) return [[word]]
    if (!one?.test(name) && !many?.test(name)) return []
    if (joined !== undefined) return [[name, joined]]
    const rest = words.slice(index + 1)
    const end = one?.test(name) ? 1 : rest.findIndex((each) => each.startsWith('-'))
    return [[name, ...(end < 0 ? rest : rest.slice(0, end))]]
  })
  // These are stored, and settings given as JSON can hold keys.
  const isKept = (word: string): boolean => word !== '…' && !/^\s*\{/.test(word) && maskSecrets(word) === word
  const kept = found.filter((flag) => flag.every(isKept))
  return { flags: kept.flat(), certain: exact && kept.length === found.length }
}

const levels = {
  read: { label: 'Read only', detail: 'It may read files, and change nothing.' },
  settings: { label: 'Its settings', detail: 'It may do what its settings allow without asking.' },
  edit: { label: 'Edit files', detail: 'It may also edit files in its folder.' },
  run: { label: 'Edit and run commands', detail: 'It may edit files and run any command, with the network.' },
}

export function level(id: keyof typeof levels, ...flags: string[]): Choice {
  return { id, ...levels[id], flags }
}

/** For flags that the user has to look at first. */
export function asItReads(seen: SeenFlags | null): Choice[] {
  if (!seen || seen.flags.length === 0) return []
  const detail = `Its command line could not be read exactly, so check these: ${seen.flags.join(' ')}`
  return [{ id: 'command-line', label: 'As its command line reads', detail, flags: seen.flags }]
}

/** For an agent whose transcript records no permissions. */
export function seenOr(...[first, ...more]: [Choice, ...Choice[]]): Resuming['permissions'] {
  return (seen) => (seen?.certain ? { flags: seen.flags } : { choices: [first, ...more, ...asItReads(seen)] })
}

export function afterDashes(message: string | undefined): string[] {
  return message === undefined ? [] : ['--', message]
}
