/** Every key of the config file as the app presents it. A test holds this to the schema, defaults included. */
import { agentKinds } from '../../shared/vocabulary.ts'
import { agentWords } from '../../shared/wording.ts'

export type Path = (string | number)[]

export interface Setting {
  path: Path
  label: string
  hint?: string
  /** `lines` are the words of a command, in order, and `limits` has a `name = number` on each line. */
  kind:
    | 'text'
    | 'number'
    | 'percent'
    | 'duration'
    | 'time'
    | 'lines'
    | 'limits'
    | 'list'
    | 'switch'
    | 'choice'
    | 'machine'
    | 'machines'
    | 'shortcut'
  /** What its Choose button offers. */
  pick?: 'file' | 'folder' | 'tailnet'
  /** A duration's. Default: seconds, minutes and hours. */
  units?: string[]
  options?: [string, string][]
  /** What holds while the key is not in the file. */
  fallback?: string | number | boolean
  example?: string
}

/** A list of objects. Its settings' paths start at the entry. */
export interface EntryList {
  path: Path
  title: string
  noun: string
  empty: string
  settings: Setting[]
  /** An entry has exactly one of these. */
  oneOf?: Setting[]
  /** Kept behind "More". */
  rare?: Setting[]
}

function setting(kind: Setting['kind'], key: string, label: string, more: Partial<Setting> = {}): Setting {
  return { kind, path: key.split('.'), label, ...more }
}

const folders = agentKinds.map((kind) =>
  setting('list', `folders.${kind}`, `${agentWords[kind]} folders`, { example: 'Add a folder', pick: 'folder' }),
)

export const settings = {
  app: [
    setting('switch', 'app.startAtLogin', 'Start at login', { fallback: false }),
    setting('switch', 'app.privacy', 'Privacy mode', {
      fallback: false,
      hint: 'Hides all transcript text, for screen sharing',
    }),
    setting('choice', 'app.groupBy', 'Group agents by', {
      fallback: 'machine',
      options: [
        ['machine', 'Machine'],
        ['repository', 'Repository'],
        ['issue', 'Issue'],
      ],
    }),
    setting('shortcut', 'app.shortcut', 'Shortcut', {
      fallback: 'Control+Alt+V',
      hint: 'Opens the popover from anywhere',
    }),
  ],
  terminal: [
    setting('choice', 'app.terminal', 'Terminal', {
      fallback: 'terminal',
      options: [
        ['terminal', 'Terminal'],
        ['iterm2', 'iTerm2'],
        ['ghostty', 'Ghostty'],
        ['custom', 'Custom command'],
      ],
    }),
    setting('lines', 'app.terminal', 'Terminal command', {
      hint: 'A word on each line. {script} stands for the script to run.',
      example: 'kitty\n{script}',
    }),
  ],
  retention: [
    setting('duration', 'recent', 'List finished sessions for', { fallback: '24h', units: ['min', 'h', 'd'] }),
    setting('list', 'ignore', 'Ignore sessions in these folders', {
      hint: 'And in all below them. Patterns work.',
      example: 'e.g. ~/scratch/**',
      pick: 'folder',
    }),
    setting('duration', 'history', 'Keep history for', {
      fallback: '90d',
      units: ['d'],
      hint: 'Older sessions are hidden, and deleted after 30 days of running',
    }),
  ],
  tailscale: [
    setting('switch', 'tailscale.enabled', 'Use Tailscale', { fallback: true }),
    setting('list', 'tailscale.watch', 'Watch', {
      example: 'Add a name or tag',
      pick: 'tailnet',
    }),
    setting('text', 'tailscale.user', 'ssh user', {
      hint: 'Where your ssh config names none',
      example: 'Your own user name',
    }),
    setting('text', 'tailscale.cli', 'Tailscale command', { example: 'Found by itself', pick: 'file' }),
  ],
  tailscaleApi: [
    setting('text', 'tailscale.api.oauthClientId', 'OAuth client id', { example: 'None, for an API key' }),
    setting('text', 'tailscale.api.url', 'API address', { example: 'https://api.tailscale.com' }),
  ],
  ssh: [setting('text', 'ssh.configFile', 'ssh config file', { example: 'Your own', pick: 'file' })],
  quietHours: [setting('time', 'alerts.quietHours.from', 'From'), setting('time', 'alerts.quietHours.to', 'Until')],
  questions: [
    setting('choice', 'alerts.closingQuestions', 'A closing question needs me', {
      hint: 'An offer is one like “Want me to open a pull request?”',
      fallback: 'blocking',
      options: [
        ['blocking', 'If it blocks the work'],
        ['all', 'Even if it is an offer'],
      ],
    }),
  ],
  timing: [
    setting('duration', 'alerts.waitingAfter', 'An agent has waited for', { fallback: '45s' }),
    setting('duration', 'alerts.remindAfter', 'Remind me once after', { fallback: '15 min' }),
    setting('duration', 'alerts.claimAfter', 'An unverified claim is unanswered for', { fallback: '5 min' }),
    setting('number', 'alerts.cyclesAt', 'Failure cycles in a session reach', { fallback: 3 }),
    setting('duration', 'alerts.machineLostAfter', 'A machine is out of sight for', { fallback: '2 min' }),
    setting('percent', 'alerts.quotaHigh', 'A quota reaches', { fallback: 0.9 }),
    setting('percent', 'alerts.contextHigh', 'Context reaches', { fallback: 0.85 }),
    setting('percent', 'alerts.contextRearm', 'Again only after context falls below', { example: '70' }),
    setting('duration', 'alerts.contextEvery', 'Least time between context alerts', { fallback: '1h' }),
  ],
  actions: [
    setting('switch', 'actions.local', 'On this machine', { fallback: false }),
    setting('machines', 'actions.machines', 'On other machines'),
  ],
  stalled: [
    setting('duration', 'stalled.after', 'No progress for', { fallback: '10 min' }),
    setting('duration', 'stalled.commandAfter', 'One command running for', { fallback: '30 min' }),
    setting('number', 'stalled.repeatedFailures', 'The same failure, times in a row', { fallback: 5 }),
  ],
  judging: [
    setting('list', 'audit.checks', 'More commands that count as checks', {
      example: 'e.g. ./scripts/smoke',
    }),
    setting('limits', 'context.limits', 'Context limits', {
      hint: 'In tokens; a model on each line',
      example: 'e.g. my-model = 200000',
    }),
  ],
  folders,
} satisfies Record<string, Setting[]>

