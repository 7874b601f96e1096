/** Machines, as discovery finds them, and the reasons why one can't be seen. */

export interface SshTarget {
  /** What follows `ssh --`: an alias, `host`, `user@host` or an `ssh://` address. */
  destination: string
  /** `-o` values that this machine needs, such as a `HostName` or a `ProxyCommand`. */
  options: string[]
  /** Host keys that Tailscale vouches for, as `type base64`. */
  hostKeys: string[]
}

export interface TailnetInfo {
  id: string
  dnsName: string
  addresses: string[]
  os: string
  tags: string[]
  owner: string | null
  mine: boolean
  online: boolean
  lastSeen: number | null
}

export interface Machine {
  /** Unique. */
  name: string
  local: boolean
  watched: boolean
  /** False for phones, Windows and others with no POSIX shell. */
  watchable: boolean
  ssh: SshTarget | null
  tailnet: TailnetInfo | null
  /** Set when discovery already knows that connecting is pointless. */
  obstacle: Obstacle | null
}

/** Stable codes: they appear in `vantage status --json`. */
export type ObstacleReason =
  | 'connecting'
  | 'offline'
  | 'hidden-by-policy'
  | 'not-authorized'
  | 'key-expired'
  | 'tailscale-down'
  | 'no-answer'
  | 'no-route'
  | 'unknown-host'
  | 'refused'
  | 'key-rejected'
  | 'host-key-unknown'
  | 'host-key-changed'
  | 'sign-in-needed'
  | 'policy-denied'
  | 'connection-lost'
  | 'ssh-config'
  | 'no-shell'
  | 'flooding'
  | 'probe-failed'

export interface Obstacle {
  reason: ObstacleReason
  /** What happened, with the tool's own words where it gave any. */
  detail: string
  /** What the user can do about it. */
  fix: string
  /** Retrying on a timer would not help, or would prompt the user each time. */
  needsPerson: boolean
  /** Where to sign in, once its host has been checked. */
  signInUrl?: string
}

export interface TailscaleCondition {
  state: 'running' | 'disabled' | 'missing' | 'stopped' | 'logged-out' | 'starting' | 'offline' | 'failed'
  detail: string
  fix: string | null
  /** Why the API, if configured, gave no list. */
  apiProblem: string | null
}

export interface HostKeyOffer {
  machine: string
  type: string
  fingerprint: string
  /** The fingerprint on record, if the key has changed. */
  replaces: string | null
}

/** True if the observer's own network being down would give this reason too. */
export function isNetworkObstacle(reason: ObstacleReason): boolean {
  return ['connecting', 'tailscale-down', 'no-answer', 'no-route', 'unknown-host', 'connection-lost'].includes(reason)
}
