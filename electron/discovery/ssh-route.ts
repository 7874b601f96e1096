/** How to reach a tailnet machine the way that the user already does. */
import type { SshTarget } from '../../shared/machine.ts'
import { shellCommand } from '../../shared/shell-quote.ts'
import type { SshHabits } from './ssh-habits.ts'
import type { TailnetNode } from './tailscale-status.ts'

export interface Routing {
  habits: SshHabits
  user: string | undefined
  /** The Tailscale command, where only it has a route to peers. */
  tunnel: string | null
}

export function namesOf(node: TailnetNode): string[] {
  // The short name of a shared-in machine doesn't resolve, and may be another machine's.
  const names = [node.foreign || node.dnsName === '' ? '' : node.label, node.dnsName, ...node.addresses]
  return names.filter((name) => name !== '')
}

export function hostOf(destination: string): string {
  const host = destination.replace(/^ssh:\/\//, '').replace(/^.*@/, '')
  return destination.startsWith('ssh://') ? host.replace(/:\d+$/, '').replace(/^\[|\]$/g, '') : host
}

/** For a machine that the config doesn't name: the user's alias for it, else a name that their ssh config covers. */
export function destinationFor(node: TailnetNode, { habits, user }: Routing): string {
  const names = namesOf(node)
  // An alias for git@ reaches a forge on that machine, which gives no shell.
  const aliases = habits.aliases.filter(
    (alias) => names.includes(habits.hostNameOf(alias)) && habits.settingsFor(alias).values.get('user')?.[0] !== 'git',
  )
  const host =
    names.find((name) => habits.aliases.includes(name)) ??
    aliases[0] ??
    names.find((name) => habits.settingsFor(name).specific.size > 0) ??
    (node.dnsName || (node.addresses[0] ?? node.label))
  return user === undefined || habits.settingsFor(host).specific.has('user') ? host : `${user}@${host}`
}

export function targetFor(destination: string, node: TailnetNode, { habits, tunnel }: Routing): SshTarget {
  const host = hostOf(destination)
  const settings = habits.settingsFor(host)
  const has = (key: string): boolean => (settings.values.get(key)?.[0] ?? 'none') !== 'none'
  const names = namesOf(node)
  const hostName = habits.hostNameOf(host)
  if (!names.includes(hostName)) return { destination, options: [], hostKeys: [] }
  const options: string[] = []
  if (!has('proxycommand') && !has('proxyjump')) {
    // Names may not resolve even with MagicDNS on. `Match host` looks at the host name, which must then stay.
    const [address] = node.addresses
    if (address !== undefined && !names.slice(-node.addresses.length).includes(hostName) && !has('match')) {
      options.push(`HostName=${address}`)
    }
    if (tunnel !== null) options.push(`ProxyCommand=${shellCommand([tunnel]).replaceAll('%', '%%')} nc %h %p`)
  }
  if (!has('hostkeyalias')) {
    const port = /^ssh:\/\/.*:(\d+)$/.exec(destination)?.[1] ?? settings.values.get('port')?.[0] ?? '22'
    const entries = [hostName, ...names].map((name) => (port === '22' ? name : `[${name}]:${port}`))
    options.push(`HostKeyAlias=${entries.find((entry) => habits.knows(entry, settings)) ?? entries[0]}`)
  }
  return { destination, options, hostKeys: node.hostKeys }
}
