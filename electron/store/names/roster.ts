/** Knows a machine again under another name, by what stays: being this machine, its ssh address, or its Tailscale id. */
import type { Machine } from '../../../shared/machine.ts'

export interface KnownMachine {
  /** What its records are filed under. */
  name: string
  local: boolean
  ssh: string | null
  node: string | null
  /** It has left the config. */
  retired: boolean
}

/** New names by old ones. They change all at once, since two machines can swap theirs. */
export type Renames = Map<string, string>

type Likeness = (known: KnownMachine, seen: KnownMachine) => boolean

const sameAddress: Likeness = (known, seen) => seen.ssh !== null && known.ssh === seen.ssh

/** The surest first. */
const likenesses: Likeness[] = [
  (known, seen) => known.local && seen.local,
  (known, seen) => known.name === seen.name && sameAddress(known, seen),
  sameAddress,
  // A second user on a host is a second machine.
  (known, seen) => seen.node !== null && known.node === seen.node && userOf(known) === userOf(seen),
  (known, seen) => known.name === seen.name,
]

export function recognize(roster: KnownMachine[], machines: Machine[]): { roster: KnownMachine[]; renames: Renames } {
  const unmatched = new Set(roster)
  const listed = machines.map((machine) => ({ machine, seen: knownOf(machine), known: null as KnownMachine | null }))
  for (const isLike of likenesses)
    for (const entry of listed.filter(({ known }) => !known)) {
      entry.known = unmatched.values().find((known) => isLike(known, entry.seen)) ?? null
      if (entry.known) unmatched.delete(entry.known)
    }

  const next = new Map<KnownMachine, KnownMachine>()
  for (const { machine, seen, known } of listed) {
    // Until Tailscale has answered, a machine is listed without its id, or with its name alone.
    if (known) next.set(known, { ...seen, ssh: seen.ssh ?? known.ssh, node: seen.node ?? known.node })
    else if (machine.watched && (seen.local || seen.ssh !== null)) next.set(seen, seen)
  }
  const inUse = new Set(machines.map(({ name }) => name))
  const taken = new Set([...inUse, ...roster.map(({ name }) => name)])
  for (const known of unmatched) {
    let { name } = known
    if (inUse.has(name)) for (let copy = 2; taken.has(name); copy++) name = `${known.name}-${copy}`
    taken.add(name)
    // Tailscale may only be slow to list it.
    next.set(known, { ...known, name, retired: known.node === null })
  }
  return {
    roster: [...next.values()].sort((a, b) => a.name.localeCompare(b.name)),
    renames: new Map([...next].flatMap(([{ name: from }, { name: to }]) => (from === to ? [] : [[from, to]]))),
  }
}

function knownOf({ name, local, ssh, tailnet }: Machine): KnownMachine {
  return { name, local, ssh: ssh?.destination ?? null, node: local ? null : (tailnet?.id ?? null), retired: false }
}

function userOf({ ssh }: KnownMachine): string | undefined {
  return /^(?:ssh:\/\/)?(.*)@/.exec(ssh ?? '')?.[1]
}
