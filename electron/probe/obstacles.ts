/** Why a machine can't be read, from what ssh printed, and what to do about it. */
import { constants } from 'node:os'
import { excerpt, plainText } from '../../shared/excerpt.ts'
import type { Obstacle } from '../../shared/machine.ts'

const fixes = {
  'no-answer': 'Check that it is awake and on the network, and that no firewall or tailnet policy drops ssh.',
  'no-route': 'Check the network or VPN. On macOS, allow Vantage under Privacy & Security > Local Network.',
  'unknown-host': 'Check the name, and that DNS or MagicDNS works from here.',
  refused: 'Start sshd there (on a Mac, turn on Remote Login), or correct the port.',
  'key-rejected':
    'Check the user name, add your key there with ssh-copy-id, and unlock it here with ssh-add. Then retry.',
  'host-key-unknown': 'Review its fingerprint in Vantage, or connect once with ssh in a terminal. Then retry.',
  'host-key-changed':
    'If it was reinstalled, check the new fingerprint and trust it. If not, something else may be answering in its place.',
  'sign-in-needed': 'Sign in to approve Tailscale SSH. A running Vantage then connects by itself.',
  'policy-denied': "Allow this user in the tailnet policy's ssh rules, or watch it as another user. Then retry.",
  'connection-lost': "Vantage reconnects by itself. If this goes on, look at the network and at sshd's log.",
  'ssh-config': 'Correct the ssh settings until ssh to it works in a terminal with no prompt. Then retry.',
  'no-shell': 'The account needs a login shell that can run "sh -s", and the standard POSIX commands.',
  flooding: 'Stop its login scripts from printing when there is no terminal. Then retry.',
  'probe-failed': 'Vantage tries again by itself. If this goes on, report it with the output of "vantage doctor".',
} satisfies Partial<Record<Obstacle['reason'], string>>

type Reason = keyof typeof fixes

const passing: Reason[] = ['no-answer', 'no-route', 'unknown-host', 'refused', 'connection-lost', 'probe-failed']

export function obstacle(reason: Reason, detail: string): Obstacle {
  return { reason, detail: excerpt(detail, 300), fix: fixes[reason], needsPerson: !passing.includes(reason) }
}