export const machineList: EntryList = {
  path: ['machines'],
  title: 'ssh machines',
  noun: 'machine',
  empty: 'Add a host outside your tailnet, or a tailnet host by its ssh alias.',
  settings: [
    setting('text', 'name', 'Name', { example: 'e.g. lab' }),
    setting('text', 'ssh', 'ssh destination', {
      hint: 'An alias, user@host or ssh://user@host:port',
      example: 'e.g. dev@lab',
    }),
  ],
  rare: folders,
}

export const heartbeatList: EntryList = {
  path: ['heartbeats'],
  title: 'Heartbeats',
  noun: 'heartbeat',
  empty: 'Be told when a file stops changing, or a process, service or health address stops answering.',
  settings: [
    setting('text', 'name', 'Name', { example: 'e.g. foreman' }),
    setting('machine', 'machine', 'Machine'),
    setting('duration', 'every', 'Expected every', { fallback: '60s' }),
    setting('duration', 'grace', 'Grace time', { fallback: '30s' }),
    setting('text', 'issue', 'Gitea issue', { hint: 'Its notifications link to it', example: 'Its address, if any' }),
  ],
  oneOf: [
    setting('text', 'file', 'File', {
      hint: 'A pattern, like ~/runs/*/beat, gives a row for each match',
      example: 'e.g. ~/foreman/beat',
      pick: 'file',
    }),
    setting('text', 'process', 'Process', { example: 'Part of its command line' }),
    setting('text', 'systemd', 'systemd unit', { example: 'e.g. foreman.service' }),
    setting('text', 'launchd', 'launchd label', { example: 'e.g. com.example.foreman' }),
    setting('text', 'url', 'Health address', { example: 'e.g. http://localhost:8080/health' }),
  ],
}

export const giteaList: EntryList = {
  path: ['gitea'],
  title: 'Gitea servers',
  noun: 'server',
  empty: 'Add a server to see each session’s issue, pull request and checks.',
  settings: [
    setting('text', 'url', 'Address', { hint: 'With any sub-path', example: 'e.g. https://git.example.com' }),
    setting('list', 'sshHosts', 'Other hosts in ssh remotes', {
      hint: 'As host or host:port',
      example: 'Add a host',
    }),
    setting('text', 'caFile', 'Private CA file', { example: 'None', pick: 'file' }),
  ],
}

export const deliveryList: EntryList = {
  path: ['alerts', 'deliver'],
  title: 'Also send alerts to',
  noun: 'destination',
  empty: 'Add an ntfy topic or a webhook to get alerts away from this screen.',
  settings: [
    setting('choice', 'type', 'Kind', {
      options: [
        ['ntfy', 'ntfy'],
        ['webhook', 'Webhook'],
      ],
    }),
    setting('text', 'url', 'Address', { example: 'e.g. https://ntfy.example.com/agents' }),
    setting('switch', 'includeText', 'Include transcript text', {
      fallback: false,
      hint: 'It then leaves this machine',
    }),
  ],
}
