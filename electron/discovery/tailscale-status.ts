/** Reads the output of `tailscale status --json`. */
import { isIP } from 'node:net'
import { oneLine } from '../../shared/excerpt.ts'
import { isObject, listOf, objectOf, stringOf, timeOf, type JsonObject } from '../../shared/json.ts'
import type { TailnetInfo, TailscaleCondition } from '../../shared/machine.ts'

export interface TailnetNode extends TailnetInfo {
  /** The first DNS label. */
  label: string
  /** Shared in from another tailnet. */
  foreign: boolean
  hostKeys: string[]
  /** What keeps it out of reach even when it is online. */
  barred: 'key-expired' | 'not-authorized' | 'hidden-by-policy' | null
}

export type Condition = Omit<TailscaleCondition, 'apiProblem'>

export interface TailscaleStatus {
  condition: Condition
  self: TailnetNode | null
  peers: TailnetNode[]
  /** Without a network interface, only `tailscale nc` has a route to peers. */
  userspace: boolean
}

const starting: Condition = { state: 'starting', detail: 'Tailscale is starting.', fix: null }

const conditions = new Map<string, Condition>([
  ['Running', { state: 'running', detail: 'Tailscale is connected.', fix: null }],
  ['Starting', starting],
  ['NoState', starting],
  ['Stopped', { state: 'stopped', detail: 'Tailscale is switched off.', fix: 'Switch it on, or run `tailscale up`.' }],
  ['NeedsLogin', { state: 'logged-out', detail: 'Tailscale is logged out.', fix: 'Log in, or run `tailscale login`.' }],
  [
    'NeedsMachineAuth',
    {
      state: 'logged-out',
      detail: 'This machine has not been approved for the tailnet.',
      fix: 'Ask an admin to approve it in the Tailscale admin console.',
    },
  ],
  [
    'InUseOtherUser',
    { state: 'stopped', detail: 'Another user of this machine is using Tailscale.', fix: 'Ask them to log out of it.' },
  ],
])

const offline: Condition = {
  state: 'offline',
  detail: 'Tailscale is on, but cannot reach its control server.',
  fix: 'Check the network connection.',
}

/** Null if the text is not a status. */
export function parseStatus(output: string): TailscaleStatus | null {
  let status: JsonObject
  try {
    // The ids of older accounts exceed 2^53, and as numbers would be rounded.
    const exact = output.replace(/("UserID"\s*:\s*)(\d+)/g, '$1"$2"')
    status = objectOf(JSON.parse(exact.slice(exact.indexOf('{'))))
  } catch {
    return null
  }
  const state = stringOf(status.BackendState)
  if (state === null) return null
  const self = isObject(status.Self) ? nodeOf(status.Self, status) : null
  const stated = conditions.get(state) ?? {
    state: 'failed',
    detail: `Tailscale is in a state that Vantage doesn't know: ${oneLine(state).slice(0, 40)}.`,
    fix: 'Run `tailscale status`.',
  }
  return {
    condition: stated.state === 'running' && objectOf(status.Self).Online === false ? offline : stated,
    self,
    peers: Object.values(objectOf(status.Peer))
      .map(objectOf)
      // Tailscale's own table hides these too: Mullvad exits, and devices of people that a machine was shared with.
      .filter((peer) => peer.ShareeNode !== true && !/\.mullvad\.ts\.net\.?$/.test(stringOf(peer.DNSName) ?? ''))
      .flatMap((peer) => nodeOf(peer, status) ?? []),
    userspace: status.TUN === false,
  }
}

function nodeOf(peer: JsonObject, status: JsonObject): TailnetNode | null {
  const naming = namingOf(peer.ID, peer.DNSName, peer.HostName, peer.TailscaleIPs)
  if (!naming) return null
  const user = stringOf(peer.UserID) ?? ''
  const suffix = stringOf(status.MagicDNSSuffix) ?? ''
  const tags = wordsOf(peer.Tags)
  const online = peer.Online === true
  return {
    ...naming,
    os: oneLine(stringOf(peer.OS) ?? ''),
    tags,
    owner: oneLine(stringOf(objectOf(objectOf(status.User)[user]).LoginName) ?? '') || null,
    mine: user !== '' && user === objectOf(status.Self).UserID && tags.length === 0,
    online,
    lastSeen: online ? null : setTime(peer.LastSeen),
    foreign: naming.dnsName !== '' && !naming.dnsName.endsWith(suffix),
    hostKeys: wordsOf(peer.sshHostKeys).flatMap((key) => /^[\w@.-]+ [\w+/=]+/.exec(key)?.[0] ?? []),
    barred: peer.Expired === true ? 'key-expired' : null,
  }
}

type Naming = Pick<TailnetNode, 'id' | 'dnsName' | 'label' | 'addresses'>

/** A machine's owner chooses its names, and they reach ssh's command line, so only plain ones pass. */
export function namingOf(id: unknown, dns: unknown, host: unknown, ips: unknown): Naming | null {
  const dnsName = /^([a-z\d][a-z\d.-]{0,252}?)\.?$/.exec(stringOf(dns)?.toLowerCase() ?? '')?.[1] ?? ''
  const addresses = wordsOf(ips).filter((address) => isIP(address) !== 0 && !address.includes('%'))
  const hostWords = (stringOf(host) ?? '').toLowerCase().match(/[a-z\d]+/g) ?? []
  const label = dnsName.split('.')[0] || hostWords.join('-').slice(0, 63) || addresses[0]
  if (label === undefined || (dnsName === '' && addresses.length === 0)) return null
  return { id: oneLine(stringOf(id) ?? '') || dnsName || label, dnsName, label, addresses }
}

export function wordsOf(value: unknown): string[] {
  return listOf(value).flatMap((item) => (typeof item === 'string' ? oneLine(item) : []))
}

/** Tailscale writes an unset time as the year 1. */
export function setTime(value: unknown): number | null {
  const time = timeOf(value)
  return time !== null && time > 0 ? time : null
}