/** The first that matches wins: a changed key also prints the line of an unknown one, and most end in a closed connection. */
const signs: [RegExp, Reason, fix?: string][] = [
  [/REMOTE HOST IDENTIFICATION HAS CHANGED|REVOKED HOST KEY/, 'host-key-changed'],
  [/host key is known for/, 'host-key-unknown'],
  [/^Host key verification failed/, 'host-key-unknown'],
  [
    /^tailscale: (tailnet policy|failed to look up|access denied|failed to evaluate (SSH|tailnet) policy)/,
    'policy-denied',
  ],
  [/UNPROTECTED PRIVATE KEY FILE/, 'key-rejected', 'Make the key file private with chmod 600. Then retry.'],
  [
    /agent refused operation|signing failed for/,
    'key-rejected',
    'Unlock your ssh agent and approve its request. Then retry.',
  ],
  [
    /Too many authentication failures/,
    'key-rejected',
    'Name the key with IdentityFile and IdentitiesOnly in your ssh config. Then retry.',
  ],
  [/Permission denied \(/, 'key-rejected'],
  [
    /Bad configuration option|bad configuration options|Bad owner or permissions|Can't open user config|^command-line|Bad port|contains invalid characters|Unable to negotiate|exec: .*not found|ControlPath too long|^unix_listener:/,
    'ssh-config',
  ],
  [/Could not resolve hostname/, 'unknown-host'],
  [/(connect to host|open failed).*Connection refused/, 'refused'],
  [
    /(connect to host|open failed).*(No route to host|Network is (unreachable|down)|Host is down|not permitted)/,
    'no-route',
  ],
  [/(Connection|Operation|port \d+) timed out|^Timeout, server .* not responding/, 'no-answer'],
]

export interface Exit {
  /** What the login printed on stdout. */
  printed: string
  stderr: string
  stage: 'login' | 'timeout' | 'running'
  code?: number | null
  /** The login had asked for a sign-in, and went no further. */
  awaitsSignIn?: boolean
}

export function explainExit({ printed, stderr, stage, code, awaitsSignIn }: Exit): Obstacle {
  const lines = linesOf(stderr)
  // Any other status is the remote command's, so ssh itself did its part.
  const loggedIn = typeof code === 'number' && code !== 255
  for (const [sign, reason, fix] of signs) {
    const line = lines.find((text) => sign.test(text))
    if (line === undefined || ((loggedIn || awaitsSignIn) && reason !== 'policy-denied')) continue
    return { ...obstacle(reason, line.replace(/^@\s+|\s+@$/g, '')), ...(fix && { fix }) }
  }
  // Each new login makes a new link, so only the user starts one.
  if (awaitsSignIn && !loggedIn)
    return { ...obstacle('sign-in-needed', 'The login ended before the sign-in'), fix: 'Retry, for a new link.' }
  const said = linesOf(printed).at(-1)
  if (stage === 'timeout')
    return obstacle('no-answer', `The login did not finish${said ? `. It last printed: ${said}` : ''}`)
  // sshd ends with 254 while logins are barred for a boot or a shutdown, and so does a shell that can't fork.
  if (stage === 'login' && loggedIn && code !== 254) {
    // Tailscale SSH into a Mac exits 0 whatever happened, so that status tells nothing.
    const why = lines.at(-1) ?? said ?? (code === 0 ? 'it printed nothing' : `exit status ${code}`)
    return obstacle('no-shell', `The login ended before sh started: ${why}`)
  }
  if (stage === 'running' && loggedIn && code !== 0) return explainDeath({ stderr, code })
  return obstacle('connection-lost', lines.at(-1) ?? said ?? 'The connection closed')
}

/** A shell reports a child's signal as 128 plus its number. Linux and macOS number these alike. */
const commonSignals = ['SIGHUP', 'SIGINT', 'SIGILL', 'SIGABRT', 'SIGKILL', 'SIGSEGV', 'SIGPIPE', 'SIGTERM'] as const

/** The script itself has ended: how, and its last words. */
export function explainDeath(end: Pick<Exit, 'stderr' | 'code'> & { signal?: NodeJS.Signals | null }): Obstacle {
  const signal = end.signal ?? commonSignals.find((name) => 128 + constants.signals[name] === end.code)
  const how = signal ? `was ended by ${signal}` : `ended with status ${end.code}`
  const lastWords = linesOf(end.stderr)
    .slice(-3)
    .map((line) => excerpt(line, 80))
  const found = obstacle('probe-failed', [`The shell ${how}`, lastWords.join('; ')].filter(Boolean).join(': '))
  if (signal !== 'SIGKILL' && !/fork|allocate/i.test(end.stderr)) return found
  return { ...found, fix: 'Vantage tries again by itself. Check that the machine is not out of memory or processes.' }
}

function linesOf(text: string): string[] {
  return plainText(text)
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
}

export function signInObstacle(banner: string): Obstacle | null {
  const [, address] =
    /To authenticate, visit:\s+(\S+)\s/.exec(banner) ?? /(https:\/\/login\.tailscale\.com\/a\/\S+)\s/.exec(banner) ?? []
  if (address === undefined) return null
  const url = URL.parse(address)
  // Any server can send a banner, so only Tailscale's own page is offered as a link.
  if (url?.origin === 'https://login.tailscale.com' && !url.username)
    return { ...obstacle('sign-in-needed', 'Tailscale SSH requires an additional check'), signInUrl: url.href }
  return {
    ...obstacle('sign-in-needed', `It asks you to sign in at ${url?.host ?? 'an address that is not valid'}`),
    fix: 'Connect once with ssh in a terminal, and follow the link if you know that server. Then retry.',
  }
}
