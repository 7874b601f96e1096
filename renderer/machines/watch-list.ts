/** Edits of the config that start or stop the watching of machines. */
import type { ConfigText } from '../../shared/config.ts'
import type { Request } from '../../shared/ipc.ts'
import type { MachineView } from '../../shared/snapshot.ts'

type Edits = Request<'editConfig'>

export function isWatched({ visibility }: MachineView): boolean {
  return visibility.state !== 'not-watched'
}

/** The user's own machines and tagged servers. Phones and other people's computers are left out. */
export function offered(machines: MachineView[]): MachineView[] {
  return machines.filter(
    (machine) => machine.watchable && !isWatched(machine) && (machine.tailnet?.mine || machine.tailnet?.tags.length),
  )
}

/** With all of the user's own chosen it writes `mine`, which takes in those that they add later. */
export function watchAllEdits(written: ConfigText, offer: MachineView[], chosen: MachineView[]): Edits {
  const mine = offer.filter(({ tailnet }) => tailnet?.mine)
  const allMine = mine.length > 0 && mine.every((machine) => chosen.includes(machine))
  return watchEdits(
    written,
    chosen.map(({ name, tailnet }) => (allMine && tailnet?.mine ? 'mine' : name)),
  )
}

export function watchEdits(written: ConfigText, entries: string[]): Edits {
  return [{ path: ['tailscale', 'watch'], value: [...new Set([...(written.tailscale?.watch ?? []), ...entries])] }]
}

function covers(entry: string, { name, tailnet }: MachineView): boolean {
  const wanted = entry.toLowerCase().replace(/\.$/, '')
  if (wanted === 'mine') return tailnet?.mine ?? false
  const names = tailnet ? [name, tailnet.dnsName, ...tailnet.addresses, ...tailnet.tags] : [name]
  return names.some((known) => known.toLowerCase().replace(/\.$/, '') === wanted)
}

/** Where `mine` or a tag covers the machine, it gives way to the names of the others that it covered. */
export function unwatchEdits(written: ConfigText, machine: MachineView, machines: MachineView[]): Edits {
  const others = machines.filter((other) => other.name !== machine.name && !other.local && isWatched(other))
  const before = written.tailscale?.watch ?? []
  const after = before.flatMap((entry) =>
    covers(entry, machine) ? others.filter((other) => covers(entry, other)).map(({ name }) => name) : entry,
  )
  const index = written.machines?.findIndex(({ name }) => name === machine.name) ?? -1
  return [
    ...(before.some((entry) => covers(entry, machine))
      ? [{ path: ['tailscale', 'watch'], value: [...new Set(after)] }]
      : []),
    ...(index >= 0 ? [{ path: ['machines', index] }] : []),
  ]
}

/** Reaches one machine as another user, by the same alias or address. */
export function userEdits(written: ConfigText, { name, ssh }: MachineView, user: string): Edits {
  const destination = (ssh ?? name).replace(
    /^(ssh:\/\/)?(.*@)?/,
    (_, scheme: string | undefined) => `${scheme ?? ''}${user}@`,
  )
  const entries = written.machines ?? []
  const index = entries.findIndex((entry) => entry.name === name)
  return [
    index >= 0
      ? { path: ['machines', index, 'ssh'], value: destination }
      : { path: ['machines', entries.length], value: { name, ssh: destination } },
  ]
}
